//! Chooses the passes of a transform from the device's limits. Every tuning number is in this module.
//!
//! A figure in these comments is a device time on 2^28 elements for a GPU, and on 2^26 `f32` in place for a CPU. It
//! says how much a choice matters; `docs/performance.md` has the speeds.

mod blocks;
mod butterflies;
mod factor;
mod few_rows;
mod tables;
mod tensor;
#[cfg(test)]
mod tests;

use cl_core::{DeviceKind, Limits};

use crate::pass::{Pass, Tile};
use crate::problem::Problem;

/// Work-items in a group. Twice as many would each hold half as much, and so need one more exchange through local
/// memory: `f16` rows of 32768 then take 13% longer on an H200.
const GROUP: usize = 256;
/// Where a device allows no group of 2^this work-items, only the kernels for CPUs and the plain ones run.
const SMALLEST_GROUP_BITS: u32 = 5;
/// The bytes of values that a work-item holds at most on NVIDIA: half of a thread's registers.
const NVIDIA_REGISTER_BYTES: usize = 512;
/// The same elsewhere. Other GPUs are untried, and a CPU runtime takes a minute to compile the larger size.
const REGISTER_BYTES: usize = 256;
/// From this many elements on, a pass whose indexing would slow it gets a program with its shape compiled in, which is
/// one more to build. `f16` rows of 4096 then take 20% less time on an H200.
const FIXED_FROM: usize = 1 << 20;
/// The bytes that one prefetch is taken to bring into a GPU's cache. Asking at shorter intervals is no faster.
pub(crate) const PREFETCH_LINE_BYTES: usize = 128;
/// From this many elements on, a CPU's stores bypass the cache, in which such an output would not stay anyway.
pub(crate) const CPU_STREAM_FROM: usize = 1 << 22;
/// They do so in place too, where a tile's rows lie a power of two apart and span more than a second-level cache.
pub(crate) const CPU_CROWDED_BYTES: usize = 1 << 20;
/// The GPU kernels move vectors of 2^this values.
pub(crate) const GPU_LANE_BITS: u32 = 2;
const GPU_LANES: usize = 1 << GPU_LANE_BITS;
/// A CPU's kernel for a factor moves vectors of 2^this values.
pub(crate) const CPU_LANE_BITS: u32 = 4;

/// Scratch memory on a CPU: what its cache holds, so that a later pass finds the values there.
const CPU_SCRATCH_BYTES: u64 = 8 << 20;
/// Scratch memory on a GPU: enough that the work on it dwarfs the cost of the launches.
const GPU_SCRATCH_BYTES: u64 = 256 << 20;
/// Scratch memory takes at most one part in this many of a device's.
const SCRATCH_ONE_PART_IN: u64 = 8;

/// The major compute capability of NVIDIA's A100, the first whose tensor cores take `bf16`.
pub(crate) const AMPERE: u32 = 8;

/// Bytes of local memory to leave free, since drivers count a few of their own against it.
const LOCAL_MEMORY_RESERVE: usize = 256;

/// The smallest order that Paley's constructions are needed for. Below it, the plain product is bound by memory.
const LEAST_STACK_ORDER: usize = 12;
/// Above this order, the plain product costs more than the pass that folding saves.
const MOST_ORDER_TO_FOLD: usize = 32;

/// A way to compute a problem.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub name: &'static str,
    pub passes: Vec<Pass>,
}

impl Recipe {
    /// Whether its output may be its input. It may not where several groups read the same values.
    pub(crate) fn runs_in_place(&self) -> bool {
        self.passes.iter().all(|pass| !pass.folds() && pass.parts() == 1)
    }
}

/// The name of every recipe.
pub(crate) const VARIANTS: [&str; 12] = [
    "tile",
    "wide",
    "folded",
    "short",
    "fused",
    "spread",
    "tensor",
    "spread-tensor",
    "tables",
    "folded-tables",
    "block",
    "plain",
];

/// Every recipe that the device can run, the fastest for the problem's batch first.
pub(crate) fn recipes(limits: &Limits, problem: &Problem) -> Vec<Recipe> {
    let (planner, rows) = (Planner::new(limits, problem), problem.whole.transforms.end);
    let for_many_rows = planner.for_many_rows();
    let mut recipes = for_many_rows.clone();
    for (rank, recipe) in for_many_rows.iter().enumerate() {
        let twins = planner.twins(recipe);
        let Some(twin) = twins.iter().find(|twin| rows <= twin.most_rows).or(twins.last()) else { continue };
        if rank == 0 && planner.is_gpu() && rows <= twin.most_rows {
            recipes.insert(0, twin.recipe.clone());
        } else if recipes.iter().all(|listed| listed.name != twin.recipe.name) {
            recipes.push(twin.recipe.clone());
        }
    }
    recipes
}

/// The batches, in ascending order, up to each of which the fastest recipe stays the same. Beyond the last, one recipe
/// suits them all.
pub(crate) fn small_batches(limits: &Limits, problem: &Problem) -> Vec<usize> {
    let planner = Planner::new(limits, problem);
    let twins = planner.for_many_rows().first().filter(|_| planner.is_gpu()).map(|fastest| planner.twins(fastest));
    twins.unwrap_or_default().iter().map(|twin| twin.most_rows).collect()
}

/// The scratch memory to allow.
pub(crate) fn scratch_bytes(limits: &Limits) -> u64 {
    let wanted = if limits.kind == DeviceKind::Cpu { CPU_SCRATCH_BYTES } else { GPU_SCRATCH_BYTES };
    limits.max_allocation.min(limits.global_memory / SCRATCH_ONE_PART_IN).min(wanted)
}

