//! The subcommands, one file each.

mod add;
mod apsp;
mod bench;
mod check;
mod compare;
mod completions;
mod devices;
mod fwht;
mod rehearse;
mod transpose;

use std::process::ExitCode;

use anyhow::Result;
use cl_suite::CaseId;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use serde_json::json;

use crate::{isolation, terminal};

/// Verified OpenCL kernels: check and time a device, or run the algorithms on your files.
#[derive(Debug, Parser)]
#[command(name = "clkit", version, max_term_width = 120, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples, from a checkout:
  clkit devices
  clkit check transpose/f32/1000x3
  cd examples/town
  clkit apsp links.csv --undirected --weight km --route Harbour Airport

Exit codes:
  0  done; everything passed
  1  a check failed, the arrays differ, a benchmark regressed, or the graph has a negative cycle
  2  wrong usage, or input that cannot be read or is too large
  3  no OpenCL device, or the driver failed";

#[derive(Debug, Subcommand)]
enum Command {
    Devices(devices::Args),
    Check(check::Args),
    Bench(bench::Args),
    Add(add::Args),
    Transpose(transpose::Args),
    Apsp(Box<apsp::Args>),
    Compare(compare::Args),
    Fwht(fwht::Args),
    Completions(completions::Args),
    #[command(name = isolation::CHILD_COMMAND, hide = true)]
    CheckWorker,
    #[command(hide = true)]
    Rehearse {
        filters: Vec<String>,
    },
}

impl Cli {
    /// Parses the process's arguments, or exits with the help or the mistake.
    pub(crate) fn from_arguments() -> Self {
        // clap's own long help would give each flag three lines, so both kinds use the short layout.
        let wants_brief_help = std::env::args_os().any(|argument| argument == "-h");
        let command = Self::command();
        let command = if wants_brief_help { command.mut_subcommand("apsp", apsp::with_brief_help) } else { command };
        Self::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }

    pub(crate) fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::Devices(args) => devices::run(args),
            Command::Check(args) => check::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Add(args) => add::run(args),
            Command::Transpose(args) => transpose::run(args),
            Command::Apsp(args) => apsp::run(*args),
            Command::Compare(args) => compare::run(args),
            Command::Fwht(args) => fwht::run(args),
            Command::Completions(args) => completions::run(args),
            Command::CheckWorker => isolation::serve(),
            Command::Rehearse { filters } => rehearse::run(&filters),
        }
    }
}

/// The `--list` of `check` and `bench`.
fn print_ids(ids: Vec<CaseId>, as_json: bool) -> Result<ExitCode> {
    if as_json {
        terminal::print_json(&json!({ "cases": ids.iter().map(|id| json!({ "id": id })).collect::<Vec<_>>() }))?;
    } else {
        ids.iter().try_for_each(terminal::print)?;
    }
    Ok(ExitCode::SUCCESS)
}
