//! The kernels that bugs are planted in, and their inputs.

pub(super) mod layers;
pub(super) mod product;
pub(super) mod reduction;
pub(super) mod scan;
pub(super) mod softmax;
pub(super) mod stencil;

use cl_verify::{Scalar, Tolerance, compare, random};

use super::Bug;

pub(super) fn signed(seed: u64, len: usize) -> Vec<f32> {
    random::uniform(seed, len, -1.0..1.0)
}

pub(super) fn positive(seed: u64, len: usize) -> Vec<f32> {
    random::uniform(seed, len, 0.0..1.0)
}

pub(super) fn map<T: Copy, U>(values: &[T], function: impl Fn(T) -> U) -> Vec<U> {
    values.iter().map(|&value| function(value)).collect()
}

/// A kernel launched over a grid of rows and columns.
pub(super) fn launch<T>([rows, columns]: [usize; 2], kernel: impl Fn(usize, usize) -> T) -> Vec<T> {
    (0..rows * columns).map(|index| kernel(index / columns, index % columns)).collect()
}

/// A value stored in a narrower type and loaded again.
pub(super) fn through<T: Scalar>(value: f32) -> f32 {
    T::nearest(value.into()).as_f64() as f32
}

/// A conversion of each element, which must be exact.
pub(super) fn converted<T: Copy, A: Scalar, E: Scalar>(
    name: &'static str,
    input: &[T],
    faulty: impl Fn(T) -> A,
    right: impl Fn(T) -> E,
) -> Bug {
    Bug::of(name, compare(&map(input, faulty), &map(input, right), Tolerance::exact()))
}

/// The four bits at a position of packed bytes.
pub(super) fn nibble(bytes: &[u8], at: usize) -> u8 {
    bytes[at / 2] >> (at % 2 * 4) & 15
}
