//! One result for each row.

use cl_verify::Scalar;

use crate::corpus::Bug;

pub(crate) const COLUMNS: usize = 300;
pub(crate) const LEN: usize = 200 * COLUMNS;

pub(crate) fn reduced<T, R: Scalar>(
    name: &'static str,
    values: &[T],
    faulty: impl Fn(&[T]) -> R,
    right: impl Fn(&[T]) -> R,
) -> Bug {
    let (actual, expected): (Vec<_>, Vec<_>) = values.chunks(COLUMNS).map(|row| (faulty(row), right(row))).unzip();
    Bug::new(name, &actual, &expected, &[actual.len()])
}

pub(crate) fn sum(row: &[f32]) -> f32 {
    row.iter().sum()
}

pub(crate) fn largest(row: &[f32]) -> f32 {
    row.iter().copied().fold(f32::MIN, f32::max)
}

pub(crate) fn squares_around(centre: f32, row: &[f32]) -> f32 {
    row.iter().map(|x| (x - centre).powi(2)).sum()
}

pub(crate) fn variance(row: &[f32]) -> f32 {
    squares_around(sum(row) / COLUMNS as f32, row) / COLUMNS as f32
}
