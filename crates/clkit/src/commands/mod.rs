//! The subcommands, one file each.

mod completions;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Verified OpenCL kernels: check and time a device, or run the algorithms on your files.
#[derive(Debug, Parser)]
#[command(name = "clkit", version, max_term_width = 120, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  clkit check
  clkit apsp links.csv --undirected --route Harbour Airport

Exit codes:
  0  done; everything passed
  1  a check failed, the arrays differ, a benchmark regressed, or the graph has a negative cycle
  2  wrong usage, or input that cannot be read or is too large
  3  no OpenCL device, or the driver failed";

#[derive(Debug, Subcommand)]
enum Command {
    Completions(completions::Args),
}

impl Cli {
    pub(crate) fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::Completions(args) => completions::run(args),
        }
    }
}
