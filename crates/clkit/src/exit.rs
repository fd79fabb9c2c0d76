//! Exit codes, and which error gives which.

use std::io;
use std::process::ExitCode;

use crate::terminal;

const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

/// The code of a command that ran to its end: 0 if everything passed, and 1 if not.
pub fn verdict(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::from(FAILED) }
}

/// Prints the error that stopped a command, and gives its exit code.
pub(crate) fn report(error: &anyhow::Error) -> ExitCode {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    terminal::note(format_args!("error: {error:#}"));
    ExitCode::from(BAD_INPUT)
}
