//! The passes for a small factor, and those that give a factor a pass of its own.

use super::{GROUP, Planner, SMALLEST_GROUP_BITS};
use crate::pass::{Method, Pass, Registers, Tile, short_pitch};

/// The lane bits and group bits of a fused kernel, the best first: `f16` rows of 3072 take 339 µs with the first,
/// 374 µs with the second, and 418 µs with the fourth.
const FUSED_SHAPES: [(u32, u32); 8] = [(2, 7), (2, 8), (1, 7), (1, 8), (2, 6), (1, 6), (2, 5), (1, 5)];
/// A work-item holds a row this long, and its products.
const SHORT_ROW_BYTES: usize = 256;
/// Groups of 64 to 512 are all bound by memory on an H100.
const SHORT_GROUP: usize = 128;

/// The most local memory for the plain product. More would not make it faster.
const MULTIPLY_STACK_BYTES: usize = 44 << 10;
/// The width of a CPU's stack. Its tables then fill half of the innermost cache.
const CPU_STACK_WIDTH_BYTES: usize = 256;
/// A CPU's vectors hold 16 values.
const CPU_LANE_BITS: u32 = 4;

impl Planner<'_> {
    /// The single pass for rows with a small factor.
    pub(super) fn fused(&self) -> Option<Vec<Pass>> {
        let (order, power_bits) = (self.problem.factor.order(), self.problem.power_bits);
        if !self.has_rows_of_vectors() {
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

    /// The single pass for rows that are little more than a factor.
    pub(super) fn short(&self) -> Option<Vec<Pass>> {
        let length = self.problem.length();
        if !self.has_rows_of_vectors() || length * self.word > SHORT_ROW_BYTES {
            return None;
        }
        let mut groups = (SMALLEST_GROUP_BITS..=self.limits.group_size(SHORT_GROUP).ilog2()).rev();
        let group_bits = groups.find(|bits| self.fits((4 * short_pitch(length)) << bits))?;
        // Seen as a tile, each row is one vector: all that the kernel needs is their number.
        let tile = Tile::of_stack(group_bits + 2, 0, 2, 1);
        Some(vec![Pass { method: Method::Short { group_bits }, tile }])
    }

    /// The `butterflies`, and a plain product with the factor.
    pub(super) fn with_multiply(&self, butterflies: Vec<Pass>) -> Option<Vec<Pass>> {
        let widest = (MULTIPLY_STACK_BYTES / (self.problem.factor.order() * self.word)).ilog2();
        let method = Method::Multiply { group: self.limits.group_size(GROUP) };
        self.with_factor_pass(butterflies, method, (2..=widest).rev())
    }

    /// The `butterflies`, and a CPU's pass for the factor.
    pub(super) fn with_block_tables(&self, butterflies: Vec<Pass>) -> Option<Vec<Pass>> {
        let widths = (CPU_LANE_BITS..=(CPU_STACK_WIDTH_BYTES / self.word).ilog2()).rev();
        self.with_factor_pass(butterflies.clone(), Method::BlockTables, widths)
            .or_else(|| self.with_multiply(butterflies))
    }

    /// Adds a pass for the factor, if there is one, with the first of `width_bits` that fits.
    fn with_factor_pass(
        &self,
        mut passes: Vec<Pass>,
        method: Method,
        width_bits: impl Iterator<Item = u32>,
    ) -> Option<Vec<Pass>> {
        let problem = self.problem;
        if problem.factor.is_identity() {
            return Some(passes);
        }
        let pass = width_bits
            .map(|bits| Pass { method, tile: Tile::of_stack(bits, 0, problem.power_bits, problem.columns()) })
            .find(|pass| pass.local_len(problem.factor.order()).is_none_or(|len| self.fits(len)))?;
        passes.retain(|pass| pass.tile.stages != 0);
        passes.push(pass);
        Some(passes)
    }

    fn has_rows_of_vectors(&self) -> bool {
        self.problem.factor.order().is_multiple_of(4) && self.problem.is_along_rows() && !self.pads_within_a_vector()
    }
}
