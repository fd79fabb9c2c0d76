//! The passes for a small factor, and those that give a factor a pass of its own.

use super::{CPU_LANE_BITS, GPU_LANE_BITS, GPU_LANES, GROUP, Planner, SMALLEST_GROUP_BITS};
use crate::pass::{Method, Pass, Registers, Tile, short_pitch};

/// A fused kernel has vectors of `lanes` values, in groups of `group` work-items.
struct FusedShape {
    lanes: usize,
    group: usize,
}

/// The best first. On `f16` rows of 3072, the second takes 10% longer than the first on an H200.
const FUSED_SHAPES: [FusedShape; 8] = [
    FusedShape { lanes: 4, group: 128 },
    FusedShape { lanes: 4, group: 256 },
    FusedShape { lanes: 2, group: 128 },
    FusedShape { lanes: 2, group: 256 },
    FusedShape { lanes: 4, group: 64 },
    FusedShape { lanes: 2, group: 64 },
    FusedShape { lanes: 4, group: 32 },
    FusedShape { lanes: 2, group: 32 },
];
/// How far ahead a fused kernel prefetches for each compute unit, in columns that the factor multiplies. That saves 12%
/// of the time of `f32` rows of 14336 on an H200.
const FUSED_PREFETCH_COLUMNS: usize = 512;

/// The longest row that one work-item holds, together with its products.
const SHORT_ROW_BYTES: usize = 256;
/// Work-items in a group for such rows. It matters little: from 64 to 512, an H100 is bound by memory.
const SHORT_GROUP: usize = 128;

/// The most local memory for the plain product. More would not make it faster.
const MULTIPLY_STACK_BYTES: usize = 44 << 10;
/// The width of a CPU's stack. Its tables then fill half of the innermost cache.
const CPU_STACK_WIDTH_BYTES: usize = 256;

impl Planner<'_> {
    /// The single pass for rows with a small factor.
    pub(super) fn fused(&self) -> Option<Vec<Pass>> {
        if !self.has_rows_of_vectors() {
            return None;
        }
        let registers = FUSED_SHAPES.iter().find_map(|shape| self.fused_registers(shape))?;
        let bits = registers.group_bits + registers.lane_bits;
        let tile = Tile { bits, high_bits: self.problem.power_bits, position_tiles: 1, ..Tile::default() };
        Some(vec![Pass { method: Method::Fused { registers, fixed: self.is_gpu() }, tile }])
    }

    /// How a group of this shape holds its rows, if that suits the length and fits the device.
    fn fused_registers(&self, &FusedShape { lanes, group }: &FusedShape) -> Option<Registers> {
        // A work-item takes a vector of the columns that the factor multiplies, and a group takes whole rows.
        let (row_columns, group_columns) = (1 << self.problem.power_bits, lanes * group);
        let registers = Registers {
            group_bits: group.ilog2(),
            values: self.problem.factor.order() * lanes,
            lane_bits: lanes.ilog2(),
            chunk_bits: lanes.ilog2(),
            remaining_end: self.problem.power_bits,
            prefetch_distance: self.limits.compute_units * FUSED_PREFETCH_COLUMNS / group_columns,
        };
        let fits = (lanes..=group_columns).contains(&row_columns)
            && group <= self.limits.max_work_group_size
            && registers.values <= self.most_registers()
            && self.fits(registers.shared_len());
        fits.then_some(registers)
    }

    /// The single pass for rows that are little more than a factor.
    pub(super) fn short(&self) -> Option<Vec<Pass>> {
        let length = self.problem.length();
        if !self.has_rows_of_vectors() || length * self.word > SHORT_ROW_BYTES {
            return None;
        }
        let mut groups = (SMALLEST_GROUP_BITS..=self.limits.group_size(SHORT_GROUP).ilog2()).rev();
        let group_bits = groups.find(|bits| self.fits((GPU_LANES * short_pitch(length)) << bits))?;
        // Seen as a tile, each row is one vector: all that the kernel needs is their number.
        let tile = Tile::of_stack(group_bits + GPU_LANE_BITS, 0, GPU_LANE_BITS, 1);
        Some(vec![Pass { method: Method::Short { group_bits }, tile }])
    }

    /// The `butterflies`, and a plain product with the factor.
    pub(super) fn with_multiply(&self, butterflies: Vec<Pass>) -> Option<Vec<Pass>> {
        let widest = (MULTIPLY_STACK_BYTES / (self.problem.factor.order() * self.word)).ilog2();
        let method = Method::Multiply { group: self.limits.group_size(GROUP) };
        self.with_factor_pass(butterflies, method, (GPU_LANE_BITS..=widest).rev())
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
        passes.retain(|pass| pass.tile.stage_mask != 0);
        passes.push(pass);
        Some(passes)
    }

    fn has_rows_of_vectors(&self) -> bool {
        self.problem.factor.order().is_multiple_of(GPU_LANES)
            && self.problem.is_along_rows()
            && !self.pads_within_a_vector()
    }
}
