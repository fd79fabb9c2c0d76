//! Building and launching the kernel of a recipe.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use cl_core::{Element, Error, Event, Fallback, Kernel, Limits, Program, Queue, Result, Source, View, ViewMut};
use cl_kernels::transpose as kernels;

use crate::layout::Layout;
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
pub(crate) struct Launcher {
    pub(crate) queue: Queue,
    pub(crate) task: Task,
    pub(crate) recipe: Recipe,
    forced: Option<Variant>,
    kernel: Kernel,
    /// Shared by all the launchers of a plan: those in place, and those for pieces.
    fallbacks: Arc<Mutex<Vec<Fallback>>>,
}

impl Launcher {
    /// Builds `forced` if it can run the task, and otherwise the fastest kernel that works.
    pub(crate) fn new(queue: &Queue, task: Task, forced: Option<Variant>) -> Result<Self> {
        Self::build(queue, task, forced, Arc::default())
    }

    /// A launcher like this one for another task on the same elements.
    pub(crate) fn for_layout(&self, layout: Layout, in_place: bool) -> Result<Self> {
        Self::build(&self.queue, Task { layout, in_place, ..self.task }, self.forced, self.fallbacks.clone())
    }

    pub(crate) fn fallbacks(&self) -> Vec<Fallback> {
        self.fallbacks.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn build(queue: &Queue, task: Task, forced: Option<Variant>, fallbacks: Arc<Mutex<Vec<Fallback>>>) -> Result<Self> {
        let vectors = !queue.device().splits_vectors();
        let build = |Candidate { variant, ptx }, limits: &Limits| {
            let recipe = task.recipe(variant, limits).ok_or_else(|| {
                let (group, bytes) = (limits.max_work_group_size, limits.local_memory);
                Error::unsupported(format!("it does not fit in groups of {group} with {bytes} bytes of local memory"))
            })?;
            let (name, source) = source(&recipe, &task, ptx, vectors);
            Ok((recipe, Program::build(queue, &source)?.kernel(name, [recipe.group])?))
        };
        let ((recipe, kernel), passed_over) = queue.fit_first(candidates(&task, forced, queue.limits()), build)?;
        for fallback in passed_over {
            let mut known = fallbacks.lock().unwrap_or_else(PoisonError::into_inner);
            if !known.contains(&fallback) {
                known.push(fallback);
            }
        }
        Ok(Self { queue: queue.clone(), task, recipe, forced, kernel, fallbacks })
    }

    /// `input` is `output` if, and only if, the task is in place.
    pub(crate) fn launch<T: Element>(&self, input: View<'_, T>, output: &ViewMut<'_, T>) -> Result<Event> {
        let layout = &self.task.layout;
        input.require(if self.task.in_place { "the data" } else { "the input" }, &self.queue, layout.input_len())?;
        output.require("the output", &self.queue, layout.output_len())?;
        if layout.is_empty() {
            return Ok(Event::empty());
        }
        let (grid, tile) = (self.task.grid(&self.recipe, output.offset()), self.recipe.tile);
        let groups = grid.groups;
        if groups > i32::MAX as usize {
            return Err(Error::unsupported(format!("{groups} tiles are too many for one launch; split the batch")));
        }
        let [batch, rows, columns] = layout.extent().map(|size| size as u64);
        let row_strides = [layout.input.row_stride, layout.output.row_stride].map(|stride| stride as u64);
        let batch_strides = [layout.input.plane_stride, layout.output.plane_stride].map(|stride| stride as u64);
        let [matrices, height, width] = [tile.matrices, tile.height, tile.width].map(|size| size as u32);
        let [band, across, bands] = [grid.down_a_band, grid.across, grid.bands].map(|count| count as u32);
        // The kernel divides by multiplying with these.
        let [per_band, per_across, per_bands] = [band, across, bands].map(|count| u64::MAX / u64::from(count));
        #[rustfmt::skip]
        let arguments: [&dyn cl_core::Argument; _] = [
            &input, output, &batch, &rows, &columns, &row_strides[0], &row_strides[1], &batch_strides[0],
            &batch_strides[1], &matrices, &height, &width, &band, &across, &bands, &per_band, &per_across, &per_bands,
        ];
        // SAFETY: these are common.cl's ARGUMENTS, for elements of `T`'s size. The kernel stays within the layout's two
        // spans, which the views hold, and no two groups write one element. In place, a group reads only what it
        // alone writes.
        unsafe { self.kernel.launch([groups], &arguments) }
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
