//! The result is a well-known function of the reference, or in each row a multiple of a power of it.

use crate::figures::Brief;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::fit::grouping::Grouping;
use crate::hints::fit::squares::Relation;
use crate::hints::fit::{Model, Scope, confirm};
use crate::hints::statistics::distinct;

/// Fewer elements than this can fit by accident.
const LEAST: usize = 3;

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

pub(crate) fn named(evidence: &Evidence) -> Option<Hint> {
    if distinct(evidence.sample.iter().map(|pair| pair.actual)) < LEAST || !evidence.has_gross_errors() {
        return None;
    }
    let (_, name) = FUNCTIONS.iter().find(|(function, _)| {
        let predicts = |Pair { actual, expected, .. }| {
            // The function may magnify the rounding of its argument.
            let (value, nearby) = (function(expected), function(expected + evidence.rounding_of(expected)));
            let slack = evidence.slack(value) + 2.0 * (nearby - value).abs();
            actual == value || ((actual - value).abs() <= slack && slack.is_finite())
        };
        evidence.all_wrong(predicts) && evidence.is_improved_by(|pair| Some(function(pair.expected)))
    })?;
    Some(Cause::Function.because(format!("{} is {name}", evidence.subject())))
}

/// What a softmax gives when its inputs are scaled.
pub(crate) fn power(evidence: &Evidence) -> Option<Hint> {
    let columns = evidence.columns();
    let formats = [evidence.scan.actual, evidence.scan.expected].map(|array| array.format().float.as_ref());
    let least = formats.iter().flatten().fold(f64::MIN_POSITIVE, |least, float| float.min_normal.max(least));
    // The slope of one logarithm against the other, within each of some rows.
    let (mut products, mut squares) = (0.0, 0.0);
    for start in evidence.probes.iter().map(|index| index - index % columns) {
        let row = (start..start + columns.min(1024)).map(|index| evidence.pair(index));
        let usable = row.filter(|pair| pair.is_finite() && pair.actual.min(pair.expected) >= least);
        let logarithms: Vec<_> = usable.map(|pair| (pair.actual.ln(), pair.expected.ln())).collect();
        let mean = logarithms.iter().map(|(_, e)| e).sum::<f64>() / logarithms.len() as f64;
        for (a, e) in logarithms {
            (products, squares) = (products + a * (e - mean), squares + (e - mean).powi(2));
        }
    }
    let power = products / squares;
    let is_positive = evidence.sample.iter().all(|pair| pair.actual >= 0.0 && pair.expected >= 0.0);
    if !(is_positive && power.is_finite() && (power - 1.0).abs() > 0.01 && power.abs() > 0.01 && columns >= 2 * LEAST) {
        return None;
    }
    let model = Model { grouping: Grouping::rows(evidence), relation: Relation::Factor, scope: Scope::Wrong };
    confirm(evidence, &model, |value| value.powf(power))?;
    let is = |known: f64| (power / known - 1.0).abs() < 0.005;
    let reading = match is(std::f64::consts::LN_2) || is(std::f64::consts::LOG2_E) {
        true => "exp and exp2 are mixed up",
        false => "in a softmax, the inputs are scaled by that",
    };
    Some(
        Cause::Function.because(format!("each row is a multiple of expected to the power {}: {reading}", Brief(power))),
    )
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
