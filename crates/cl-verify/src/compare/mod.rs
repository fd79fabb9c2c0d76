//! The comparator. Its entry points erase the element types at once, so nothing below them is generic.

mod comparison;
mod report;

pub use comparison::{Comparison, Difference};

use crate::{Scalar, Shape, Tolerance};

/// Compares a result with its reference, element by element.
///
/// The two may be of different types, such as an `f16` result and an `f64` reference. Slices of different lengths fail.
/// Unless some element is beyond its bound, nothing is allocated that grows with the input.
///
/// ```
/// use cl_verify::{Tolerance, compare};
///
/// let comparison = compare(&[0.0f32, 4.0], &[0.0, 5.0], Tolerance::relative(0.01));
/// assert!(!comparison.passed());
/// assert_eq!(comparison.max_relative_error(), 0.2);
/// assert_eq!(comparison.worst().unwrap().index, 1);
/// ```
pub fn compare<A: Scalar, E: Scalar>(actual: &[A], expected: &[E], tolerance: Tolerance) -> Comparison {
    Comparison::new(&actual, &expected, None, tolerance)
}

/// As [`compare`], for data with a [`Shape`].
pub fn compare_shaped<A: Scalar, E: Scalar>(
    actual: &[A],
    expected: &[E],
    shape: &Shape,
    tolerance: Tolerance,
) -> Comparison {
    Comparison::new(&actual, &expected, Some(shape), tolerance)
}

/// Asserts that a result matches its reference.
///
/// ```
/// use cl_verify::{Tolerance, assert_close};
///
/// assert_close(&[0.1f32 + 0.2], &[0.3], Tolerance::ulps(1));
/// ```
///
/// # Panics
///
/// At the caller's line and with the whole report, if [`compare`] fails.
#[track_caller]
pub fn assert_close<A: Scalar, E: Scalar>(actual: &[A], expected: &[E], tolerance: Tolerance) {
    compare(actual, expected, tolerance).assert_passed();
}

/// As [`assert_close`], for data with a [`Shape`].
///
/// # Panics
///
/// At the caller's line and with the whole report, if [`compare_shaped`] fails.
#[track_caller]
pub fn assert_close_shaped<A: Scalar, E: Scalar>(actual: &[A], expected: &[E], shape: &Shape, tolerance: Tolerance) {
    compare_shaped(actual, expected, shape, tolerance).assert_passed();
}
