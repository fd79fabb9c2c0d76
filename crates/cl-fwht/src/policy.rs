//! Chooses the passes of a transform from the device's limits. Every tuning number is here.
//!
//! GPU times are for 2^28 elements, on an H200 unless an H100 is named. A pass that is bound by memory takes 525 µs in
//! `f32` on the one, and 713 µs on the other. CPU times are for 2^26 `f32` in place, on two Skylake cores under PoCL,
//! where such a pass takes 22 ms.

use cl_core::{DeviceKind, Limits};

use crate::Order;
use crate::pass::{Method, Pass, Registers, Tile, ceil_log2};
use crate::problem::Problem;

/// `f16` rows of 32768 take 414 µs in groups of 256, and 468 µs in groups of 512, which need one more exchange.
const GROUP: usize = 256;
/// For 16-bit rows of 4096: 280 µs, against 313 µs in groups of 256.
const GROUP_FOR_HALVES: usize = 128;
const SMALLEST_GROUP_BITS: u32 = 5;
/// Three rounds of 32 values a work-item cover 8192, and leave registers for several groups on a compute unit.
const REGISTER_BITS: u32 = 5;
/// What a work-item holds at most: half of an NVIDIA thread's registers.
const NVIDIA_REGISTER_BYTES: usize = 512;
/// Other GPUs are untried, and a CPU runtime takes a minute to compile the larger size.
const REGISTER_BYTES: usize = 256;

/// A strided pass may have runs this short to save a pass: 1024 `f32` along columns take 846 µs, against two passes.
/// On an H100, such a pass takes 1630 µs with runs of 16 bytes, 954 µs with 32 and 829 µs with 64.
const SHORTEST_RUN_BYTES: usize = 32;
/// The same where runs start anywhere: at 32 bytes, those columns take 2034 µs.
const SHORTEST_MISALIGNED_RUN_BYTES: usize = 128;
/// A larger tile is worth its registers until runs are this long.
const GOOD_RUN_BYTES: usize = 64;

/// From this many elements, a pass that is short of instructions gets a program for its shape, which takes a second to
/// build: `f16` rows of 4096 then take a fifth less time.
const FIXED_FROM: usize = 1 << 20;
/// Prefetching every 64 or 32 bytes is no faster.
pub(crate) const PREFETCH_LINE_BYTES: usize = 128;

/// The lane bits and group bits of a fused kernel, the best first: `f16` rows of 3072 take 339 µs with the first,
/// 374 µs with the second, and 418 µs with the fourth.
const FUSED_SHAPES: [(u32, u32); 8] = [(2, 7), (2, 8), (1, 7), (1, 8), (2, 6), (1, 6), (2, 5), (1, 5)];
/// The factor pass's local memory: rows of 13824 take 2540 µs, and 2798 µs with 16 KiB.
const FACTOR_STACK_BYTES: usize = 44 << 10;

/// With the block, its source and the next tile, this fits a core's second cache.
const CPU_BLOCK_BYTES: usize = 128 << 10;
/// Half of the innermost cache.
const CPU_PART_BYTES: usize = 16 << 10;
/// Each run of a strided pass costs a page walk, so two passes of five stages (38 ms each) beat one of ten (144 ms).
const CPU_STRIDED_STAGES: u32 = 6;
const CPU_GOOD_RUN_BYTES: usize = 4 << 10;
/// An output of this many elements would not stay in the cache anyway.
pub(crate) const CPU_STREAM_FROM: usize = 1 << 22;

/// Drivers count a few bytes of their own against the local memory.
const LOCAL_MEMORY_RESERVE: usize = 256;

/// A way to compute a problem.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub name: &'static str,
    pub passes: Vec<Pass>,
}

/// The name of every recipe.
pub(crate) const VARIANTS: [&str; 5] = ["tile", "wide", "folded", "fused", "block"];

