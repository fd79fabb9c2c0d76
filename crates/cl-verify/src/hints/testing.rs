//! Shorthands for the hints' own tests.

use crate::{Scalar, Shape, Tolerance, compare_shaped, random};

/// Values of both signs, up to 100.
pub(crate) fn data(len: usize) -> Vec<f64> {
    random::uniform(1, len, -100.0..100.0)
}

/// Each hint as `name: sentence`, a line each, under an exact comparison.
pub(crate) fn hints<A: Scalar, E: Scalar>(actual: &[A], expected: &[E], sizes: &[usize]) -> String {
    let comparison = compare_shaped(actual, expected, &Shape::new(sizes), Tolerance::exact());
    assert!(!comparison.passed());
    comparison.hints().iter().map(|hint| format!("{}: {hint}\n", hint.cause.name())).collect()
}

/// The hints when `fault` turns each index and value of [`data`] into a result.
pub(crate) fn planted(sizes: &[usize], fault: impl Fn(usize, f64) -> f64) -> String {
    let expected = data(sizes.iter().product());
    let actual: Vec<f64> = expected.iter().enumerate().map(|(index, &value)| fault(index, value)).collect();
    hints(&actual, &expected, sizes)
}

/// The hints when each element comes from another index of [`data`].
pub(crate) fn moved(sizes: &[usize], source: impl Fn(usize) -> usize) -> String {
    let values = data(4 * sizes.iter().product::<usize>());
    planted(sizes, |index, _| values[source(index)])
}

/// The hints when noise is added wherever `is_wrong(row, column)`.
pub(crate) fn spoiled(sizes: &[usize], is_wrong: impl Fn(usize, usize) -> bool) -> String {
    let (noise, columns) = (random::uniform(2, sizes.iter().product(), -9.0..9.0), sizes[sizes.len() - 1]);
    planted(sizes, |index, value| if is_wrong(index / columns, index % columns) { value + noise[index] } else { value })
}

#[track_caller]
pub(crate) fn says(hints: String, text: &str) {
    assert!(hints.contains(text), "no {text:?} in {hints:?}");
}
