//! The shape of the kernel for tensor cores. `tensor.cl` explains the terms.

use super::{LEAST_STACK_ORDER, Planner};
use crate::element::Format;
use crate::pass::{Method, Pass, Tile};
use crate::stack::{CELL, PATCH_COLUMNS, PATCH_ROWS, Stack, Tensor, WARP};

/// The most butterfly stages that a warp's patches and the last round do together. The factor takes over any further
/// ones, which costs the tensor cores little, since such a factor is small.
const MOST_STAGES: u32 = 8;
/// The last round does at most this many stages beyond those of a warp's patches.
const MOST_TOP_STAGES: u32 = 2;
/// A stack is at least 2^this columns wide, so that four patches share the work of making the factor's entries.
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
/// The most patches that a warp keeps one above the other: two words hold their signs.
const MOST_DOWN: usize = 8;
/// How many patches a warp may keep side by side.
const MANY_ACROSS: usize = 8;
const FEW_ACROSS: usize = 4;

/// What a shape's weaknesses are taken to make of its time, in per cent. First, few patches share the work of making
/// an entry of the factor.
const COST_OF_FEW_ACROSS: usize = 120;
/// Each input that a warp reads from local memory serves only one patch.
const COST_OF_ONE_DOWN: usize = 130;
/// No other group computes while this one loads.
const COST_OF_A_LONE_GROUP: usize = 130;

/// How many bytes ahead each multiprocessor fetches 16-bit rows. That saves 7% of the time of `bf16` rows of 13824 on
/// an H100. Three times as far ahead overflows the cache, and is slower than no prefetch.
const PREFETCH_BYTES_OF_HALVES: usize = 40 << 10;
/// The same for `f32`.
const PREFETCH_BYTES: usize = 20 << 10;

/// The doublings that a length needs for tensor cores to beat the fused kernel. With fewer, they read runs of under 32
/// bytes: `bf16` rows of 96 take 55% longer than fused on an H100.
const LEAST_BITS_TO_BEAT_FUSED: u32 = 4;
/// With a row of more elements, a group has its multiprocessor to itself, and nothing overlaps its loads.
const LONGEST_SHARED_ROW: usize = 24576;
/// Up to this order, the fused kernel is then slightly faster: by 2% on `bf16` rows of 28672 on an H100.
const SMALL_ORDER: usize = 32;

/// What depends on the element type.
struct Terms {
    /// The 16-bit terms that an input is split into.
    count: usize,
    /// The registers that a work-item needs beside its sums.
    other_registers: usize,
    /// The most sums that a work-item may keep.
    most_sums: usize,
    /// Sums beyond these are better shared among more warps: with twice as many, `f32` rows of 11008 take 7% longer on
    /// an H100.
    good_sums: usize,
}

const ONE_TERM: Terms = Terms { count: 1, other_registers: 36, most_sums: 192, good_sums: 192 };
const THREE_TERMS: Terms = Terms { count: 3, other_registers: 72, most_sums: 128, good_sums: 48 };

/// A stack, before it is shared among warps.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub order: usize,
    pub width_bits: u32,
    pub stages: u32,
    /// The groups that share it.
    pub parts: usize,
}

impl Planner<'_> {
    /// Tensor cores are faster on most 16-bit rows: those of 5120 take 20% less time than fused on an H100.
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
            let ahead = if self.has_halves() { PREFETCH_BYTES_OF_HALVES } else { PREFETCH_BYTES };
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
        let choices = [MANY_ACROSS, FEW_ACROSS].into_iter().flat_map(|across| WARP_COUNTS.map(|warps| (across, warps)));
        let outline = Outline { order, width_bits, stages, parts: 1 };
        let shapes = choices.filter_map(|(across, warps)| self.shared_among(outline, across, warps));
        let excess_sums = |tensor: &Tensor| tensor.sums().saturating_sub(self.terms().good_sums);
        shapes.min_by_key(|tensor| (self.tensor_cost(tensor), excess_sums(tensor)))
    }

    /// The shape with `warps` warps that each keep `across` patches side by side, if it fits the device.
    pub(super) fn shared_among(&self, outline: Outline, across: usize, warps: usize) -> Option<Tensor> {
        let Outline { order, width_bits, stages, parts } = outline;
        let warp_width_bits = (across * PATCH_COLUMNS).ilog2();
        let warps_across = 1 << width_bits.checked_sub(warp_width_bits)?;
        if !warps.is_multiple_of(warps_across) || stages > warp_width_bits + MOST_TOP_STAGES {
            return None;
        }
        let band_rows = warps / warps_across * PATCH_ROWS;
        let top_start = stages.min(warp_width_bits);
        let mut tensor = Tensor {
            stack: Stack { order, width_bits, stage_bits: stages, top_start, group: warps * WARP, band_rows },
            parts,
            down: order.div_ceil(parts * band_rows),
            across,
            terms: self.terms().count,
            slab_steps: 1,
            load_ahead: false,
            unrolled: false,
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
        // The fewest slabs that fit local memory share the steps evenly.
        let most_slab_steps = self.local_values() / CELL / tensor.step_cells();
        let slabs = tensor.steps().div_ceil(most_slab_steps);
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

        // In hundredths of a row's time.
        let mut cost = 100 * padded_rows;
        if tensor.across == FEW_ACROSS {
            cost = cost * COST_OF_FEW_ACROSS / 100;
        }
        if tensor.down == 1 && tensor.steps() > 1 {
            cost = cost * COST_OF_ONE_DOWN / 100;
        }
        if groups == 1 {
            cost = cost * COST_OF_A_LONE_GROUP / 100;
        }
        let cost_of_idle_schedulers = 100 * warps.next_multiple_of(SCHEDULERS) / warps;
        cost * cost_of_idle_schedulers / 100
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
