//! `clkit completions`.

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::terminal;

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "\
To keep them, put the first example in ~/.bashrc, or the second one's file in ~/.config/fish/completions.

Examples:
  source <(clkit completions bash)
  clkit completions fish > clkit.fish")]
pub(crate) struct Args {
    /// The shell to write for
    shell: Shell,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    // The generator panics if a write fails, so it never sees a pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "clkit", &mut script);
    terminal::print(String::from_utf8(script)?.trim_end())?;
    Ok(ExitCode::SUCCESS)
}
