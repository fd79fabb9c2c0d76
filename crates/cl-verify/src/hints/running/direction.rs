//! The result and the reference are running sums of the same terms, in different directions.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;

/// Fewer elements than this can fit by accident.
const LEAST: usize = 8;

/// Along an axis, from its start or from its end.
#[derive(Clone, Copy, PartialEq)]
struct Direction {
    axis: usize,
    backward: bool,
}

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.count < LEAST.max(evidence.len / 2) || !evidence.has_gross_errors() {
        return None;
    }
    let directions =
        || (0..evidence.sizes.len()).flat_map(|axis| [false, true].map(|backward| Direction { axis, backward }));
    let mut pairs = directions().flat_map(|actual| directions().map(move |expected| (actual, expected)));
    let (actual, expected) = pairs.find(|&(actual, expected)| {
        let [actual_before, expected_before] = [actual, expected].map(|direction| predecessor(evidence, direction));
        actual != expected
            && evidence.all_wrong(|pair| {
                let a = actual_before(pair.index).map_or(0.0, |before| evidence.scan.actual.float(before));
                let e = expected_before(pair.index).map_or(0.0, |before| evidence.scan.expected.float(before));
                let slack =
                    evidence.slack(pair.actual.abs().max(a.abs())) + evidence.slack(pair.expected.abs().max(e.abs()));
                pair.is_finite() && (pair.error() - (a - e)).abs() <= slack.min(0.1 * (a - e).abs())
            })
    })?;
    let name = |Direction { axis, backward }| {
        format!("{} along each {}", if backward { "backward" } else { "forward" }, evidence.line_along(axis))
    };
    Some(Cause::Carry.because(format!(
        "actual is a running sum {}, and expected is one {}",
        name(actual),
        name(expected)
    )))
}

fn predecessor(evidence: &Evidence, Direction { axis, backward }: Direction) -> impl Fn(usize) -> Option<usize> {
    let (size, stride) = (evidence.sizes[axis], evidence.stride(axis));
    move |index| match backward {
        false => (index / stride % size > 0).then(|| index - stride),
        true => (index / stride % size + 1 < size).then(|| index + stride),
    }
}

#[test]
fn a_scan_from_the_wrong_end() {
    use crate::hints::testing::{data, hints, says};
    let values = data(60);
    let (forward, backward): (Vec<f64>, Vec<f64>) =
        (0..60).map(|at| (values[..=at].iter().sum::<f64>(), values[at..].iter().sum::<f64>())).unzip();
    says(hints(&backward, &forward, &[60]), "actual is a running sum backward along each row");
}
