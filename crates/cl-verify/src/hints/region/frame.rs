//! The errors fill whole lines of several axes: a border, or the seams between tiles.

use super::grid::{BORDER_ADVICE, PERIOD_ADVICE, name};
use super::lines::Lines;
use super::spots::{Region, Spots, is_mostly};
use crate::hints::cause::Cause;
use crate::index_set::IndexSet;

pub(super) fn find(spots: &Spots) -> Option<Region> {
    let filled = |counts: &Vec<usize>| -> IndexSet {
        // Lines that only cross the wrong ones share the lowest count.
        let (crossed, whole) = (counts.iter().copied().min().unwrap_or(0), spots.len / counts.len());
        (0..counts.len())
            .filter(|&line| crossed < whole && is_mostly(counts[line] - crossed, whole - crossed))
            .collect()
    };
    let filled: Vec<IndexSet> = spots.counts.iter().map(filled).collect();
    let (columns, outer) = filled.split_last()?;
    let (evidence, sizes) = (spots.evidence, &spots.evidence.sizes);
    let chosen: Vec<_> = (0..sizes.len()).filter(|&axis| filled[axis].count() > 0).collect();
    if chosen.len() < 2 {
        return None;
    }
    let strides: Vec<_> = (0..outer.len()).map(|axis| evidence.stride(axis) / evidence.columns()).collect();
    let has_row =
        |row: usize| outer.iter().enumerate().any(|(axis, lines)| lines.contains(row / strides[axis] % sizes[axis]));
    if !spots.places().all(|(row, column)| columns.contains(column) || has_row(row)) {
        return None;
    }

    let describe = |&axis: &usize| {
        let (exact, line) = (filled[axis].count(), spots.len / sizes[axis]);
        Lines::cheapest(Lines::candidates(&filled[axis], sizes[axis]), |size| ((size - exact) * line) as f64)
    };
    let axes: Vec<Lines> = chosen.iter().map(describe).collect::<Option<_>>()?;
    let clear = axes.iter().fold(spots.len, |clear, lines| clear / lines.of * (lines.of - lines.size));
    // Where nearly everything is wrong, the few right elements lie on some crossings by chance.
    if clear < spots.len / 8 {
        return None;
    }
    let names: Vec<_> = chosen.iter().zip(&axes).map(|(&axis, lines)| name(evidence, axis, lines)).collect();
    let place = names.join(", and ");
    let (cause, place, advice) = match axes.iter().find_map(Lines::period) {
        Some(period) => (Cause::Period { period }, place, PERIOD_ADVICE),
        None if axes.iter().all(|lines| lines.border().is_some()) => {
            (Cause::Border, format!("the border, {place}"), BORDER_ADVICE)
        }
        None => (Cause::Rows, place, ""),
    };
    Some(spots.only(cause, place, advice, spots.len - clear, 1.0 + axes.iter().map(|lines| lines.cost).sum::<f64>()))
}

#[test]
fn a_border_and_seams() {
    use crate::hints::testing::{says, spoiled};
    let border = spoiled(&[40, 50], |row, column| row % 39 == 0 || column % 49 == 0);
    says(border, "the border, the first and last row, and the first and last column");
    says(spoiled(&[61, 91], |row, column| row == 60 || column == 90), "the border, the last row, and the last column");
    says(
        spoiled(&[64, 64], |row, column| row % 16 == 0 || column % 16 == 0),
        "the first row of every 16, and the first column",
    );
}
