//! The reference sums to 1 along an axis, and the result does not.

use crate::figures::Brief;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;
use crate::hints::statistics::range;
use crate::scan::array::Array;

/// How far from 1 a sum may be, which allows for 16-bit values.
const SLACK: f64 = 0.01;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let axis = normalised_axis(evidence, evidence.scan.expected)?;
    let line = evidence.line_along(axis);
    let message = match normalised_axis(evidence, evidence.scan.actual) {
        Some(own) if own == axis => return None,
        Some(own) => format!(
            "each {line} of expected sums to 1, but each {} of actual does: the axis is wrong",
            evidence.line_along(own)
        ),
        None => {
            let (low, high) = range(sums(evidence, evidence.scan.actual, axis));
            // Noise moves the sums too, but by less than it moves the values.
            let noise = evidence.scan.totals.max_absolute * (evidence.sizes[axis] as f64).sqrt();
            if evidence.scan.totals.non_finite > 0 || (high - 1.0).max(1.0 - low) < 3.0 * noise {
                return None;
            }
            format!(
                "each {line} of expected sums to 1, and those of actual to between {} and {}: the divisor is not the sum of the values",
                Brief(low),
                Brief(high)
            )
        }
    };
    Some(Cause::Normalisation.because(message))
}

/// The axis along which an array sums to 1, if any.
fn normalised_axis(evidence: &Evidence, array: Array) -> Option<usize> {
    let is_share = evidence.probes.iter().all(|&index| (0.0..=1.0).contains(&array.float(index)));
    let mut axes = (0..evidence.sizes.len()).rev().filter(|_| is_share);
    axes.find(|&axis| sums(evidence, array, axis).all(|sum| (sum - 1.0).abs() <= SLACK))
}

fn sums(evidence: &Evidence, array: Array, axis: usize) -> impl Iterator<Item = f64> {
    let (size, stride) = (evidence.sizes[axis], evidence.stride(axis));
    let starts = (0..evidence.len / size).map(move |line| line / stride * stride * size + line % stride);
    starts.map(move |start| (0..size).map(|step| array.float(start + step * stride)).sum())
}

#[test]
fn the_wrong_axis() {
    use crate::hints::testing::{data, hints, says};
    let values: Vec<f64> = data(200).iter().map(|value| value.abs()).collect();
    let by_row: Vec<_> = (0..200).map(|at| values[at] / values[at / 20 * 20..][..20].iter().sum::<f64>()).collect();
    let by_column: Vec<_> = (0..200).map(|at| values[at] / values[at % 20..].iter().step_by(20).sum::<f64>()).collect();
    says(hints(&by_column, &by_row, &[10, 20]), "each column of actual does");
}