/// Whether the device multiplies `f16` and `bf16` matrices, as NVIDIA's do from compute capability 8.0.
pub(crate) fn has_tensor_cores(limits: &Limits) -> bool {
    limits.takes_ptx_of(AMPERE)
}

fn recipe(name: &'static str, passes: Option<Vec<Pass>>) -> Option<Recipe> {
    passes.map(|passes| Recipe { name, passes })
}

struct Planner<'a> {
    limits: &'a Limits,
    problem: &'a Problem,
    /// Bytes in a value of the arithmetic.
    word: usize,
}

impl<'a> Planner<'a> {
    fn new(limits: &'a Limits, problem: &'a Problem) -> Self {
        Self { limits, problem, word: problem.format.widened().bytes() }
    }

    /// The recipes for a batch that fills the device, the fastest first.
    fn for_many_rows(&self) -> Vec<Recipe> {
        let block = recipe("block", self.blocks().and_then(|passes| self.with_block_tables(passes)));
        let plain = recipe("plain", self.with_multiply(self.plain()));
        // With its instructions imitated, the tensor kernel is only there to be tested, on a CPU or a simulator.
        let imitates = self.limits.kind != DeviceKind::Gpu && !has_tensor_cores(self.limits);
        let imitation = recipe("tensor", self.tensor().filter(|_| imitates));
        if self.limits.kind == DeviceKind::Cpu {
            let mut recipes: Vec<_> = block.into_iter().chain(self.for_gpus()).chain(plain).chain(imitation).collect();
            // `block` gathers short rows element by element: on rows of 12, a CPU runs `short` three times as fast.
            let goes_first = |recipe: &Recipe| recipe.name == "short" && self.problem.elements() >= FIXED_FROM;
            recipes.sort_by_key(|recipe| !goes_first(recipe));
            recipes
        } else {
            self.for_gpus().into_iter().chain(plain).chain(block).chain(imitation).collect()
        }
    }

    /// The recipes for GPUs: those with the fewest passes first, and then as listed here.
    fn for_gpus(&self) -> Vec<Recipe> {
        let tiles = |register_bits, fold| self.tiles(register_bits, fold).and_then(|passes| self.with_multiply(passes));
        let most_register_bits = self.most_registers().ilog2();
        let tile = recipe("tile", tiles(butterflies::REGISTER_BITS, false));
        let wide = recipe("wide", tiles(most_register_bits, false));
        let wide = wide.filter(|wide| tile.as_ref().is_none_or(|tile| tile.passes != wide.passes));

        let fused = recipe("fused", self.fused());
        let tensor = recipe("tensor", self.tensor().filter(|_| has_tensor_cores(self.limits)));
        let [first, second] = if self.prefers_tensor_to_fused() { [tensor, fused] } else { [fused, tensor] };

        let short = recipe("short", self.short());
        let (folded_tables, tables) = (recipe("folded-tables", self.folded_tables()), recipe("tables", self.tables()));
        let mut recipes: Vec<_> =
            [short, first, second, folded_tables, tables, tile, wide].into_iter().flatten().collect();

        // Folding reads every element twice, so it pays only where it saves a pass: one row of 2^28 `f32` then takes
        // 23% less time on an H100.
        let fewest_passes = recipes.iter().map(|recipe| recipe.passes.len()).min();
        let is_cheap_to_multiply = self.problem.factor.order() <= MOST_ORDER_TO_FOLD;
        let folded = recipe("folded", tiles(most_register_bits, true).filter(|_| is_cheap_to_multiply));
        recipes.extend(folded.filter(|folded| Some(folded.passes.len()) < fewest_passes));
        recipes.sort_by_key(|recipe| recipe.passes.len());
        recipes
    }

    /// A first pass for the factor alone, and then the fewest passes of butterflies.
    fn then_butterflies(&self, factor_pass: Pass) -> Option<Vec<Pass>> {
        let choices = [butterflies::REGISTER_BITS, self.most_registers().ilog2()].map(|bits| self.tiles(bits, false));
        let butterflies = choices.into_iter().flatten().min_by_key(Vec::len)?;
        Some(
            [factor_pass].into_iter().chain(butterflies.into_iter().filter(|pass| pass.tile.stage_mask != 0)).collect(),
        )
    }

    /// One row of a stack of 2^`width_bits` columns, whose lowest `stages` bits are transformed.
    fn stack_row(&self, width_bits: u32, stages: u32) -> Tile {
        Tile::of_stack(width_bits, stages, self.problem.power_bits, self.problem.columns())
    }

    /// The most values that a work-item holds without spilling.
    fn most_registers(&self) -> usize {
        let bytes = if self.limits.is_tuned_as_nvidia() { NVIDIA_REGISTER_BYTES } else { REGISTER_BYTES };
        bytes / self.word
    }

    fn has_halves(&self) -> bool {
        self.problem.format.bytes() < self.word
    }

    fn pads_within_a_vector(&self) -> bool {
        self.problem.is_along_rows() && !self.problem.input.rows.is_multiple_of(GPU_LANES)
    }

    fn is_gpu(&self) -> bool {
        self.limits.kind != DeviceKind::Cpu
    }

    fn fits(&self, local_values: usize) -> bool {
        local_values <= self.local_values()
    }

    /// How many values of the arithmetic the local memory holds.
    fn local_values(&self) -> usize {
        self.limits.local_memory.saturating_sub(LOCAL_MEMORY_RESERVE) / self.word
    }
}
