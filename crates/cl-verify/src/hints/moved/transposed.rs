//! The result is the transpose of the reference.

use super::source::{FULL_CHECKS, LEAST_EXPLAINED, holds};
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let both_ways = |(rows, columns)| [(rows, columns), (columns, rows)];
    let len = evidence.len;
    let divisors = (2..=len.isqrt()).filter(|&rows| evidence.count >= LEAST_EXPLAINED && len.is_multiple_of(rows));
    let sizes = evidence.matrix().into_iter().chain(divisors.map(|rows| (rows, len / rows))).flat_map(both_ways);
    let source = |(rows, columns): (usize, usize)| {
        move |index: usize| {
            let within = index % (rows * columns);
            Some(index - within + within % rows * columns + within / rows)
        }
    };
    let likely = sizes.filter(|&size| holds(evidence, evidence.probes.iter().copied(), source(size)));
    let (rows, columns) = likely.take(FULL_CHECKS).find(|&size| holds(evidence, 0..len, source(size)))?;
    let matrices = if rows * columns == len { "a matrix" } else { "matrices" };
    let message = format!("actual is the transpose of expected, read as {matrices} of {rows} x {columns}");
    Some(Cause::Transposed { rows, columns }.because(message))
}
