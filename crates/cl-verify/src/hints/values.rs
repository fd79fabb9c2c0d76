//! Hints from what the wrong elements hold.

use super::{Cause, Evidence, Hint};
use crate::Value;
use crate::guard::is_poison;
use crate::value::Brief;

/// Fewer elements than this can agree on a factor, or all be zero, by accident.
const LEAST_AGREEING: usize = 3;
/// A fill other than poison or zero counts only as an unbroken run of this length.
const LEAST_RUN: usize = 8;
/// A factor must shrink the error by this much, which no fit to noise does.
const LEAST_GAIN: f64 = 16.0;

pub(super) fn unwritten(evidence: &Evidence) -> Option<Hint> {
    poisoned(evidence).or_else(|| filled(evidence))
}

fn poisoned(evidence: &Evidence) -> Option<Hint> {
    let actual = evidence.scan.actual;
    let count = evidence.wrong().filter(|&index| is_poison(actual.get(index))).count();
    // A narrow integer can equal the poison by chance; a signalling NaN or a wide integer does not.
    let unmistakable = actual.format().float.is_some() || actual.format().bits >= 32;
    let convincing = if unmistakable { count > 0 } else { count >= LEAST_AGREEING && 2 * count > evidence.count };
    convincing.then(|| {
        Cause::Unwritten { count }.because(format!("the poison is still in {count} of the elements: never written"))
    })
}

fn filled(evidence: &Evidence) -> Option<Hint> {
    let (scan, count, first) = (evidence.scan, evidence.count, evidence.probes[0]);
    let fill = scan.actual.get(first);
    let is_fill = |value: Value| value == fill || (value.float == 0.0 && fill.float == 0.0);
    if !evidence.wrong().all(|index| is_fill(scan.actual.get(index))) {
        return None;
    }
    let convincing = if fill.float == 0.0 {
        // Zeros in place of subnormals were written, by a device that flushes them.
        let normal = fill.format.float.as_ref().map_or(0.0, |float| float.min_normal);
        let flushed = evidence.wrong().all(|index| scan.expected.get(index).float.abs() < normal);
        count >= LEAST_AGREEING && !flushed
    } else {
        // An infinity is an overflow, and a constant that stands for another constant may well be computed.
        let expected = scan.expected.get(first);
        let varied = evidence.wrong().any(|index| scan.expected.get(index) != expected);
        let unbroken = evidence.wrong().last() == Some(first + count - 1);
        count >= LEAST_RUN && unbroken && varied && !fill.float.is_infinite()
    };
    convincing
        .then(|| Cause::Unwritten { count }.because(format!("every wrong element is {fill}, as if never written")))
}

pub(super) fn scale(evidence: &Evidence) -> Option<Hint> {
    let scan = evidence.scan;
    if evidence.count < LEAST_AGREEING.min(evidence.len).max(2) {
        return None;
    }
    let pair = |index: usize| (scan.actual.get(index).float, scan.expected.get(index).float);
    let finite = |&(a, e): &(f64, f64)| a.is_finite() && e.is_finite();
    let pairs = || (0..evidence.len).map(pair).filter(finite);

    if !have_one_ratio(evidence.probes.iter().map(|&index| pair(index)).filter(finite)) {
        return None;
    }

    // Least squares, in units of the largest values so that nothing overflows, and around their ratio so that an exact
    // factor stays exact.
    let (a_unit, e_unit) = pairs().max_by(|x, y| x.1.abs().total_cmp(&y.1.abs()))?;
    let in_units = || pairs().map(|(a, e)| (a / a_unit, e / e_unit));
    let (excess, squares) = in_units().fold((0.0, 0.0), |sums, (a, e)| (sums.0 + (a - e) * e, sums.1 + e * e));
    let factor = a_unit / e_unit * (1.0 + excess / squares);
    if !factor.is_normal() {
        return None;
    }

    let formats = [scan.actual, scan.expected].map(|array| array.format().float.as_ref());
    let epsilon = formats.iter().flatten().fold(f64::EPSILON, |epsilon, float| float.epsilon.max(epsilon));
    // What storing the scaled value can lose outright: an integer's fraction, or a subnormal's low bits.
    let grain = formats[0].map_or(if factor.abs() < 1.0 { 1.0 } else { 0.0 }, |float| float.min_positive());
    let (mut before, mut after) = (0.0, 0.0);
    for index in 0..evidence.len {
        let (a, e) = pair(index);
        if finite(&(a, e)) {
            let residue = (a - factor * e).abs();
            if residue > factor.abs() * scan.tolerance.allowance(e) + 4.0 * epsilon * a.abs() + grain {
                return None;
            }
            before += ((a - e) / a_unit).powi(2);
            after += (residue / a_unit).powi(2);
        } else if a != factor * e && !evidence.matches(index, index) {
            return None;
        }
    }
    (before > LEAST_GAIN.powi(2) * after).then(|| describe_scale(evidence, factor, (16.0 * epsilon).max(1e-6)))
}

/// Whether these pairs have roughly one ratio, which spares most failures the full test.
fn have_one_ratio(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> bool {
    let Some((a, e)) = pairs.clone().max_by(|x, y| x.1.abs().total_cmp(&y.1.abs())) else { return false };
    pairs.into_iter().all(|pair| (pair.0 / a - pair.1 / e).abs() < 0.5)
}

/// Names the factor in terms of a dimension where it is one to within `precision`, since that is the usual slip.
fn describe_scale(evidence: &Evidence, factor: f64, precision: f64) -> Hint {
    let is = |candidate: f64| (factor.abs() / candidate - 1.0).abs() <= precision.min(0.01);
    if factor < 0.0 && is(1.0) {
        return Cause::Scale { factor: -1.0 }.because("every element has the wrong sign".to_owned());
    }
    let sizes = evidence.shape.dimensions.iter().rev().chain([&evidence.len]).filter(|&&size| size > 1);
    let mut meanings = sizes.flat_map(|&size| {
        let n = size as f64;
        [(n, "n"), (1.0 / n, "1/n"), (n.sqrt(), "sqrt(n)"), (1.0 / n.sqrt(), "1/sqrt(n)")]
            .map(|(f, name)| (f, name, size))
    });
    let sign = if factor < 0.0 { "-" } else { "" };
    let meaning = meanings.find(|meaning| is(meaning.0));
    let meaning = meaning.map_or(String::new(), |(_, name, n)| format!(", which is {sign}{name} for n = {n}"));
    let shown = match factor - 1.0 {
        // Three digits would show these as 1.
        offset if offset.abs() < 0.01 => format!("1 {} {}", if offset < 0.0 { '-' } else { '+' }, Brief(offset.abs())),
        _ if (1e-3..1e9).contains(&factor.abs()) => {
            format!("{:.6}", factor).trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        _ => Brief(factor).to_string(),
    };
    Cause::Scale { factor }.because(format!("actual is expected times {shown}{meaning}"))
}
