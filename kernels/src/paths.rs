//! Distance tables on sparse graphs.

/// The downward half of elimination's sweep, with its statistics and its table.
pub const SWEEP: &str = include_str!("../paths/sweep.cl");
