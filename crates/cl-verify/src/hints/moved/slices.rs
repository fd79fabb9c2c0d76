//! Whole rows, columns or slices hold the values of others, in any order.

use super::source::explains;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;
use crate::shape::Slicing;

/// More lines than this take too long to pair up.
const MOST_LINES: usize = 4096;
/// How many elements a line is recognised by, and the fewest that it may have.
const PROBES: usize = 32;
const SHORTEST: usize = 4;
const LISTED: usize = 8;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let slicings = evidence.shape.slicings().into_iter().take(evidence.sizes.len()).enumerate();
    slicings.filter(|(_, cut)| cut.lines <= MOST_LINES && cut.members >= SHORTEST).find_map(|(axis, slicing)| {
        let sources = sources(evidence, slicing)?;
        let moved: Vec<_> = sources.iter().copied().enumerate().filter(|(line, source)| line != source).collect();
        let list = |of: fn(&(usize, usize)) -> usize| {
            moved.iter().take(LISTED).map(|both| of(both).to_string()).collect::<Vec<_>>().join(", ")
        };
        let (noun, more) = (slicing.noun(evidence.columns()), if moved.len() > LISTED { ", and so on" } else { "" });
        let along = if noun == "slice" { format!(" along axis {}", evidence.axis_number(axis)) } else { String::new() };
        let is_permutation = (0..slicing.lines).all(|line| sources.contains(&line));
        Some(if is_permutation { Cause::Reordered } else { Cause::Repeated }.because(format!(
            "whole {noun}s{along} are misplaced: {} hold the values of {}{more}",
            list(|both| both.0),
            list(|both| both.1)
        )))
    })
}

/// The line of the reference that each line of the result holds.
fn sources(evidence: &Evidence, slicing: Slicing) -> Option<Vec<usize>> {
    let moved = |index: usize, line: usize, source: usize| index - line * slicing.stride + source * slicing.stride;
    let source_of = |line: usize| {
        let holds = |&source: &usize| {
            slicing.spread(line, PROBES).all(|index| evidence.matches(index, moved(index, line, source)))
        };
        [line].into_iter().chain(0..slicing.lines).find(holds)
    };
    let sources: Vec<_> = (0..slicing.lines).map(source_of).collect::<Option<_>>()?;
    let source = |index: usize| Some(moved(index, slicing.line_of(index), sources[slicing.line_of(index)]));
    explains(evidence, source).then_some(sources)
}

#[test]
fn interleaved_columns() {
    use crate::hints::testing::{moved, says};
    says(
        moved(&[20, 8], |at| at / 8 * 8 + [0, 2, 5, 6, 1, 3, 4, 7][at % 8]),
        "1, 2, 3, 4, 5, 6 hold the values of 2, 5, 6",
    );
}
