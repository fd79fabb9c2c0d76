//! Twins of the one-pass recipes, for batches that would leave most of a GPU idle. Several groups share each row, and
//! each makes a part of its results. A twin does the same sums in the same order, so a row's bits do not depend on how
//! many rows are with it.

use super::tensor::Outline;
use super::{GPU_LANE_BITS, Planner, Recipe};
use crate::pass::{Method, Pass, Spread, Tile};
use crate::stack::{PATCH_COLUMNS, PATCH_ROWS, Tensor};

/// The most groups that share a row, for the smallest batches and for larger ones. Every group reads the whole row, so
/// sharing is taken to pay only while each has a compute unit to itself: with four, up to 33 rows on an H100. A plan
/// for batches of any size builds a program for each number here.
const MOST_PARTS: [usize; 2] = [32, 4];
/// Where a row is one group's, nothing is read twice, and a compute unit holds this many such groups at once.
const UNSHARED_GROUPS_A_UNIT: usize = 4;

/// Short rows share a group of this many work-items.
const SPREAD_GROUP: usize = 128;
/// The fewest and the most warps in a group for tensor cores. Fewer would take long to load the row.
const WARPS: [usize; 2] = [4, 8];

/// A recipe for up to so many rows.
pub(super) struct Twin {
    pub recipe: Recipe,
    pub most_rows: usize,
}

impl Planner<'_> {
    /// The twins of `recipe`, if it has any, for the fewest rows first.
    pub(super) fn twins(&self, recipe: &Recipe) -> Vec<Twin> {
        let mut twins: Vec<Twin> = Vec::new();
        for twin in MOST_PARTS.into_iter().filter_map(|most_parts| self.twin(recipe, most_parts)) {
            twins.pop_if(|earlier| earlier.recipe == twin.recipe);
            twins.push(twin);
        }
        twins
    }

    fn twin(&self, recipe: &Recipe, most_parts: usize) -> Option<Twin> {
        let [pass] = recipe.passes[..] else { return None };
        if !self.problem.is_along_rows() {
            return None;
        }
        let (name, pass) = match pass.method {
            Method::Tensor(tensor) => ("spread-tensor", self.spread_tensor(&tensor, most_parts)?),
            _ => ("spread", self.spread(&pass, most_parts)?),
        };
        let groups_a_unit = if pass.parts() == 1 { UNSHARED_GROUPS_A_UNIT } else { 1 };
        let tiles = (self.limits.compute_units * groups_a_unit / pass.parts()).max(1);
        Some(Twin { recipe: Recipe { name, passes: vec![pass] }, most_rows: tiles << pass.tile.transform_bits() })
    }

    /// The twin of a `tile` or `fused` pass. Its lines are what that pass's first round combines.
    pub(super) fn spread(&self, pass: &Pass, most_parts: usize) -> Option<Pass> {
        let all_bits = self.problem.power_bits;
        let (lane_bits, power_bits, sylvester) = match pass.method {
            Method::Tile { registers, gather: false, scatter: false, fold: false, .. } => {
                (GPU_LANE_BITS, all_bits.min(registers.group_bits + GPU_LANE_BITS), true)
            }
            Method::Fused { registers, .. } => (registers.lane_bits, all_bits, false),
            _ => return None,
        };
        let order = self.problem.length() >> power_bits;
        let kept = (order.div_ceil(most_parts)..=order).find(|&kept| order.is_multiple_of(kept))?;
        let group_bits = self.limits.group_size(SPREAD_GROUP).ilog2().max(power_bits - lane_bits);
        let tile = Tile { bits: group_bits + lane_bits, high_bits: power_bits, position_tiles: 1, ..Tile::default() };
        let spread = Spread { order, power_bits, kept, sylvester, lane_bits, group_bits };
        self.fits(kept << tile.bits).then_some(Pass { method: Method::Spread(spread), tile })
    }

    /// The twin of a `tensor` pass. Its warps keep as many patches side by side, since that decides the order of the
    /// stages.
    fn spread_tensor(&self, whole: &Tensor, most_parts: usize) -> Option<Pass> {
        let (order, stages) = (whole.stack.order, whole.stack.stage_bits);
        let warp_width_bits = (whole.across * PATCH_COLUMNS).ilog2();
        let width_bits = stages.max(warp_width_bits);
        let warps_across = 1 << (width_bits - warp_width_bits);

        let patches_down = order.div_ceil(PATCH_ROWS).div_ceil(most_parts);
        let [fewest, most] = WARPS;
        let warps = (patches_down.next_power_of_two() * warps_across).clamp(fewest, most);
        let warps_down = warps / warps_across;
        let parts = order.div_ceil(patches_down.next_multiple_of(warps_down) * PATCH_ROWS);

        let mut tensor = self.shared_among(Outline { order, width_bits, stages, parts }, whole.across, warps)?;
        tensor.unrolled = true;
        tensor.load_ahead = tensor.slab_steps < tensor.steps();
        Some(Pass { method: Method::Tensor(tensor), tile: Tile::of_stack(width_bits, stages, stages, 1) })
    }
}
