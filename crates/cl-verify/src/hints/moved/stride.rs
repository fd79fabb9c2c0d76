//! The data was read or written with the wrong distance between rows or elements.

use super::source::explains;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;

/// The largest step between elements that is looked for.
const LONGEST_STEP: usize = 4;
/// How far a row stride may be from the right one.
const FURTHEST: usize = 4096;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let message = between_elements(evidence).or_else(|| between_rows(evidence))?;
    Some(Cause::Stride.because(message))
}

fn between_elements(evidence: &Evidence) -> Option<String> {
    (2..=LONGEST_STEP).find_map(|step| {
        // Only the start of the result can have come from within the reference, so this is no test of most mismatches.
        let start = evidence.len / step;
        let varies = || {
            (1..start.min(32))
                .filter(|&at| evidence.is_wrong(at) && evidence.pair(at).actual != evidence.pair(at - 1).actual)
                .count()
                >= 12
        };
        if varies() && (0..start).all(|index| evidence.matches(index, index * step)) {
            return Some(format!(
                "actual[i] is expected[{step} * i]: the input's step or element size is {step} times too large"
            ));
        }
        (varies() && (0..start).all(|index| evidence.matches(index * step, index))).then(|| {
            format!("actual[{step} * i] is expected[i]: the output's step or element size is {step} times too large")
        })
    })
}

fn between_rows(evidence: &Evidence) -> Option<String> {
    let (len, (_, columns)) = (evidence.len, evidence.matrix()?);
    // The first row lies in place under any stride.
    if evidence.probes[0] == 0 {
        return None;
    }
    let mut strides =
        (columns.saturating_sub(FURTHEST).max(2)..=columns + FURTHEST.min(len / 2)).filter(|&stride| stride != columns);
    strides.find_map(|stride| {
        let read = |index: usize| Some(index / columns * stride + index % columns).filter(|&source| source < len);
        let written = |index: usize| {
            Some(index / stride * columns + index % stride).filter(|&source| index % stride < columns && source < len)
        };
        let verb = if explains(evidence, read) { "read" } else { explains(evidence, written).then_some("written")? };
        Some(format!("rows were {verb} with a stride of {stride} in place of {columns}"))
    })
}

#[test]
fn a_wrong_row_stride_or_step() {
    use crate::hints::testing::{moved, says};
    says(moved(&[20, 30], |index| index / 30 * 32 + index % 30), "read with a stride of 32 in place of 30");
    says(moved(&[20, 30], |index| index / 20 * 30 + index % 20), "written with a stride of 20");
    says(moved(&[600], |index| 2 * index), "actual[i] is expected[2 * i]");
}
