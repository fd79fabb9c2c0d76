//! Cutting a batch into passes over memory, and each pass into tiles that fit a core's cache.
//!
//! A pass sees the packed batch as blocks, each a matrix of `rows` rows of `inner` values, and transforms the columns of
//! every block. The first pass pairs neighbouring positions, and each later one goes on where the last stopped.

/// The largest tile. It fits the second cache.
const TILE_BYTES: usize = 256 << 10;
/// The size that a tile has where there is a choice. It fits the first cache.
pub(super) const SMALL_TILE_BYTES: usize = 16 << 10;
/// A tile that takes only some columns takes at least this much of each row, so that it uses whole cache lines.
const SHORTEST_RUN_BYTES: usize = 128;
/// It takes this much if it can, since memory is much faster in long runs.
const LONG_RUN_BYTES: usize = 1 << 10;
/// Every vector's lanes divide this.
const MOST_LANES: usize = 16;
/// The last of several passes has at least this many rows. They become the runs of a reordered output.
const FEWEST_LAST_ROWS: usize = 64;

#[derive(Debug, Clone, Copy)]
pub(super) struct Pass {
    /// 2^`stages`, and in the last pass that times the factor's order.
    pub rows: usize,
    pub stages: u32,
    /// The transforms' columns, times the positions that earlier passes have combined.
    pub inner: usize,
    pub is_first: bool,
    pub is_last: bool,
}

/// Some columns of one block, or some whole blocks.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tile {
    /// The packed index of its first element.
    pub first: usize,
    /// Over all its blocks.
    pub rows: usize,
    pub width: usize,
}

/// The passes of transforms with a factor of this order, 2^`stages` positions for each of its rows, and elements of
/// `size` bytes.
pub(super) fn passes(order: usize, stages: u32, columns: usize, size: usize) -> impl Iterator<Item = Pass> {
    let mut done = Some(0);
    std::iter::from_fn(move || {
        let before = done?;
        let (left, inner) = (stages - before, columns << before);
        let most_rows = TILE_BYTES / (inner * size).min(SHORTEST_RUN_BYTES);
        let is_last = order << left <= most_rows;
        let own = if is_last { left } else { left.min(most_rows.min((order << left) / FEWEST_LAST_ROWS).ilog2()) };
        done = (!is_last).then_some(before + own);
        let rows = if is_last { order << own } else { 1 << own };
        Some(Pass { rows, stages: own, inner, is_first: before == 0, is_last })
    })
}

/// The tiles of one pass, by number.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tiling {
    pass: Pass,
    blocks: usize,
    blocks_a_tile: usize,
    width: usize,
    tiles_a_block: usize,
}

impl Tiling {
    pub(super) fn new(pass: Pass, elements: usize, size: usize) -> Self {
        let Pass { rows, inner, stages, .. } = pass;
        let (block, small) = (rows * inner, SMALL_TILE_BYTES / size);
        let widest = (small / rows).max(LONG_RUN_BYTES / size).min(TILE_BYTES / size / rows);
        // Rows that are no whole number of vectors are slow, so a wide one leaves its odd end to a tile of its own.
        let is_whole =
            inner <= widest && (inner < MOST_LANES || block <= small / 4 || inner.is_multiple_of(MOST_LANES));
        let width = if is_whole { inner } else { widest.min(inner) / MOST_LANES * MOST_LANES };
        let blocks_a_tile = match small / block {
            _ if !is_whole => 1,
            many @ MOST_LANES.. => many / MOST_LANES * MOST_LANES,
            // A factor needs enough columns to fill its vectors, from several blocks if need be.
            few => few.max(MOST_LANES.div_ceil(inner << stages)),
        };
        let blocks = elements / block;
        Self { pass, blocks, blocks_a_tile: blocks_a_tile.min(blocks), width, tiles_a_block: inner.div_ceil(width) }
    }

    pub(super) fn count(&self) -> usize {
        self.blocks.div_ceil(self.blocks_a_tile) * self.tiles_a_block
    }

    /// The elements of the largest tile.
    pub(super) fn largest(&self) -> usize {
        self.blocks_a_tile * self.pass.rows * self.width
    }

    pub(super) fn tile(&self, number: usize) -> Tile {
        let Pass { rows, inner, .. } = self.pass;
        let (block, column) =
            (number / self.tiles_a_block * self.blocks_a_tile, number % self.tiles_a_block * self.width);
        Tile {
            first: block * rows * inner + column,
            rows: rows * self.blocks_a_tile.min(self.blocks - block),
            width: self.width.min(inner - column),
        }
    }
}
