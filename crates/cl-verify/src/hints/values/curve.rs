//! The result rises with the reference along some curve that has no name here.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// Fewer points than this can rise together by accident.
const LEAST: usize = 64;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.count < LEAST
        || evidence.scan.totals.non_finite > 0
        || !evidence.any_is_gross(evidence.probes.iter().copied())
    {
        return None;
    }
    // Two arrays that both rise through the data, as scans do, rise together whatever the fault.
    let falls = evidence.sample.windows(2).filter(|two| two[1].expected < two[0].expected).count();
    if !(0.3..0.7).contains(&(falls as f64 / evidence.sample.len() as f64)) {
        return None;
    }
    let mut curve = evidence.sample.clone();
    curve.sort_by(|a, b| a.expected.total_cmp(&b.expected));
    let slack = |pair: &Pair| evidence.slack(pair.actual);
    let rises = curve.windows(2).all(|two| two[0].actual <= two[1].actual + slack(&two[1]));
    // Noise that is smaller than the gaps between the points keeps their order too, but jumps about from one to the next.
    let jumps: f64 = curve.windows(2).map(|two| (two[1].error() - two[0].error()).abs()).sum();
    let errors: f64 = curve.iter().map(|pair| pair.error().abs()).sum();
    let is_on_curve = |pair: Pair| {
        let above = curve.partition_point(|point| point.expected < pair.expected);
        curve[..above].last().is_none_or(|point| point.actual <= pair.actual + 2.0 * slack(point))
            && curve.get(above).is_none_or(|point| pair.actual <= point.actual + 2.0 * slack(point))
    };
    let varies = curve[curve.len() / 4].actual < curve[3 * curve.len() / 4].actual;
    (rises && varies && errors > 4.0 * jumps && evidence.all_wrong(is_on_curve)).then(|| {
        Cause::Function.because("each result depends on its own expected value alone: the last step, such as an activation or a conversion, differs")
    })
}

#[test]
fn an_activation() {
    use crate::hints::testing::{planted, says};
    says(planted(&[500], |_, value| (value / 50.0).tanh()), "depends on its own expected value alone");
}
