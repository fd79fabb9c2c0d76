//! `clkit fwht`: the Walsh-Hadamard transform along one axis of a `.npy` array.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use cl_fwht::{Factor, Order, Plan, Queue, Scalar, Scale, Spec, bf16, f16};
use clap::ValueEnum;

use crate::array::{Array, Dtype, Shape};
use crate::device::DeviceArg;
use crate::{npy, with_real_type};

const EXAMPLES: &str = "\
Examples:
  clkit fwht signal.npy -o spectrum.npy --order sequency --scale length
  clkit fwht spectrum.npy -o signal.npy --order sequency --scale length --inverse
  clkit fwht weights.npy -o rotated.npy --axis 0 --scale ortho --signs signs.npy";

/// Shorter ones need only a few megabytes of scratch memory.
const LONG_VECTOR: usize = 1 << 20;

/// Apply the Walsh-Hadamard transform along one axis of an array
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A .npy array of f16, bf16, f32, f64, i32 or complex numbers
    input: PathBuf,
    /// The .npy file to write, of the input's type
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The order of the coefficients; all but the natural one need a power of two
    #[arg(long, value_enum, default_value = "natural")]
    order: OrderArg,
    /// What to multiply by: `none`, `ortho` (1/√n), `length` (1/n) or a number
    #[arg(long, default_value = "none", value_parser = parse_scale, allow_negative_numbers = true)]
    scale: Scale,
    /// Undo the transform that the other flags describe
    #[arg(long)]
    inverse: bool,
    /// The axis to transform, from 0; negative numbers count from the end
    #[arg(long, value_name = "N", default_value_t = -1, allow_negative_numbers = true)]
    axis: isize,
    /// Add zeros up to the next power of two (with --factor, its order times one), and keep all the outputs
    #[arg(long)]
    pad: bool,
    /// A square .npy Hadamard matrix F, for the transform F ⊗ H [default: Paley's, where the length needs one]
    #[arg(long, value_name = "FILE")]
    factor: Option<PathBuf>,
    /// A .npy vector of 1 and -1, as long as the transform, that multiplies each input
    #[arg(long, value_name = "FILE")]
    signs: Option<PathBuf>,
    /// Read the bits of a 16-bit array as this type
    #[arg(long, value_parser = ["bf16"])]
    dtype: Option<String>,
    #[command(flatten)]
    device: DeviceArg,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum OrderArg {
    Natural,
    Sequency,
    Dyadic,
}

fn parse_scale(text: &str) -> Result<Scale, &'static str> {
    match text {
        "none" => Ok(Scale::None),
        "ortho" => Ok(Scale::Orthonormal),
        "length" => Ok(Scale::Length),
        number => number.parse().map(Scale::By).or(Err("expected none, ortho, length or a number")),
    }
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let output = npy::create(&args.output)?;
    let input = args.read_input()?;
    let transform = match input.dtype().part() {
        Dtype::F16 => transform::<f16>,
        Dtype::Bf16 => transform::<bf16>,
        Dtype::F32 => transform::<f32>,
        Dtype::F64 => transform::<f64>,
        Dtype::I32 => transform::<i32>,
        other => bail!(
            "{} holds {other}, and the transform takes f16, bf16, f32, f64, i32 or complex numbers: {}",
            args.input.display(),
            match other {
                Dtype::U16 | Dtype::I16 =>
                    "convert it with NumPy's astype, or pass --dtype bf16 if these are bf16 bits",
                _ => "convert it with NumPy's astype",
            }
        ),
    };
    let (spec, shape) = args.spec(&input)?;
    let (queue, data) = (args.device.queue()?, padded(input, &shape)?);
    args.ensure_room_for_scratch(&queue, &data)?;
    let result = match data.dtype() {
        Dtype::F16 if args.is_smaller_in_f32(&queue, &shape) => in_f32(&queue, &spec, data, f16::to_f32, f16::from_f32),
        Dtype::Bf16 if args.is_smaller_in_f32(&queue, &shape) => {
            in_f32(&queue, &spec, data, bf16::to_f32, bf16::from_f32)
        }
        _ => transform(&queue, &spec, data),
    };
    npy::write(output, &result?)?;
    Ok(ExitCode::SUCCESS)
}

fn transform<T: Scalar + Pod>(queue: &Queue, spec: &Spec, mut data: Array) -> Result<Array> {
    Plan::<T>::new(queue, spec)?.run_in_place(data.values_mut())?;
    Ok(data)
}

/// Does what a 16-bit plan would, with the array itself in the place of that plan's `f32` scratch memory.
fn in_f32<T: Pod>(queue: &Queue, spec: &Spec, data: Array, widen: fn(T) -> f32, narrow: fn(f32) -> T) -> Result<Array> {
    let dtype = data.dtype();
    Ok(transform::<f32>(queue, spec, data.converted(Dtype::F32, widen)?)?.converted(dtype, narrow)?)
}

/// Lengthens one axis with zeros. The plan could pad, but the input would then stay in memory beside its scratch.
fn padded(input: Array, shape: &[usize]) -> Result<Array> {
    let Some(axis) = input.shape().iter().zip(shape).position(|(old, new)| old != new) else { return Ok(input) };
    npy::ensure_room("padding this array", &[bytes(input.dtype(), input.shape()), bytes(input.dtype(), shape)])?;
    let mut output = Array::zeroed(input.dtype(), shape)?;
    let block = |shape: &[usize]| shape[axis..].iter().product::<usize>().max(1) * input.dtype().size();
    let blocks = input.values::<u8>().chunks(block(input.shape()));
    for (from, to) in blocks.zip(output.values_mut::<u8>().chunks_mut(block(shape))) {
        to[..from.len()].copy_from_slice(from);
    }
    Ok(output)
}

