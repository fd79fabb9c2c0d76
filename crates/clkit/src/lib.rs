//! All of clkit in one crate.
//!
//! It re-exports each public crate under its own name, and adds what the command and the Python package share:
//!
//! - [`compute`]: the array algorithms, for types and shapes that are known only at run time.
//! - [`comparison`]: comparing such arrays.
//! - [`network`]: a network from a graph that was read.
//!
//! The default feature `command` builds the `clkit` command. A program that uses only the library can leave it out.

#![forbid(unsafe_code)]

pub mod comparison;
pub mod compute;
pub mod network;

pub use {cl_core, cl_floyd_warshall, cl_fwht, cl_graph_files, cl_paths, cl_transpose, cl_vector_add, cl_verify};

// The rest is the inside of the command. What is public of it is for the command's tests, and may change in any release.

#[cfg(feature = "command")]
mod bench_chart;
#[cfg(feature = "command")]
mod commands;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod device;
#[cfg(feature = "command")]
mod error_plot;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod exit;
#[cfg(feature = "command")]
mod isolation;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod npy;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod output;
#[cfg(feature = "command")]
mod paths;
#[cfg(feature = "command")]
mod reading;
#[cfg(feature = "command")]
mod spreadsheet;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod terminal;

#[cfg(feature = "command")]
#[doc(hidden)]
pub use cl_npy::{self as array, memory, with_real_type};

/// Runs the command that the process's arguments name.
#[cfg(feature = "command")]
pub fn main() -> std::process::ExitCode {
    <commands::Cli as clap::Parser>::parse().run().unwrap_or_else(|error| exit::report(&error))
}
