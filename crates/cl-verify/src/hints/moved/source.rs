//! Tests a guess at where each element of the result came from. A guess gives `None` where it has nothing to say.

use crate::hints::evidence::Evidence;

/// A guess at a layout that the shape does not suggest must put this many mismatches right.
pub(super) const LEAST_EXPLAINED: usize = 4;
/// How many guesses that pass the probes are held against all the data. Repetitive data offers any number.
pub(super) const FULL_CHECKS: usize = 16;

/// Whether the result matches the reference wherever `source` says that it came from.
pub(super) fn holds(
    evidence: &Evidence,
    mut indices: impl Iterator<Item = usize>,
    source: impl Fn(usize) -> Option<usize>,
) -> bool {
    indices.all(|index| source(index).is_none_or(|source| evidence.matches(index, source)))
}

/// Whether a guess covers half the mismatches, and varied ones: moving a constant stretch shows nothing.
pub(super) fn is_telling(evidence: &Evidence, source: impl Fn(usize) -> Option<usize>) -> bool {
    let moved: Vec<_> = evidence.sample.iter().filter(|pair| source(pair.index).is_some()).collect();
    let values: Vec<_> = moved.iter().map(|pair| evidence.scan.actual.get(pair.index)).collect();
    let changes = values.windows(2).filter(|two| two[0] != two[1]).count();
    changes + 1 >= LEAST_EXPLAINED && 2 * moved.len() >= evidence.sample.len()
}

/// Whether a guess does much better than none. In smooth data, a neighbour may pass for an element that is barely off.
pub(super) fn shrinks_errors(evidence: &Evidence, source: impl Fn(usize) -> Option<usize>) -> bool {
    evidence.is_improved_by(|pair| Some(evidence.pair(source(pair.index)?).expected))
}

/// Whether a guess is telling and fits all the data.
pub(super) fn explains(evidence: &Evidence, source: impl Fn(usize) -> Option<usize> + Copy) -> bool {
    holds(evidence, evidence.probes.iter().copied(), source)
        && evidence.probes.iter().any(|&index| source(index).is_some())
        && holds(evidence, evidence.sample.iter().map(|pair| pair.index), source)
        && is_telling(evidence, source)
        && shrinks_errors(evidence, source)
        && holds(evidence, 0..evidence.len, source)
}
