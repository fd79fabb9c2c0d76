//! Building and launching the kernel of a recipe.

use cl_core::{Element, Error, Event, Kernel, Program, Queue, Result, Source, View, ViewMut};
use cl_kernels::transpose as kernels;

use crate::layout::Layout;
use crate::policy::{Grid, Recipe, STREAM_FROM_BYTES, Storage, Task, Variant, Word};

/// A built kernel for one task.
#[derive(Debug)]
pub(crate) struct Launcher {
    pub(crate) queue: Queue,
    pub(crate) task: Task,
    pub(crate) recipe: Recipe,
    forced: Option<Variant>,
    kernel: Kernel,
}

impl Launcher {
    /// Builds `forced` if it can run the task, and otherwise the fastest kernel.
    pub(crate) fn new(queue: &Queue, task: Task, forced: Option<Variant>) -> Result<Self> {
        queue.fit(|limits| {
            let recipe = forced.and_then(|variant| task.recipe(variant, limits)).or_else(|| task.best(limits));
            let recipe = recipe.ok_or_else(|| {
                Error::unsupported(format!("{} bytes of local memory are too few to transpose", limits.local_memory))
            })?;
            // A CPU that imitates a GPU would take a minute to split the vectors into scalars.
            let vectors = queue.device().limits().kind == queue.device().kind();
            let build = |ptx| {
                let (name, source) = source(&recipe, task.element_bytes, ptx, vectors);
                Program::build(queue, &source)?.kernel(name, [recipe.group])
            };
            // The cache hint needs Ampere, and a driver that knows PTX 7.4.
            let ptx = limits.ptx >= Some(8);
            let kernel = match build(ptx) {
                Err(Error::Build { .. }) if ptx => build(false),
                built => built,
            }?;
            Ok(Self { queue: queue.clone(), task, recipe, forced, kernel })
        })
    }

    /// A launcher like this one for another task on the same elements.
    pub(crate) fn for_layout(&self, layout: Layout, in_place: bool) -> Result<Self> {
        Self::new(&self.queue, Task { layout, in_place, ..self.task }, self.forced)
    }

    /// `input` is `output` if, and only if, the task is in place.
    pub(crate) fn launch<T: Element>(&self, input: View<'_, T>, output: &ViewMut<'_, T>) -> Result<Event> {
        let layout = &self.task.layout;
        input.require(if self.task.in_place { "the data" } else { "the input" }, &self.queue, layout.input.len())?;
        output.require("the output", &self.queue, layout.output.len())?;
        if layout.is_empty() {
            return Ok(Event::empty());
        }
        let Grid { groups, counts } = self.task.grid(&self.recipe, output.offset());
        if groups > i32::MAX as usize {
            return Err(Error::unsupported(format!("{groups} tiles are too many for one launch; split the batch")));
        }
        let [batch, rows, columns] = layout.extent().map(|size| size as u64);
        let [row_strides, batch_strides] = [
            [layout.input.row_stride, layout.output.row_stride],
            [layout.input.batch_stride, layout.output.batch_stride],
        ]
        .map(|strides| strides.map(|stride| stride as u64));
        let [matrices, height, width] = self.recipe.tile.map(|size| size as u32);
        let [band, across, bands] = counts.map(|count| count as u32);
        let [per_band, per_across, per_bands] = counts.map(|count| u64::MAX / count as u64);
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

fn source(recipe: &Recipe, element_bytes: usize, ptx: bool, vectors: bool) -> (&'static str, Source) {
    let (name, text) = match (recipe.variant, recipe.pairs) {
        (Variant::Tiles, false) => ("tiles", kernels::TILES),
        (Variant::Tiles, true) => ("tile_pairs", kernels::TILE_PAIRS),
        (Variant::FewColumns, _) => ("few_columns", kernels::FEW_COLUMNS),
        (Variant::FewRows, _) => ("few_rows", kernels::FEW_ROWS),
        (Variant::SmallMatrices, _) => ("small_matrices", kernels::SMALL_MATRICES),
        (Variant::Blocks, false) => ("blocks", kernels::BLOCKS),
        (Variant::Blocks, true) => ("block_pairs", kernels::BLOCK_PAIRS),
    };
    let element = bits(element_bytes);
    let common = Source::new(text).with_header(cl_kernels::PRELUDE).with_header(kernels::COMMON);
    let common = common.with_define("T", &element).with_define("GROUP", recipe.group);
    let with_words = |Word { pack, sector }| {
        let word = bits(pack * element_bytes);
        (common.clone().with_header(kernels::WORDS))
            .with_flag("PTX", ptx && word == "ulong")
            .with_define("WORD", word)
            .with_define("PACK", pack)
            .with_define("SECTOR", sector)
    };
    let source = match recipe.storage {
        Storage::Tile { word, halo } => with_words(word)
            .with_header(kernels::TILE)
            .with_define("TILE_ROWS", recipe.tile[1])
            .with_define("TILE_COLUMNS", recipe.tile[2])
            .with_define("HALO", halo),
        Storage::Run { word, depth, dense } => {
            with_words(word).with_header(kernels::RUN).with_define("DEPTH", depth).with_flag("DENSE", dense)
        }
        Storage::Block { held } => {
            let source = common.with_header(kernels::BLOCK).with_define("HELD", held);
            let source = source.with_define("STREAM_FROM", STREAM_FROM_BYTES / element_bytes);
            if vectors && element_bytes <= 8 { source.with_define("VECTOR", format!("{element}16")) } else { source }
        }
    };
    (name, source)
}
