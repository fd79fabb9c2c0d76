//! Distance tables on sparse graphs.

/// The downward half of elimination's sweep, with its statistics and its table.
pub const SWEEP: &str = include_str!("../paths/sweep.cl");

/// The backward sweep, which finds loads and betweenness.
pub const LOADS: &str = include_str!("../paths/loads.cl");
