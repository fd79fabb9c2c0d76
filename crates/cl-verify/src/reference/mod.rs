//! The right answers, computed by plain loops that share nothing with any kernel.

mod hadamard;
mod roads;
mod shortest_paths;
mod transpose;

pub use hadamard::{Hadamard, Order, Scale, check_hadamard_matrix};
pub use roads::{Roads, Traffic};
pub use shortest_paths::{bellman_ford, dijkstra, floyd_warshall};
pub use transpose::{Transpose, transpose};

use crate::error::require;
use crate::{Error, Scalar};

/// The element-wise sum. Integers wrap, and floats are correctly rounded.
///
/// ```
/// assert_eq!(cl_verify::reference::add(&[1u8, 250], &[2, 10])?, [3, 4]);
/// # Ok::<(), cl_verify::Error>(())
/// ```
///
/// # Errors
///
/// If the lengths differ.
pub fn add<T: Scalar>(a: &[T], b: &[T]) -> Result<Vec<T>, Error> {
    require!(a.len() == b.len(), "cannot add {} elements to {}", b.len(), a.len());
    Ok(a.iter().zip(b).map(|(&a, &b)| a.reference_sum(b)).collect())
}
