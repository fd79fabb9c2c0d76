//! Hints from where the wrong elements are. Each module proposes a region that holds them all, and the one that
//! describes them most briefly wins; [`spots`] has the measure.

mod diagonal;
mod ends;
mod flat;
mod frame;
mod grid;
mod lines;
mod magnitude;
mod spots;
mod stacked_rows;
mod tiles;
mod whole_tiles;

use super::cause::Hint;
use super::contrast::stands_out;
use super::evidence::Evidence;
use crate::index_set::IndexSet;
use spots::{Region, Spots};

/// The least gain of a region, in nats: mismatches at random would reach it once in a thousand times at most.
const LEAST_GAIN: f64 = 7.0;
/// How many more nats another region must gain to displace the common faults: partial tiles, a tail or a head.
const COMMON_FAULT_BONUS: f64 = 10.0;

pub(super) fn find(evidence: &Evidence) -> Vec<Hint> {
    // An error that builds up slowly also crosses the tolerance once and for all, but with no step.
    let is_clear = || evidence.any_is_gross(evidence.wrong().take(8)) && stands_out(evidence);
    if evidence.count == evidence.len || !(evidence.is_whole_lines || is_clear()) || only_zeros_are_right(evidence) {
        return Vec::new();
    }
    let spots = Spots::new(evidence, &evidence.scan.wrong);
    let usual: Vec<_> = [tiles::find, ends::tail, ends::head].into_iter().filter_map(|find| find(&spots)).collect();
    match best(&spots) {
        Some(best) if usual.iter().all(|region| best.gain > region.gain + COMMON_FAULT_BONUS) => vec![best.hint],
        None if usual.is_empty() => magnitude::find(evidence).into_iter().collect(),
        _ => usual.into_iter().map(|region| region.hint).collect(),
    }
}

/// Where some of the elements lie, if they fill a shape.
pub(super) fn locate(evidence: &Evidence, elements: &IndexSet) -> Option<String> {
    best(&Spots::new(evidence, elements))
        .filter(|region| 2 * elements.count() >= region.size)
        .map(|region| region.place)
}

fn best(spots: &Spots) -> Option<Region> {
    let grid = grid::find(spots);
    // A few rows of a faulty stretch may pass by luck, and a list of the others would hide the stretch.
    let is_tighter = |list: &Region| grid.as_ref().is_none_or(|grid| 4 * grid.size > 5 * list.size);
    let [stacked, flat] = [stacked_rows::find(spots), flat::find(spots)].map(|list| list.filter(is_tighter));
    let regions = [grid, frame::find(spots), diagonal::find(spots), whole_tiles::find(spots), stacked, flat];
    regions.into_iter().flatten().filter(|region| region.gain >= LEAST_GAIN).max_by(|a, b| a.gain.total_cmp(&b.gain))
}

/// Whether the mismatches merely trace the reference's own nonzero values, which says nothing of the fault.
fn only_zeros_are_right(evidence: &Evidence) -> bool {
    evidence.survey().all(|pair| evidence.is_wrong(pair.index) == (pair.expected != 0.0))
        && evidence.all(|pair| evidence.is_wrong(pair.index) == (pair.expected != 0.0))
}
