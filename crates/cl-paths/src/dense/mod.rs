//! Dense matrices of lengths, which Floyd-Warshall solves: a whole graph's, or the core of an elimination.

pub(crate) mod device;
mod host;

pub(crate) use host::Square;
