//! The result is the reference rounded to a narrower type.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::noise::{NARROW_TYPES, narrow_type};
use crate::hints::statistics::distinct;
use crate::scalar::FloatFormat;

/// Fewer different results than this can be the nearest of a type's values by accident.
const LEAST: usize = 8;
/// The share of a step by which a kernel's own rounding may carry a value over a tie.
const NEAR_A_TIE: f64 = 0.05;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let own = evidence.scan.actual.format();
    let own_bits = own.float.as_ref().map_or(own.bits, FloatFormat::significant_bits);
    if distinct(evidence.sample.iter().map(|pair| pair.actual)) < LEAST {
        return None;
    }
    let mut types = NARROW_TYPES.iter().map(narrow_type).filter(|(_, float)| float.significant_bits() < own_bits);
    types.find_map(|(name, float)| {
        let holds = |explains: &dyn Fn(Pair, f64) -> bool| {
            let fits = |pair: Pair| match (float.nearest)(pair.expected) {
                nearest if !nearest.is_finite() => !pair.actual.is_finite() || pair.actual.abs() == float.max,
                _ => (float.nearest)(pair.actual) == pair.actual && explains(pair, float.gap_at(pair.expected)),
            };
            evidence.all_wrong(fits) && evidence.all(fits)
        };
        // Near zero, the errors of the `f32` arithmetic before the rounding are larger than a step.
        let slack = |gap: f64| {
            NEAR_A_TIE * gap + 32.0 * f64::from(f32::EPSILON).min(float.epsilon / 1024.0) * evidence.noise.typical
        };
        let is_nearest = |pair: Pair, gap: f64| pair.error().abs() <= gap / 2.0 + slack(gap);
        let is_cut =
            |pair: Pair, gap: f64| (-slack(gap)..=gap + slack(gap)).contains(&(-pair.error() * pair.expected.signum()));
        // A clamp explains results that differ only at the type's limit.
        let rounds = evidence.sample.iter().any(|pair| pair.is_finite() && pair.expected.abs() < float.max);
        let how = if holds(&is_nearest) { "rounded" } else { holds(&is_cut).then_some("truncated")? };
        let bits = float.significant_bits();
        let message = format!("actual is expected {how} to {bits} significant bits: it passed through {name}");
        rounds.then(|| Cause::Precision { bits }.because(message))
    })
}

#[test]
fn the_type_is_named() {
    use crate::Scalar;
    use crate::hints::testing::{hints, planted, says};
    says(planted(&[50], |_, value| crate::f16::nearest(value).into()), "passed through f16");
    says(planted(&[50], |_, value| crate::f8e4m3::nearest(value).into()), "passed through f8e4m3");
    says(planted(&[50], |_, value| f32::from_bits((value as f32).to_bits() >> 16 << 16).into()), "truncated to 8");
    let wide = crate::random::uniform(1, 50, 0..i32::MAX);
    says(hints(&wide.iter().map(|&whole| whole as f32 as i32).collect::<Vec<_>>(), &wide, &[50]), "through f32");
}
