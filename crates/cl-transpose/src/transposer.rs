//! The kernel of a recipe and its launch, whatever the driver.

use std::fmt;

use cl_core::launch::{Driver, Launch, Operand, Parameter};
use cl_core::{Error, Fallback, Limits, Result, Source};
use cl_kernels::transpose as kernels;

use crate::policy::{LINE_BYTES, Recipe, STREAM_FROM_BYTES, Storage, Task, Variant, Word};

/// The cache hint needs Ampere, and a driver that knows PTX 7.4.
const PTX_FROM_CAPABILITY: u32 = 8;
/// The only word that the inline PTX loads.
const PTX_WORD_BYTES: usize = 8;

/// A variant, with or without its inline PTX.
#[derive(Clone, Copy)]
struct Candidate {
    variant: Variant,
    ptx: bool,
}

impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.variant.name(), if self.ptx { " with inline PTX" } else { "" })
    }
}

/// What to try, in order: `forced` alone if it can run the task.
fn candidates(task: &Task, forced: Option<Variant>, limits: &Limits) -> Vec<Candidate> {
    let variants = match forced {
        Some(variant) if task.recipe(variant, limits).is_some() => vec![variant],
        _ => task.ranked(limits),
    };
    let mut candidates = Vec::new();
    for variant in variants {
        let word_bytes = match task.recipe(variant, limits).map(|recipe| recipe.storage) {
            Some(Storage::Tile { word, .. } | Storage::Run { word, .. }) => word.pack * task.element_bytes,
            _ => 0,
        };
        if word_bytes == PTX_WORD_BYTES && limits.takes_ptx_of(PTX_FROM_CAPABILITY) {
            candidates.push(Candidate { variant, ptx: true });
        }
        candidates.push(Candidate { variant, ptx: false });
    }
    candidates
}

/// A built kernel for one task.
#[derive(Debug)]
pub(crate) struct Transposer<D: Driver> {
    pub(crate) task: Task,
    pub(crate) recipe: Recipe,
    pub(crate) fallbacks: Vec<Fallback>,
    kernel: D::Kernel,
}

impl<D: Driver> Transposer<D> {
    /// Builds `forced` if it can run the task, and otherwise the fastest kernel that works.
    pub(crate) fn build(driver: &D, task: Task, forced: Option<Variant>) -> Result<Self> {
        let build = |Candidate { variant, ptx }, limits: &Limits| {
            let recipe = task.recipe(variant, limits).ok_or_else(|| {
                let (group, bytes) = (limits.max_work_group_size, limits.local_memory);
                Error::unsupported(format!("it does not fit in groups of {group} with {bytes} bytes of local memory"))
            })?;
            let (name, source) = source(&recipe, &task, ptx, !driver.splits_vectors());
            Ok((recipe, driver.kernel(&source, name, recipe.group)?))
        };
        let limits = driver.limits();
        let ((recipe, kernel), fallbacks) = limits.fit_first(candidates(&task, forced, limits), build)?;
        Ok(Self { task, recipe, fallbacks, kernel })
    }

