//! `clkit fwht`: the Walsh-Hadamard transform along axes of a `.npy` array.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use bytemuck::Pod;
use cl_fwht::{Order, Queue, Scale, bf16, f16};
use cl_npy::{Array, Dtype};
use clap::ValueEnum;
use clkit::compute::{self, Hadamard, Operand, Processor, Runner};

use crate::device::OptionalDeviceArg;
use crate::{npy, output};

const EXAMPLES: &str = "\
Examples, from a checkout:
  cd examples/arrays
  clkit fwht signal.npy -o spectrum.npy --order sequency
  clkit fwht spectrum.npy -o again.npy --order sequency --inverse
  clkit fwht image.npy -o rotated.npy --axis 0 --scale ortho --signs signs.npy
  clkit fwht image.npy -o tiles.npy --axis 0 --axis 1 --block 8";

/// Shorter ones need only a few megabytes of scratch memory.
const LONG_VECTOR: usize = 1 << 20;

/// Apply the Walsh-Hadamard transform along one or more axes of an array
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
    /// Multiply by the transposed matrix, with the same scale
    #[arg(long)]
    adjoint: bool,
    /// The axis to transform, from 0; negative numbers count from the end. Repeat it to transform each axis in turn
    #[arg(long, value_name = "N", default_value = "-1", allow_negative_numbers = true)]
    axis: Vec<isize>,
    /// Transform each run of N values along the axis by itself
    #[arg(long, value_name = "N")]
    block: Option<usize>,
    /// Add zeros up to the next power of two (with --factor, its order times one; with --block, whole blocks), and keep
    /// all the outputs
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
    device: OptionalDeviceArg,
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
    output::ensure_apart(&args.output, args.signs.iter().chain(&args.factor).map(PathBuf::as_path))?;
    let output = npy::create(&args.output)?;
    let input = args.read_input()?;
    let hadamard = args.hadamard()?;
    let shape = args.output_shape(&hadamard, &input).map_err(|error| args.explain(error, input.dtype()))?;
    let processor = args.device.processor()?;
    let queue = processor.as_ref().map(Processor::queue);
    let data = (0..shape.len()).try_fold(input, |data, axis| padded(data, axis, shape[axis]))?;
    args.ensure_room_for_scratch(queue, &data)?;

    let transform = |mut data: Array| {
        Runner::on(processor.as_ref()).fwht_in_place(&hadamard, (&mut data).into())?;
        Ok(data)
    };
    let result = match (data.dtype(), args.is_smaller_in_f32(queue, &shape)) {
        (Dtype::F16, true) => in_f32(data, f16::to_f32, transform, f16::from_f32),
        (Dtype::Bf16, true) => in_f32(data, bf16::to_f32, transform, bf16::from_f32),
        _ => transform(data),
    };
    npy::write(output, &result?)?;
    Ok(ExitCode::SUCCESS)
}

/// Does what a 16-bit plan would, with the array itself in the place of that plan's `f32` scratch memory.
fn in_f32<T: Pod>(
    data: Array,
    widen: fn(T) -> f32,
    transform: impl Fn(Array) -> Result<Array>,
    narrow: fn(f32) -> T,
) -> Result<Array> {
    let dtype = data.dtype();
    Ok(transform(data.converted(Dtype::F32, widen)?)?.converted(dtype, narrow)?)
}

/// Lengthens one axis with zeros. The plan could pad, but the input would then stay in memory beside its scratch.
fn padded(input: Array, axis: usize, length: usize) -> Result<Array> {
    let mut shape = input.shape().to_vec();
    if std::mem::replace(&mut shape[axis], length) == length {
        return Ok(input);
    }
    npy::ensure_room("padding this array", &[bytes(input.dtype(), input.shape()), bytes(input.dtype(), &shape)])?;
    let mut output = Array::zeroed(input.dtype(), &shape)?;
    let block = |shape: &[usize]| shape[axis..].iter().product::<usize>().max(1) * input.dtype().size();
    let blocks = input.values::<u8>().chunks(block(input.shape()));
    for (from, to) in blocks.zip(output.values_mut::<u8>().chunks_mut(block(&shape))) {
        to[..from.len()].copy_from_slice(from);
    }
    Ok(output)
}

