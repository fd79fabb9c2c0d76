//! The `--device` argument.

/// Flatten this into the arguments of a command that runs on a device.
#[derive(Debug, clap::Args)]
pub struct DeviceArg {
    /// `gpu`, `cpu`, an index from `clkit devices`, or part of a name [default: the best device, a GPU before a CPU]
    #[arg(long, env = "CLKIT_DEVICE", value_name = "DEVICE")]
    pub device: Option<String>,
}
