//! The OpenCL C sources of clkit, embedded as text.
//!
//! Internal: depend on an algorithm crate instead. Each file's header says what it computes, the macros that it
//! expects, its launch geometry and what limits its speed.

pub mod add;
pub mod ceilings;
pub mod floyd_warshall;
pub mod fwht;
pub mod paths;
pub mod transpose;

/// The first header of every program.
pub const PRELUDE: &str = include_str!("../common/prelude.cl");
