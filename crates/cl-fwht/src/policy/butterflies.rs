//! The passes for the power of two in a length.

use super::{FIXED_FROM, GPU_LANE_BITS, GPU_LANES, GROUP, Planner, SMALLEST_GROUP_BITS};
use crate::Order;
use crate::pass::{Method, Pass, Registers, Tile, ceil_log2};

/// Work-items in a group for 16-bit rows that fit it. Rows of 4096 take 11% less time on an H200 than in a full group.
const GROUP_FOR_HALVES: usize = 128;
/// A work-item usually holds 2^this values. Three rounds then cover a row of 8192, and leave registers for several
/// groups on a compute unit.
pub(super) const REGISTER_BITS: u32 = 5;
/// A tile that is too large for local memory crosses it in up to 2^this chunks.
const MOST_CHUNK_BITS: u32 = GPU_LANE_BITS;

/// The shortest run of neighbouring bytes that a strided pass may read. Shorter runs let a pass do more stages, but
/// waste bandwidth: with half of this, a pass takes 71% longer on an H100, which is nearly a pass more.
const SHORTEST_RUN_BYTES: usize = 32;
/// The same where runs start anywhere, and so straddle the pieces that memory moves. With runs of 32 bytes, such
/// columns of 1024 `f32` take 2.4 times as long as aligned ones on an H200.
const SHORTEST_MISALIGNED_RUN_BYTES: usize = 128;
/// A larger tile is worth its registers until runs are this long.
const GOOD_RUN_BYTES: usize = 64;
/// A wide tile prefetches one tile further ahead for every this many compute units. That saves 8% of the time of `f32`
/// rows of 32768 on an H200. Twice as far ahead overflows the cache, and is slower than no prefetch.
const COMPUTE_UNITS_A_PREFETCHED_TILE: usize = 2;

/// The stages in a pass of the plain kernel.
const PLAIN_STAGES: u32 = 3;

/// The stages of one pass.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// How many the earlier passes did.
    pub done: u32,
    pub stages: u32,
}

