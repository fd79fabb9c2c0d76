//! Each result includes the one before it, or lacks it.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// Fewer elements than this can fit by accident.
const LEAST: usize = 6;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.count < LEAST || !evidence.has_gross_errors() {
        return None;
    }
    (0..evidence.sizes.len()).rev().find_map(|axis| {
        let stride = evidence.stride(axis);
        let error_is = |carried: fn(Pair) -> f64| {
            // Beside a constant, an offset would fit as well.
            let varies = evidence.sample.iter().any(|pair| !evidence.is_near(pair.error(), evidence.sample[0].error()));
            varies
                && evidence.is_improved_by(|pair| {
                    Some(pair.expected + carried(evidence.pair(pair.index.checked_sub(stride)?)))
                })
                && evidence.all_wrong(|pair| {
                    let slack = evidence.slack(pair.actual) + evidence.slack(pair.expected);
                    pair.is_finite()
                        && pair.index >= stride
                        && (pair.error() - carried(evidence.pair(pair.index - stride))).abs() <= slack
                })
        };
        let along =
            if evidence.sizes.len() == 1 { String::new() } else { format!(" in its {}", evidence.line_along(axis)) };
        let message = if error_is(|before| before.actual) {
            format!("each wrong element also includes the result before it{along}: an accumulator is not reset")
        } else if error_is(|before| -before.expected) {
            format!("each wrong element lacks the expected value before it{along}: the terms are not accumulated")
        } else {
            return None;
        };
        Some(Cause::Carry.because(message))
    })
}

#[test]
fn an_accumulator_that_runs_on() {
    use crate::hints::testing::{data, planted, says};
    let values = data(60);
    says(planted(&[60], |at, _| values[..=at].iter().sum()), "an accumulator is not reset");
}
