//! Each row is the reference's times a factor of its own, plus an offset of its own.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// A factor and an offset fit any two elements, so a row must be well longer than that to show anything.
const SHORTEST_ROW: usize = 8;
/// The fit must shrink the error by this much.
const LEAST_GAIN: f64 = 16.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (_, columns) =
        evidence.matrix().filter(|&(_, columns)| columns >= SHORTEST_ROW && 2 * evidence.count > evidence.len)?;
    let (mut row, mut before, mut after) = (Vec::with_capacity(columns), 0.0, 0.0);
    let fits = evidence.all(|pair| {
        row.push(pair);
        if row.len() < columns {
            return true;
        }
        let mean = |of: &dyn Fn(&Pair) -> f64| row.iter().map(of).sum::<f64>() / columns as f64;
        let (actual, expected) = (mean(&|pair| pair.actual), mean(&|pair| pair.expected));
        let covariance = mean(&|pair| (pair.actual - actual) * (pair.expected - expected));
        let factor = covariance / mean(&|pair| (pair.expected - expected).powi(2));
        let largest = row.iter().fold(0.0, |largest, pair| pair.actual.abs().max(largest));
        factor != 0.0
            && row.drain(..).all(|pair| {
                let left = pair.actual - actual - factor * (pair.expected - expected);
                (before, after) = (before + pair.error().powi(2), after + left * left);
                left.abs() <= evidence.slack(largest)
            })
    });
    (fits && before > LEAST_GAIN.powi(2) * after).then(|| {
        Cause::Factors.because("actual is expected times a factor and plus an offset for each row: check its mean, its divisor and any epsilon")
    })
}

#[test]
fn a_wrong_mean_and_deviation() {
    use crate::hints::testing::{planted, says};
    says(
        planted(&[9, 20], |at, value| (value + 1.0) * (2 + at / 20) as f64),
        "a factor and plus an offset for each row",
    );
}
