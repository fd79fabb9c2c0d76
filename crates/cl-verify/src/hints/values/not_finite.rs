//! The wrong elements were computed as NaN or infinity, or those were lost.

use crate::guard::{Marker, marker_behind};
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::fit::range;

const F16_MAX: f64 = 65504.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.scan.totals.non_finite == 0 {
        return None;
    }
    from_marker(evidence).or_else(|| Some(Cause::NotFinite.because(describe(evidence)?)))
}

fn from_marker(evidence: &Evidence) -> Option<Hint> {
    let behind = |index: usize| marker_behind(evidence.scan.actual.get(index));
    let marker =
        behind(evidence.probes[0]).filter(|&marker| evidence.all_wrong(|pair| behind(pair.index) == Some(marker)))?;
    Some(Cause::PoisonRead.because(match marker {
        Marker::Output => {
            "every wrong element was computed from the poison: the output is read or added to before it is set"
        }
        Marker::InputBorder => {
            "every wrong element was computed from a guarded input's border: a read is out of bounds"
        }
    }))
}

fn describe(evidence: &Evidence) -> Option<&'static str> {
    let all = |test: fn(Pair) -> bool| evidence.all_wrong(test);
    if all(|pair| !pair.expected.is_finite() && pair.actual.is_finite()) {
        return Some(
            "every wrong element should be NaN or infinite: those values, or a mask of them, are not passed on",
        );
    }
    if all(|pair| pair.actual.is_infinite() && !pair.expected.is_nan()) {
        let least = range(evidence.sample.iter().map(|pair| pair.expected.abs())).0;
        let at_f16 =
            least > F16_MAX && evidence.all(|pair| evidence.is_wrong(pair.index) == (pair.expected.abs() > F16_MAX));
        return Some(match at_f16 && least < f32::MAX.into() {
            true => "just the values beyond 65504 became infinite: they overflow f16",
            false => {
                "every wrong element is infinite: an overflow, a division by zero, or the starting value of a minimum or maximum"
            }
        });
    }
    if all(|pair| !pair.actual.is_finite() && !pair.expected.is_nan()) {
        return Some(
            "every wrong element is NaN or infinite: look for an overflow, 0 / 0, inf - inf, or a read of memory that was never set",
        );
    }
    all(|pair| (!pair.actual.is_finite() || pair.actual == 0.0) && !pair.expected.is_nan()).then_some(
        "every wrong element is NaN, infinite or 0, as when a divisor overflows: a softmax must subtract the maximum",
    )
}

#[test]
fn poison_that_was_added_to_was_written() {
    use crate::hints::testing::{planted, says};
    let quiet_poison = f64::from_bits(crate::guard::poison::<f64>().to_bits() | f64::NAN.to_bits());
    says(planted(&[50], |_, _| quiet_poison), "poison-read");
    says(planted(&[50], |_, _| -f64::NAN), "not-finite");
}
