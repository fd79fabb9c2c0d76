//! `add/TYPE/LENGTH`. Options: `in-place`; `bits`, for random bit patterns in place of small numbers; `classic`, for
//! an absolute tolerance in place of equal bits; `cuda`.

use std::time::Duration;

use cl_core::cuda::Stream;
use cl_core::{DeviceKind, Fallback, Number, Queue, bf16, f16};
use cl_vector_add::{CudaPlan, Plan};
use cl_verify::{Scalar, Tolerance, compare, random, reference};

use super::{listed, on_kernels};
use crate::data::{Data, run_plan};
use crate::operand::{Audit, Operand, same_bits};
use crate::parts;
use crate::problem::Result;
use crate::setup::Setup;
use crate::trial::{Algorithm, Trial, for_element, passing};
use crate::{Set, Work, card};

pub(super) const ALGORITHM: Algorithm = Algorithm {
    name: "add",
    options: &["in-place", "bits", "classic", "cuda"],
    cases,
    work: |id| Work::Bytes(3.0 * id.array_bytes()),
    prepare: |setup| for_element!(prepare(setup): f16, bf16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64),
};

const TYPES: [&str; 12] = ["f16", "bf16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];

fn cases(set: Set, queue: &Queue) -> Vec<String> {
    let kernels = Plan::<f32>::variants(queue);
    let on_every_kernel = |types: &[&str], shapes: &[&str]| on_kernels(&kernels, types, shapes);
    let ids = match set {
        Set::Quick => {
            listed(&["f32/11444777/classic", "f32/1/offset=1", "f32/65537/bits/offset=1", "f32/1000003/host"])
        }
        Set::Full => [
            on_every_kernel(
                &TYPES,
                &["37/offset=1", "262147/bits", "262147/bits/offset=3", "4099/bits/in-place/offset=1"],
            ),
            on_every_kernel(&["f32"], &["0", "1", "3", "4", "5", "1023", "1024", "1025", "65535", "65536", "65537"]),
            on_every_kernel(&["u8", "f32"], &["4200001/offset=5", "100003/host/pieces=65536"]),
            listed(&["f32/5000011/host/in-place/offset=1", "u8/50000017/host/offset=1"]),
        ]
        .concat(),
        Set::Sanitize => on_every_kernel(
            &["u8", "f16", "bf16", "f32", "f64"],
            &["5/offset=1", "1100", "1100/offset=1", "300/in-place/offset=3"],
        ),
        Set::Bench if queue.limits().kind != DeviceKind::Gpu => listed(&["f32/67108864", "f32/67108864/host"]),
        Set::Bench => listed(&["f32/268435456", "f32/11444777", "f16/268435456", "f32/268435456/host"]),
    };
    let twins = card::twins(&ids, queue, |_| matches!(set, Set::Quick | Set::Full));
    ids.iter().chain(&twins).map(|id| format!("add/{id}")).collect()
}

struct Addition<T> {
    plan: Plan<T>,
    /// What runs instead, with the option `cuda`.
    cuda: Option<(CudaPlan, Stream)>,
    /// The first operand, and the sum.
    data: Data<T>,
    b: Operand<T>,
    tolerance: Tolerance,
}

fn prepare<T: Number + Scalar>(setup: &Setup) -> Result<Box<dyn Trial>> {
    let (id, queue) = (setup.id, setup.queue()?);
    let [len] = id.dimensions(["LENGTH"])?;
    let plan = setup.kernel().map_or_else(|| Plan::new(queue), |name| Plan::with_variant(queue, name))?;
    let cuda_plan = |stream| match setup.kernel() {
        Some(name) => CudaPlan::with_variant::<T>(stream, name),
        None => CudaPlan::new::<T>(stream),
    };
    let cuda = setup.stream()?.map(|stream| cuda_plan(stream).map(|plan| (plan, stream))).transpose()?;
    setup.require_room::<T>(&[len; 3])?;
    let values = |input| match id.has("bits") {
        true => ordinary_bits(setup.seed_for(input), len),
        false => random::uniform(setup.seed_for(input), len, T::nearest(0.0)..T::nearest(123.0)),
    };
    let data = Data::new(setup, values(0), len)?;
    let tolerance = if id.has("classic") { Tolerance::absolute(0.001) } else { Tolerance::bitwise() };
    Ok(Box::new(Addition { plan, cuda, data, b: Operand::input(setup, values(1))?, tolerance }))
}

/// Random bit patterns, less those whose sum a device may choose: NaNs, infinities that could cancel to one, and
/// numbers so small that a sum could be a subnormal `f32`.
fn ordinary_bits<T: Scalar>(seed: u64, len: usize) -> Vec<T> {
    let is_ordinary = |value: &T| (1e-25..f64::INFINITY).contains(&value.as_f64().abs());
    random::bits(seed, len).into_iter().map(|value| Some(value).filter(is_ordinary).unwrap_or_default()).collect()
}

impl<T: Number + Scalar> Trial for Addition<T> {
    fn variant(&self) -> &'static str {
        self.cuda.as_ref().map_or(self.plan.variant(), |(plan, _)| plan.variant())
    }

    fn fallbacks(&self) -> Vec<Fallback> {
        self.cuda.as_ref().map_or(self.plan.fallbacks(), |(plan, _)| plan.fallbacks())
    }

    fn operands(&mut self) -> Vec<&mut dyn Audit> {
        self.data.operands().into_iter().chain([&mut self.b as _]).collect()
    }

    fn run(&mut self) -> Result<Duration> {
        let Some((plan, stream)) = &self.cuda else { return run_plan!(self.plan, self.data, self.b) };
        let ([a, sum], b, len) = (self.data.addresses(), self.b.address(), self.b.initial().len());
        // SAFETY: each operand has that length, and is borrowed until the work is done.
        card::run(*stream, || unsafe { plan.launch(*stream, len, a, b, sum) })
    }

    fn verify(&self) -> Result<f64> {
        const CHUNK: usize = 1 << 14;
        let (a, b, actual) = (self.data.input.initial(), self.b.initial(), self.data.result());
        // Equal bits pass every tolerance, and finding them needs no second array of gigabytes.
        let is_equal = |part| {
            let [a, b, actual] = [a, b, actual].map(|values| parts::nth(values, CHUNK, part));
            reference::add(a, b).is_ok_and(|expected| same_bits(actual, &expected))
        };
        if parts::all(a.len().div_ceil(CHUNK), &is_equal) {
            return Ok(0.0);
        }
        Ok(passing(compare(actual, &reference::add(a, b)?, self.tolerance))?.max_absolute_error())
    }
}
