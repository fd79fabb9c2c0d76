//! Verifying the numbered parts of a result on all cores. The closures are `dyn`, so that rayon's code is compiled once,
//! and not for each element type.

use rayon::prelude::*;

use crate::problem::Result;

pub(crate) fn all(parts: usize, passes: &(dyn Fn(usize) -> bool + Sync)) -> bool {
    (0..parts).into_par_iter().all(passes)
}

/// The first failure, or else the largest error.
pub(crate) fn worst(parts: usize, error_of: &(dyn Fn(usize) -> Result<f64> + Sync)) -> Result<f64> {
    (0..parts).into_par_iter().map(error_of).reduce(|| Ok(0.0), |earlier, later| Ok(earlier?.max(later?)))
}

pub(crate) fn each<T: Send>(parts: usize, make: &(dyn Fn(usize) -> Result<Vec<T>> + Sync)) -> Result<Vec<Vec<T>>> {
    (0..parts).into_par_iter().map(make).collect()
}

/// One of the parts of `len` values, of which the last may be shorter.
pub(crate) fn nth<T>(values: &[T], len: usize, part: usize) -> &[T] {
    values.chunks(len).nth(part).unwrap_or_default()
}
