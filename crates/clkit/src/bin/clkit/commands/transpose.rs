//! `clkit transpose`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use cl_npy::Array;
use clkit::compute::{self, Runner};

use crate::device::OptionalDeviceArg;
use crate::npy;

/// Swap an array's last two axes
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Elements of any type, bool and complex included, move bit for bit. Axes before the last two are a batch.

Example, from a checkout:
  cd examples/arrays
  clkit transpose image.npy -o transposed.npy")]
pub(crate) struct Args {
    /// An array with two axes or more
    #[arg(value_name = "IN.npy")]
    input: PathBuf,

    /// Where to write the result; it may be the input
    #[arg(short, long, value_name = "OUT.npy")]
    output: PathBuf,

    #[command(flatten)]
    device: OptionalDeviceArg,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let output = npy::create(&args.output)?;
    let input = npy::Input::open(&args.input)?;
    npy::ensure_room("holding this array and its transpose", &[input.header.element_bytes(); 2])?;
    let input = input.read()?;
    let shape = compute::transposed_shape(input.shape()).with_context(|| args.input.display().to_string())?;
    let mut result = Array::zeroed(input.dtype(), &shape)?;
    Runner::on(args.device.processor()?.as_ref()).transpose((&input).into(), (&mut result).into())?;
    drop(input);
    npy::write(output, &result)?;
    Ok(ExitCode::SUCCESS)
}
