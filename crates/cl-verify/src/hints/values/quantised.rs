//! The results are the multiples of one step that lie next to the reference.

use crate::figures::Figure;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// How many different results show a step.
const LEAST_LEVELS: usize = 16;
/// How far from a whole number of steps a result may be.
const SLACK: f64 = 0.05;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let mut levels: Vec<_> =
        evidence.sample.iter().map(|pair| pair.actual.abs()).filter(|level| *level > 0.0).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    let gap = levels.windows(2).map(|two| two[1] - two[0]).reduce(f64::min).filter(|_| levels.len() >= LEAST_LEVELS)?;
    // Each level, from the lowest up, measures the step well enough to count the steps in the next.
    let step = levels.iter().fold(gap, |step, level| level / (level / step).round().max(1.0));
    let steps = |value: f64| value / step;
    let is_on_grid = |pair: Pair| (steps(pair.actual) - steps(pair.actual).round()).abs() <= SLACK;
    let reference_is_finer =
        2 * evidence.sample.iter().filter(|pair| !is_on_grid(Pair { actual: pair.expected, ..**pair })).count()
            > evidence.sample.len();
    // The spacing of the result's own type is no finding.
    let is_coarse = step > 4.0 * evidence.rounding_of(levels[levels.len() - 1]);
    if !(reference_is_finer
        && is_coarse
        && evidence.all_wrong(|pair| is_on_grid(pair) && steps(pair.error()).abs() <= 1.0 + SLACK))
    {
        return None;
    }
    let how = if evidence.all_wrong(|pair| steps(pair.error()).abs() <= 0.5 + SLACK) { "rounded" } else { "cut" };
    let message = format!(
        "actual is expected {how} to multiples of {}: it passed through an integer or fixed-point type",
        Figure(step)
    );
    Some(Cause::Rounding.because(message))
}

#[test]
fn a_fixed_point_step() {
    use crate::hints::testing::{planted, says};
    says(planted(&[500], |_, value| (value / 0.7).round() * 0.7), "rounded to multiples of 0.7");
}
