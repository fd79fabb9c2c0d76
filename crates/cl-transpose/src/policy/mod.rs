//! Which kernel transposes, and with what numbers.
//!
//! A plan takes the first row of this table that applies and builds:
//!
//! | Device | Shape | Variant |
//! |---|---|---|
//! | GPU | A group can hold a whole matrix | `small-matrices` |
//! | GPU | Few columns, which would leave the tiles too empty; not in place | `few-columns` |
//! | GPU | The same with few rows | `few-rows` |
//! | GPU | Any | `tiles` |
//! | CPU, or a GPU too small for `tiles` | Any | `blocks` |
//! | Any | Any | `plain` |

mod cpu;
mod gpu;
mod grid;

use cl_core::{DeviceKind, Error, Limits, Result};

pub(crate) use self::cpu::{LINE_BYTES, STREAM_FROM_BYTES};
use crate::layout::{Extent, Layout, has_dense_rows};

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

/// The work-items in a GPU's group, where the device allows as many.
const GPU_GROUP: usize = 256;
/// The longest short side for the narrow kernels, in elements. At this length they are level with the tiles.
const NARROW: usize = 200;
/// The share of the tiles' area that a matrix must fill, or their idle work-items make the narrow kernels faster.
const LEAST_FILL: f64 = 0.75;
/// The same for padded rows, which the narrow kernels move element by element, and so more slowly.
const LEAST_PADDED_FILL: f64 = 0.3;
/// The side of the plain kernel's tile. A thinner matrix gets a longer tile of the same area.
const PLAIN_SIDE: usize = 32;

/// A transposition to find a kernel for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Task {
    pub(crate) layout: Layout,
    pub(crate) element_bytes: usize,
    pub(crate) in_place: bool,
}

/// What one group takes of the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tile {
    pub(crate) matrices: usize,
    pub(crate) height: usize,
    pub(crate) width: usize,
}

impl Tile {
    /// A rectangle of one matrix.
    fn new(height: usize, width: usize) -> Self {
        Self { matrices: 1, height, width }
    }
}

/// How a group holds its tile, with the numbers that are compiled in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    /// As a rectangle, with `halo` more rows, so that stores can start on a sector's boundary.
    Tile {
        word: Word,
        halo: usize,
    },
    /// As one flat run, of which each work-item moves `depth` words. `dense` if it has no gaps in global memory either.
    Run {
        word: Word,
        depth: usize,
        dense: bool,
    },
    /// In `held` elements of a CPU's cache.
    Block {
        held: usize,
    },
    Nothing,
}

/// How a GPU's loads and stores are cut, in elements.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Word {
    /// What one load or store moves.
    pub(crate) pack: usize,
    /// Stores start on a multiple of this.
    pub(crate) sector: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub(crate) variant: Variant,
    pub(crate) storage: Storage,
    pub(crate) group: usize,
    pub(crate) tile: Tile,
    /// Whether a group swaps a tile with its mirror image.
    pub(crate) pairs: bool,
}

impl Task {
    /// The variants to try, the fastest first.
    pub(crate) fn ranked(&self, limits: &Limits) -> Vec<Variant> {
        let mut ranked = match self.recipe(Variant::Tiles, limits) {
            Some(tiles) if limits.kind != DeviceKind::Cpu => match self.narrow_variant_that_beats(&tiles) {
                Some(narrow) => vec![Variant::SmallMatrices, narrow, Variant::Tiles, Variant::Plain],
                None => vec![Variant::SmallMatrices, Variant::Tiles, Variant::Plain],
            },
            _ => vec![Variant::Blocks, Variant::Plain],
        };
        ranked.retain(|&variant| self.recipe(variant, limits).is_some());
        ranked
    }

    /// The variant called `name`, if it can run the task.
    pub(crate) fn variant_named(&self, name: &str, limits: &Limits) -> Result<Variant> {
        let Some(variant) = Variant::ALL.into_iter().find(|variant| variant.name() == name) else {
            let known = Variant::ALL.map(Variant::name).join(", ");
            return Err(Error::invalid(format!("no variant {name:?}; there are {known}")));
        };
        if self.recipe(variant, limits).is_none() {
            return Err(Error::unsupported(format!("variant {name} cannot run this shape on this device")));
        }
        Ok(variant)
    }

    /// How `variant` would run, if it can.
    pub(crate) fn recipe(&self, variant: Variant, limits: &Limits) -> Option<Recipe> {
        match variant {
            Variant::Blocks => self.blocks(limits),
            Variant::Plain => Some(self.plain(limits)),
            _ => self.for_gpu(variant, limits),
        }
    }

    fn narrow_variant_that_beats(&self, tiles: &Recipe) -> Option<Variant> {
        let [_, rows, columns] = self.extent();
        if self.in_place || rows.min(columns) > NARROW {
            return None;
        }
        let narrow = if columns <= rows { Variant::FewColumns } else { Variant::FewRows };
        let side_with_short_rows = if columns <= rows { &self.layout.input } else { &self.layout.output };
        let least_fill = if has_dense_rows(side_with_short_rows) { LEAST_FILL } else { LEAST_PADDED_FILL };
        (self.fill(tiles) < least_fill).then_some(narrow)
    }

    /// The share of its tiles' area that a matrix covers.
    fn fill(&self, recipe: &Recipe) -> f64 {
        let ([_, rows, columns], grid) = (self.extent(), self.grid(recipe, 0));
        let tiled_rows = grid.down_a_band * grid.bands * recipe.tile.height;
        let tiled_columns = grid.across * recipe.tile.width;
        rows as f64 / tiled_rows as f64 * columns as f64 / tiled_columns as f64
    }

    fn plain(&self, limits: &Limits) -> Recipe {
        let ([_, rows, columns], area) = (self.extent(), PLAIN_SIDE * PLAIN_SIDE);
        let width = columns.min(area / rows.min(PLAIN_SIDE));
        let height = rows.min(area / width);
        let tile = Tile { matrices: area / (height * width), height, width };
        let group = limits.group_size(GPU_GROUP);
        Recipe { variant: Variant::Plain, storage: Storage::Nothing, group, tile, pairs: false }
    }

    /// At least what the kernel declares.
    fn local_bytes(&self, recipe: &Recipe) -> usize {
        let elements = match recipe.storage {
            Storage::Tile { word, halo } => {
                let padded_tile = (recipe.tile.height + halo) * (recipe.tile.width + word.pack + 1);
                if recipe.pairs { 2 * padded_tile } else { padded_tile }
            }
            // Padding against bank conflicts adds up to a third.
            Storage::Run { word, depth, .. } => recipe.group * depth * word.pack * 4 / 3,
            Storage::Block { held } => held,
            Storage::Nothing => 0,
        };
        elements * self.element_bytes
    }

    /// How many elements fill `bytes`; at least one.
    fn elements(&self, bytes: usize) -> usize {
        (bytes / self.element_bytes).max(1)
    }

    /// The extent to plan for: any will do where there is no work.
    fn extent(&self) -> Extent {
        if self.layout.is_empty() { [1; 3] } else { self.layout.extent() }
    }
}

/// The multiple of `step`, up to `most`, that cuts `len` into the fewest and most equal parts.
fn even_share(len: usize, most: usize, step: usize) -> Option<usize> {
    let most = most / step * step;
    (most > 0).then(|| len.div_ceil(len.div_ceil(most)).next_multiple_of(step))
}

#[cfg(test)]
mod tests;
