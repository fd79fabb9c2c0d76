//! The magnitudes are right, and only negative or only positive values have the wrong sign.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.all_wrong(|pair| pair.actual == 0.0 && pair.expected == 0.0) {
        return Some(Cause::Sign.because("only the signs of zeros differ"));
    }
    let (_, message) = [
        (1.0, "actual is the absolute value of expected: the sign is lost"),
        (-1.0, "actual is minus the absolute value of expected: the sign bit is always set"),
    ]
    .into_iter()
    .find(|&(sign, _)| {
        evidence.count >= 3
            && evidence.all_wrong(|pair| sign * pair.expected < 0.0 && evidence.is_near(pair.actual, -pair.expected))
            && evidence.all(|pair| {
                evidence.is_wrong(pair.index) || sign * pair.expected >= -evidence.slack(0.0) || pair.expected.is_nan()
            })
    })?;
    Some(Cause::Sign.because(message))
}

#[test]
fn a_lost_sign() {
    use crate::hints::testing::{hints, planted, says};
    says(planted(&[100], |_, value| value.abs()), "the sign is lost");
    assert!(!hints(&[1, 2, 3, -4, -5, -6, -7], &[-1, -2, -3, -4, -5, -6, -7], &[7]).contains("lost"));
}
