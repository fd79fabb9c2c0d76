//! `clkit transpose`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use cl_transpose::{Element, Plan, Queue, Spec};

use crate::array::{Array, Shape};
use crate::device::DeviceArg;
use crate::npy;

/// Swap an array's last two axes
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Elements of any type, bool and complex included, move bit for bit. Axes before the last two are a batch.

Example:
  clkit transpose matrix.npy -o transposed.npy")]
pub(crate) struct Args {
    /// An array with two axes or more
    #[arg(value_name = "IN.npy")]
    input: PathBuf,

    /// Where to write the result; it may be the input
    #[arg(short, long, value_name = "OUT.npy")]
    output: PathBuf,

    #[command(flatten)]
    device: DeviceArg,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let output = npy::create(&args.output)?;
    let input = npy::Input::open(&args.input)?;
    npy::ensure_room("holding this array and its transpose", &[input.header.element_bytes(); 2])?;
    let input = input.read()?;
    let [ref batch @ .., rows, columns] = *input.shape() else {
        bail!(
            "{}: a transpose needs two axes or more, and the shape is {}",
            args.input.display(),
            Shape(input.shape())
        );
    };
    let spec = Spec::new(rows, columns).with_batch(batch.iter().product());
    let mut result = Array::zeroed(input.dtype(), &[batch, &[columns, rows]].concat())?;
    let transpose = match input.dtype().size() {
        1 => transpose::<u8>,
        2 => transpose::<u16>,
        4 => transpose::<u32>,
        8 => transpose::<u64>,
        _ => transpose::<u128>,
    };
    transpose(&args.device.queue()?, &spec, &input, &mut result)?;
    drop(input);
    npy::write(output, &result)?;
    Ok(ExitCode::SUCCESS)
}

fn transpose<T: Element>(queue: &Queue, spec: &Spec, input: &Array, result: &mut Array) -> Result<()> {
    Ok(Plan::<T>::new(queue, spec)?.run(input.values(), result.values_mut())?)
}
