//! Each row, column or matrix is off by an offset or a factor of its own.

use crate::figures::Figure;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;
use crate::hints::fit::{Relation, constants, range};

/// Elements belong together if they agree in `index / outer` and in `index / stride % size`.
struct Grouping {
    name: String,
    outer: usize,
    stride: usize,
    size: usize,
}

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    groupings(evidence).into_iter().find_map(|Grouping { name, outer, stride, size }| {
        let group_of = |index: usize| match (outer == evidence.len, size) {
            (true, _) => index / stride % size,
            (_, 1) => index / outer,
            _ => index / outer * size + index / stride % size,
        };
        [Relation::Offset, Relation::Factor].into_iter().find_map(|relation| {
            let (low, high) = range(constants(evidence, relation, evidence.len / outer * size, group_of)?);
            let (cause, what, advice) = match relation {
                Relation::Offset => (Cause::Offsets, "plus an offset", "bias, carry or starting value"),
                Relation::Factor => (Cause::Factors, "times a factor", "divisor or scale, such as a softmax's sum"),
            };
            let (subject, low, high) = (evidence.subject(), Figure(low), Figure(high));
            Some(cause.because(format!(
                "{subject} is expected {what} for each {name}, from {low} to {high}: check its {advice}"
            )))
        })
    })
}

/// The ways to group the elements, those with the fewest groups first.
fn groupings(evidence: &Evidence) -> Vec<Grouping> {
    let (len, rank) = (evidence.len, evidence.sizes.len());
    let mut groupings = Vec::new();
    for (axis, &size) in evidence.sizes.iter().enumerate().filter(|_| rank > 1) {
        let stride = evidence.stride(axis);
        groupings.push(Grouping { name: evidence.line_along(axis), outer: size * stride, stride: 1, size: stride });
        if rank > 2 {
            groupings.push(Grouping {
                name: format!("index of axis {}", evidence.axis_number(axis)),
                outer: len,
                stride,
                size,
            });
        }
        if rank > 3 && axis == rank - 2 {
            groupings.push(Grouping { name: "matrix".to_owned(), outer: size * stride, stride: 1, size: 1 });
        }
    }
    groupings.sort_by_key(|grouping| len / grouping.outer * grouping.size);
    groupings
}

#[test]
fn rows_columns_and_channels() {
    use crate::hints::testing::{planted, says};
    says(planted(&[9, 20], |at, value| value * (2 + at / 20) as f64), "a factor for each row, from 2 to 10");
    says(planted(&[9, 20], |at, value| value + (1 + at % 20) as f64), "an offset for each column, from 1 to 20");
    says(planted(&[2, 3, 4, 5], |at, value| value + (1 + at / 20 % 3) as f64), "for each index of axis 1");
}
