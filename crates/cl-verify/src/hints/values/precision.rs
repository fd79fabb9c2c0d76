//! Every result fits a narrower type than the reference needs.

use crate::Value;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// The narrow types, with their significant bits.
const TYPES: [(u32, &str); 6] =
    [(3, "fp8 e5m2"), (4, "fp8 e4m3"), (8, "bf16"), (11, "f16 or tf32"), (24, "f32"), (53, "f64")];
/// How many bits in all must be missing from the results, since each is zero by chance half the time.
const LEAST_MISSING: u32 = 12;
/// Rounding in a long sum can leave an error of this many steps, but no more than a fifth of the values' size.
const MOST_STEPS: f64 = 256.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let format = evidence.scan.actual.format();
    let own = format.float.as_ref().map_or(format.bits, |float| float.significant_bits());
    let used = evidence.sample.iter().map(|pair| exact_bits(evidence.scan.actual.get(pair.index))).max()?;
    // Among more than a few results, some use a type's last bit.
    let unused = if evidence.count < LEAST_MISSING as usize { 2 } else { 0 };
    let &(bits, name) = TYPES.iter().find(|(bits, _)| (used..own).contains(bits) && *bits <= used + unused)?;

    let needed = |pair: &Pair| exact_bits(evidence.scan.expected.get(pair.index));
    let missing = evidence.sample.iter().map(|pair| needed(pair).min(own).saturating_sub(bits));
    let (step, totals) = (2f64.powi(1 - bits as i32), &evidence.scan.totals);
    let convincing = missing.clone().sum::<u32>() >= LEAST_MISSING
        && 4 * missing.filter(|&bits| bits > 0).count() >= 3 * evidence.sample.len()
        && (totals.non_finite == 0
            || (bits == 11 && evidence.all_wrong(|pair| pair.is_finite() || overflows_f16(pair))))
        && (totals.error.over(totals.reference) <= (MOST_STEPS * step).min(0.2) || has_stalled(evidence))
        && evidence.all(|pair| significant_bits(pair.actual) <= bits);
    if !convincing {
        return None;
    }

    // The gap between neighbours, which for f16 stops shrinking among the subnormals.
    let least_gap = if bits == 11 { 2f64.powi(-24) } else { 0.0 };
    let gap = |value: f64| (f64::from_bits(value.abs().to_bits() >> 52 << 52) * step).max(least_gap);
    let within = |steps: f64| {
        evidence.all_wrong(|pair| overflows_f16(pair) || pair.error().abs() <= 1.01 * steps * gap(pair.expected))
    };
    let message = if within(0.5) {
        format!("actual is expected rounded to {bits} significant bits: it passed through {name}")
    } else if within(1.0) && evidence.all_wrong(|pair| pair.actual.abs() <= pair.expected.abs()) {
        format!("actual is expected truncated to {bits} significant bits: it was cut to {name} without rounding")
    } else {
        format!(
            "every result has at most {bits} significant bits, and errs by more than one rounding: it is computed or summed in {name}"
        )
    };
    let overflow = if totals.non_finite > 0 { ", and values beyond 65504 overflowed f16" } else { "" };
    Some(Cause::Precision { bits }.because(message + overflow))
}

fn overflows_f16(pair: Pair) -> bool {
    pair.actual.is_infinite() && pair.expected * pair.actual.signum() > crate::f16::MAX.to_f64()
}

/// Whether many results stop at one power of two, as a running sum does once its terms round away.
fn has_stalled(evidence: &Evidence) -> bool {
    let top = evidence.sample.iter().fold(0.0, |top, pair| pair.actual.abs().max(top));
    let stalled = evidence.sample.iter().filter(|pair| pair.actual.abs() == top && pair.expected.abs() > top);
    significant_bits(top) == 1 && 16 * stalled.count() > evidence.sample.len()
}

/// The bits from a value's highest one to its lowest.
fn significant_bits(value: f64) -> u32 {
    if value.is_normal() { f64::MANTISSA_DIGITS - value.to_bits().trailing_zeros().min(52) } else { 0 }
}

/// The same for an integer of any width.
fn exact_bits(value: Value) -> u32 {
    let of_whole =
        |whole: i128| (i128::BITS - whole.unsigned_abs().leading_zeros()).saturating_sub(whole.trailing_zeros());
    value.as_i128().map_or(significant_bits(value.float), of_whole)
}

#[test]
fn the_type_is_named() {
    use crate::Scalar;
    use crate::hints::testing::{hints, planted, says};
    says(planted(&[50], |_, value| crate::f16::nearest(value).into()), "passed through f16");
    says(planted(&[50], |_, value| f32::from_bits((value as f32).to_bits() >> 16 << 16).into()), "cut to bf16");
    let wide = crate::random::uniform(1, 50, 0..i32::MAX);
    says(hints(&wide.iter().map(|&whole| whole as f32 as i32).collect::<Vec<_>>(), &wide, &[50]), "through f32");
}
