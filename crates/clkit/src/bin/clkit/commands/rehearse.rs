//! The hidden `clkit rehearse`, through which `cargo xtask portability` collects the suite's programs.

use std::process::ExitCode;

use anyhow::Result;
use cl_core::Queue;

use crate::terminal;

pub(crate) fn run(filters: &[String]) -> Result<ExitCode> {
    cl_suite::rehearse(&Queue::new()?, filters, |id| drop(terminal::print(format!("case {id}"))))?;
    Ok(ExitCode::SUCCESS)
}
