//! Exit codes, and which error gives which.

use std::io;
use std::process::ExitCode;

use cl_core::Error;

use crate::terminal;

const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const NO_DEVICE: u8 = 3;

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
    let device_failed = error.chain().filter_map(|cause| cause.downcast_ref()).any(is_device_failure);
    ExitCode::from(if device_failed { NO_DEVICE } else { BAD_INPUT })
}

fn is_device_failure(error: &Error) -> bool {
    !matches!(error, Error::InvalidInput(_) | Error::Unsupported(_) | Error::TooLarge { .. })
}
