//! Exit codes, and which error gives which.

use std::io;
use std::process::ExitCode;

use cl_core::Error;
use cl_suite::Problem;
use clkit::compute;

use crate::isolation::DriverFailure;
use crate::terminal;

const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const NO_DEVICE: u8 = 3;

/// The code of a command that ran to its end: 0 if everything passed, and 1 if not.
pub(crate) fn verdict(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::from(FAILED) }
}

/// Prints the error that stopped a command, and gives its exit code.
pub(crate) fn report(error: &anyhow::Error) -> ExitCode {
    if is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    terminal::note(format_args!("error: {error:#}"));
    ExitCode::from(if blames_device(error) { NO_DEVICE } else { BAD_INPUT })
}

/// Whether the device or its driver is at fault, and not the input.
pub(crate) fn blames_device(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        cause.is::<DriverFailure>()
            || cause.downcast_ref().is_some_and(is_device_failure)
            || matches!(cause.downcast_ref(), Some(compute::Error::Core(error)) if is_device_failure(error))
            || matches!(cause.downcast_ref(), Some(Problem::Driver(_) | Problem::CannotRun(_) | Problem::Wrong(_)))
    })
}

/// Whether the reader of an output has had enough, which is no failure.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn is_device_failure(error: &Error) -> bool {
    use Error::*;
    !matches!(error, InvalidInput(_) | Unsupported(_) | TooLarge { .. } | Overflow(_) | OutOfMemory(_) | Cancelled)
}
