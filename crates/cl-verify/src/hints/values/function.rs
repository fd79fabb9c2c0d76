//! The result is a well-known function of the reference, or in each row a multiple of a power of it.

use crate::figures::Brief;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::fit::{Relation, constants_after};

/// Fewer elements than this can fit by accident.
const LEAST: usize = 3;

/// A function must shrink the error by this much.
const LEAST_GAIN: f64 = 16.0;

type Function = (fn(f64) -> f64, &'static str);

const FUNCTIONS: [Function; 7] = [
    (|value| value * value, "the square of expected: a square root is missing"),
    (f64::sqrt, "the square root of expected"),
    (f64::recip, "1 over expected: a division is upside down"),
    (f64::ln, "the natural logarithm of expected"),
    (f64::log2, "the base-2 logarithm of expected"),
    (f64::exp, "e to the power of expected: a logarithm is missing"),
    (f64::exp2, "2 to the power of expected"),
];

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.count < LEAST || evidence.sample.iter().all(|pair| pair.actual == evidence.sample[0].actual) {
        return None;
    }
    let is = |function: fn(f64) -> f64| {
        let total =
            |of: &dyn Fn(&Pair) -> f64| evidence.sample.iter().map(of).filter(|size| size.is_finite()).sum::<f64>();
        let left = total(&|pair| (pair.actual - function(pair.expected)).abs());
        LEAST_GAIN * left < total(&|pair| pair.error().abs())
            && evidence.all_wrong(|Pair { actual, expected, .. }| {
                // The function may magnify the rounding of its argument.
                let (value, nearby) = (function(expected), function(expected + evidence.slack(expected)));
                let slack = evidence.slack(value) + (nearby - value).abs();
                actual == value || ((actual - value).abs() <= slack && slack.is_finite())
            })
            && evidence.any_is_gross(evidence.probes.iter().copied())
    };
    let message = match FUNCTIONS.iter().find(|(function, _)| is(*function)) {
        Some((_, name)) => format!("{} is {name}", evidence.subject()),
        None => power_in_each_row(evidence)?,
    };
    Some(Cause::Function.because(message))
}

/// What a softmax gives when its inputs are scaled.
fn power_in_each_row(evidence: &Evidence) -> Option<String> {
    let columns = evidence.columns();
    let start = evidence.probes[evidence.probes.len() / 2] / columns * columns;
    let row = (start..start + columns.min(1024)).map(|index| evidence.pair(index));
    let mut positive: Vec<_> = row.filter(|pair| pair.actual > 0.0 && pair.expected > 0.0).collect();
    // The larger values are the better measured.
    positive.sort_by(|a, b| b.expected.total_cmp(&a.expected));
    let (high, low) = (positive.first()?, positive.get(positive.len() / 2)?);
    let power = (high.actual / low.actual).ln() / (high.expected / low.expected).ln();
    if !(power.is_finite() && (power - 1.0).abs() > 0.02 && power.abs() > 0.02 && columns >= 2 * LEAST) {
        return None;
    }
    constants_after(
        evidence,
        Relation::Factor,
        evidence.len / columns,
        |index| index / columns,
        |value| value.powf(power),
    )?;
    let is = |known: f64| (power / known - 1.0).abs() < 0.005;
    let reading = match is(std::f64::consts::LN_2) || is(std::f64::consts::LOG2_E) {
        true => "exp and exp2 are mixed up",
        false => "in a softmax, the inputs are scaled by that",
    };
    Some(format!("each row is a multiple of expected to the power {}: {reading}", Brief(power)))
}

#[test]
fn a_square_and_a_temperature() {
    use crate::hints::testing::{data, hints, planted, says};
    says(planted(&[50], |_, value| value * value), "the square of expected");
    let powers = |scale: f64| {
        data(200).iter().enumerate().map(|(at, x)| (scale * x).exp() / (at / 20 + 1) as f64).collect::<Vec<_>>()
    };
    says(hints(&powers(0.02), &powers(0.01), &[10, 20]), "to the power 2");
}