/// Every recipe that the device can run, the fastest first.
pub(crate) fn recipes(limits: &Limits, problem: &Problem) -> Vec<Recipe> {
    let planner = Planner { limits, problem, word: problem.format.widened().bytes() };
    let recipe = |name, passes: Option<Vec<Pass>>| passes.map(|passes| Recipe { name, passes });
    let tile = recipe("tile", planner.tiles(REGISTER_BITS, false));
    let wide = recipe("wide", planner.tiles(planner.most_registers().ilog2(), false));
    let wide = wide.filter(|wide| tile.as_ref().is_none_or(|tile| tile.passes != wide.passes));
    let mut for_gpus: Vec<_> = [tile, recipe("fused", planner.fused()), wide].into_iter().flatten().collect();
    // Worth it where it saves a pass. H100, one row of 2^28 `f32`: 734 µs and 954 µs, against 2180 µs in three passes.
    let folded = recipe("folded", planner.tiles(planner.most_registers().ilog2(), true));
    let fewest_passes = for_gpus.iter().map(|recipe| recipe.passes.len()).min();
    for_gpus.extend(folded.filter(|folded| Some(folded.passes.len()) < fewest_passes));
    for_gpus.sort_by_key(|recipe| recipe.passes.len());
    let for_cpus = recipe("block", planner.blocks());
    if limits.kind == DeviceKind::Cpu {
        for_cpus.into_iter().chain(for_gpus).collect()
    } else {
        for_gpus.into_iter().chain(for_cpus).collect()
    }
}

/// The scratch memory to allow: what a CPU's cache holds, or what dwarfs the cost of a GPU's launches.
pub(crate) fn scratch_bytes(limits: &Limits) -> u64 {
    let wanted = if limits.kind == DeviceKind::Cpu { 8 << 20 } else { 256 << 20 };
    limits.max_allocation.min(limits.global_memory / 8).min(wanted)
}

struct Planner<'a> {
    limits: &'a Limits,
    problem: &'a Problem,
    /// Bytes in a value of the arithmetic.
    word: usize,
}

