//! Which kernel transposes, and with what numbers.
//!
//! GPU times are microseconds for 1 GiB on an H100, where a copy takes 707.

use cl_core::{DeviceKind, Limits};

use crate::layout::{Extent, Layout};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    Tiles,
    FewColumns,
    FewRows,
    SmallMatrices,
    Blocks,
}

impl Variant {
    pub(crate) const ALL: [Self; 5] = [Self::Tiles, Self::FewColumns, Self::FewRows, Self::SmallMatrices, Self::Blocks];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Tiles => "tiles",
            Self::FewColumns => "few-columns",
            Self::FewRows => "few-rows",
            Self::SmallMatrices => "small-matrices",
            Self::Blocks => "blocks",
        }
    }
}

const GPU_GROUP: usize = 256;
/// A smaller group is narrower than a tile. Devices that allow no more run the CPU's kernels.
const SMALLEST_GPU_GROUP: usize = 32;
/// What a work-item moves. Few columns of `f32`: 751 at 63 columns, and no faster with twice as much.
const ITEM_BYTES: usize = 64;
/// Elements move in words of at least this. 16384 x 16384 `f32`: 730 with 4 bytes, 722 with 8 and with 16.
const WORD_BYTES: usize = 8;
/// Stores start on a multiple of this. 16383 x 16385 `f32`: 772 with 32 bytes, 777 with 64.
const SECTOR_BYTES: usize = 32;
/// The longest short side for the narrow kernels. At 161 columns of `f32` they take 774, as tiles do; at 199, 809 to 776.
const NARROW: usize = 160;
/// The most tiles that are walked from top to bottom. 16384 x 16384 `f32`: 730 whole, 744 in bands of 32.
const WHOLE_BAND: usize = 512;
/// The band of a taller matrix. 1000003 x 201 `f32`: 764, and 909 in bands of 2048.
const SHORT_BAND: usize = 8;

const LINE_BYTES: usize = 64;
/// What a CPU core holds at once: within any recent second-level cache.
const BLOCK_BYTES: usize = 512 << 10;
/// A block's input rows are a page long, unless its output rows would then be on more pages than the TLB holds.
const BLOCK_ROW_BYTES: usize = 4096;
const BLOCK_COLUMNS: usize = 1024;
/// An output this large would not stay in a core's share of the cache anyway.
pub(crate) const STREAM_FROM_BYTES: usize = 4 << 20;

/// A transposition to find a kernel for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Task {
    pub(crate) layout: Layout,
    pub(crate) element_bytes: usize,
    pub(crate) in_place: bool,
}

/// How a group holds its tile, with the numbers that are compiled in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Tile { word: Word, halo: usize },
    Run { word: Word, depth: usize, dense: bool },
    Block { held: usize },
}

/// Elements in a word and in a sector.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Word {
    pub(crate) pack: usize,
    pub(crate) sector: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub(crate) variant: Variant,
    pub(crate) storage: Storage,
    pub(crate) group: usize,
    /// What one group takes of the input.
    pub(crate) tile: Extent,
    /// Whether a group swaps a tile with its mirror image.
    pub(crate) pairs: bool,
}

/// The tiles of one launch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Grid {
    pub(crate) groups: usize,
    /// Tiles down a band, tiles across the matrix, and bands.
    pub(crate) counts: [usize; 3],
}

impl Task {
    /// The fastest recipe. There is none only where local memory cannot hold a few cache lines.
    pub(crate) fn best(&self, limits: &Limits) -> Option<Recipe> {
        let [_, rows, columns] = self.layout.extent();
        let Some(tiles) = self.recipe(Variant::Tiles, limits).filter(|_| limits.kind != DeviceKind::Cpu) else {
            return self.recipe(Variant::Blocks, limits);
        };
        let (narrow, short, tile, dense) = if columns <= rows {
            (Variant::FewColumns, columns, tiles.tile[2], self.layout.input.has_dense_rows())
        } else {
            (Variant::FewRows, rows, tiles.tile[1], self.layout.output.has_dense_rows())
        };
        // Full tiles are faster: 4194304 x 64 `f32` takes 724 to 748. Padded rows move an element at a time.
        let is_narrow = !short.is_multiple_of(tile) && short <= if dense { NARROW } else { tile / 2 };
        let narrow = self.recipe(narrow, limits).filter(|_| is_narrow && !self.in_place);
        self.recipe(Variant::SmallMatrices, limits).or(narrow).or(Some(tiles))
    }

    /// How `variant` would run, if it can.
    pub(crate) fn recipe(&self, variant: Variant, limits: &Limits) -> Option<Recipe> {
        if variant == Variant::Blocks {
            return self.blocks(limits);
        }
        let groups = std::iter::successors(Some(limits.group_size(GPU_GROUP)), |group| Some(group / 2));
        groups.take_while(|&group| group >= SMALLEST_GPU_GROUP).find_map(|group| {
            let in_tiles = variant == Variant::Tiles || self.in_place && variant != Variant::SmallMatrices;
            let recipe = if in_tiles { self.tiles(group) } else { self.run(variant, group)? };
            (self.local_bytes(&recipe) <= limits.local_memory).then_some(recipe)
        })
    }

