//! Kernels that measure what a device can do at best.

/// Memory bandwidth.
pub const COPY: &str = include_str!("../ceilings/copy.cl");
/// The rate of add-and-min.
pub const ADD_MIN: &str = include_str!("../ceilings/add_min.cl");
