//! Which kernel transposes, and with what numbers.
//!
//! GPU times are microseconds for 1 GiB: on an H100, where a copy takes 707, or on an H200, where it takes 502.

use cl_core::{DeviceKind, Limits};

use crate::layout::{Extent, Layout};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    Tiles,
    FewColumns,
    FewRows,
    SmallMatrices,
    Blocks,
    Plain,
}

impl Variant {
    pub(crate) const ALL: [Self; 6] =
        [Self::Tiles, Self::FewColumns, Self::FewRows, Self::SmallMatrices, Self::Blocks, Self::Plain];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Tiles => "tiles",
            Self::FewColumns => "few-columns",
            Self::FewRows => "few-rows",
            Self::SmallMatrices => "small-matrices",
            Self::Blocks => "blocks",
            Self::Plain => "plain",
        }
    }
}

const GPU_GROUP: usize = 256;
/// A smaller group is narrower than a tile. Devices that allow no more run the CPU's kernels.
const SMALLEST_GPU_GROUP: usize = 32;
/// What a work-item moves.
const ITEM_BYTES: usize = 64;
/// The same for elements of up to four bytes, where local memory allows. H200: 199 columns of `f32` fall from 703 to
/// 594, and 16383 x 16385 `f16` from 580 to 550. Tiles of single bytes gain nothing.
const LARGE_ITEM_BYTES: usize = 128;
/// Elements move in words of at least this. H100, 16384 x 16384 `f32`: 730 with 4 bytes, 722 with 8 and with 16.
const WORD_BYTES: usize = 8;
/// Stores start on a multiple of this.
const SECTOR_BYTES: usize = 32;
/// NVIDIA's shape for tall matrices of four-byte elements.
/// H100, 16383 x 16385: 745, against 755 in groups of 256, 754 with sectors of 32 bytes, and 772 with both.
const TALL_TILES: GroupShape = GroupShape { group: 128, item_bytes: 256, sector_bytes: 128 };
/// Fewer rows would lose more to the spare row of tiles that such sectors need.
const TALL_FROM_ROWS: usize = 1000;
/// The longest short side for the narrow kernels. H200: 199 columns of `f32` take 594 to the tiles' 587.
const NARROW: usize = 200;
/// The share of the tiles' area that a matrix must fill, or their idle work-items make the narrow kernels faster.
/// H200, `u8`: at a fill of 0.63, tiles take 736 µs and the narrow kernels 617 µs; at 0.78, both take 611 µs.
const LEAST_FILL: f64 = 0.75;
/// The same for padded rows, which the narrow kernels move element by element. H200, `f32`: at a fill of 0.25, tiles
/// take 783 µs and the narrow kernels 692 µs; at 0.52, they take 566 µs and 706 µs.
const LEAST_PADDED_FILL: f64 = 0.3;
/// The most rows of a band, which tiles walk top to bottom. H100, 30001 x 8947 `f32`: 800 in one band, 764 in two, and
/// 780 in bands of 1024 rows.
const BAND_ROWS: usize = 20_000;
/// The same where rows start on a multiple of what the cache fetches, so that no two tiles read one line. H100,
/// 32768 x 32768 `u8`: 744 in one band, and 756 in two.
const ALIGNED_BAND_ROWS: usize = 32_768;
const FETCH_BYTES: usize = 256;
/// A taller matrix whose rows are misaligned and shorter than this goes in short bands. H100, `f32`, as a share of a
/// copy: 0.87 against 0.93 with 281 columns, 0.92 either way with 2325, and 0.94 against 0.91 with 4676.
const LONG_ROW_BYTES: usize = 10_000;
const SHORT_BAND_ROWS: usize = 1024;

pub(crate) const LINE_BYTES: usize = 64;
/// What a CPU core holds at once, if its local memory, which is its second-level cache, is that large.
const BLOCK_BYTES: usize = 512 << 10;
/// A block's input rows are a page long, unless its output rows would then be on more pages than the TLB holds. One
/// Skylake core, 8000 x 8000 `f32`: 5.4 GB/s with 512 columns, 6.1 with 1024, and 4.4 with all.
const BLOCK_ROW_BYTES: usize = 4096;
const BLOCK_COLUMNS: usize = 1024;
/// An output this large would not stay in a core's share of the cache anyway.
pub(crate) const STREAM_FROM_BYTES: usize = 4 << 20;