    /// `offset` is the output's, which decides whether tiles need room to move their stores back.
    pub(crate) fn grid(&self, recipe: &Recipe, offset: usize) -> Grid {
        let ([batch, rows, columns], [matrices, height, width]) = (self.layout.extent(), recipe.tile);
        let starts = offset | self.layout.output.row_stride | self.layout.output.batch_stride;
        let boundary = match (recipe.variant, recipe.storage) {
            _ if recipe.pairs => 1,
            (_, Storage::Tile { halo, .. }) if !starts.is_multiple_of(halo) => halo,
            (Variant::FewColumns, Storage::Run { word, .. }) => word.sector,
            (Variant::Blocks, _) if height < rows => self.elements(LINE_BYTES),
            _ => 1,
        };
        let (down, across) = ((rows + boundary - 1).div_ceil(height), columns.div_ceil(width));
        let in_bands = recipe.variant == Variant::Tiles && !recipe.pairs && down > WHOLE_BAND;
        let (band, bands) = if in_bands { (SHORT_BAND, down.div_ceil(SHORT_BAND)) } else { (down, 1) };
        let tiles = if recipe.pairs { down * (down + 1) / 2 } else { band * across * bands };
        Grid { groups: batch.div_ceil(matrices).saturating_mul(tiles), counts: [band, across, bands] }
    }

    fn elements(&self, bytes: usize) -> usize {
        (bytes / self.element_bytes).max(1)
    }

    /// The extent to plan for: any will do where there is no work.
    fn extent(&self) -> Extent {
        if self.layout.is_empty() { [1; 3] } else { self.layout.extent() }
    }

    fn word(&self) -> Word {
        Word { pack: self.elements(WORD_BYTES), sector: self.elements(SECTOR_BYTES) }
    }

    fn tiles(&self, group: usize) -> Recipe {
        let (word, area) = (self.word(), self.elements(group * ITEM_BYTES));
        let width = 1 << (area.ilog2() / 2);
        let (height, halo) = if self.in_place { (width, 0) } else { ((area / width).min(group), word.sector) };
        let storage = Storage::Tile { word, halo };
        Recipe { variant: Variant::Tiles, storage, group, tile: [1, height, width], pairs: self.in_place }
    }

    fn run(&self, variant: Variant, group: usize) -> Option<Recipe> {
        let ([_, rows, columns], Layout { input, output }) = (self.extent(), self.layout);
        let dense = match variant {
            Variant::FewColumns => input.has_dense_rows(),
            Variant::FewRows => output.has_dense_rows(),
            _ => input.is_dense() && output.is_dense(),
        };
        let word = if dense { self.word() } else { Word { pack: 1, ..self.word() } };
        let depth = (self.elements(ITEM_BYTES) / word.pack).min(16);
        let (capacity, sector) = (group * depth * word.pack, word.sector);
        let tile = match variant {
            Variant::FewColumns => {
                [1, even_share(rows + sector - 1, (capacity / columns).checked_sub(sector)?, sector)?, columns]
            }
            Variant::FewRows => [1, rows, even_share(columns, capacity / rows, sector)?],
            _ => [Some(capacity / rows / columns).filter(|&matrices| matrices > 0)?, rows, columns],
        };
        Some(Recipe { variant, storage: Storage::Run { word, depth, dense }, group, tile, pairs: false })
    }

    fn blocks(&self, limits: &Limits) -> Option<Recipe> {
        let ([_, rows, columns], line) = (self.extent(), self.elements(LINE_BYTES));
        let held = self.elements(1 << BLOCK_BYTES.min(limits.local_memory).checked_ilog2()?);
        // The most that block.cl's pitch adds to a column: a halo, or rounding up, and a line to make it odd.
        let slack = 2 * line;
        let fitting_columns = held / (rows + slack);
        let width = columns.min(self.elements(BLOCK_ROW_BYTES)).min(BLOCK_COLUMNS).min(held / (2 * slack));
        let (tile, pairs) = if width == 0 {
            return None;
        } else if fitting_columns >= columns {
            ([held / (rows * columns), rows, columns], false)
        } else if self.in_place {
            let side = (1..).map(|power| 1 << power).take_while(|side| side * (side + slack) <= held / 2).last()?;
            ([1, side, side], true)
        } else if fitting_columns >= width {
            ([1, rows, even_share(columns, fitting_columns, 1)?], false)
        } else {
            ([1, even_share(rows + line - 1, held / width - slack, line)?.min(rows - 1) / line * line, width], false)
        };
        Some(Recipe { variant: Variant::Blocks, storage: Storage::Block { held }, group: 1, tile, pairs })
    }

    /// At least what the kernel declares.
    fn local_bytes(&self, recipe: &Recipe) -> usize {
        let [_, height, width] = recipe.tile;
        let elements = match recipe.storage {
            Storage::Tile { word, halo } => (height + halo) * (width + word.pack + 1) * (1 + usize::from(recipe.pairs)),
            Storage::Run { word, depth, .. } => recipe.group * depth * word.pack * 4 / 3,
            Storage::Block { held } => held,
        };
        elements * self.element_bytes
    }
}

/// The multiple of `step`, up to `most`, that cuts `len` into the fewest and most equal parts.
pub(crate) fn even_share(len: usize, most: usize, step: usize) -> Option<usize> {
    let most = most / step * step;
    (most > 0).then(|| len.div_ceil(len.div_ceil(most)).next_multiple_of(step))
}

#[cfg(test)]
mod tests;
