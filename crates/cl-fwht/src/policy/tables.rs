//! The shape of the kernel that looks signed sums up in tables. Times are for 2^28 `bf16` on an H100, without PTX.

use super::{LEAST_STACK_ORDER, Planner};
use crate::pass::{Method, Pass};
use crate::stack::{CELL, Stack, Tables};

/// Work-items in a group, the best first: rows of 11008 take 2739 µs in groups of 128, and 3125 µs in groups of 256.
/// Smaller groups are for devices that allow no more.
const GROUPS: [usize; 5] = [128, 256, 512, 64, 32];
/// The most that a work-item's sums may take. Above it, fewer groups share a compute unit, or registers spill.
const SUM_BYTES: usize = 352;
/// Short rows share a group until it has about this many bytes of sums.
const GOOD_STACK_BYTES: usize = 36 << 10;
/// Eight work-items must read one entry side by side, or they meet in the same banks. Less is a last resort.
const GOOD_WIDTH_BITS: u32 = 5;
const LEAST_WIDTH_BITS: u32 = 4;
/// A table of 16 entries of this width fills the local memory.
const MOST_WIDTH_BITS: u32 = 9;
/// A vector and the first middle round do five stages. The last round does up to three more.
const LOWER_STAGES: u32 = 5;
const MOST_TOP_STAGES: u32 = 3;
const FEWEST_TERMS: usize = 5;
/// More would keep further groups off a compute unit.
const MOST_LOCAL_BYTES: usize = 48 << 10;

impl Planner<'_> {
    /// One pass if a group can hold whole rows, and else a pass for the factor before those for the butterflies.
    pub(super) fn tables(&self) -> Option<Vec<Pass>> {
        let whole_rows = self.tables_pass(self.problem.power_bits, false).filter(|_| self.problem.is_along_rows());
        whole_rows.map(|pass| vec![pass]).or_else(|| self.then_butterflies(self.tables_pass(0, false)?))
    }

    /// One pass in which two groups share a row, where one group would be large or could not hold it. Rows of 18944
    /// take 1568 µs so, and 1942 µs otherwise, since only one such group fits a compute unit.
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
        let widest =
            if fold { stages } else { good_width.ilog2().clamp(GOOD_WIDTH_BITS, MOST_WIDTH_BITS - 1).max(stages) };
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
        let cells = self.local_values().min(MOST_LOCAL_BYTES / self.word) / CELL / 8 * 8;
        let band_depth = largest_power_of_two(cells / (group * across))?.min(down);
        let top_start = stages.min(LOWER_STAGES).max(stages.saturating_sub(MOST_TOP_STAGES));
        let stack =
            Stack { order, width_bits, stage_bits: stages, top_start, group, band_rows: band_depth * items_down };
        (FEWEST_TERMS..=best_terms(order)).rev().find_map(|terms| {
            let one = Tables { stack, terms, at_once: 1, down, across, fold };
            let at_once = largest_power_of_two(cells / one.table_cells())?.min(order.div_ceil(terms));
            Some(Tables { at_once, ..one })
        })
    }
}

/// One more term saves look-ups but doubles a table, which pays only if enough rows share it.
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
