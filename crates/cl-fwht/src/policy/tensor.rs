//! The shape of the kernel for tensor cores. Times are for 2^28 elements on an H100, where a copy of `bf16` takes
//! 356 µs.

use super::{LEAST_STACK_ORDER, Planner};
use crate::element::Format;
use crate::pass::{Method, Pass, Tile};
use crate::stack::{CELL, PATCH_COLUMNS, PATCH_ROWS, Stack, Tensor, WARP};

/// A warp's patches and the last round cover rows of up to 2^8. The factor takes over any further stages, which costs
/// the tensor cores little, since such a factor is small.
const MOST_STAGES: u32 = 8;
/// The last round does at most this many stages beyond those of a warp's patches.
const MOST_TOP_STAGES: u32 = 2;
/// Four patches side by side share the work of making the factor's entries.
const LEAST_WIDTH_BITS: u32 = 5;
/// Short rows share a group until it has about this many bytes to load.
const GOOD_STACK_BYTES: usize = 20 << 10;

/// A multiprocessor has four schedulers, each with a tensor core and this many registers for each work-item of a warp.
const SCHEDULERS: usize = 4;
const SCHEDULER_REGISTERS: usize = 512;
/// Warps in a group, the best first.
const WARP_COUNTS: [usize; 4] = [4, 8, 6, 12];
/// Further groups on a multiprocessor hide no more waiting.
const ENOUGH_GROUPS: usize = 4;
const MOST_DOWN: usize = 8;

/// How far ahead each multiprocessor fetches. Rows of 13824 `bf16` take 361 µs, against 389 µs with no prefetch, and
/// 455 µs at three times the distance, which overflows the cache.
const PREFETCH_BYTES: usize = 40 << 10;

/// With fewer doublings, tensor cores get runs of memory under 32 bytes: rows of 96 then take 633 µs, and 408 µs fused.
const LEAST_BITS_TO_BEAT_FUSED: u32 = 4;
/// With a longer row, a group has its multiprocessor to itself. If the order is small, the fused kernel is then as
/// fast: rows of 28672 take 464 µs, against 475 µs.
const LONGEST_SHARED_ROW: usize = 24576;
const SMALL_ORDER: usize = 32;

/// What depends on the element type.
struct Terms {
    count: usize,
    /// The registers that a work-item needs beside its sums.
    other_registers: usize,
    most_sums: usize,
    /// Sums beyond these are better shared among more warps: `f32` rows of 11008 take 1859 µs with 48, and
    /// 1983 µs with 96.
    good_sums: usize,
}

const ONE_TERM: Terms = Terms { count: 1, other_registers: 36, most_sums: 192, good_sums: 192 };
const THREE_TERMS: Terms = Terms { count: 3, other_registers: 72, most_sums: 128, good_sums: 48 };

