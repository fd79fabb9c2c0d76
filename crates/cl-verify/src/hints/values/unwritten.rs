//! The wrong elements still hold what the output was filled with.

use crate::guard::is_poison;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;
use crate::{Value, bf16, f16};

/// Fewer elements than this can all be zero by accident.
const LEAST_AGREEING: usize = 3;
/// A fill other than poison or zero needs this many.
const LEAST_FILLED: usize = 8;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    poisoned(evidence).or_else(|| filled(evidence))
}

pub(crate) fn is_all_poison(evidence: &Evidence) -> bool {
    evidence.all_wrong(|pair| is_poison(evidence.scan.actual.get(pair.index)))
}

fn poisoned(evidence: &Evidence) -> Option<Hint> {
    let actual = evidence.scan.actual;
    let is_float = !evidence.is_integer();
    if is_float && evidence.scan.totals.non_finite == 0 {
        return None;
    }
    let count = evidence.wrong().filter(|&index| is_poison(actual.get(index))).count();
    // A narrow integer can equal the poison by chance; a signalling NaN or a wide integer does not.
    let unmistakable = is_float || actual.format().bits >= 32;
    let convincing = if unmistakable { count > 0 } else { count >= LEAST_AGREEING && 2 * count > evidence.count };
    convincing.then(|| {
        Cause::Unwritten { count }.because(format!("the poison is still in {count} of the elements: never written"))
    })
}

fn filled(evidence: &Evidence) -> Option<Hint> {
    let (scan, count) = (evidence.scan, evidence.count);
    let fill = scan.actual.get(evidence.probes[0]);
    if !evidence.all_wrong(|pair| pair.actual == fill.float || scan.actual.get(pair.index) == fill) {
        return None;
    }
    // A constant that stands for another constant may well be computed.
    let varies = || evidence.sample.iter().any(|pair| pair.expected != evidence.sample[0].expected);
    let (convincing, reading) = match fill.float {
        0.0 => (count >= LEAST_AGREEING, "as if never written, masked out, or multiplied by a scale of 0"),
        _ if is_nan_constant(fill) => (
            count >= LEAST_FILLED,
            "with the bits of a fill: never written, or computed from a NaN, 0 / 0 or inf - inf",
        ),
        _ => (
            count >= LEAST_FILLED && fill.float.is_finite() && varies(),
            "as if never written, or left at a starting value",
        ),
    };
    convincing.then(|| Cause::Unwritten { count }.because(format!("every wrong element is {fill}, {reading}")))
}

/// Whether this is the NaN that programs fill arrays with. The arithmetic of x86 and of NVIDIA's GPUs makes others.
fn is_nan_constant(value: Value) -> bool {
    [f16::NAN.into(), bf16::NAN.into(), f32::NAN.into(), f64::NAN.into()].contains(&value)
}

#[test]
fn a_fill_in_any_region() {
    use crate::hints::testing::{planted, says};
    says(
        planted(&[20, 30], |at, value| if at % 30 == 0 { -1.0 } else { value }),
        "unwritten: every wrong element is -1.0",
    );
}
