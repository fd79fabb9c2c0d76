//! The shape of the kernel that looks signed sums up in tables. `tables.cl` explains the terms. The figures are for
//! `bf16` without inline PTX.

use super::{LEAST_STACK_ORDER, Planner};
use crate::pass::{Method, Pass};
use crate::stack::{CELL, Stack, Tables};

/// Work-items in a group, the best first: on an H100, rows of 11008 take 14% longer with the second than with the
/// first. Groups smaller than the first are for devices that allow no more.
const GROUPS: [usize; 5] = [128, 256, 512, 64, 32];
/// The most that a work-item's sums may take. Above it, fewer groups share a compute unit, or registers spill.
const SUM_BYTES: usize = 352;
/// Short rows share a group until it has about this many bytes of sums.
const GOOD_STACK_BYTES: usize = 36 << 10;
/// A stack should be 2^this columns wide, so that eight work-items read one entry side by side and meet different
/// banks.
const GOOD_WIDTH_BITS: u32 = 5;
/// The narrowest stack, as a last resort.
const LEAST_WIDTH_BITS: u32 = 4;
/// The widest stack: a table of 16 entries of this width fills the local memory.
const MOST_WIDTH_BITS: u32 = 9;
/// The stages that a vector and the first middle round do.
const LOWER_STAGES: u32 = 5;
/// The most stages that the last round does.
const MOST_TOP_STAGES: u32 = 3;
/// The rows that the smallest table sums: a work-item makes 16 entries at a time.
const FEWEST_TERMS: usize = 5;
/// The most local memory for a group. More would keep further groups off a compute unit.
const MOST_LOCAL_BYTES: usize = 48 << 10;
/// `band_slot` in `stack.cl` shuffles the cells of local memory in sets of this many.
const SHUFFLED_CELLS: usize = 8;

impl Planner<'_> {
    /// One pass if a group can hold whole rows, and else a pass for the factor before those for the butterflies.
    pub(super) fn tables(&self) -> Option<Vec<Pass>> {
        let whole_rows = self.tables_pass(self.problem.power_bits, false).filter(|_| self.problem.is_along_rows());
        whole_rows.map(|pass| vec![pass]).or_else(|| self.then_butterflies(self.tables_pass(0, false)?))
    }

    /// One pass in which two groups share a row, where one group could not hold it, or would be so large as to have a
    /// compute unit to itself. Rows of 18944 then take 19% less time on an H100.
    pub(super) fn folded_tables(&self) -> Option<Vec<Pass>> {
        let stages = self.problem.power_bits.checked_sub(1).filter(|_| self.problem.is_along_rows())?;
        let is_large = self.problem.length() * self.word > GROUPS[0] * SUM_BYTES;
        let worthwhile = match self.tables_pass(stages + 1, false) {
            Some(_) => is_large && stages > GOOD_WIDTH_BITS,
            None => stages >= LEAST_WIDTH_BITS,
        };
        self.tables_pass(stages, true).filter(|_| worthwhile).map(|pass| vec![pass])
    }

    /// The pass that does `stages` stages after the factor, on the widest stack that fits.
    fn tables_pass(&self, stages: u32, fold: bool) -> Option<Pass> {
        let order = self.problem.factor.order();
        if order < LEAST_STACK_ORDER || stages > MOST_WIDTH_BITS {
            return None;
        }
        let good_width = (GOOD_STACK_BYTES / self.word / order).max(1);
        let good_bits = good_width.ilog2().clamp(GOOD_WIDTH_BITS, MOST_WIDTH_BITS - 1);
        let widest = if fold { stages } else { good_bits.max(stages) };
        let mut widths = (stages.max(LEAST_WIDTH_BITS)..=widest).rev();
        let tables =
            widths.find_map(|bits| GROUPS.iter().find_map(|&group| self.tables_shape(bits, stages, fold, group)))?;
        Some(Pass { method: Method::Tables(tables), tile: self.stack_row(tables.stack.width_bits, stages) })
    }

    /// The shape for a group of this size, if it fits the device.
    fn tables_shape(&self, width_bits: u32, stages: u32, fold: bool, group: usize) -> Option<Tables> {
        let (order, row_cells) = (self.problem.factor.order(), (1 << width_bits) / CELL);
        if group > self.limits.max_work_group_size || group < row_cells {
            return None;
        }
        // Two vectors share the work of reading each code.
        let across = if width_bits > GOOD_WIDTH_BITS { 2 } else { 1 };
        let items_down = group * across / row_cells;
        let down = order.div_ceil(items_down);
        if down * across * CELL * self.word > SUM_BYTES {
            return None;
        }
        let local_values = self.local_values().min(MOST_LOCAL_BYTES / self.word);
        let cells = local_values / CELL / SHUFFLED_CELLS * SHUFFLED_CELLS;
        // How many of each work-item's rows a band takes.
        let band_depth = largest_power_of_two(cells / (group * across))?.min(down);
        let top_start = stages.min(LOWER_STAGES).max(stages.saturating_sub(MOST_TOP_STAGES));
        let stack =
            Stack { order, width_bits, stage_bits: stages, top_start, group, band_rows: band_depth * items_down };
        // The most terms whose table fits, and then as many tables at once as fit.
        (FEWEST_TERMS..=best_terms(order)).rev().find_map(|terms| {
            let one = Tables { stack, terms, at_once: 1, down, across, fold };
            let at_once = largest_power_of_two(cells / one.table_cells())?.min(order.div_ceil(terms));
            Some(Tables { at_once, ..one })
        })
    }
}

/// The rows that a table should sum. One more saves look-ups but doubles the table, which pays only if the factor has
/// enough rows to share it.
fn best_terms(order: usize) -> usize {
    match order {
        ..=100 => 5,
        101..=256 => 6,
        _ => 7,
    }
}

fn largest_power_of_two(up_to: usize) -> Option<usize> {
    up_to.checked_ilog2().map(|bits| 1 << bits)
}