impl Planner<'_> {
    /// The GPU passes, with up to 2^`register_bits` values a work-item. With `fold`, the first does one more stage.
    fn tiles(&self, register_bits: u32, fold: bool) -> Option<Vec<Pass>> {
        let halves = self.problem.format.bytes() < self.word;
        let small = (halves && self.is_gpu()).then_some((GROUP_FOR_HALVES, REGISTER_BITS));
        let shapes = small.into_iter().chain((REGISTER_BITS..=register_bits).map(|bits| (GROUP, bits)));
        let sizes: Vec<_> = shapes.filter_map(|(group, bits)| self.registers(group, bits)).collect();
        let largest = sizes.iter().rev().max_by_key(|registers| registers.tile_bits())?;
        let aligned = self.problem.is_along_rows() || self.problem.column_unit(self.limits) == 4;
        let shortest = self.width_bits(if aligned { SHORTEST_RUN_BYTES } else { SHORTEST_MISALIGNED_RUN_BYTES });
        let spans = self.spans(largest.tile_bits(), shortest, fold);
        let reorders_in = |index: usize| index + 1 == spans.len() && self.problem.order != Order::Natural;
        let is_long_row = self.problem.is_along_rows() && self.problem.power_bits > largest.tile_bits();
        if fold && (!is_long_row || self.pads_within_a_vector() || reorders_in(0)) {
            return None;
        }

        let passes = spans.iter().enumerate().map(|(index, &(done, stages))| {
            let wanted = stages + self.inner_bits(done).min(self.width_bits(GOOD_RUN_BYTES).max(shortest));
            let mut registers = *sizes.iter().find(|registers| registers.tile_bits() >= wanted).unwrap_or(largest);
            let tile = self.tile(registers.tile_bits(), done, stages);
            let whole_vectors = aligned && self.has_whole_vectors(&tile);
            let gather = !whole_vectors || (index == 0 && self.pads_within_a_vector());
            let scatter = !whole_vectors || reorders_in(index);
            let wide = registers.register_bits() > REGISTER_BITS;
            if wide && self.problem.columns() == 1 {
                // `f32` rows of 32768: 533 µs; 580 µs with none, and 707 µs twice as far, which overflows the cache.
                registers.prefetch_distance = self.limits.compute_units / 2;
            }
            let short_of_instructions = (halves || gather || scatter) && self.problem.elements() >= FIXED_FROM;
            let fixed = self.is_gpu() && (wide || short_of_instructions);
            Pass { method: Method::Tile { registers, gather, scatter, fold: fold && index == 0, fixed }, tile }
        });
        self.with_factor(passes.collect(), self.limits.group_size(GROUP), 2)
    }

    /// The largest group, up to `group`, that can hold a tile with 2^`register_bits` values a work-item.
    fn registers(&self, group: usize, register_bits: u32) -> Option<Registers> {
        let groups = (SMALLEST_GROUP_BITS..=self.limits.group_size(group).ilog2()).rev();
        let mut candidates = groups.flat_map(|group_bits| {
            (0..=2).map(move |chunk_bits| Registers {
                group_bits,
                values: 1 << register_bits,
                lane_bits: 2,
                chunk_bits,
                remaining_end: group_bits + 2,
                prefetch_distance: 0,
            })
        });
        candidates.find(|registers| self.fits(registers.shared_len()))
    }

    /// The most values that a work-item holds without spilling.
    fn most_registers(&self) -> usize {
        let bytes = if self.limits.ptx.is_some() { NVIDIA_REGISTER_BYTES } else { REGISTER_BYTES };
        bytes / self.word
    }

    /// The single pass for rows with a small factor.
    fn fused(&self) -> Option<Vec<Pass>> {
        let (order, power_bits) = (self.problem.factor.order(), self.problem.power_bits);
        if !order.is_multiple_of(4) || !self.problem.is_along_rows() || self.pads_within_a_vector() {
            return None;
        }
        let candidates = FUSED_SHAPES.map(|(lane_bits, group_bits)| Registers {
            group_bits,
            values: order << lane_bits,
            lane_bits,
            chunk_bits: lane_bits,
            remaining_end: power_bits,
            // `f32` rows of 14336: 519 µs, and 589 µs with none.
            prefetch_distance: (self.limits.compute_units << 9) >> (lane_bits + group_bits),
        });
        let registers = candidates.into_iter().find(|registers| {
            (registers.lane_bits..=registers.lane_bits + registers.group_bits).contains(&power_bits)
                && 1 << registers.group_bits <= self.limits.max_work_group_size
                && registers.values <= self.most_registers()
                && self.fits(registers.shared_len())
        })?;
        let bits = registers.group_bits + registers.lane_bits;
        let tile = Tile { bits, high_bits: power_bits, position_tiles: 1, ..Tile::default() };
        Some(vec![Pass { method: Method::Fused { registers, fixed: self.is_gpu() }, tile }])
    }

    /// The CPU passes.
    fn blocks(&self) -> Option<Vec<Pass>> {
        let largest =
            (8..=(CPU_BLOCK_BYTES / self.word).ilog2()).rev().find(|bits| self.fits((1 << bits) / 64 * 65))?;
        let part_bits = (CPU_PART_BYTES / self.word).ilog2();
        let radix_bits = match self.limits.vector_bytes {
            // Split into scalars, more vectors would only take minutes to compile.
            ..=4 => 1,
            // Sixteen vectors fit the registers only where each takes one.
            bytes => 3 + u32::from(bytes >= 16 * self.word),
        };
        let passes = self.spans(largest, largest - CPU_STRIDED_STAGES, false).into_iter().map(|(done, stages)| {
            let wanted = stages + self.inner_bits(done).min(self.width_bits(CPU_GOOD_RUN_BYTES));
            let tile = self.tile(wanted.max(part_bits).min(largest), done, stages);
            Pass { method: Method::Block { radix_bits, part_bits: part_bits - 4 }, tile }
        });
        self.with_factor(passes.collect(), 1, if self.fits(16 * self.problem.factor.order()) { 4 } else { 2 })
    }

    /// Adds the pass for the Kronecker factor, if there is one.
    fn with_factor(&self, mut passes: Vec<Pass>, group: usize, lane_bits: u32) -> Option<Vec<Pass>> {
        let Problem { factor, power_bits, .. } = self.problem;
        if factor.is_identity() {
            return Some(passes);
        }
        let widest = (FACTOR_STACK_BYTES / (factor.order() * self.word)).ilog2().max(lane_bits);
        let bits = (lane_bits..=widest).rev().find(|bits| self.fits(factor.order() << bits))?;
        let tile = Tile::new(bits, *power_bits, 0, 1 << power_bits, self.problem.columns());
        passes.retain(|pass| pass.tile.stages != 0);
        passes.push(Pass { method: Method::Factor { group, lane_bits }, tile });
        Some(passes)
    }

    /// The stages done before each pass and those that it does, in the fewest passes whose tiles have `tile_bits`
    /// bits and runs of at least 2^`width_bits` neighbours. Strided passes share evenly, which keeps their runs long.
    fn spans(&self, tile_bits: u32, width_bits: u32, fold: bool) -> Vec<(u32, u32)> {
        let (total, strided) = (self.problem.power_bits, tile_bits - width_bits);
        let (mut spans, mut done) = (Vec::new(), 0);
        while done < total || spans.is_empty() {
            let (left, inner) = (total - done, self.inner_bits(done));
            let stages = if inner < width_bits {
                left.min(tile_bits - inner)
            } else {
                left.div_ceil(left.div_ceil(strided).max(1))
            };
            spans.push((done, stages));
            done += stages + u32::from(fold && done == 0);
        }
        spans
    }

    fn tile(&self, bits: u32, done: u32, stages: u32) -> Tile {
        Tile::new(bits, done, stages, self.problem.length(), self.problem.columns())
    }

    /// The bits that count the elements between two that the stage after `done` combines.
    fn inner_bits(&self, done: u32) -> u32 {
        ceil_log2(self.problem.columns()) + done
    }

    fn width_bits(&self, bytes: usize) -> u32 {
        (bytes / self.problem.format.bytes()).ilog2()
    }

    fn has_whole_vectors(&self, tile: &Tile) -> bool {
        if self.problem.is_along_rows() {
            tile.low_bits >= 2 || (tile.high_start == 0 && tile.high_bits >= 2)
        } else {
            tile.column_bits >= 2
        }
    }

    fn pads_within_a_vector(&self) -> bool {
        self.problem.is_along_rows() && !self.problem.input.length.is_multiple_of(4)
    }

    fn is_gpu(&self) -> bool {
        self.limits.kind != DeviceKind::Cpu
    }

    fn fits(&self, local_values: usize) -> bool {
        local_values * self.word + LOCAL_MEMORY_RESERVE <= self.limits.local_memory
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Spec;
    use crate::element::Format;

    fn best(limits: &Limits, spec: &Spec, format: Format) -> (&'static str, usize) {
        let recipe = &recipes(limits, &Problem::new(spec, format).unwrap())[0];
        (recipe.name, recipe.passes.len())
    }

    #[test]
    fn passes_on_an_nvidia_gpu() {
        let mut limits = Limits::typical_gpu();
        limits.ptx = Some(9);
        let one_pass = [(1, "tile"), (8192, "tile"), (32768, "wide"), (3072, "fused"), (14336, "fused")];
        for (format, (length, name)) in [Format::F32, Format::F16].into_iter().flat_map(|f| one_pass.map(|c| (f, c))) {
            assert_eq!(best(&limits, &Spec::new(length), format), (name, 1), "{length} {format:?}");
        }
        for (length, passes) in [(11008, 2), (1 << 23, 2), (1 << 29, 3), (1 << 30, 3)] {
            assert_eq!(best(&limits, &Spec::new(length), Format::F32), ("tile", passes), "{length}");
        }
        for (length, passes) in [(1 << 16, 1), (1 << 28, 2)] {
            assert_eq!(best(&limits, &Spec::new(length), Format::F32), ("folded", passes), "{length}");
        }
    }

    #[test]
    fn order_scale_and_signs_add_no_pass() {
        let spec = Spec::new(8192).with_order(Order::Sequency).with_scale(crate::Scale::Length).with_signs(&[1; 8192]);
        assert_eq!(best(&Limits::typical_gpu(), &spec, Format::F64), ("tile", 1));
        assert_eq!(best(&Limits::typical_cpu(), &spec, Format::F64), ("block", 1));
    }

    #[test]
    fn every_recipe_does_each_stage_once() {
        let mut small = Limits::typical_gpu();
        (small.max_work_group_size, small.local_memory) = (48, 16 << 10);
        for limits in [Limits::typical_gpu(), Limits::typical_cpu(), small] {
            for (bits, columns) in (0..=30).flat_map(|bits| [1, 3, 64, 1 << 20].map(|columns| (bits, columns))) {
                for format in [Format::F16, Format::F64] {
                    let problem = Problem::new(&Spec::new(1 << bits).with_columns(columns), format).unwrap();
                    for Recipe { name, passes } in recipes(&limits, &problem) {
                        let done = passes.iter().fold(0, |done, pass @ Pass { tile, .. }| {
                            assert!(tile.high_start == done && tile.high_bits >= tile.stages.count_ones());
                            done + tile.stages.count_ones() + u32::from(pass.folds())
                        });
                        assert!(VARIANTS.contains(&name));
                        assert_eq!(done, bits, "{name} on {columns} columns");
                    }
                }
            }
        }
    }
}