    /// Hands `submit` the launch, unless there is no work. The output starts `output_offset` elements past an address
    /// that is a multiple of every boundary that a kernel stores on.
    ///
    /// The kernel stays within the layout's two spans, and no two groups write one element. So it is sound if the
    /// input is apart from the output or, for a task in place, is the output: a group then reads only what it alone writes.
    pub(crate) fn launch<R: Default>(
        &self,
        output_offset: usize,
        submit: impl FnOnce(Launch<D>) -> Result<R>,
    ) -> Result<R> {
        let Task { layout, element_bytes, .. } = self.task;
        if layout.is_empty() {
            return Ok(R::default());
        }
        let (grid, tile) = (self.task.grid(&self.recipe, output_offset), self.recipe.tile);
        let groups = grid.groups;
        if groups > i32::MAX as usize {
            return Err(Error::unsupported(format!("{groups} tiles are too many for one launch; split the batch")));
        }
        let (input, output) = (layout.input, layout.output);
        let extent = layout.extent().map(|size| size as u64);
        let strides =
            [input.row_stride, output.row_stride, input.plane_stride, output.plane_stride].map(|stride| stride as u64);
        let tile = [tile.matrices, tile.height, tile.width].map(|size| size as u32);
        let counts = [grid.down_a_band, grid.across, grid.bands].map(|count| count as u32);
        // The kernel divides by multiplying with these.
        let reciprocals = counts.map(|count| u64::MAX / u64::from(count));

        // These are common.cl's ARGUMENTS.
        let mut parameters = vec![
            Parameter::elements(Operand::Input, layout.input_len(), element_bytes),
            Parameter::elements(Operand::Output, layout.output_len(), element_bytes),
        ];
        parameters.extend(extent.iter().chain(&strides).map(Parameter::value));
        parameters.extend(tile.iter().chain(&counts).map(Parameter::value));
        parameters.extend(reciprocals.iter().map(Parameter::value));
        submit(Launch { kernel: &self.kernel, groups, parameters: &parameters })
    }
}

/// The OpenCL C type that moves `bytes`, a power of two.
fn bits(bytes: usize) -> String {
    match bytes {
        1 => "uchar".to_owned(),
        2 => "ushort".to_owned(),
        4 => "uint".to_owned(),
        8 => "ulong".to_owned(),
        _ => format!("uint{}", bytes / 4),
    }
}

fn source(recipe: &Recipe, task: &Task, ptx: bool, vectors: bool) -> (&'static str, Source) {
    let element_bytes = task.element_bytes;
    let (name, text) = match (recipe.variant, recipe.pairs) {
        (Variant::Tiles, false) => ("tiles", kernels::TILES),
        (Variant::Tiles, true) => ("tile_pairs", kernels::TILE_PAIRS),
        (Variant::FewColumns, _) => ("few_columns", kernels::FEW_COLUMNS),
        (Variant::FewRows, _) => ("few_rows", kernels::FEW_ROWS),
        (Variant::SmallMatrices, _) => ("small_matrices", kernels::SMALL_MATRICES),
        (Variant::Blocks, false) => ("blocks", kernels::BLOCKS),
        (Variant::Blocks, true) => ("block_pairs", kernels::BLOCK_PAIRS),
        (Variant::Plain, _) => ("plain", kernels::PLAIN),
    };
    let element = bits(element_bytes);
    let common = Source::new(text).with_header(cl_kernels::PRELUDE).with_header(kernels::COMMON);
    let common = common.with_define("T", &element).with_define("GROUP", recipe.group);
    let with_words = |Word { pack, sector }| {
        let word = bits(pack * element_bytes);
        (common.clone().with_header(kernels::WORDS))
            .with_flag("PTX", ptx)
            .with_define("WORD", word)
            .with_define("PACK", pack)
            .with_define("SECTOR", sector)
    };
    let source = match recipe.storage {
        Storage::Tile { word, halo } => with_words(word)
            .with_header(kernels::TILE)
            .with_define("TILE_ROWS", recipe.tile.height)
            .with_define("TILE_COLUMNS", recipe.tile.width)
            .with_define("HALO", halo),
        Storage::Run { word, depth, dense } => {
            with_words(word).with_header(kernels::RUN).with_define("DEPTH", depth).with_flag("DENSE", dense)
        }
        Storage::Block { held } => {
            let source =
                common.with_header(kernels::BLOCK).with_define("HELD", held).with_define("LINE_BYTES", LINE_BYTES);
            let source = source.with_define("STREAM_FROM", STREAM_FROM_BYTES / element_bytes);
            if vectors && element_bytes <= 8 { source.with_define("VECTOR", format!("{element}16")) } else { source }
        }
        Storage::Nothing => common.with_flag("IN_PLACE", task.in_place),
    };
    (name, source)
}
