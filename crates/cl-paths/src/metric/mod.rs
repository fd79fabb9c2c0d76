//! One set of costs on a topology.

pub(crate) mod fronts;
