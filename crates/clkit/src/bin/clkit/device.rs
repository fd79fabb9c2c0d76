//! The `--device` argument.

use anyhow::Result;
use cl_core::{Device, Queue};

use clkit::compute::Processor;

/// Flatten this into the arguments of a command that runs on a device.
#[derive(Debug, clap::Args)]
pub(crate) struct DeviceArg {
    /// `gpu`, `cpu`, an index from `clkit devices`, or part of a name; `check` also takes `all`
    /// [default: the best device, a GPU before a CPU]
    #[arg(long, env = "CLKIT_DEVICE", value_name = "DEVICE")]
    pub(crate) device: Option<String>,
}

impl DeviceArg {
    /// A queue on the chosen device.
    pub(crate) fn queue(&self) -> Result<Queue> {
        Ok(Queue::on(&Device::select(self.selector())?)?)
    }

    /// What was asked for; empty for the best device.
    pub(crate) fn selector(&self) -> &str {
        self.device.as_deref().unwrap_or_default()
    }
}

/// Flatten this into the arguments of a command that needs no device.
#[derive(Debug, clap::Args)]
pub(crate) struct OptionalDeviceArg {
    /// Use an OpenCL device: `gpu`, `cpu`, an index from `clkit devices`, or part of a name [default: the host's own
    /// cores, with no driver]
    #[arg(long, env = "CLKIT_DEVICE", value_name = "DEVICE")]
    device: Option<String>,
}

impl OptionalDeviceArg {
    /// The device, if one is named.
    pub(crate) fn processor(&self) -> Result<Option<Processor>> {
        let Some(name) = self.device.as_deref().filter(|name| !name.trim().is_empty()) else { return Ok(None) };
        Ok(Some(Processor::new(Queue::on(&Device::select(name)?)?)))
    }
}