/// Whether an array is one long vector, or a few.
fn is_long(shape: &[usize]) -> bool {
    let longest = shape.iter().copied().max().unwrap_or(1);
    longest >= LONG_VECTOR && shape.iter().product::<usize>() <= 4 * longest
}

fn bytes(dtype: Dtype, shape: &[usize]) -> u64 {
    shape.iter().fold(dtype.size() as u64, |bytes, &length| bytes.saturating_mul(length as u64))
}

impl Args {
    fn read_input(&self) -> Result<Array> {
        let input = npy::Input::open(&self.input)?;
        npy::ensure_room("transforming this array", &[input.header.element_bytes()])?;
        let input = input.read()?;
        if self.dtype.is_none() {
            return Ok(input);
        }
        let name = self.input.display();
        ensure!(input.dtype() != Dtype::F16, "{name} holds f16, whose bits are not bf16's: leave --dtype out");
        input.reinterpret(Dtype::Bf16).with_context(|| name.to_string())
    }

    /// Whether a 16-bit plan would hold the whole array again, as `f32` in the host's memory. It does for one long
    /// vector, or for a few long columns.
    fn is_smaller_in_f32(&self, queue: &Queue, shape: &[usize]) -> bool {
        let fits = bytes(Dtype::F32, shape) <= queue.limits().max_allocation;
        is_long(shape) && fits && queue.limits().shares_host_memory && matches!(self.order, OrderArg::Natural)
    }

    /// On a device that shares the host's memory, a long vector is held as `f32` if it has 16 bits, and again if it is
    /// reordered.
    fn ensure_room_for_scratch(&self, queue: &Queue, data: &Array) -> Result<()> {
        if !queue.limits().shares_host_memory || !is_long(data.shape()) {
            return Ok(());
        }
        let own = bytes(data.dtype(), data.shape());
        let working = if data.dtype().size() == 2 { 2 * own } else { own };
        let beside = if matches!(self.order, OrderArg::Natural) { 0 } else { own };
        npy::ensure_room("transforming this array", &[working, beside])
    }

    /// The transform, and the shape of its output.
    fn spec(&self, input: &Array) -> Result<(Spec, Vec<usize>)> {
        let mut shape = input.shape().to_vec();
        let axis = if self.axis < 0 { shape.len().checked_add_signed(self.axis) } else { self.axis.try_into().ok() };
        let Some(axis) = axis.filter(|&axis| axis < shape.len()) else {
            bail!("{} has shape {}, so it has no axis {}", self.input.display(), Shape(&shape), self.axis);
        };
        let factor = self.factor.as_deref().map(read_factor).transpose()?;
        let input_length = shape[axis];
        if self.pad && input_length > 0 {
            let order = factor.as_ref().map_or(1, Factor::order);
            let blocks = input_length.div_ceil(order).checked_next_power_of_two();
            shape[axis] = blocks.map_or(input_length, |blocks| blocks.saturating_mul(order));
        }
        // The two parts of a complex number are transformed alike, as two columns.
        let parts = input.dtype().size() / input.dtype().part().size();
        let mut spec = Spec::new(shape[axis])
            .with_batch(shape[..axis].iter().product())
            .with_columns(parts * shape[axis + 1..].iter().product::<usize>())
            .with_scale(self.scale)
            .with_inverse(self.inverse)
            .with_order(match self.order {
                OrderArg::Natural => Order::Natural,
                OrderArg::Sequency => Order::Sequency,
                OrderArg::Dyadic => Order::Dyadic,
            });
        spec = match factor {
            Some(factor) => spec.with_factor(factor),
            None => {
                let hint = if self.pad { "" } else { " (--pad adds zeros up to a power of two)" };
                Factor::for_length(shape[axis]).with_context(|| format!("axis {axis}{hint}"))?;
                spec
            }
        };
        if let Some(path) = &self.signs {
            let (shape, signs) = read_signs(path)?;
            ensure!(shape.len() == 1, "{}: the signs must be a vector, not of shape {}", path.display(), Shape(&shape));
            spec = spec.with_signs(&signs);
        }
        Ok((spec, shape))
    }
}

fn read_factor(path: &Path) -> Result<Factor> {
    let (shape, entries) = read_signs(path)?;
    match shape[..] {
        [rows, columns] if rows == columns => Factor::new(rows, &entries).with_context(|| path.display().to_string()),
        _ => bail!("{}: the factor must be a square matrix, not of shape {}", path.display(), Shape(&shape)),
    }
}

/// The shape and the entries of an array of 1 and -1, in any real type.
fn read_signs(path: &Path) -> Result<(Vec<usize>, Vec<i8>)> {
    let (array, name) = (npy::read(path)?, path.display());
    let sign = |(index, value): (usize, f64)| {
        ensure!(value.abs() == 1.0, "{name}: element {index} is {value}, and each must be 1 or -1");
        Ok(value as i8)
    };
    let signs: Result<_> = with_real_type!(array.dtype(),
        T => array.values::<T>().iter().map(|&value| cl_verify::Scalar::as_f64(value)).enumerate().map(sign).collect(),
        _ => bail!("{name} holds {}, not real numbers that are 1 or -1", array.dtype()),
    );
    Ok((array.shape().to_vec(), signs?))
}
