//! The error stays the same over stretches of any length, as when single terms go missing from a running sum.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// The shortest that the stretches may be on average.
const SHORTEST: usize = 8;
/// How many steps are listed.
const LISTED: usize = 4;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let slack = |pair: Pair| evidence.slack(pair.actual.abs().max(pair.expected.abs()));
    let (mut first, mut previous) = (evidence.sample[0], None::<Pair>);
    let (mut steps, mut starts, mut seen) = (0, Vec::new(), 0);
    let is_stepped = evidence.all_wrong_in_order(|pair| {
        let before = previous.replace(pair).filter(|before| before.index + 1 == pair.index);
        let jump = (pair.error() - before.map_or(0.0, |before| before.error())).abs();
        seen += 1;
        // An error that creeps leaves its stretch's first one too, but with no jump.
        if before.is_some() && (pair.error() - first.error()).abs() <= slack(pair) + slack(first) {
            return true;
        }
        (first, steps) = (pair, steps + 1);
        starts.extend((starts.len() < LISTED).then(|| format!("{:?}", evidence.shape.coordinates(pair.index))));
        jump > 2.0 * slack(pair) && steps <= 64 + seen / SHORTEST
    });
    let is_level =
        evidence.is_improved_by(|pair| Some(pair.expected + evidence.pair(pair.index.checked_sub(1)?).error()));
    (is_stepped && is_level && evidence.count >= SHORTEST * (steps + 1) && evidence.columns() >= SHORTEST).then(|| {
        let (starts, more) = (starts.join(", "), if steps > LISTED { " and more" } else { "" });
        Cause::Carry.because(format!(
            "the error is constant between steps at {starts}{more}, as when a running sum gains or loses a term there"
        ))
    })
}

#[test]
fn single_steps() {
    use crate::hints::testing::{planted, says};
    let stepped = |at: usize, value: f64| value + f64::from(u8::from(at >= 131) + u8::from(at >= 777));
    says(planted(&[1000], stepped), "steps at [131], [777]");
}
