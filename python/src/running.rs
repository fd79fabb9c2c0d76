//! Running an array function: on a device if one is named, and otherwise on the host's own cores.

use std::env;

use clkit::cl_core::host::Cores;
use clkit::compute::{self, Runner};
use pyo3::prelude::*;

use crate::calls::{self, Length};
use crate::devices::processor;
use crate::errors::from_compute;

/// Up to this size, the host takes about as long as handing the GIL to another thread and back.
const TINY_BYTES: usize = 16 << 10;
/// Up to this size, a call is over too soon for Ctrl-C to matter.
const BRIEF_BYTES: usize = 32 << 20;

/// The device that the call names, or else the environment.
pub(crate) fn named_device(given: Option<&str>) -> Option<String> {
    let from_environment = || env::var_os("CLKIT_DEVICE").map(|name| name.to_string_lossy().into_owned());
    given.map(str::to_owned).or_else(|| from_environment().filter(|name| !name.trim().is_empty()))
}

pub(crate) fn length_of_work_on<'a, 'py>(bytes: usize) -> Length<'a, 'py> {
    if bytes <= BRIEF_BYTES { Length::Brief } else { Length::Long }
}

/// Runs `call`, which gets through `bytes` of the host's memory.
pub(crate) fn run(
    py: Python<'_>,
    device: Option<String>,
    cores: Cores<'_>,
    bytes: usize,
    call: impl FnOnce(Runner<'_>) -> compute::Result<()> + Send,
) -> PyResult<()> {
    if device.is_none() && bytes <= TINY_BYTES {
        return call(Runner::on(None).with_cores(cores)).map_err(from_compute);
    }
    let outcome = calls::run(py, length_of_work_on(bytes), |watch| {
        let processor = device.as_deref().map(|name| processor(Some(name))).transpose()?;
        let is_cancelled = || watch.is_cancelled();
        call(Runner::on(processor.as_deref()).with_cores(cores.with_cancellation(&is_cancelled)))
    });
    outcome?.map_err(from_compute)
}