impl Planner<'_> {
    /// The GPU's butterflies, with up to 2^`register_bits` values a work-item. With `fold`, the first pass does one
    /// more stage.
    pub(super) fn tiles(&self, register_bits: u32, fold: bool) -> Option<Vec<Pass>> {
        let sizes = self.tile_sizes(register_bits);
        let largest = sizes.iter().rev().max_by_key(|registers| registers.tile_bits())?;
        let shortest_run = if self.is_aligned() { SHORTEST_RUN_BYTES } else { SHORTEST_MISALIGNED_RUN_BYTES };
        let spans = self.spans(largest.tile_bits(), self.width_bits(shortest_run), fold);
        let reorders_in = |index: usize| index + 1 == spans.len() && self.problem.order != Order::Natural;
        let is_long_row = self.problem.is_along_rows() && self.problem.power_bits > largest.tile_bits();
        if fold && (!is_long_row || self.pads_within_a_vector() || reorders_in(0)) {
            return None;
        }

        let passes = spans.iter().enumerate().map(|(index, &span)| {
            let wanted_bits = self.bits_for_runs(span, GOOD_RUN_BYTES.max(shortest_run));
            let registers = sizes.iter().find(|registers| registers.tile_bits() >= wanted_bits).unwrap_or(largest);
            self.tile_pass(*registers, span, reorders_in(index), fold && index == 0)
        });
        Some(passes.collect())
    }

    /// The ways in which a group can hold a tile on this device, the smallest first.
    fn tile_sizes(&self, most_register_bits: u32) -> Vec<Registers> {
        let mut sizes = Vec::new();
        if self.has_halves() && self.is_gpu() {
            sizes.extend(self.registers(GROUP_FOR_HALVES, REGISTER_BITS));
        }
        for register_bits in REGISTER_BITS..=most_register_bits {
            sizes.extend(self.registers(GROUP, register_bits));
        }
        sizes
    }

    /// One pass of the GPU's butterflies.
    fn tile_pass(&self, mut registers: Registers, span: Span, reorders: bool, fold: bool) -> Pass {
        let tile = self.tile(registers.tile_bits(), span);
        let whole_vectors = self.is_aligned() && self.has_whole_vectors(&tile);
        let is_first = span.done == 0;
        let gather = !whole_vectors || (is_first && self.pads_within_a_vector());
        let scatter = !whole_vectors || reorders;

        let wide = registers.register_bits() > REGISTER_BITS;
        if wide && self.problem.columns() == 1 {
            registers.prefetch_distance = self.limits.compute_units / COMPUTE_UNITS_A_PREFETCHED_TILE;
        }
        let indexing_matters = (self.has_halves() || gather || scatter) && self.problem.elements() >= FIXED_FROM;
        let fixed = self.is_gpu() && (wide || indexing_matters);
        Pass { method: Method::Tile { registers, gather, scatter, fold, fixed }, tile }
    }

    /// The largest group, up to `group`, that can hold a tile with 2^`register_bits` values a work-item.
    fn registers(&self, group: usize, register_bits: u32) -> Option<Registers> {
        let groups = (SMALLEST_GROUP_BITS..=self.limits.group_size(group).ilog2()).rev();
        let mut candidates = groups.flat_map(|group_bits| {
            (0..=MOST_CHUNK_BITS).map(move |chunk_bits| Registers {
                group_bits,
                values: 1 << register_bits,
                lane_bits: GPU_LANE_BITS,
                chunk_bits,
                remaining_end: group_bits + GPU_LANE_BITS,
                prefetch_distance: 0,
            })
        });
        candidates.find(|registers| self.fits(registers.shared_len()))
    }

    /// The butterflies that any device can run.
    pub(super) fn plain(&self) -> Vec<Pass> {
        let method = Method::Plain { group: self.limits.group_size(GROUP) };
        let pass = |span| Pass { method, tile: self.tile(PLAIN_STAGES, span) };
        self.spans(PLAIN_STAGES, 0, false).into_iter().map(pass).collect()
    }

    /// Shares the stages among the fewest passes whose tiles have `tile_bits` bits, and runs of at least 2^`width_bits`
    /// neighbours.
    fn spans(&self, tile_bits: u32, width_bits: u32, fold: bool) -> Vec<Span> {
        let (total, most_strided_stages) = (self.problem.power_bits, tile_bits - width_bits);
        let (mut spans, mut done) = (Vec::new(), 0);
        while done < total || spans.is_empty() {
            let (left, inner) = (total - done, self.inner_bits(done));
            let stages = if inner < width_bits {
                // The tile is one run of memory.
                left.min(tile_bits - inner)
            } else {
                // Strided passes share evenly, which keeps their runs long.
                let passes_left = left.div_ceil(most_strided_stages).max(1);
                left.div_ceil(passes_left)
            };
            spans.push(Span { done, stages });
            done += stages + u32::from(fold && done == 0);
        }
        spans
    }

    pub(super) fn tile(&self, bits: u32, span: Span) -> Tile {
        Tile::new(bits, span.done, span.stages, self.problem.length(), self.problem.columns())
    }

    /// The bits of the smallest tile that does `span` in runs of `run_bytes`, or in the longest that there are.
    pub(super) fn bits_for_runs(&self, span: Span, run_bytes: usize) -> u32 {
        span.stages + self.inner_bits(span.done).min(self.width_bits(run_bytes))
    }

    /// The bits that count the elements between two that the stage after `done` combines.
    pub(super) fn inner_bits(&self, done: u32) -> u32 {
        ceil_log2(self.problem.columns()) + done
    }

    /// The bits that count the elements in so many bytes.
    pub(super) fn width_bits(&self, bytes: usize) -> u32 {
        (bytes / self.problem.format.bytes()).ilog2()
    }

    /// Whether a run of memory is whole vectors, as far as the number of columns decides that.
    fn is_aligned(&self) -> bool {
        self.problem.is_along_rows() || self.problem.column_unit(self.limits) == GPU_LANES
    }

    /// Whether the lowest bits of the tile's index count the lanes of a vector in memory.
    fn has_whole_vectors(&self, tile: &Tile) -> bool {
        if self.problem.is_along_rows() {
            tile.low_bits >= GPU_LANE_BITS || (tile.high_start == 0 && tile.high_bits >= GPU_LANE_BITS)
        } else {
            tile.column_bits >= GPU_LANE_BITS
        }
    }
}