impl Planner<'_> {
    /// Tensor cores are faster on most 16-bit rows: those of 5120 take 359 µs, and 450 µs fused.
    pub(super) fn prefers_tensor_to_fused(&self) -> bool {
        let is_alone = self.problem.length() > LONGEST_SHARED_ROW && self.problem.factor.order() <= SMALL_ORDER;
        self.has_halves() && self.problem.power_bits >= LEAST_BITS_TO_BEAT_FUSED && !is_alone
    }

    /// One pass if a group can hold whole rows, and else a pass for the factor before those for the butterflies.
    pub(super) fn tensor(&self) -> Option<Vec<Pass>> {
        let (order, power_bits) = (self.problem.factor.order(), self.problem.power_bits);
        if order < LEAST_STACK_ORDER || self.problem.format.widened() != Format::F32 {
            return None;
        }
        let stages = power_bits.min(MOST_STAGES);
        let whole_rows = self.tensor_shape(order << (power_bits - stages), stages);
        if let Some(mut tensor) = whole_rows.filter(|_| self.problem.is_along_rows()) {
            let stack_bytes = tensor.stack.order * tensor.stack.width() * self.problem.format.bytes();
            let ahead = if self.has_halves() { PREFETCH_BYTES } else { PREFETCH_BYTES / 2 };
            tensor.prefetch_distance = self.limits.compute_units * ahead / stack_bytes;
            let tile = Tile::of_stack(tensor.stack.width_bits, stages, stages, 1);
            return Some(vec![Pass { method: Method::Tensor(tensor), tile }]);
        }
        let tensor = self.tensor_shape(order, 0)?;
        self.then_butterflies(Pass { method: Method::Tensor(tensor), tile: self.stack_row(tensor.stack.width_bits, 0) })
    }

    /// The quickest way to share a stack among warps.
    fn tensor_shape(&self, order: usize, stages: u32) -> Option<Tensor> {
        let good_width = (GOOD_STACK_BYTES / self.problem.format.bytes() / order).max(1);
        let width_bits = good_width.ilog2().clamp(LEAST_WIDTH_BITS, MOST_STAGES).max(stages);
        let choices = [8, 4].into_iter().flat_map(|across| WARP_COUNTS.map(|warps| (across, warps)));
        let shapes = choices.filter_map(|(across, warps)| self.shared_among(order, width_bits, stages, across, warps));
        let excess_sums = |tensor: &Tensor| tensor.sums().saturating_sub(self.terms().good_sums);
        shapes.min_by_key(|tensor| (self.tensor_cost(tensor), excess_sums(tensor)))
    }

    /// The shape with `warps` warps that each keep `across` patches side by side, if it fits the device.
    fn shared_among(&self, order: usize, width_bits: u32, stages: u32, across: usize, warps: usize) -> Option<Tensor> {
        let warp_width_bits = (across * PATCH_COLUMNS).ilog2();
        let warps_across = 1 << width_bits.checked_sub(warp_width_bits)?;
        if !warps.is_multiple_of(warps_across) || stages > warp_width_bits + MOST_TOP_STAGES {
            return None;
        }
        let band_rows = warps / warps_across * PATCH_ROWS;
        let top_start = stages.min(warp_width_bits);
        let mut tensor = Tensor {
            stack: Stack { order, width_bits, stage_bits: stages, top_start, group: warps * WARP, band_rows },
            down: order.div_ceil(band_rows),
            across,
            terms: self.terms().count,
            slab_steps: 1,
            load_ahead: false,
            prefetch_distance: 0,
        };
        let fits = tensor.down <= MOST_DOWN
            && tensor.sums() <= self.terms().most_sums
            && self.resident_groups(&tensor) > 0
            && tensor.stack.group <= self.limits.max_work_group_size
            && self.fits(tensor.shared_cells() * CELL);
        if !fits {
            return None;
        }
        let slabs = tensor.steps().div_ceil(self.local_values() / CELL / tensor.step_cells());
        tensor.slab_steps = tensor.steps().div_ceil(slabs);
        // A group that is alone has registers to spare, and no neighbour to work while it waits.
        tensor.load_ahead = slabs > 1 && self.resident_groups(&tensor) == 1;
        Some(tensor)
    }

    /// An estimate of the time, for comparing shapes of one stack.
    fn tensor_cost(&self, tensor: &Tensor) -> usize {
        let groups = self.resident_groups(tensor).min(ENOUGH_GROUPS);
        let warps = groups * tensor.stack.group / WARP;
        let padded_rows = tensor.down * tensor.stack.band_rows;
        let per_cent = |applies: bool, cost: usize| if applies { cost } else { 100 };
        let few_patches_share_an_entry = per_cent(tensor.across == 4, 120);
        let no_patches_share_an_input = per_cent(tensor.down == 1 && tensor.steps() > 1, 130);
        let no_group_overlaps_the_loads = per_cent(groups == 1, 130);
        let some_schedulers_idle = 100 * warps.next_multiple_of(SCHEDULERS) / warps;
        [few_patches_share_an_entry, no_patches_share_an_input, no_group_overlaps_the_loads, some_schedulers_idle]
            .iter()
            .fold(100 * padded_rows, |cost, share| cost * share / 100)
    }

    /// How many groups a multiprocessor's registers hold.
    fn resident_groups(&self, tensor: &Tensor) -> usize {
        let warps = SCHEDULER_REGISTERS / (tensor.sums() + self.terms().other_registers) * SCHEDULERS;
        warps * WARP / tensor.stack.group
    }

    fn terms(&self) -> Terms {
        if self.has_halves() { ONE_TERM } else { THREE_TERMS }
    }
}
