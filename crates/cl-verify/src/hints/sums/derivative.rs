//! The errors are in proportion to the reference's slope or curvature, as a stencil's are on a smooth field.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// The least correlation that counts as a proportion.
const CLOSE: f64 = 0.95;
/// Fewer elements than this can correlate so well by accident.
const LEAST: usize = 32;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.count < LEAST
        || evidence.scan.totals.non_finite > 0
        || !evidence.any_is_gross(evidence.probes.iter().copied())
    {
        return None;
    }
    let rank = evidence.sizes.len();
    let strides: Vec<_> = (0..rank).map(|axis| evidence.stride(axis)).collect();
    let neighbours = |index: usize, axis: usize| {
        let (stride, expected) = (strides[axis], evidence.scan.expected);
        let is_inside = (1..evidence.sizes[axis] - 1).contains(&(index / stride % evidence.sizes[axis]));
        is_inside.then(|| (expected.float(index - stride), expected.float(index + stride)))
    };
    let curvature = |pair: Pair| {
        let along = |axis| neighbours(pair.index, axis).map(|(before, after)| before + after - 2.0 * pair.expected);
        (rank.saturating_sub(2)..rank).map(along).sum::<Option<f64>>()
    };
    let message = if let Some(factor) = proportion(evidence, curvature) {
        let amount = if factor > 0.0 { "more" } else { "less" };
        format!("curvature: actual is smoothed {amount}, so check the weights, the time step and the number of steps")
    } else {
        let slope = |axis| move |pair: Pair| neighbours(pair.index, axis).map(|(before, after)| after - before);
        let axis = (0..rank).find(|&axis| proportion(evidence, slope(axis)).is_some())?;
        format!("slope along each {}: some inputs are read off centre", evidence.line_along(axis))
    };
    Some(Cause::Terms.because(format!("the errors are in proportion to the reference's {message}")))
}

/// The errors over a measure, if they follow it closely wherever it has a value.
fn proportion(evidence: &Evidence, measure: impl Fn(Pair) -> Option<f64>) -> Option<f64> {
    let add = |[count, errors, products, measures]: [f64; 4], pair: Pair| match (measure(pair), pair.error()) {
        (Some(measure), error) => {
            [count + 1.0, errors + error * error, products + error * measure, measures + measure * measure]
        }
        (None, _) => [count, errors, products, measures],
    };
    let factor = |[count, errors, products, measures]: [f64; 4]| {
        (count >= LEAST as f64 && products.abs() > CLOSE * errors.sqrt() * measures.sqrt()).then(|| products / measures)
    };
    // A few large values can carry a correlation alone, so the signs must agree too.
    let guess = factor(evidence.sample.iter().copied().fold([0.0; 4], add))?;
    let agreeing = evidence
        .sample
        .iter()
        .filter(|&&pair| measure(pair).is_some_and(|measure| measure * guess * pair.error() > 0.0));
    if 3 * agreeing.count() < 2 * evidence.sample.len() {
        return None;
    }
    let mut sums = [0.0; 4];
    evidence.for_each_wrong(|pair| sums = add(sums, pair));
    factor(sums)
}

#[test]
fn too_much_smoothing() {
    use crate::hints::testing::{hints, says};
    let bump =
        |width: f64| (0..200).map(|at| (-(f64::from(at - 100) / width).powi(2)).exp() / width).collect::<Vec<_>>();
    says(hints(&bump(31.0), &bump(30.0), &[200]), "curvature: actual is smoothed more");
}
