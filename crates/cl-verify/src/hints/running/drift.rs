//! Each result is the one before it plus the reference's step, rounded: a running sum that is kept in the output's type.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// Results that were each rounded once fail the test at one step in four, so this many do not pass by chance.
const LEAST_STEPS: usize = 64;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (format, columns) = (evidence.scan.actual.format(), evidence.columns());
    let float = format.float.as_ref()?;
    // Only a more precise reference shows the terms.
    let finer = evidence.scan.expected.format().float.as_ref().filter(|finer| finer.epsilon < float.epsilon / 64.0)?;
    let (mut before, mut steps) = (evidence.pair(0), 0);
    let follows = evidence.all(|pair: Pair| {
        let previous = std::mem::replace(&mut before, pair);
        let term = pair.expected - previous.expected;
        let slack = (float.gap_at(pair.actual) + float.gap_at(term)) / 2.0 + 2.0 * finer.gap_at(pair.expected);
        steps += usize::from(pair.actual != previous.actual && term.abs() < pair.actual.abs() / 8.0);
        pair.index.is_multiple_of(columns) || (pair.actual - previous.actual - term).abs() <= slack
    });
    (follows && steps >= LEAST_STEPS).then(|| {
        let message = format!("the error builds up by one rounding a step: a running sum is kept in {}", format.name);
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
