//! Each wrong value is at most one step off, and always the same way.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::region;

/// Fewer errors than this can share a direction by accident.
const LEAST: usize = 14;

const WHOLE: &str = "a whole number";

type Direction = (fn(Pair) -> bool, &'static str);

const DIRECTIONS: [Direction; 4] = [
    (|pair| pair.actual.abs() < pair.expected.abs(), "toward zero (truncated)"),
    (|pair| pair.actual < pair.expected, "down"),
    (|pair| pair.actual > pair.expected, "up"),
    (|pair| pair.actual.abs() > pair.expected.abs(), "away from zero"),
];

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let float = evidence.scan.actual.format().float.as_ref();
    if evidence.count < LEAST {
        return None;
    }
    // A result that holds one value throughout was filled, not rounded.
    let varies = evidence.results_vary();
    let is_whole = |pair: Pair| pair.actual.fract() == 0.0 && pair.error().abs() <= 1.0 && pair.error() != 0.0;
    if varies && evidence.all_wrong(is_whole) && evidence.all(|pair| pair.actual.fract() == 0.0 || !pair.is_finite()) {
        return describe(evidence, WHOLE, &|_| 1.0, |value| (value.fract() == 0.0).then_some(value % 2.0 == 0.0));
    }
    let (float, name) = (float?, evidence.scan.actual.format().name);
    let steps = float.steps_from_zero;
    let is_rounded = evidence.scan.expected.format().name == name;
    let within_a_step = |pair: Pair| {
        let toward = pair.expected + pair.error() * if is_rounded { 0.0 } else { 1e-3 };
        pair.is_finite() && pair.actual * pair.expected >= 0.0 && steps(pair.actual).abs_diff(steps(toward)) <= 1
    };
    (varies && evidence.all_wrong(within_a_step)).then(|| {
        describe(evidence, name, &|value| float.gap_at(value), |value| is_rounded.then(|| steps(value) % 2 == 0))
    })?
}

/// `gap` is the step at a value. `is_even` gives `None` for a reference that was not itself rounded to the same steps.
fn describe(
    evidence: &Evidence,
    steps: &str,
    gap: &dyn Fn(f64) -> f64,
    is_even: impl Fn(f64) -> Option<bool>,
) -> Option<Hint> {
    let found = DIRECTIONS.iter().find(|(test, _)| evidence.all_wrong(test));
    let direction = found.map(|direction| direction.1);
    let message = if evidence.sample.iter().any(|pair| is_even(pair.expected).is_none()) {
        let is_nearest = || steps == WHOLE && evidence.all_wrong(|pair| pair.error().abs() <= 0.5);
        // A small factor moves results one way too, but leaves some on the other side of their reference.
        let keeps_to = |test: fn(Pair) -> bool| {
            evidence.all(|pair| !pair.is_finite() || test(pair) || pair.error().abs() <= gap(pair.expected) / 16.0)
        };
        match found.filter(|(test, _)| keeps_to(*test)) {
            Some((_, direction)) => format!("actual is expected rounded {direction} to {steps}"),
            None => is_nearest().then(|| format!("actual is expected rounded to {steps}"))?,
        }
    } else if !region::find(evidence).iter().all(|hint| hint.cause == Cause::Magnitude) {
        // Rounding goes by value. Errors of 1 that go by place are an offset.
        return None;
    } else if evidence.all_wrong(|pair| is_even(pair.expected) == Some(true))
        && evidence.is_no_accident(|value| is_even(value) == Some(true))
    {
        format!("each wrong element is one step from an even reference: ties are rounded {}, not to even", direction?)
    } else if evidence.all_wrong(|pair| is_even(pair.actual) == Some(true))
        && evidence.is_no_accident(|value| is_even(value) == Some(false))
    {
        "each wrong element is one step off and even: ties are rounded to even, and the reference's are not".to_owned()
    } else {
        // Two ways of rounding disagree on about half the values, or on those of one sign.
        let share = evidence.count as f64 / evidence.len as f64;
        let direction = direction.filter(|_| (0.15..0.75).contains(&share))?;
        if grows_with_magnitude(evidence, gap) {
            let message = "errors of 1 are the more frequent the larger the value: a scale is slightly off";
            return (steps == WHOLE).then(|| Cause::Bias.because(message));
        }
        format!("each wrong element is one step off, as if rounded {direction} to {steps} where the reference is not")
    };
    Some(Cause::Rounding.because(message))
}

/// Rounding errs as often on values of few steps as on those of many. A factor does not.
fn grows_with_magnitude(evidence: &Evidence, gap: &dyn Fn(f64) -> f64) -> bool {
    let steps = |pair: &Pair| pair.expected.abs() / gap(pair.expected);
    let mut survey: Vec<_> = evidence.survey().filter(|pair| pair.expected != 0.0).collect();
    survey.sort_by(|a, b| steps(a).total_cmp(&steps(b)));
    let wrong = |pairs: &[Pair]| pairs.iter().filter(|pair| evidence.is_wrong(pair.index)).count() as f64;
    let third = survey.len() / 3;
    let (few, many) = (wrong(&survey[..third]), wrong(&survey[survey.len() - third..]));
    many - few > 3.0 * (many + few).sqrt()
}

#[test]
fn truncation_and_ties() {
    use crate::hints::testing::{data, hints, planted, says};
    let each = |round: fn(f64) -> f64| {
        data(400).into_iter().map(|value| round((value * 4.0).round() / 4.0)).collect::<Vec<_>>()
    };
    says(planted(&[100], |_, value| value.floor()), "rounded down to a whole number");
    says(hints(&each(f64::trunc), &each(f64::round), &[400]), "toward zero");
    says(hints(&each(f64::round), &each(f64::round_ties_even), &[400]), "ties are rounded away from zero");
}
