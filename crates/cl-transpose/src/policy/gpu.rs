//! The tiles and runs of the GPU kernels. The numbers were tuned on NVIDIA's H100 and H200.

use cl_core::Limits;

use super::{GPU_GROUP, Recipe, Storage, Task, Tile, Variant, Word, even_share};
use crate::layout::{has_dense_rows, is_dense};

/// A smaller group is narrower than a tile. Devices that allow no more run the CPU's kernels.
const SMALLEST_GROUP: usize = 32;
/// What a work-item moves.
const ITEM_BYTES: usize = 64;
/// The same for small elements, where local memory allows. It makes the narrow kernels up to 15% faster.
const LARGE_ITEM_BYTES: usize = 128;
/// The most words of a run that one work-item moves.
const DEEPEST_RUN: usize = 16;
/// Smaller elements move in words of this size. Larger words are no faster.
const WORD_BYTES: usize = 8;
/// Stores start on a multiple of this, so that no two groups write parts of one sector of the cache.
const SECTOR_BYTES: usize = 32;
/// NVIDIA's shape for tall matrices of four-byte elements. Where rows are misaligned, the small group and the large
/// sector are worth over 1% each.
const TALL_TILES: GroupShape = GroupShape { group: 128, item_bytes: 256, sector_bytes: 128 };
/// Fewer rows would lose more to the spare row of tiles that such sectors need.
const TALL_FROM_ROWS: usize = 1000;

/// How a work-group shares out its work.
#[derive(Debug, Clone, Copy)]
struct GroupShape {
    group: usize,
    /// What one work-item moves.
    item_bytes: usize,
    /// Stores start on a multiple of this.
    sector_bytes: usize,
}

impl Task {
    /// The recipe with the fastest shape of group that fits in local memory.
    pub(super) fn for_gpu(&self, variant: Variant, limits: &Limits) -> Option<Recipe> {
        let in_tiles = match variant {
            Variant::FewColumns | Variant::FewRows => self.in_place,
            _ => variant == Variant::Tiles,
        };
        for shape in self.group_shapes(in_tiles, limits) {
            let recipe = if in_tiles { Some(self.tiles(shape)) } else { self.run(variant, shape) };
            if recipe.is_some_and(|recipe| self.local_bytes(&recipe) <= limits.local_memory) {
                return recipe;
            }
        }
        None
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
        while group >= SMALLEST_GROUP {
            shapes.push(GroupShape { group, item_bytes: ITEM_BYTES, sector_bytes: SECTOR_BYTES });
            group /= 2;
        }
        shapes
    }

    /// A tile is square, or twice as high as it is wide. In place it must be square, to fit its mirror image.
    fn tiles(&self, GroupShape { group, item_bytes, sector_bytes }: GroupShape) -> Recipe {
        let word = Word { pack: self.elements(WORD_BYTES), sector: self.elements(sector_bytes) };
        let area = self.elements(group * item_bytes);
        let width = 1 << (area.ilog2() / 2);
        let height = if self.in_place { width } else { (area / width).min(group) };
        let storage = Storage::Tile { word, halo: if self.in_place { 0 } else { word.sector } };
        Recipe { variant: Variant::Tiles, storage, group, tile: Tile::new(height, width), pairs: self.in_place }
    }

    /// A run is whole rows of the input, whole rows of the output, or whole matrices. `None` if not even one fits.
    fn run(&self, variant: Variant, GroupShape { group, item_bytes, .. }: GroupShape) -> Option<Recipe> {
        let [_, rows, columns] = self.extent();
        let dense = match variant {
            Variant::FewColumns => has_dense_rows(&self.layout.input),
            Variant::FewRows => has_dense_rows(&self.layout.output),
            _ => is_dense(&self.layout.input) && is_dense(&self.layout.output),
        };
        let pack = if dense { self.elements(WORD_BYTES) } else { 1 };
        let sector = self.elements(SECTOR_BYTES);
        let depth = (self.elements(item_bytes) / pack).min(DEEPEST_RUN);
        let capacity = group * depth * pack;

        let tile = match variant {
            Variant::FewColumns => {
                // A sector's worth of rows is held beyond the tile's, so that its stores can move back to a boundary.
                let most_rows = (capacity / columns).checked_sub(sector)?;
                Tile::new(even_share(rows + sector - 1, most_rows, sector)?, columns)
            }
            Variant::FewRows => Tile::new(rows, even_share(columns, capacity / rows, sector)?),
            _ => Tile { matrices: capacity / rows / columns, height: rows, width: columns },
        };
        let storage = Storage::Run { word: Word { pack, sector }, depth, dense };
        (tile.matrices > 0).then_some(Recipe { variant, storage, group, tile, pairs: false })
    }
}
