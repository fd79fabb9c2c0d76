//! The errors lie where chosen lines of every axis cross: rows, columns, a block, corners or the interior.

use super::lines::{Form, Lines};
use super::spots::{Region, Spots};
use crate::hints::cause::Cause;
use crate::hints::evidence::Evidence;
use crate::index_set::IndexSet;

/// A list or a period of lines is no description if one has this many times fewer errors than another.
const UNEVEN: usize = 16;
/// The widest border around an interior.
const WIDEST_BORDER: usize = 8;

pub(super) const BORDER_ADVICE: &str = "check the boundary conditions and the loop bounds";
pub(super) const PERIOD_ADVICE: &str = "check what happens at each tile, block or vector of that size";

pub(super) fn find(spots: &Spots) -> Option<Region> {
    spots.matrix()?;
    let hit = |counts: &Vec<usize>| (0..counts.len()).filter(|&line| counts[line] > 0).collect::<IndexSet>();
    let hits: Vec<_> = spots.counts.iter().map(hit).collect();
    let tightest: usize = hits.iter().map(IndexSet::count).product();
    let describe = |(hit, counts): (&IndexSet, &Vec<usize>)| {
        let (least, most) = (hit.iter().map(|line| counts[line]).min()?, *counts.iter().max()?);
        let mut candidates = Lines::candidates(hit, counts.len());
        if most > UNEVEN * least {
            candidates.retain(|lines| !matches!(lines.form, Form::Runs { .. } | Form::Periodic { .. }));
        }
        let others = tightest / hit.count();
        Lines::cheapest(candidates, |size| spots.cost_within(size * others))
    };
    let axes: Vec<Lines> = hits.iter().zip(&spots.counts).map(describe).collect::<Option<_>>()?;
    let (size, cost) = (axes.iter().map(|lines| lines.size).product(), axes.iter().map(|lines| lines.cost).sum());

    let chosen: Vec<_> = axes.iter().enumerate().filter(|(_, lines)| lines.size < lines.of).collect();
    let names: Vec<_> = chosen.iter().map(|&(axis, lines)| name(spots.evidence, axis, lines)).collect();
    let place = names.join(", within ");
    let is_border = chosen.iter().all(|(axis, lines)| lines.border().is_some() && axis + 2 >= axes.len());
    let period = chosen.iter().find_map(|(_, lines)| lines.period());
    let (cause, place, advice) = match (&chosen[..], period) {
        ([], _) => return None,
        (_, Some(period)) => (Cause::Period { period }, place, PERIOD_ADVICE),
        ([_, _, ..], _) if chosen.iter().all(|(_, lines)| is_interior(lines)) => {
            (Cause::Interior, format!("the interior, {place}"), "")
        }
        ([_, _], _) if is_border => (Cause::Border, format!("corners, {place}"), BORDER_ADVICE),
        ([(_, Lines { form: Form::Ends(..), .. })], _) if is_border => (Cause::Border, place, BORDER_ADVICE),
        ([(axis, _)], _) if axis + 1 == axes.len() => (Cause::Columns, place, ""),
        ([(axis, _)], _) if axis + 2 == axes.len() => (Cause::Rows, place, ""),
        _ => (Cause::Block, place, ""),
    };
    // A stray error beside a dense region stretches a range over much that is right.
    let is_stretched = 4 * size > 5 * tightest && 4 * spots.count > 3 * tightest;
    (!is_stretched).then(|| spots.only(cause, place, advice, size, cost))
}

fn is_interior(lines: &Lines) -> bool {
    matches!(&lines.form, Form::Range(range) if range.start == lines.of - range.end && range.start <= WIDEST_BORDER.min(lines.of / 4))
}

pub(super) fn name(evidence: &Evidence, axis: usize, lines: &Lines) -> String {
    match evidence.sizes.len() - axis {
        1 => lines.name("column"),
        2 => lines.name("row"),
        _ => format!("{} along axis {}", lines.name("slice"), evidence.axis_number(axis)),
    }
}

#[test]
fn lines_blocks_and_periods() {
    use crate::hints::testing::{says, spoiled};
    let sizes = [48, 70];
    says(spoiled(&sizes, |row, _| row == 0), "rows: the errors lie only in the first row");
    says(spoiled(&sizes, |_, column| [5, 6, 41].contains(&column)), "columns 5 to 6, 41");
    says(spoiled(&sizes, |_, column| column % 16 == 15), "the last column of every 16");
    says(spoiled(&sizes, |row, column| row / 10 == 1 && column / 16 == 2), "rows 10 to 19, within columns 32 to 47");
    says(spoiled(&sizes, |row, column| row % 47 != 0 && column % 69 != 0), "the interior");
    says(spoiled(&sizes, |row, column| row % 47 == 0 && column % 69 == 0), "corners");
    says(spoiled(&[5, 8, 9], |row, _| row / 8 == 2), "slice 2 along axis 0");
}
