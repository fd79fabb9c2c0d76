//! Hints about results that are sums: scans, reductions, stencils, matrix products and softmax.

pub(super) mod bias;
pub(super) mod carry;
pub(super) mod derivative;
pub(super) mod direction;
pub(super) mod drift;
pub(super) mod low_rank;
mod neighbour;
pub(super) mod normalisation;
pub(super) mod operands;
pub(super) mod terms;
pub(super) mod uncleared;
