//! The error builds up along each row by at most one rounding a step.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// The error must grow to this many roundings.
const LEAST_GROWTH: f64 = 3.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (format, columns) = (evidence.scan.actual.format(), evidence.columns());
    let float = format.float.as_ref()?;
    let rounding = |pair: &Pair| float.epsilon * pair.actual.abs().max(pair.expected.abs());
    let follows = |before: Pair, pair: Pair| {
        (pair.error() - before.error()).abs() <= 1.5 * rounding(&pair).max(rounding(&before)) + float.min_positive()
    };
    let is_carried = |pair: Pair| !pair.index.is_multiple_of(columns) && follows(evidence.pair(pair.index - 1), pair);
    let grown: Vec<_> =
        evidence.sample.iter().filter(|pair| pair.error().abs() > LEAST_GROWTH * rounding(pair)).collect();
    let inherits =
        |pair: &&&Pair| pair.index > 0 && (0.5..2.0).contains(&(evidence.pair(pair.index - 1).error() / pair.error()));
    let has_grown = grown.len() >= 8 && 10 * grown.iter().filter(inherits).count() >= 9 * grown.len();
    (has_grown && evidence.all_wrong(is_carried)).then(|| {
        let message = format!(
            "the error builds up by one rounding a step: a running sum is kept in {}, which is too narrow for it",
            format.name
        );
        Cause::Precision { bits: float.significant_bits() }.because(message)
    })
}

#[test]
fn a_running_sum_in_the_output_type() {
    use crate::hints::testing::{hints, says};
    let actual: Vec<f32> = (0..5000).scan(0.0, |sum, _| Some(*sum).inspect(|_| *sum += 0.1)).collect();
    let expected: Vec<f64> = (0..5000).map(|count| f64::from(count) * f64::from(0.1f32)).collect();
    says(hints(&actual, &expected, &[5000]), "a running sum is kept in f32");
}
