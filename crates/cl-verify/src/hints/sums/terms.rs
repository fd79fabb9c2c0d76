//! The errors follow the reference as a part of a sum does.
//!
//! Let the reference be `s + t`, with independent parts. Leaving out `t` gives the error `-t`, and the reference's slope
//! against the error is -1. Counting it twice gives 1. Replacing it, or flipping its sign, gives -1/2. Noise gives 0.

use super::neighbour::{Patch, correlation};
use super::normalisation::normalised_axis;
use crate::figures::Brief;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// How many standard deviations a covariance must reach.
const SIGMAS: f64 = 4.0;
/// Neighbours that are more alike than this, as in a scan or a smooth field, give chance correlations.
const SMOOTH: f64 = 0.9;

const OTHER_TAPS: &str =
    "each result has the wrong share of its neighbours, as when a stencil's taps are swapped or mirrored";

/// Sums over the mismatches, of errors `d` and references `e`, each less an estimate of its mean.
#[derive(Default)]
struct Moments {
    d: f64,
    e: f64,
    dd: f64,
    de: f64,
    ee: f64,
    /// The squares of `d * e`, which give its standard deviation whatever the distribution.
    dede: f64,
}

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.scan.totals.non_finite > 0
        || !evidence.any_is_gross(evidence.probes.iter().copied())
        || normalised_axis(evidence, evidence.scan.expected).is_some()
    {
        return None;
    }
    let mean = |of: fn(&Pair) -> f64| evidence.sample.iter().map(of).sum::<f64>() / evidence.sample.len() as f64;
    let (mean_error, mean_expected) = (mean(Pair::error), mean(|pair| pair.expected));
    let mut m = Moments::default();
    evidence.for_each_wrong(|pair| {
        let (d, e) = (pair.error() - mean_error, pair.expected - mean_expected);
        m = Moments {
            d: m.d + d,
            e: m.e + e,
            dd: m.dd + d * d,
            de: m.de + d * e,
            ee: m.ee + e * e,
            dede: m.dede + (d * e).powi(2),
        };
    });
    let count = evidence.count as f64;
    let (dd, de, ee) = (m.dd - m.d * m.d / count, m.de - m.d * m.e / count, m.ee - m.e * m.e / count);
    let (slope, linked) = (de / dd, (de / dd * de / ee).sqrt());
    // How far the result itself still follows the reference.
    let kept = (ee + de) / (ee + 2.0 * de + dd).sqrt() / ee.sqrt();
    let (follows, patch) = (de.abs() > SIGMAS * m.dede.sqrt(), Patch::of(evidence, Pair::error));
    let is_related = kept > 0.1 && kept * count.sqrt() > SIGMAS;
    let part = format!("about 1 part in {} of each sum", Brief((10.0 * ee / dd).round() / 10.0));
    let reading = match slope {
        _ if follows && linked > 0.95 && kept > 0.5 => {
            let factor = Some(1.0 + de / ee).filter(|_| !is_mostly_one_ratio(evidence))?;
            format!("actual varies about {} times as much as expected, so a weight or a term is off", Brief(factor))
        }
        _ if is_smooth(evidence) => return None,
        _ if !is_related => Patch::of(evidence, |pair| pair.actual).is_spread().then(|| OTHER_TAPS.to_owned())?,
        _ if !follows => patch.is_spread().then(|| OTHER_TAPS.to_owned())?,
        -1.3..-0.75 => format!("{part} is missing, or was replaced"),
        0.75..1.3 => format!("{part} is counted twice"),
        -0.65..-0.35 => "some terms of each sum come from the wrong place or have the wrong sign".to_owned(),
        _ if linked > 0.2 => "some terms of each sum are missing, misplaced or wrongly weighted".to_owned(),
        _ => return None,
    };
    let neighbour = patch.clause(evidence);
    Some(Cause::Terms.because(format!("the errors follow the values, as noise does not: {reading}{neighbour}")))
}

fn is_smooth(evidence: &Evidence) -> bool {
    let pairs = evidence.sample.iter().filter(|pair| pair.index > 0);
    correlation(&pairs.map(|pair| (pair.expected, evidence.pair(pair.index - 1).expected)).collect::<Vec<_>>()) > SMOOTH
}

/// An exact factor with a few exceptions is two faults, which a sum's terms do not explain.
fn is_mostly_one_ratio(evidence: &Evidence) -> bool {
    let alike = evidence
        .sample
        .windows(2)
        .filter(|two| evidence.is_near(two[1].actual, two[0].actual / two[0].expected * two[1].expected));
    4 * alike.count() > 3 * evidence.sample.len()
}

#[test]
fn a_stencil_that_lacks_a_neighbour() {
    use crate::hints::testing::{data, hints, says};
    let stencil = |taps: usize| data(3000).windows(3).map(|near| near[..taps].iter().sum()).collect::<Vec<f64>>();
    let hints = hints(&stencil(2), &stencil(3), &[2998]);
    says(hints, "of each sum is missing, or was replaced; in a stencil, check the neighbour at offset 1");
}
