//! Every wrong element should be one of the reference's limits, or a mask's zero.

use crate::figures::Figure;
use crate::hints::cause::{Cause, Hint};
use crate::hints::contrast::stands_out;
use crate::hints::evidence::Evidence;
use crate::hints::statistics::range;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (low, high) = range(evidence.sample.iter().map(|pair| pair.expected));
    let is_limit = |expected: f64| expected == low || expected == high;
    if !(evidence.all_wrong(|pair| is_limit(pair.expected))
        && evidence.is_no_accident(is_limit)
        && stands_out(evidence))
    {
        return None;
    }
    let is_top = evidence.all(|pair| pair.expected <= high || pair.expected.is_nan());
    let is_bottom = evidence.all(|pair| pair.expected >= low || pair.expected.is_nan());
    // A reference of only two values is at a limit everywhere, so any fault would fit.
    if !evidence.survey().any(|pair| !is_limit(pair.expected) && pair.expected != 0.0) {
        return None;
    }
    let message = match (low == high, is_bottom, is_top) {
        (true, ..) if low == 0.0 => "0: a mask, a clamp or a clearing of the output is missing".to_owned(),
        (true, true, _) | (true, _, true) => {
            format!("{}, the reference's limit: a clamp, a saturation or a mask is missing", Figure(low))
        }
        (false, true, true) => {
            format!("{} or {}, the reference's limits: a clamp or a saturation is missing", Figure(low), Figure(high))
        }
        _ => return None,
    };
    Some(Cause::Unclamped.because(format!("every wrong element should be {message}")))
}

#[test]
fn a_missing_clamp() {
    use crate::hints::testing::{data, hints, says};
    let clamped: Vec<_> = data(200).iter().map(|value| value.clamp(-50.0, 60.0)).collect();
    says(hints(&data(200), &clamped, &[200]), "should be -50 or 60");
}
