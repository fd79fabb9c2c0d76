//! Hints from how each wrong value relates to its own reference.

pub(super) mod cancelled;
pub(super) mod clamped;
pub(super) mod crossed;
pub(super) mod curve;
pub(super) mod function;
pub(super) mod linear;
pub(super) mod lines;
pub(super) mod mask;
pub(super) mod not_finite;
pub(super) mod precision;
pub(super) mod quantised;
pub(super) mod reinterpreted;
pub(super) mod rounding;
pub(super) mod row_affine;
pub(super) mod scale;
pub(super) mod sign;
pub(super) mod unclamped;
pub(super) mod underflow;
pub(super) mod unwritten;
pub(super) mod wrapped;
