//! `fwht/TYPE/BATCHxLENGTH`. Options: `in-place`; `classic`, for values in [0, 255) and a relative L2 error under 1e-6.

use std::time::Duration;

use cl_core::{DeviceKind, Queue};
use cl_fwht::{Plan, Spec};
use cl_verify::reference::Hadamard;
use cl_verify::{Scalar, Tolerance, compare, random};
use rayon::prelude::*;

use crate::operand::{Audit, Operand};
use crate::problem::{Problem, Result};
use crate::trial::{Algorithm, Setup, Trial, for_element, passing};
use crate::{Set, Work};

pub(super) const ALGORITHM: Algorithm = Algorithm {
    name: "fwht",
    options: &["in-place", "classic"],
    cases,
    work: |id| Work::Bytes(2.0 * id.array_bytes()),
    prepare: |setup| for_element!(prepare(setup): f32),
};

fn cases(set: Set, queue: &Queue) -> Vec<String> {
    let listed = |shapes: &[&str]| shapes.iter().map(|shape| format!("fwht/f32/{shape}")).collect::<Vec<_>>();
    let on_every_kernel = |shapes| {
        let names = Plan::<f32>::variants(queue, &Spec::new(8));
        listed(shapes).iter().flat_map(|id| names.iter().map(move |name| format!("{id}/kernel={name}"))).collect()
    };
    match set {
        Set::Quick => listed(&["1x1024/classic/in-place", "1001x2/offset=1", "33x4096", "1x1048576", "7x8192/host"]),
        Set::Full => on_every_kernel(&["0x8", "8193x1", "2047x4/offset=1", "3x8192", "3x16384/in-place", "1x4194304"]),
        Set::Sanitize => on_every_kernel(&["3x1024/offset=1/in-place", "5x2", "1x16384"]),
        Set::Bench if queue.limits().kind == DeviceKind::Cpu => listed(&["16384x4096", "1x67108864"]),
        Set::Bench => listed(&["16777216x16", "2097152x128", "65536x4096", "1x268435456"]),
    }
}

struct Transform<T> {
    plan: Plan<T>,
    length: usize,
    input: Operand<T>,
    /// `None` in place.
    output: Option<Operand<T>>,
    on_host: bool,
    tolerance: Tolerance,
}

fn prepare<T: cl_fwht::Scalar + Scalar>(setup: &Setup) -> Result<Box<dyn Trial>> {
    let Setup { id, queue, .. } = setup;
    let [batch, length] = id.dimensions(["BATCH", "LENGTH"])?;
    let (spec, in_place) = (&Spec::new(length).with_batch(batch), id.has("in-place"));
    let plan = setup.kernel().map_or_else(|| Plan::new(queue, spec), |name| Plan::with_variant(queue, spec, name))?;
    setup.require_room::<T>(&[plan.input_len(), if in_place { 0 } else { plan.output_len() }])?;

    let (low, high, tolerance) = match id.has("classic") {
        true => (0.0, 255.0, Tolerance::CLASSIC_RELATIVE_L2),
        false => (-4.0, 4.0, Tolerance::butterfly::<T>(length)),
    };
    let values = random::uniform(setup.seed_for(0), plan.input_len(), T::nearest(low)..T::nearest(high));
    let (input, output) = match in_place {
        true => (Operand::in_place(setup, values)?, None),
        false => (Operand::input(setup, values)?, Some(Operand::output(setup, plan.output_len())?)),
    };
    Ok(Box::new(Transform { plan, length, input, output, on_host: setup.on_host(), tolerance }))
}

impl<T: cl_fwht::Scalar + Scalar> Trial for Transform<T> {
    fn variant(&self) -> &'static str {
        self.plan.variant()
    }

    fn operands(&mut self) -> Vec<&mut dyn Audit> {
        std::iter::once(&mut self.input).chain(&mut self.output).map(|operand| operand as _).collect()
    }

    fn run(&mut self) -> Result<Duration> {
        let Self { plan, input, .. } = self;
        Ok(match (&mut self.output, self.on_host) {
            (Some(output), false) => plan.enqueue(input.view(), output.view_mut())?.device_time()?,
            (None, false) => plan.enqueue_in_place(input.view_mut())?.device_time()?,
            (Some(output), true) => plan.run(input.slice(), output.slice_mut()).map(|()| Duration::ZERO)?,
            (None, true) => plan.run_in_place(input.slice_mut()).map(|()| Duration::ZERO)?,
        })
    }

    fn verify(&self) -> Result<f64> {
        let (input, actual) = (self.input.initial(), self.output.as_ref().unwrap_or(&self.input).result());
        if self.length > 1 << 22 && input.len() == self.length {
            return verify_as_a_square(input, actual, self.tolerance);
        }
        let chunk = self.length.max(1 << 16);
        worst(input.par_chunks(chunk).zip(actual.par_chunks(chunk)).enumerate().map(|(index, (input, actual))| {
            let expected = Hadamard::new(self.length).with_batch(input.len() / self.length).apply(input)?;
            error_of(actual, &expected, self.tolerance, format_args!("from element {} on", index * chunk))
        }))
    }
}

/// Checks one long transform on all cores: folded into a matrix, it is a transform of the rows and then the columns.
fn verify_as_a_square<T: Scalar>(input: &[T], actual: &[T], tolerance: Tolerance) -> Result<f64> {
    let width = 1 << (input.len().ilog2() / 2);
    let rows = input.par_chunks(width).map(|row| Hadamard::new(width).apply(row)).collect::<Result<Vec<_>, _>>()?;
    worst((0..width).into_par_iter().map(|column| {
        let expected = Hadamard::new(rows.len()).apply(&rows.iter().map(|row| row[column]).collect::<Vec<_>>())?;
        let results: Vec<T> = actual[column..].iter().step_by(width).copied().collect();
        error_of(&results, &expected, tolerance, format_args!("among elements {column} + {width} i"))
    }))
}

/// The relative L2 error of a part, if it passes.
fn error_of<T: Scalar>(actual: &[T], expected: &[f64], tolerance: Tolerance, part: std::fmt::Arguments) -> Result<f64> {
    let comparison = passing(compare(actual, expected, tolerance));
    comparison
        .map(|passed| passed.relative_l2_error())
        .map_err(|problem| Problem::wrong(format_args!("{part}: {problem}")))
}

/// The first failure, or else the largest error.
fn worst(parts: impl IndexedParallelIterator<Item = Result<f64>>) -> Result<f64> {
    parts.reduce(|| Ok(0.0), |earlier, later| Ok(earlier?.max(later?)))
}
