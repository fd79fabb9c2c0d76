//! Hints that the right values are in the wrong places.

pub(super) mod inner_shift;
pub(super) mod rearranged;
pub(super) mod reordered;
pub(super) mod repeated;
pub(super) mod shift;
pub(super) mod slices;
mod source;
pub(super) mod stride;
pub(super) mod transposed;
