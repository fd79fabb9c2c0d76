//! The cases that `clkit check`, `clkit bench`, `cargo test` and `cargo bench` run, and their reports.
//!
//! This crate is internal, and may change in any release. A [`CaseId`] and a seed say all there is to a case, so any
//! result can be repeated from its id.

mod algorithms;
pub mod bench;
mod card;
mod case;
mod catalogue;
pub mod check;
mod clock;
mod data;
mod id;
mod operand;
mod parts;
mod problem;
mod rehearsal;
mod setup;
mod text;
mod trial;
mod work;

pub use case::Case;
pub use catalogue::{Set, select, select_without_a_device, without_repeats};
pub use id::CaseId;
pub use problem::Problem;
pub use rehearsal::rehearse;
pub use work::{Unit, Work};

/// The seed of every case's inputs, unless another is asked for.
pub const DEFAULT_SEED: u64 = 1;