/// The side of the plain kernel's tile. A thinner matrix gets a longer tile of the same area.
const PLAIN_SIDE: usize = 32;

/// How a GPU's work-group shares out its work.
#[derive(Debug, Clone, Copy)]
struct GroupShape {
    group: usize,
    /// What one work-item moves.
    item_bytes: usize,
    /// Stores start on a multiple of this.
    sector_bytes: usize,
}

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
    Nothing,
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
    /// The variants to try, the fastest first.
    pub(crate) fn ranked(&self, limits: &Limits) -> Vec<Variant> {
        let mut ranked = Vec::new();
        match self.recipe(Variant::Tiles, limits) {
            Some(tiles) if limits.kind != DeviceKind::Cpu => {
                ranked.push(Variant::SmallMatrices);
                ranked.extend(self.narrow_variant_that_beats(&tiles));
                ranked.push(Variant::Tiles);
            }
            _ => ranked.push(Variant::Blocks),
        }
        ranked.push(Variant::Plain);
        ranked.retain(|&variant| self.recipe(variant, limits).is_some());
        ranked
    }

    /// There is one where a short side would leave the tiles too empty.
    fn narrow_variant_that_beats(&self, tiles: &Recipe) -> Option<Variant> {
        let [_, rows, columns] = self.extent();
        let (narrow, side) = if columns <= rows {
            (Variant::FewColumns, self.layout.input)
        } else {
            (Variant::FewRows, self.layout.output)
        };
        let ([band, across, bands], [_, height, width]) = (self.grid(tiles, 0).counts, tiles.tile);
        let fill = rows as f64 / (band * bands * height) as f64 * columns as f64 / (across * width) as f64;
        let least_fill = if side.has_dense_rows() { LEAST_FILL } else { LEAST_PADDED_FILL };
        (rows.min(columns) <= NARROW && fill < least_fill && !self.in_place).then_some(narrow)
    }

    /// How `variant` would run, if it can.
    pub(crate) fn recipe(&self, variant: Variant, limits: &Limits) -> Option<Recipe> {
        match variant {
            Variant::Blocks => self.blocks(limits),
            Variant::Plain => Some(self.plain(limits)),
            _ => self.for_gpu(variant, limits),
        }
    }

    /// The first shape of group that fits in local memory.
    fn for_gpu(&self, variant: Variant, limits: &Limits) -> Option<Recipe> {
        // In place, the narrow kernels give way to tiles.
        let in_tiles = variant == Variant::Tiles || self.in_place && variant != Variant::SmallMatrices;
        let recipe = |shape| if in_tiles { Some(self.tiles(shape)) } else { self.run(variant, shape) };
        let mut recipes = self.group_shapes(in_tiles, limits).into_iter().filter_map(recipe);
        recipes.find(|recipe| self.local_bytes(recipe) <= limits.local_memory)
    }

    /// The fastest first, which is also the one that takes the most local memory.
    fn group_shapes(&self, in_tiles: bool, limits: &Limits) -> Vec<GroupShape> {
        let [_, rows, _] = self.extent();
        let gains_from_large_items = match self.element_bytes {
            1 => !in_tiles,
            2 | 4 => !(in_tiles && self.in_place),
            _ => false,
        };
        let is_tall = in_tiles && self.element_bytes == 4 && rows >= TALL_FROM_ROWS;

        let mut shapes = Vec::new();
        let mut group = limits.group_size(GPU_GROUP);
        if gains_from_large_items && group == GPU_GROUP {
            if is_tall && limits.is_tuned_as_nvidia() {
                shapes.push(TALL_TILES);
            }
            shapes.push(GroupShape { group, item_bytes: LARGE_ITEM_BYTES, sector_bytes: SECTOR_BYTES });
        }
        while group >= SMALLEST_GPU_GROUP {
            shapes.push(GroupShape { group, item_bytes: ITEM_BYTES, sector_bytes: SECTOR_BYTES });
            group /= 2;
        }
        shapes
    }

    /// `offset` is the output's, which decides whether tiles need room to move their stores back.
    pub(crate) fn grid(&self, recipe: &Recipe, offset: usize) -> Grid {
        let ([batch, rows, columns], [matrices, height, width]) = (self.extent(), recipe.tile);
        let starts = offset | self.layout.output.row_stride | self.layout.output.batch_stride;
        let boundary = match (recipe.variant, recipe.storage) {
            _ if recipe.pairs => 1,
            (_, Storage::Tile { halo, .. }) if !starts.is_multiple_of(halo) => halo,
            (Variant::FewColumns, Storage::Run { word, .. }) => word.sector,
            (Variant::Blocks, _) if height < rows => self.elements(LINE_BYTES),
            _ => 1,
        };
        let (down, across) = ((rows + boundary - 1).div_ceil(height), columns.div_ceil(width));
        let bands = if recipe.variant == Variant::Tiles && !recipe.pairs { rows.div_ceil(self.band_rows()) } else { 1 };
        let band = down.div_ceil(bands);
        let tiles = if recipe.pairs { down * (down + 1) / 2 } else { band * across * bands };
        Grid { groups: batch.div_ceil(matrices).saturating_mul(tiles), counts: [band, across, bands] }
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

    fn tiles(&self, GroupShape { group, item_bytes, sector_bytes }: GroupShape) -> Recipe {
        let word = Word { sector: self.elements(sector_bytes), ..self.word() };
        let area = self.elements(group * item_bytes);
        let width = 1 << (area.ilog2() / 2);
        let (height, halo) = if self.in_place { (width, 0) } else { ((area / width).min(group), word.sector) };
        let storage = Storage::Tile { word, halo };
        Recipe { variant: Variant::Tiles, storage, group, tile: [1, height, width], pairs: self.in_place }
    }

    fn run(&self, variant: Variant, GroupShape { group, item_bytes, .. }: GroupShape) -> Option<Recipe> {
        let ([_, rows, columns], Layout { input, output }) = (self.extent(), self.layout);
        let dense = match variant {
            Variant::FewColumns => input.has_dense_rows(),
            Variant::FewRows => output.has_dense_rows(),
            _ => input.is_dense() && output.is_dense(),
        };
        let word = if dense { self.word() } else { Word { pack: 1, ..self.word() } };
        let depth = (self.elements(item_bytes) / word.pack).min(16);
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

    fn plain(&self, limits: &Limits) -> Recipe {
        let ([_, rows, columns], area) = (self.extent(), PLAIN_SIDE * PLAIN_SIDE);
        let width = columns.min(area / rows.min(PLAIN_SIDE));
        let height = rows.min(area / width);
        let (tile, group) = ([area / (height * width), height, width], limits.group_size(GPU_GROUP));
        Recipe { variant: Variant::Plain, storage: Storage::Nothing, group, tile, pairs: false }
    }

    /// At least what the kernel declares.
    fn local_bytes(&self, recipe: &Recipe) -> usize {
        let [_, height, width] = recipe.tile;
        let elements = match recipe.storage {
            Storage::Tile { word, halo } => (height + halo) * (width + word.pack + 1) * (1 + usize::from(recipe.pairs)),
            Storage::Run { word, depth, .. } => recipe.group * depth * word.pack * 4 / 3,
            Storage::Block { held } => held,
            Storage::Nothing => 0,
        };
        elements * self.element_bytes
    }
}

/// The multiple of `step`, up to `most`, that cuts `len` into the fewest and most equal parts.
fn even_share(len: usize, most: usize, step: usize) -> Option<usize> {
    let most = most / step * step;
    (most > 0).then(|| len.div_ceil(len.div_ceil(most)).next_multiple_of(step))
}

#[cfg(test)]
mod tests;
