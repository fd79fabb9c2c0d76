//! Which elements are wrong depends on their value, not on their place.

use crate::figures::Figure;
use crate::hints::cause::{Cause, Hint};
use crate::hints::contrast::STEP;
use crate::hints::evidence::{Evidence, Pair};

/// Each side of the threshold needs this many elements.
const LEAST: usize = 6;

pub(super) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.count.min(evidence.len - evidence.count) < LEAST {
        return None;
    }
    let by_value = threshold(evidence, |value| value).map(|side| ("expected", side));
    let (what, side) = by_value.or_else(|| threshold(evidence, f64::abs).map(|side| ("expected's magnitude", side)))?;
    Some(Cause::Magnitude.because(format!("an element is wrong just where {what} is {side}")))
}

/// In words, the side of a threshold on `key` that holds all the mismatches and nothing else.
fn threshold(evidence: &Evidence, key: impl Fn(f64) -> f64) -> Option<String> {
    // The least and greatest keys of the right elements, then of the wrong ones.
    let mut ranges = [(f64::INFINITY, f64::NEG_INFINITY); 2];
    let (mut least_wrong, mut most_right) = (f64::INFINITY, 0.0f64);
    let mut stay_apart = |pair: Pair| {
        match evidence.is_wrong(pair.index) {
            true => least_wrong = least_wrong.min(pair.error().abs()),
            false => most_right = most_right.max(pair.error().abs()),
        }
        let (range, key) = (&mut ranges[usize::from(evidence.is_wrong(pair.index))], key(pair.expected));
        *range = (range.0.min(key), range.1.max(key));
        !key.is_nan() && (ranges[0].1 < ranges[1].0 || ranges[1].1 < ranges[0].0)
    };
    if !(evidence.probed().chain(evidence.survey()).all(&mut stay_apart) && evidence.all(stay_apart)) {
        return None;
    }
    // An error that grows with the values crosses the tolerance at some value too.
    if least_wrong < STEP * most_right {
        return None;
    }
    let [right, wrong] = ranges;
    Some(match wrong {
        (_, most) if most < 0.0 && right.0 >= 0.0 => "negative".to_owned(),
        (least, _) if least > 0.0 && right.1 <= 0.0 && right.0 < 0.0 => "positive".to_owned(),
        (_, most) if most < right.0 => format!("{} or less", Figure(most)),
        (least, _) => format!("{} or more", Figure(least)),
    })
}

#[test]
fn wrong_only_where_negative() {
    use crate::hints::testing::{planted, says};
    says(planted(&[500], |at, value| if value < 0.0 { at as f64 } else { value }), "just where expected is negative");
}
