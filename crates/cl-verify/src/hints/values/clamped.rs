//! Values beyond a limit were replaced by that limit.

use crate::figures::Figure;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// Limits that give a type away.
const KNOWN: [(f64, &str); 16] = [
    (127.0, "the limit of i8"),
    (-128.0, "the limit of i8"),
    (255.0, "the limit of u8"),
    (32767.0, "the limit of i16"),
    (-32768.0, "the limit of i16"),
    (65535.0, "the limit of u16"),
    (2147483647.0, "the limit of i32"),
    (-2147483648.0, "the limit of i32"),
    (4294967295.0, "the limit of u32"),
    (448.0, "the limit of fp8 e4m3"),
    (240.0, "the limit of fp8 e4m3fnuz"),
    (57344.0, "the limit of fp8 e5m2"),
    (65504.0, "the limit of f16"),
    (256.0, "where a count kept in bf16 stops growing"),
    (2048.0, "where a count kept in f16 stops growing"),
    (16777216.0, "where a count kept in f32 stops growing"),
];

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (mut floor, mut ceiling) = (None, None);
    let mut is_at_limit = |pair: Pair| {
        let limit = if pair.actual > pair.expected { &mut floor } else { &mut ceiling };
        pair.actual.is_finite() && !pair.expected.is_nan() && *limit.get_or_insert(pair.actual) == pair.actual
    };
    if !(evidence.probed().all(&mut is_at_limit) && evidence.all_wrong_in_order(is_at_limit)) {
        return None;
    }
    let (low, high) = (floor.unwrap_or(f64::NEG_INFINITY), ceiling.unwrap_or(f64::INFINITY));
    let known = [floor, ceiling].into_iter().flatten().find_map(|limit| KNOWN.iter().find(|known| known.0 == limit));
    // With nothing left between the limits, a clamp cannot be told from a fill.
    let has_values_within =
        evidence.survey().any(|pair| low < pair.actual && pair.actual < high && !evidence.is_wrong(pair.index));
    let convincing = match known {
        Some(_) if evidence.count == evidence.len => true,
        None if evidence.count == evidence.len => floor == Some(0.0) && evidence.count >= 3,
        _ => has_values_within && evidence.is_no_accident(|expected| expected < low || expected > high),
    };
    if !(low < high && convincing && evidence.all(|pair| !(pair.actual < low || pair.actual > high))) {
        return None;
    }
    let limits = match (floor, ceiling) {
        (Some(low), Some(high)) => format!("to between {} and {}", Figure(low), Figure(high)),
        (Some(low), None) => format!("to at least {}", Figure(low)),
        _ => format!("to at most {}", Figure(high)),
    };
    let reading = match known {
        Some((_, meaning)) => format!(", {meaning}"),
        None if evidence.count == evidence.len => ": a maximum began at 0, or nothing was written".to_owned(),
        None if floor == Some(0.0) && ceiling.is_none() => ", as by a ReLU or a maximum that began at 0".to_owned(),
        None => String::new(),
    };
    Some(Cause::Clamped.because(format!("actual is expected clamped {limits}{reading}")))
}

#[test]
fn zeros_from_a_clamp_were_written() {
    use crate::hints::testing::{planted, says};
    let hints = planted(&[200], |_, value| value.max(0.0));
    assert!(!hints.contains("written"));
    says(hints, "clamped to at least 0");
    says(planted(&[200], |_, value| value.clamp(-6.0, 50.0)), "between -6 and 50");
}
