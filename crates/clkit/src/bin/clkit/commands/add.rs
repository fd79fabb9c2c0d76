//! `clkit add`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clkit::compute::{self, Runner};

use crate::device::OptionalDeviceArg;
use crate::npy;

/// Add two arrays, element by element
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The arrays must have the same shape and element type, which the sum keeps. Integers wrap, as in NumPy.

Example, from a checkout:
  cd examples/arrays
  clkit add signal.npy signs.npy -o sum.npy")]
pub(crate) struct Args {
    /// The first array
    #[arg(value_name = "A.npy")]
    a: PathBuf,

    /// The second array
    #[arg(value_name = "B.npy")]
    b: PathBuf,

    /// Where to write the sum; it may be one of the inputs
    #[arg(short, long, value_name = "OUT.npy")]
    output: PathBuf,

    #[command(flatten)]
    device: OptionalDeviceArg,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let output = npy::create(&args.output)?;
    let a = npy::Input::open(&args.a)?;
    npy::ensure_room("adding two such arrays", &[a.header.element_bytes(); 2])?;
    let (mut a, b) = (a.read()?, npy::read(&args.b)?);
    compute::check_addition((&args.a.to_string_lossy(), (&a).into()), (&args.b.to_string_lossy(), (&b).into()))?;
    Runner::on(args.device.processor()?.as_ref()).add_in_place((&mut a).into(), (&b).into())?;
    npy::write(output, &a)?;
    Ok(ExitCode::SUCCESS)
}
