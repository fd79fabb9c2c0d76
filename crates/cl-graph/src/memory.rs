//! Arrays that grow with a graph. Each call gives an error where `Vec` would abort for lack of memory.
//!
//! It is for clkit's own crates, and is no part of the API.

use crate::{Error, Result};

/// An empty vector with room for `len` values, on huge pages.
pub fn reserved<T>(len: usize) -> Result<Vec<T>> {
    cl_core::host::reserved(len).map_err(|_| refused::<T>(len))
}

/// `len` copies of a value.
pub fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut values = reserved(len)?;
    values.resize(len, value);
    Ok(values)
}

/// As [`filled`], but leaves the first touch of each page to the thread that uses it.
pub fn zeroed<T: cl_core::Element>(len: usize) -> Result<Vec<T>> {
    cl_core::host::zeroed(len).map_err(|_| refused::<T>(len))
}

/// All that an iterator yields.
pub fn collected<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut values = reserved(items.len())?;
    values.extend(items);
    Ok(values)
}

/// Makes room for `more` values.
#[inline]
pub fn grow<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| refused::<T>(values.len().saturating_add(more)))
}

/// The error for an array of `len` values that the system has refused.
pub fn refused<T>(len: usize) -> Error {
    Error::OutOfMemory { bytes: len as u128 * size_of::<T>() as u128 }
}
