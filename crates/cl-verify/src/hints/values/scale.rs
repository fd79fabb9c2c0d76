//! The whole result is the reference times a constant.

use crate::figures::Brief;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// Fewer elements than this can agree on a factor by accident.
const LEAST_AGREEING: usize = 3;
/// A factor must shrink the error by this much, which no fit to noise does.
const LEAST_GAIN: f64 = 16.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let scan = evidence.scan;
    if evidence.count < LEAST_AGREEING.min(evidence.len).max(2) {
        return None;
    }
    let finite: Vec<_> = evidence.probed().filter(Pair::is_finite).map(|pair| (pair.actual, pair.expected)).collect();
    if !have_one_ratio(finite.iter().copied()) {
        return None;
    }

    // Least squares, in units of large values so that nothing overflows, and around their ratio so that an exact
    // factor stays exact.
    let (a_unit, e_unit) = finite.into_iter().max_by(|x, y| x.1.abs().total_cmp(&y.1.abs()))?;
    let (mut excess, mut squares) = (0.0, 0.0);
    evidence.for_each_wrong(|pair| {
        let (a, e) = (pair.actual / a_unit, pair.expected / e_unit);
        if pair.is_finite() {
            (excess, squares) = (excess + (a - e) * e, squares + e * e);
        }
    });
    let factor = a_unit / e_unit * (1.0 + excess / squares);
    if !factor.is_normal() {
        return None;
    }

    let formats = [scan.actual, scan.expected].map(|array| array.format().float.as_ref());
    let epsilon = formats.iter().flatten().fold(f64::EPSILON, |epsilon, float| float.epsilon.max(epsilon));
    // What storing the scaled value can lose outright: an integer's fraction, or a subnormal's low bits.
    let grain = formats[0].map_or(if factor.abs() < 1.0 { 1.0 } else { 0.0 }, |float| float.min_positive());
    let (mut before, mut after) = (0.0, 0.0);
    let fits = evidence.all(|pair| {
        let Pair { index, actual: a, expected: e } = pair;
        if !pair.is_finite() {
            return a == factor * e || evidence.matches(index, index);
        }
        let residue = (a - factor * e).abs();
        before += ((a - e) / a_unit).powi(2);
        after += (residue / a_unit).powi(2);
        residue <= factor.abs() * scan.tolerance.allowance(e) + 4.0 * epsilon * a.abs() + grain
    });
    (fits && before > LEAST_GAIN.powi(2) * after).then(|| describe_scale(evidence, factor, (16.0 * epsilon).max(1e-6)))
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
