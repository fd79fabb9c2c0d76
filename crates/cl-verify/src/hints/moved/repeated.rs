//! The wrong elements are copies of others, as when an index lacks its row, block or batch.

use super::source::{is_telling, shrinks_errors};
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// Fewer mismatches than this can equal their neighbours by accident.
const LEAST_COPIES: usize = 6;
/// Every distance up to this is tried, and beyond it those that the shape or the first mismatch suggests.
const NEAR: usize = 64;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.count < LEAST_COPIES {
        return None;
    }
    let strides = (0..evidence.sizes.len()).map(|axis| evidence.stride(axis));
    let first = evidence.probes[0];
    let suggested = [first, first % evidence.columns()].into_iter().chain((0..usize::BITS - 1).map(|power| 1 << power));
    let mut distances: Vec<_> = (1..=NEAR).chain(strides).chain(suggested).collect();
    distances.retain(|distance| (1..evidence.len).contains(distance));
    distances.sort_unstable();
    distances.dedup();

    let message = distances.iter().find_map(|&distance| copies(evidence, distance));
    Some(Cause::Repeated.because(message.or_else(|| constant_lines(evidence))?))
}

/// Each mismatch equals the result this far before it, or the reference this far to one side.
fn copies(evidence: &Evidence, distance: usize) -> Option<String> {
    let (results, columns) = (evidence.scan.actual, evidence.columns());
    let apart = match distance / columns {
        rows if distance.is_multiple_of(columns) => format!("{rows} row{}", if rows == 1 { "" } else { "s" }),
        _ => format!("{distance} place{}", if distance == 1 { "" } else { "s" }),
    };
    let before = |index: usize| index.checked_sub(distance);
    let after = |index: usize| Some(index + distance).filter(|&source| source < evidence.len);
    let repeats = |pair: Pair| before(pair.index).is_none_or(|source| results.float(source) == pair.actual);
    if evidence.probed().all(repeats) && is_telling(evidence, before) && evidence.all_wrong(repeats) {
        return Some(format!("each wrong element repeats the one {apart} before it"));
    }
    let comes_from = |source: &dyn Fn(usize) -> Option<usize>| {
        let is_copy = |pair: Pair| source(pair.index).is_some_and(|source| evidence.matches(pair.index, source));
        evidence.probed().all(is_copy)
            && is_telling(evidence, source)
            && shrinks_errors(evidence, source)
            && evidence.all_wrong(is_copy)
    };
    let side = if comes_from(&before) { "before" } else { comes_from(&after).then_some("after")? };
    Some(format!("each wrong element holds the value that belongs {apart} {side} it"))
}

/// Every row of the result holds one value, where the reference's do not.
fn constant_lines(evidence: &Evidence) -> Option<String> {
    let (_, columns) = evidence.matrix()?;
    let is_first = |pair: Pair| pair.actual == evidence.pair(pair.index - pair.index % columns).actual;
    (columns >= LEAST_COPIES
        && 2 * evidence.count > evidence.len
        && is_telling(evidence, Some)
        && evidence.all_wrong(is_first))
    .then(|| "each row repeats one value".to_owned())
}

#[test]
fn copies_of_a_row_or_a_neighbour() {
    use crate::hints::testing::{moved, says};
    says(moved(&[9, 70], |index| index % 70), "repeats the one 1 row before it");
    says(moved(&[1000], |index| index % 256), "repeats the one 256 places before it");
    says(moved(&[9, 70], |index| index + usize::from(index % 70 == 0)), "belongs 1 place after it");
}
