//! Sweeps of an elimination's hierarchy, as in PHAST. A sweep takes many origins at once, one to each lane of a vector:
//! `rise` follows the few arcs up from them, and `host` or `device` falls through every node that a destination depends
//! on. `meet` finds single pairs.

pub(super) mod device;
pub(super) mod host;
pub(super) mod lanes;
pub(super) mod meet;
pub(super) mod plan;
pub(super) mod reached;
mod rise;
