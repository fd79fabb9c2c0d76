//! Tells mismatches that have a cause of their own from noise that the tolerance happens to cut.

use super::evidence::Evidence;
use super::statistics::median;

/// How many times larger a mismatch's error must be than that of a right element.
pub(super) const STEP: f64 = 4.0;
/// How many runs of mismatches are looked at, and how far to each side.
const RUNS: usize = 256;
const NEAR: usize = 4;

/// Whether the mismatches stand well above the other errors, nearby and overall. NaN and infinity always do.
pub(super) fn stands_out(evidence: &Evidence) -> bool {
    if evidence.scan.totals.non_finite > 0 {
        return true;
    }
    let error = |index: usize| evidence.scan.actual.get(index).distance(evidence.scan.expected.get(index));
    let is_above = |wrong: f64, right: f64| wrong >= STEP * right;
    let is_right = |&index: &usize| index < evidence.len && !evidence.is_wrong(index);

    let (mut steep, mut all) = (0, 0);
    for edge in evidence.scan.wrong.runs().take(RUNS).flat_map(|run| [run.start, run.end - 1]) {
        let beside = (edge.saturating_sub(NEAR)..=edge + NEAR).filter(is_right).map(error).reduce(f64::max);
        steep += usize::from(beside.is_some_and(|beside| is_above(error(edge), beside)));
        all += usize::from(beside.is_some());
    }
    // Noise of a fixed size fails the first of these, and noise in proportion to the values the second.
    let relative =
        |index: usize| if error(index) == 0.0 { 0.0 } else { error(index) / evidence.pair(index).expected.abs() };
    let right: Vec<_> = evidence.survey().map(|pair| pair.index).filter(is_right).collect();
    let is_above_overall = |measure: &dyn Fn(usize) -> f64| {
        let wrong = median(evidence.sample.iter().map(|pair| measure(pair.index)));
        is_above(wrong, median(right.iter().map(|&index| measure(index))))
    };
    3 * steep >= 2 * all && is_above_overall(&error) && is_above_overall(&relative)
}
