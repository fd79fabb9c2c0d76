//! The inside of the `clkit` command: its subcommands and file formats.
//!
//! This library is internal. It exists so that the command's tests and benchmarks reach the readers, and it may change
//! in any release. The algorithms are in `cl-vector-add`, `cl-transpose`, `cl-fwht` and `cl-floyd-warshall`.

#![forbid(unsafe_code)]

mod bench_chart;
mod commands;
pub mod comparison;
pub mod device;
mod error_plot;
pub mod exit;
mod isolation;
pub mod network;
pub mod npy;
pub mod output;
mod paths;
mod reading;
mod spreadsheet;
pub mod terminal;

use std::process::ExitCode;

pub use cl_npy::{self as array, memory, with_real_type};
use clap::Parser;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    commands::Cli::parse().run().unwrap_or_else(|error| exit::report(&error))
}
