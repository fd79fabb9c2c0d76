//! Runs, tests, lints and packages the workspace: `cargo xtask --help`.

mod install;
mod lint;
mod package;
mod peers;
mod portability;
mod pytest;
mod python;
mod python_package;
mod run;
mod sanitize;
mod testing;

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::install::Installer;
use crate::run::{Failed, Run};

const NO_INSTALL: &str = "--no-install";

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Runs, tests, lints and packages the workspace")]
struct Cli {
    /// Never install a system package; say what is missing instead
    #[arg(long, global = true)]
    no_install: bool,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Run and verify every algorithm on the best device: `clkit check ARGS`, built for release
    RunAll(Forwarded),
    /// Run Rust's and Python's tests; or, if ARGS choose among the tests, `cargo test --workspace ARGS`
    Test(Forwarded),
    /// Run only the Python package's tests: `pytest ARGS`
    TestPython(Forwarded),
    /// Install PyTorch, which takes 6 GB, and run the tests that need it: `pytest python/tests/pytorch ARGS`
    TestTorch(Forwarded),
    /// Run the formatters and linters, and build the docs
    Lint,
    /// Run every kernel variant under Oclgrind, and fail on a race, a stray access or a divergent barrier
    Sanitize {
        /// Run the cases whose id contains one of these
        filters: Vec<String>,
        /// Use this binary, and build none
        #[arg(long, value_name = "FILE")]
        clkit: Option<PathBuf>,
    },
    /// Compile the programs that the plans would build on AMD, Intel, Apple and Arm GPUs, without those GPUs
    Portability(portability::Args),
    /// Time clkit beside other libraries, and print the ratios: `peers/peers.py ARGS`, with the Rust peers too;
    /// or, after the word `tables` or `loads`, the script of that name in `peers`
    Peers(Forwarded),
    /// Install clkit from its packages and from git, for the shell, Rust and Python, outside the checkout
    PackageCheck,
}

#[derive(clap::Args)]
struct Forwarded {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<String>,
}

fn main() -> ExitCode {
    // Moved to the front, so that it is ours even after arguments that are forwarded.
    let mut arguments: Vec<_> = std::env::args_os().collect();
    arguments[1..].sort_by_key(|argument| argument != NO_INSTALL);
    let Cli { no_install, task } = Cli::parse_from(arguments);
    let Err(error) = perform(task, &Installer::new(no_install)) else { return ExitCode::SUCCESS };
    // A command that failed has said why itself.
    if let Some(Failed { code, .. }) = error.downcast_ref().filter(|_| error.chain().count() == 1) {
        return ExitCode::from(*code);
    }
    eprintln!("error: {error:#}");
    ExitCode::from(if error.is::<cl_core::Error>() { 3 } else { 1 })
}

fn perform(task: Task, installer: &Installer) -> Result<()> {
    match task {
        Task::RunAll(Forwarded { args }) => {
            installer.ensure_opencl()?;
            Command::new(run::build_clkit()?).arg("check").args(args).run()
        }
        Task::Test(Forwarded { args }) => {
            installer.ensure_opencl()?;
            testing::run(installer, args)
        }
        Task::TestPython(Forwarded { args }) => {
            installer.ensure_opencl()?;
            pytest::prepare(&pytest::environment(installer)?)?.args(args).run()
        }
        Task::TestTorch(Forwarded { args }) => {
            installer.ensure_opencl()?;
            pytest::prepare(&pytest::torch_environment(installer)?)?.arg(pytest::TORCH_TESTS).args(args).run()
        }
        Task::Lint => lint::all(installer),
        Task::Sanitize { filters, clkit } => {
            sanitize::all(installer, &clkit.map_or_else(run::build_clkit, Ok)?, &filters)
        }
        Task::Portability(args) => portability::check(installer, &args),
        Task::Peers(Forwarded { args }) => {
            installer.ensure_opencl()?;
            peers::compare(installer, &args)
        }
        Task::PackageCheck => {
            installer.ensure_opencl()?;
            package::check(installer)
        }
    }
}
