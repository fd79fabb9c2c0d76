//! Hints about running sums.

pub(super) mod direction;
pub(super) mod drift;
pub(super) mod steps;
pub(super) mod uncleared;
