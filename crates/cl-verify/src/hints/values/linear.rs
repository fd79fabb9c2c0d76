//! One offset, one factor or both account for every mismatch.

use crate::Value;
use crate::figures::Figure;
use crate::guard::is_poison;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;
use crate::hints::fit::{Relation, constants, constants_after};

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    offset(evidence).or_else(|| factor(evidence)).or_else(|| affine(evidence))
}

fn offset(evidence: &Evidence) -> Option<Hint> {
    let by = constants(evidence, Relation::Offset, 1, |_| 0)?[0];
    let [actual, expected] = [evidence.scan.actual, evidence.scan.expected].map(|array| array.get(evidence.probes[0]));
    if evidence.is_integer() && is_poison(Value { pattern: actual.pattern.wrapping_sub(expected.pattern), ..actual }) {
        return Some(
            Cause::PoisonRead.because("actual is expected plus the poison: the output is added to before it is set"),
        );
    }
    let message =
        format!("{} is expected {}: a starting value, a bias or a term is off by that", evidence.subject(), plus(by));
    Some(Cause::Offset { by }.because(message))
}

fn factor(evidence: &Evidence) -> Option<Hint> {
    // One value has some ratio to any other, so a lone result needs a round one.
    let first = evidence.sample[0];
    let power = (first.actual / first.expected).abs().log2().round();
    let round = 2f64.powf(power).copysign(first.actual * first.expected);
    let is_round = first.actual.fract() != 0.0
        && round.is_normal()
        && round != 1.0
        && (first.actual / first.expected / round - 1.0).abs() < 1e-5;
    let factor =
        if evidence.len == 1 && is_round { round } else { constants(evidence, Relation::Factor, 1, |_| 0)?[0] };
    let relation = match Figure(factor).to_string() {
        shown if shown == "-1" => "has the wrong sign".to_owned(),
        shown if shown == "1" => format!("is expected times 1 {}", plus(factor - 1.0)),
        shown => format!("is expected times {shown}"),
    };
    Some(Cause::Scale { factor }.because(format!("{} {relation}", evidence.subject())))
}

fn affine(evidence: &Evidence) -> Option<Hint> {
    let sample = &evidence.sample;
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        sample.iter().map(|pair| of(pair.actual, pair.expected)).sum::<f64>() / sample.len() as f64
    };
    let (mean_actual, mean_expected) = (mean(&|a, _| a), mean(&|_, e| e));
    let factor = mean(&|a, e| (a - mean_actual) * (e - mean_expected)) / mean(&|_, e| (e - mean_expected).powi(2));
    let left = mean(&|a, e| (a - mean_actual - factor * (e - mean_expected)).powi(2));
    // Any two points lie on a line, and a constant result is no function of the reference.
    let mut distinct: Vec<_> = sample.iter().map(|pair| pair.expected.to_bits()).collect();
    distinct.sort_unstable();
    distinct.dedup();
    if !(distinct.len() >= 6
        && mean(&|a, _| (a - mean_actual).powi(2)).min(mean(&|a, e| (a - e).powi(2))) > 256.0 * left)
    {
        return None;
    }
    let offset = constants_after(evidence, Relation::Offset, 1, |_| 0, |expected| factor * expected)?[0];
    let message = format!("{} is expected times {}, {}", evidence.subject(), Figure(factor), plus(offset));
    Some(Cause::Affine { factor, offset }.because(message))
}

fn plus(offset: f64) -> String {
    format!("{} {}", if offset < 0.0 { "minus" } else { "plus" }, Figure(offset.abs()))
}

#[test]
fn an_offset_a_local_factor_and_both() {
    use crate::hints::testing::{planted, says};
    says(planted(&[99], |_, value| value - 0.5), "offset: actual is expected minus 0.5");
    says(
        planted(&[99], |at, value| if at < 30 { 2.0 * value } else { value }),
        "where it is wrong, actual is expected times 2",
    );
    says(planted(&[99], |_, value| 3.0 * value + 7.0), "times 3, plus 7");
}
