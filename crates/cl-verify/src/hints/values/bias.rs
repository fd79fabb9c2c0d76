//! The errors all run one way, though no factor or offset explains them.

use crate::figures::Brief;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// Fewer errors than this can share a direction by accident.
const LEAST: usize = 16;

type Way = (fn(Pair) -> f64, [&'static str; 2]);

/// The error in magnitude, which a wrong sign has none of, and the plain error.
const WAYS: [Way; 2] = [
    (
        |pair| if pair.actual * pair.expected > 0.0 { pair.actual.abs() - pair.expected.abs() } else { 0.0 },
        ["small", "large"],
    ),
    (|pair| pair.error(), ["low", "high"]),
];

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.count < LEAST.max(evidence.len / 10)
        || evidence.scan.totals.non_finite > 0
        || !evidence.has_gross_errors()
    {
        return None;
    }
    let first = evidence.sample[0];
    let (error, [under, over]) =
        WAYS.iter().find(|(error, _)| evidence.all_wrong(|pair| error(pair) * error(first) > 0.0))?;
    // The mismatches are the largest errors, so the mean is taken over all the data.
    let (mut errors, mut sizes) = (0.0, 0.0);
    evidence.all(|pair| {
        if pair.is_finite() {
            (errors, sizes) = (errors + error(pair), sizes + pair.expected.abs());
        }
        true
    });
    let (way, mean) = (if error(first) < 0.0 { under } else { over }, Brief(100.0 * errors.abs() / sizes));
    (sizes > 0.0 && errors * error(first) > 0.0)
        .then(|| Cause::Bias.because(format!("every wrong element is too {way}, and the data as a whole by {mean}%")))
}

#[test]
fn sums_that_lack_their_last_term() {
    use crate::hints::testing::{data, hints, says};
    let sums = |terms: usize| {
        data(4000).chunks(10).map(|row| row[..terms].iter().map(|x| x.abs()).sum()).collect::<Vec<f64>>()
    };
    says(hints(&sums(9), &sums(10), &[400]), "bias: every wrong element is too small");
}
