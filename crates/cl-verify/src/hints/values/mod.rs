//! Hints from how the wrong values relate to their references.

pub(super) mod bias;
pub(super) mod clamped;
pub(super) mod crossed;
pub(super) mod function;
pub(super) mod linear;
pub(super) mod low_rank;
pub(super) mod mask;
pub(super) mod normalisation;
pub(super) mod not_finite;
pub(super) mod precision;
pub(super) mod quantised;
pub(super) mod reinterpreted;
pub(super) mod rotation;
pub(super) mod rounding;
pub(super) mod sign;
pub(super) mod unclamped;
pub(super) mod underflow;
pub(super) mod unwritten;
pub(super) mod wrapped;
