//! Addition on the host's own cores.

use std::num::Wrapping;
use std::ops::Add;

use bytemuck::Pod;
use cl_core::host::Cores;
use cl_core::{Result, bf16, f16};
use cl_npy::Dtype;
use half::slice::HalfFloatSliceExt;

use super::operand::{values, values_mut};

/// A thread takes whole huge pages, so that threads do not wait for each other's faults.
const TASK_BYTES: usize = 2 << 20;

/// Adds arrays of one size, whose elements or their parts are of type `part`. Without `a`, the sum is the first term.
pub(super) fn add(cores: Cores, part: Dtype, a: Option<&[u8]>, b: &[u8], sum: &mut [u8]) -> Result<()> {
    let add_run = match (part, part.size()) {
        (Dtype::F16, _) => add_f16,
        (Dtype::Bf16, _) => add_as::<bf16>,
        (Dtype::F32, _) => add_as::<f32>,
        (Dtype::F64, _) => add_as::<f64>,
        (_, 1) => add_as::<Wrapping<u8>>,
        (_, 2) => add_as::<Wrapping<u16>>,
        (_, 4) => add_as::<Wrapping<u32>>,
        _ => add_as::<Wrapping<u64>>,
    };
    cores.share(b.len(), sum.chunks_mut(TASK_BYTES).enumerate(), |(task, sum)| {
        let run = task * TASK_BYTES..task * TASK_BYTES + sum.len();
        add_run(a.map(|a| &a[run.clone()]), &b[run], sum);
        Ok(())
    })
}

fn add_as<T: Pod + Add<Output = T>>(a: Option<&[u8]>, b: &[u8], sum: &mut [u8]) {
    let pairs = values_mut::<T>(sum).iter_mut().zip(values::<T>(b));
    match a {
        Some(a) => pairs.zip(values::<T>(a)).for_each(|((sum, &b), &a)| *sum = a + b),
        None => pairs.for_each(|(sum, &b)| *sum = *sum + b),
    }
}

/// Converting many values at once is several times as fast as `f16`'s own addition, and rounds alike.
fn add_f16(a: Option<&[u8]>, b: &[u8], sum: &mut [u8]) {
    const RUN: usize = 1024;
    let (a, b) = (a.map(values::<f16>), values::<f16>(b));
    let (mut wide_sum, mut wide_b) = ([0.0; RUN], [0.0; RUN]);
    for (index, sum) in values_mut::<f16>(sum).chunks_mut(RUN).enumerate() {
        let run = index * RUN..index * RUN + sum.len();
        let (wide_sum, wide_b) = (&mut wide_sum[..sum.len()], &mut wide_b[..sum.len()]);
        a.map_or(&*sum, |a| &a[run.clone()]).convert_to_f32_slice(wide_sum);
        b[run].convert_to_f32_slice(wide_b);
        wide_sum.iter_mut().zip(wide_b).for_each(|(sum, b)| *sum += *b);
        sum.convert_from_f32_slice(wide_sum);
    }
}
