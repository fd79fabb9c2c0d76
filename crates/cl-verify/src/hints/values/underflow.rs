//! Just the values below some magnitude became zero.

use crate::figures::Brief;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;

/// The magnitudes below which types lose values.
const KNOWN: [(f64, &str); 5] = [
    (f64::MIN_POSITIVE, "subnormal f64 values are flushed"),
    (f32::MIN_POSITIVE as f64, "subnormal f32 or bf16 values are flushed"),
    (f32::from_bits(1) as f64 / 2.0, "they are too small for f32"),
    (1.0 / (1 << 14) as f64, "subnormal f16 values are flushed"),
    (1.0 / (1 << 25) as f64, "they are too small for f16"),
];

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if !evidence.all_wrong(|pair| pair.actual == 0.0 && pair.expected.is_finite()) {
        return None;
    }
    let mut lost = 0.0f64;
    evidence.for_each_wrong(|pair| lost = lost.max(pair.expected.abs()));
    let mut kept = f64::INFINITY;
    let is_threshold = evidence.all(|pair| {
        if pair.actual != 0.0 {
            kept = kept.min(pair.actual.abs());
        }
        kept > lost
    });
    let subnormal = evidence.scan.actual.format().float.as_ref().is_some_and(|float| lost < float.min_normal);
    if !(is_threshold && (subnormal || kept.is_finite() && evidence.is_no_accident(|expected| expected.abs() <= lost)))
    {
        return None;
    }
    let known = KNOWN.iter().find(|(limit, _)| (lost..=kept).contains(limit));
    let (limit, reading) = known.map_or((lost, String::new()), |(limit, meaning)| (*limit, format!(": {meaning}")));
    Some(Cause::Underflow.because(format!("just the values of magnitude up to {} became 0{reading}", Brief(limit))))
}

#[test]
fn flushed_subnormals() {
    use crate::hints::testing::{hints, says};
    says(hints(&[0.0f32, 0.0, 2e-38], &[1e-40f32, -3e-39, 2e-38], &[3]), "subnormal f32 or bf16 values are flushed");
}
