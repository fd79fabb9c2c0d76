//! The cases that `clkit check`, `clkit bench`, `cargo test` and `cargo bench` run, and their reports.
//!
//! This crate is internal, and may change in any release. A [`CaseId`] and a seed say all there is to a case, so any
//! result can be repeated from its id.

#![deny(unsafe_code)]

mod algorithms;
mod case;
mod catalogue;
mod id;
mod operand;
mod problem;
mod trial;

pub use case::Case;
pub use catalogue::{Set, select};
pub use id::CaseId;
pub use problem::Problem;
pub use trial::Work;

/// The seed of every case's inputs, unless another is asked for.
pub const DEFAULT_SEED: u64 = 1;
