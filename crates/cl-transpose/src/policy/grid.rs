//! How a launch's tiles cover a matrix. Groups take them down each band, then across it:
//!
//! ```text
//!           +---+---+---+
//!           | 0 | 2 | 4 |
//!   band 0  +---+---+---+      down_a_band = 2
//!           | 1 | 3 | 5 |      across = 3
//!           +===+===+===+      bands = 2
//!           | 6 | 8 |10 |
//!   band 1  +---+---+---+
//!           | 7 | 9 |11 |
//!           +---+---+---+
//! ```
//!
//! Going down, neighbours write on along the same output rows. But tiles that lie side by side share a line of the
//! input where its rows are misaligned, and a band brings the second of them while that line is still in the cache.

use super::{LINE_BYTES, Recipe, Storage, Task, Variant};

/// The most rows of a band. On an H100, two bands are 5% faster than one on 30,000 misaligned rows.
const BAND_ROWS: usize = 20_000;
/// The same where rows start on a multiple of `FETCH_BYTES`, so that no two tiles read one line.
const ALIGNED_BAND_ROWS: usize = 32_768;
/// What a GPU's cache fetches at a time.
const FETCH_BYTES: usize = 256;
/// A taller matrix whose rows are misaligned and shorter than this goes in short bands. Around this length, long and
/// short bands are level.
const LONG_ROW_BYTES: usize = 10_000;
const SHORT_BAND_ROWS: usize = 1024;

/// The tiles of one launch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Grid {
    pub(crate) groups: usize,
    pub(crate) down_a_band: usize,
    pub(crate) across: usize,
    pub(crate) bands: usize,
}

impl Task {
    pub(crate) fn grid(&self, recipe: &Recipe, output_offset: usize) -> Grid {
        let ([batch, rows, columns], tile) = (self.extent(), recipe.tile);
        let spare_rows = self.store_boundary(recipe, output_offset) - 1;
        let down = (rows + spare_rows).div_ceil(tile.height);
        let across = columns.div_ceil(tile.width);
        let has_bands = recipe.variant == Variant::Tiles && !recipe.pairs;
        let bands = if has_bands { rows.div_ceil(self.band_rows()) } else { 1 };
        let down_a_band = down.div_ceil(bands);

        // Pairs cover the diagonal and one side of it.
        let groups_a_matrix = if recipe.pairs { down * (down + 1) / 2 } else { down_a_band * across * bands };
        Grid { groups: batch.div_ceil(tile.matrices).saturating_mul(groups_a_matrix), down_a_band, across, bands }
    }

    /// The multiple of elements that a tile moves its stores back to, or 1 if they stay. Moving back leaves the last
    /// rows over, which may take another row of tiles.
    fn store_boundary(&self, recipe: &Recipe, output_offset: usize) -> usize {
        let [_, rows, _] = self.extent();
        // A multiple of a power of two only if every output row starts on one.
        let row_starts = output_offset | self.layout.output.row_stride | self.layout.output.plane_stride;
        match (recipe.variant, recipe.storage) {
            _ if recipe.pairs => 1,
            (_, Storage::Tile { halo, .. }) if !row_starts.is_multiple_of(halo) => halo,
            (Variant::FewColumns, Storage::Run { word, .. }) => word.sector,
            (Variant::Blocks, _) if recipe.tile.height < rows => self.elements(LINE_BYTES),
            _ => 1,
        }
    }

    fn band_rows(&self) -> usize {
        let [_, rows, columns] = self.extent();
        if self.layout.input.row_stride.is_multiple_of(self.elements(FETCH_BYTES)) {
            ALIGNED_BAND_ROWS
        } else if rows > BAND_ROWS && columns < self.elements(LONG_ROW_BYTES) {
            SHORT_BAND_ROWS
        } else {
            BAND_ROWS
        }
    }
}
