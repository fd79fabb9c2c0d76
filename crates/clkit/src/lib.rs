//! The inside of the `clkit` command: its subcommands and file formats.
//!
//! This library is internal. It exists so that the command's tests and benchmarks reach the readers, and it may change
//! in any release. The algorithms are in `cl-vector-add`, `cl-transpose`, `cl-fwht` and `cl-floyd-warshall`.

#![forbid(unsafe_code)]

pub mod array;
mod bench_chart;
mod commands;
pub mod device;
pub mod exit;
pub mod graph;
mod isolation;
pub mod memory;
pub mod npy;
pub mod output;
mod paths;
pub mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    commands::Cli::parse().run().unwrap_or_else(|error| exit::report(&error))
}
