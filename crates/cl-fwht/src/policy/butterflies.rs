//! The passes for the power of two in a length.

use super::{FIXED_FROM, GROUP, Planner, SMALLEST_GROUP_BITS};
use crate::Order;
use crate::pass::{BLOCK_PADDING_BITS, Method, Pass, Registers, Tile, ceil_log2};

/// For 16-bit rows of 4096: 280 µs, against 313 µs in groups of 256.
const GROUP_FOR_HALVES: usize = 128;
/// Three rounds of 32 values a work-item cover 8192, and leave registers for several groups on a compute unit.
pub(super) const REGISTER_BITS: u32 = 5;

/// A strided pass may have runs this short to save a pass: 1024 `f32` along columns take 846 µs, against two passes.
/// On an H100, such a pass takes 1630 µs with runs of 16 bytes, 954 µs with 32 and 829 µs with 64.
const SHORTEST_RUN_BYTES: usize = 32;
/// The same where runs start anywhere: at 32 bytes, those columns take 2034 µs.
const SHORTEST_MISALIGNED_RUN_BYTES: usize = 128;
/// A larger tile is worth its registers until runs are this long.
const GOOD_RUN_BYTES: usize = 64;

/// With the block, its source and the next tile, this fits a core's second cache.
const CPU_BLOCK_BYTES: usize = 128 << 10;
/// Half of the innermost cache.
const CPU_PART_BYTES: usize = 16 << 10;
/// Each run of a strided pass costs a page walk, so two passes of five stages (38 ms each) beat one of ten (144 ms).
const CPU_STRIDED_STAGES: u32 = 6;
const CPU_GOOD_RUN_BYTES: usize = 4 << 10;

/// The stages in a pass of the plain kernel.
const PLAIN_STAGES: u32 = 3;

impl Planner<'_> {
    /// The GPU's butterflies, with up to 2^`register_bits` values a work-item. With `fold`, the first does one more stage.
    pub(super) fn tiles(&self, register_bits: u32, fold: bool) -> Option<Vec<Pass>> {
        let halves = self.has_halves();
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
        Some(passes.collect())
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

    /// The CPU's butterflies.
    pub(super) fn blocks(&self) -> Option<Vec<Pass>> {
        let largest = (8..=(CPU_BLOCK_BYTES / self.word).ilog2())
            .rev()
            .find(|bits| self.fits((1 << bits) + (1 << (bits - BLOCK_PADDING_BITS))))?;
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
        Some(passes.collect())
    }

    /// The butterflies that any device can run.
    pub(super) fn plain(&self) -> Vec<Pass> {
        let method = Method::Plain { group: self.limits.group_size(GROUP) };
        let pass = |(done, stages)| Pass { method, tile: self.tile(PLAIN_STAGES, done, stages) };
        self.spans(PLAIN_STAGES, 0, false).into_iter().map(pass).collect()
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
}
