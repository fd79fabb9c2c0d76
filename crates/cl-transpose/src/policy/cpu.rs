//! The blocks of the CPU kernels, which each fit in a core's cache.

use cl_core::Limits;

use super::{Recipe, Storage, Task, Tile, Variant, even_share};

pub(crate) const LINE_BYTES: usize = 64;
/// An output this large would not stay in a core's share of the cache anyway.
pub(crate) const STREAM_FROM_BYTES: usize = 4 << 20;
/// What a core holds at once, if its local memory, which is its second-level cache, is that large.
const BLOCK_BYTES: usize = 512 << 10;
/// A block's input rows are a page long, since shorter reads are slower.
const BLOCK_ROW_BYTES: usize = 4096;
/// Each column is written to a page of its own, and more would not fit in the processor's table of pages (its TLB).
const BLOCK_COLUMNS: usize = 1024;

impl Task {
    /// `None` if local memory is too small for a block.
    pub(super) fn blocks(&self, limits: &Limits) -> Option<Recipe> {
        let ([_, rows, columns], line) = (self.extent(), self.elements(LINE_BYTES));
        let held = self.elements(1 << BLOCK_BYTES.min(limits.local_memory).checked_ilog2()?);
        // The most that block.cl's pitch adds to a column: a halo, or rounding up, and a line to make it odd.
        let slack = 2 * line;
        let width = columns.min(self.elements(BLOCK_ROW_BYTES)).min(BLOCK_COLUMNS).min(held / (2 * slack));
        if width == 0 {
            return None;
        }

        let whole_columns = held / (rows + slack);
        let holds_a_matrix = whole_columns >= columns;
        let tile = if holds_a_matrix {
            Tile { matrices: held / (rows * columns), height: rows, width: columns }
        } else if self.in_place {
            let side = largest_square(held / 2, slack)?;
            Tile::new(side, side)
        } else if whole_columns >= width {
            Tile::new(rows, even_share(columns, whole_columns, 1)?)
        } else {
            // Whole lines, and fewer rows than the matrix has, by which the grid knows that its columns are cut.
            let height = even_share(rows + line - 1, held / width - slack, line)?.min(rows - 1);
            Tile::new(height / line * line, width)
        };
        let pairs = self.in_place && !holds_a_matrix;
        Some(Recipe { variant: Variant::Blocks, storage: Storage::Block { held }, group: 1, tile, pairs })
    }
}

/// The side of the largest square, a power of two, that fits in `room` elements with `slack` added to each column.
fn largest_square(room: usize, slack: usize) -> Option<usize> {
    let sides = (1..).map(|power| 1 << power);
    sides.take_while(|side| side * (side + slack) <= room).last()
}
