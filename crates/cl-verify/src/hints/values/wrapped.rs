//! Whole numbers wrapped around in a narrow type, or were read with the wrong signedness.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let whole = |value: crate::Value| value.as_i128().or((value.float.fract() == 0.0).then_some(value.float as i128));
    let wholes = |pair: Pair| {
        Some((whole(evidence.scan.actual.get(pair.index))?, whole(evidence.scan.expected.get(pair.index))?))
    };
    let varies = evidence.results_vary();
    let mut types = [8, 16, 32, 64].into_iter().chain(2..64).flat_map(|bits| [(bits, true), (bits, false)]);
    let (bits, signed) = types.find(|&(bits, signed)| {
        let unused = i128::BITS - bits;
        let wrap = |value: i128| if signed { value << unused >> unused } else { value & ((1 << bits) - 1) };
        let least = if signed { -(2f64.powi(bits as i32 - 1)) } else { 0.0 };
        let range = least..=least + 2f64.powi(bits as i32);
        // Each bit agrees by chance half the time, and a constant result is a fill.
        evidence.count * bits as usize >= 16
            && (evidence.count < 3 || varies)
            && evidence.all_wrong(|pair| wholes(pair).is_some_and(|(actual, expected)| actual == wrap(expected)))
            && evidence.all(|pair| range.contains(&pair.actual))
    })?;
    if !(bits.is_power_of_two() && bits >= 4) {
        let message = format!(
            "actual is expected modulo {}: high bits are lost, or an index is local to its block",
            1u128 << bits
        );
        return Some(Cause::Wrapped { bits }.because(message));
    }
    let (own, other) = if signed { ('i', 'u') } else { ('u', 'i') };
    let half = 2f64.powi(bits as i32 - 1);
    let others_range = if signed { 0.0..2.0 * half } else { -half..half };
    let reading = match evidence.all_wrong(|pair| others_range.contains(&pair.expected)) {
        true => format!("{other}{bits} is read as {own}{bits}, or a value overflows {own}{bits}"),
        false if bits == 4 => "high bits are lost, by a mask or by an overflow before a division".to_owned(),
        false => format!("a value overflows {own}{bits}"),
    };
    Some(Cause::Wrapped { bits }.because(format!("actual is expected wrapped around to {bits} bits: {reading}")))
}

#[test]
fn overflow_and_signedness() {
    use crate::hints::testing::{hints, says};
    says(hints(&[5i64, 705_032_704], &[5i64, 5_000_000_000], &[2]), "overflows i32");
    says(hints(&[255, 3, 200], &[-1, 3, -56], &[3]), "i8 is read as u8");
}
