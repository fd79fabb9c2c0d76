//! `clkit add`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use cl_vector_add::Plan;

use crate::array::Shape;
use crate::device::DeviceArg;
use crate::{npy, with_real_type};

/// Add two arrays, element by element
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The arrays must have the same shape and element type, which the sum keeps. Integers wrap, as in NumPy.

Example:
  clkit add a.npy b.npy -o sum.npy")]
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
    device: DeviceArg,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let output = npy::create(&args.output)?;
    let a = npy::Input::open(&args.a)?;
    npy::ensure_room("adding two such arrays", &[a.header.element_bytes(); 2])?;
    let (mut a, b) = (a.read()?, npy::read(&args.b)?);
    let (a_name, b_name) = (args.a.display(), args.b.display());
    ensure!(
        a.shape() == b.shape(),
        "the shapes differ: {a_name} has {}, and {b_name} has {}",
        Shape(a.shape()),
        Shape(b.shape())
    );
    ensure!(
        a.dtype() == b.dtype(),
        "the element types differ: {a_name} has {}, and {b_name} has {}",
        a.dtype(),
        b.dtype()
    );

    with_real_type!(
        a.dtype().part(),
        T => Plan::<T>::new(&args.device.queue()?)?.run_in_place(a.values_mut(), b.values())?,
        _ => bail!("{a_name}: {} arrays cannot be added; save them as integers", a.dtype()),
    );
    npy::write(output, &a)?;
    Ok(ExitCode::SUCCESS)
}
