//! Each row and each column has an offset or a factor of its own, as when a vector is applied along the wrong axis.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::statistics::median;
use crate::shape::scatter;

/// The fewest rows and columns that show this.
const SMALLEST: usize = 4;
/// The errors of two rows or columns must differ this many times more than the guess misses by.
const LEAST_GAIN: f64 = 6.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let offset = |pair: Pair| (pair.error(), evidence.slack(pair.actual.abs().max(pair.expected.abs())));
    let logarithm_of_factor = |Pair { actual, expected, .. }| {
        ((actual / expected).ln(), evidence.slack(actual) / actual.abs() + evidence.slack(expected) / expected.abs())
    };
    let (cause, what, vector) = match is_a_sum(evidence, offset)? {
        true => (Cause::Offsets, "plus an offset", "bias"),
        false => is_a_sum(evidence, logarithm_of_factor)?.then_some((Cause::Factors, "times a factor", "scale"))?,
    };
    Some(cause.because(format!(
        "actual is expected {what} for each row and another for each column, as when a {vector} runs along the wrong axis"
    )))
}

/// Whether a measure, which comes with its slack, is a row's term plus a column's. Then it cancels around any rectangle.
fn is_a_sum(evidence: &Evidence, measure: impl Fn(Pair) -> (f64, f64)) -> Option<bool> {
    let (rows, columns) = evidence.matrix().filter(|&(rows, columns)| rows.min(columns) >= SMALLEST)?;
    let corners = |Pair { index, .. }| {
        let (start, row, column) = (index - index % (rows * columns), index / columns % rows, index % columns);
        let other_row = (row + 1 + scatter(index, rows - 1)) % rows;
        let other_column = (column + 1 + scatter(index * 7 + row, columns - 1)) % columns;
        [(row, column), (row, other_column), (other_row, column), (other_row, other_column)]
            .map(|(row, column)| measure(evidence.pair(start + row * columns + column)))
    };
    let left = |[a, b, c, d]: [(f64, f64); 4]| (a.0 - b.0 - c.0 + d.0).abs();
    let sample: Vec<_> = evidence.sample.iter().map(|&pair| corners(pair)).collect();
    let change = |other: usize| median(sample.iter().map(|corners| (corners[0].0 - corners[other].0).abs()));
    let fits = |pair: Pair| {
        let slack: f64 = corners(pair).iter().map(|corner| corner.1).sum();
        // Zero has no factor, and shows as an infinite slack.
        pair.is_finite() && (left(corners(pair)) <= slack || (left(corners(pair)).is_nan() && slack >= 1.0))
    };
    let is_shown = change(1).min(change(2)) > LEAST_GAIN * median(sample.iter().copied().map(left));
    Some(2 * evidence.count > evidence.len && is_shown && evidence.all_wrong(fits))
}

#[test]
fn a_vector_along_the_wrong_axis() {
    use crate::hints::testing::{data, planted, says};
    let vector = data(20);
    says(planted(&[20, 20], |at, value| value + vector[at / 20] - vector[at % 20]), "a bias runs along the wrong axis");
    says(planted(&[20, 20], |at, value| value * (vector[at / 20] / vector[at % 20]).abs()), "a scale runs along");
}