fn works_in_host_memory(queue: Option<&Queue>) -> bool {
    queue.is_none_or(|queue| queue.limits().shares_host_memory)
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

    /// Whether an array is one long transform, or a few.
    fn is_long(&self, shape: &[usize]) -> bool {
        let longest = self.block.or(shape.iter().copied().max()).unwrap_or(1);
        longest >= LONG_VECTOR && shape.iter().product::<usize>() <= longest.saturating_mul(4)
    }

    /// Whether a 16-bit plan would hold the whole array again, as `f32` in the host's memory. It does for one long
    /// vector, or for a few long columns.
    fn is_smaller_in_f32(&self, queue: Option<&Queue>, shape: &[usize]) -> bool {
        let fits = queue.is_none_or(|queue| bytes(Dtype::F32, shape) <= queue.limits().max_allocation);
        let is_one_plain_pass = self.axis.len() == 1 && matches!(self.order, OrderArg::Natural);
        self.is_long(shape) && fits && works_in_host_memory(queue) && is_one_plain_pass
    }

    /// In the host's memory, a long vector is held as `f32` if it has 16 bits, and again if it is reordered.
    fn ensure_room_for_scratch(&self, queue: Option<&Queue>, data: &Array) -> Result<()> {
        if !works_in_host_memory(queue) || !self.is_long(data.shape()) {
            return Ok(());
        }
        let own = bytes(data.dtype(), data.shape());
        let working = if data.dtype().size() == 2 { 2 * own } else { own };
        let beside = if matches!(self.order, OrderArg::Natural) { 0 } else { own };
        npy::ensure_room("transforming this array", &[working, beside])
    }

    fn hadamard(&self) -> Result<Hadamard> {
        let order = match self.order {
            OrderArg::Natural => Order::Natural,
            OrderArg::Sequency => Order::Sequency,
            OrderArg::Dyadic => Order::Dyadic,
        };
        let mut hadamard = Hadamard::along(self.axis.clone())
            .with_order(order)
            .with_scale(self.scale)
            .with_inverse(self.inverse)
            .with_adjoint(self.adjoint);
        if let Some(block) = self.block {
            hadamard = hadamard.with_block(block);
        }
        if let Some(path) = &self.factor {
            hadamard = hadamard.with_factor(read_with(path, compute::factor_from)?);
        }
        if let Some(path) = &self.signs {
            hadamard = hadamard.with_signs(&read_with(path, compute::signs_from)?);
        }
        Ok(hadamard)
    }

    fn output_shape(&self, hadamard: &Hadamard, input: &Array) -> compute::Result<Vec<usize>> {
        let shape = if self.pad { hadamard.padded_shape(input.shape())? } else { input.shape().to_vec() };
        hadamard.check(input.dtype(), &shape)?;
        Ok(shape)
    }

    /// Adds the input's name to a refusal, and the flag that would help.
    fn explain(&self, error: compute::Error, dtype: Dtype) -> anyhow::Error {
        let advice = match (&error, self.block) {
            (compute::Error::Type(_), _) if matches!(dtype, Dtype::U16 | Dtype::I16) => {
                ", or pass --dtype bf16 if these are bf16 bits"
            }
            (compute::Error::Length { .. }, None) if !self.pad => " (--pad adds zeros up to a power of two)",
            (compute::Error::Length { .. }, Some(_)) if !self.pad => " (--pad adds zeros up to whole blocks)",
            _ => "",
        };
        anyhow!("{}: {error}{advice}", self.input.display())
    }
}

fn read_with<T>(path: &Path, convert: fn(Operand<'_>) -> compute::Result<T>) -> Result<T> {
    convert((&npy::read(path)?).into()).with_context(|| path.display().to_string())
}
