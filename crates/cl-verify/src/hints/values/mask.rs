//! The two arrays have their zeros in different places, which also changes the rest, as in a masked softmax.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;
use crate::hints::region::locate;
use crate::index_set::IndexSet;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let is_masked = |value: f64| value == 0.0 || value == f64::NEG_INFINITY;
    // Small integers are zero by chance.
    if evidence.is_integer() || !evidence.survey().any(|pair| is_masked(pair.actual) || is_masked(pair.expected)) {
        return None;
    }
    let (mut leaked, mut dropped) = (IndexSet::default(), IndexSet::default());
    evidence.for_each_wrong(|pair| match (is_masked(pair.actual), is_masked(pair.expected)) {
        (false, true) => leaked.insert(pair.index),
        (true, false) => dropped.insert(pair.index),
        _ => {}
    });
    let sides =
        [(leaked, "expected is 0 or -inf and actual is not"), (dropped, "actual is 0 or -inf and expected is not")];
    let found = sides
        .iter()
        .filter(|(set, _)| set.count() > 0)
        .map(|(set, what)| Some(format!("{what} in {}", locate(evidence, set)?)));
    let found: Vec<_> = found.collect::<Option<_>>()?;
    (!found.is_empty()).then(|| Cause::Mask.because(format!("{}: check the mask or the bounds", found.join("; "))))
}

#[test]
fn a_mask_that_is_off_by_one() {
    use crate::hints::testing::{hints, says};
    let means = |reach: usize| {
        (0..400)
            .map(|at| if at % 20 < at / 20 + reach { (1 + at) as f64 / (at / 20 + reach) as f64 } else { 0.0 })
            .collect::<Vec<_>>()
    };
    says(hints(&means(2), &means(1), &[20, 20]), "actual is not in the diagonal where column - row is 1");
}
