//! The host's public face.

use std::marker::PhantomData;
use std::ptr;

use cl_core::host::{Cores, require_len, zeroed};
use cl_core::{Error, Result};

use super::job::Job;
use super::kernels::Variant;
use super::side::Side;
use crate::element::Format;
use crate::problem::Problem;
use crate::{Scalar, Spec};

/// The transforms of one [`Spec`] on the host's own cores. It needs no driver, and compiles nothing.
///
/// It is cheap to make, and threads may share it. It gives the same bits with every variant and any number of threads,
/// though a device may round otherwise. Operands may be longer than it needs; the rest is left untouched.
///
/// ```
/// use cl_fwht::{HostPlan, Spec};
///
/// let mut rows = [1.0f32, 1.0, 1.0, 1.0, 1.0, 2.0, 3.0, 4.0];
/// HostPlan::new(&Spec::new(4).with_batch(2))?.run_in_place(&mut rows)?;
/// assert_eq!(rows, [4.0, 0.0, 0.0, 0.0, 10.0, -2.0, -4.0, 0.0]);
/// # Ok::<(), cl_fwht::Error>(())
/// ```
#[derive(Debug)]
pub struct HostPlan<'a, T> {
    problem: Problem,
    pub(super) variant: &'static Variant,
    cores: Cores<'a>,
    element: PhantomData<T>,
}

impl<'a, T: Scalar> HostPlan<'a, T> {
    /// Checks `spec`, and takes the widest vectors that the processor has.
    pub fn new(spec: &Spec) -> Result<Self> {
        Self::with(spec, Variant::best())
    }

    /// As [`new`](Self::new), with one of the [`variants`](Self::variants), to test or time it.
    pub fn with_variant(spec: &Spec, name: &str) -> Result<Self> {
        let unknown = || Error::invalid(format!("no variant {name:?} here; there are {}", Self::variants().join(", ")));
        Self::with(spec, Variant::available().find(|variant| variant.name == name).ok_or_else(unknown)?)
    }

    /// The variants that this processor can run, the default first: some of `avx512`, `avx2`, `neon` and `plain`.
    pub fn variants() -> Vec<&'static str> {
        Variant::available().map(|variant| variant.name).collect()
    }

    /// Uses at most `threads` threads. By default a large batch uses every core, and a small one only the caller's.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { cores: self.cores.with_threads(threads), ..self }
    }

    /// Uses `cores`, which can also cancel the work.
    #[must_use]
    pub fn with_cores(self, cores: Cores<'a>) -> Self {
        Self { cores, ..self }
    }

    /// The variant that it runs.
    pub fn variant(&self) -> &'static str {
        self.variant.name
    }

    /// The elements that the input spans, from its first to its last.
    pub fn input_len(&self) -> usize {
        self.problem.input.span().end
    }

    /// The elements that the output spans, and the data of a transform in place.
    pub fn output_len(&self) -> usize {
        self.problem.output.span().end
    }

    /// Transforms `input` into `output`. If an `i32` result does not fit, it fails and writes nothing.
    pub fn run(&self, input: &[T], output: &mut [T]) -> Result<()> {
        require_len("the input", input.len(), self.input_len())?;
        require_len("the output", output.len(), self.output_len())?;
        check_fits(&self.problem, input, self.cores)?;
        // SAFETY: the slices hold the regions, and the output is borrowed exclusively.
        unsafe { run(&self.problem, self.variant, self.cores, input.as_ptr().cast(), output.as_mut_ptr().cast()) }
    }

    /// As [`run`](Self::run), in place. The input and the output must have the same stride.
    pub fn run_in_place(&self, data: &mut [T]) -> Result<()> {
        self.problem.check_in_place()?;
        require_len("the data", data.len(), self.output_len())?;
        check_fits(&self.problem, data, self.cores)?;
        let start = data.as_mut_ptr().cast();
        // SAFETY: the slice holds both regions, which have the same strides, and it is borrowed exclusively.
        unsafe { run(&self.problem, self.variant, self.cores, start, start) }
    }

    fn with(spec: &Spec, variant: &'static Variant) -> Result<Self> {
        Ok(Self { problem: Problem::new(spec, T::FORMAT)?, variant, cores: Cores::all(), element: PhantomData })
    }
}

/// As [`transform`](crate::transform), on the host's own cores and with no driver.
pub fn transform_on_host<T: Scalar>(input: &[T], spec: &Spec) -> Result<Vec<T>> {
    let plan = HostPlan::new(spec)?;
    plan.problem.check_reads_all_of(input.len())?;
    let mut output = zeroed(plan.output_len())?;
    plan.run(input, &mut output)?;
    Ok(output)
}

/// Fails if `input` is of `i32`, and a result would not fit that type.
///
/// Unless the values are plainly small enough, the transform is tried in `f64` and not stored. That is exact wherever
/// the results fit, since no sum on the way then has over 41 bits, and elsewhere it errs too little to hide an overflow.
pub(crate) fn check_fits<T: Scalar>(problem: &Problem, input: &[T], cores: Cores) -> Result<()> {
    if T::FORMAT == Format::I32 { check_i32_fits(problem, bytemuck::cast_slice(input), cores) } else { Ok(()) }
}

fn check_i32_fits(problem: &Problem, input: &[i32], cores: Cores) -> Result<()> {
    let read = problem.input.span().end;
    require_len("the input", input.len(), read)?;
    let largest = input[..read].iter().fold(0, |largest, value| value.unsigned_abs().max(largest));
    if i32::try_from(u64::from(largest) * problem.input.rows as u64).is_ok() {
        return Ok(());
    }
    // SAFETY: the input holds its region, and nothing is written.
    unsafe { run(problem, Variant::best(), cores, input.as_ptr().cast(), ptr::null_mut()) }
}

/// Not generic, so that the kernels are compiled and optimised in this crate alone.
///
/// # Safety
///
/// As for [`Job::run`], but that the output of an `i32` problem may be null.
unsafe fn run(problem: &Problem, variant: &Variant, cores: Cores, input: *const u8, output: *mut u8) -> Result<()> {
    if problem.whole.is_empty() {
        return Ok(());
    }
    let input = Side::new(input.cast_mut(), problem.format, problem.input, problem.length());
    let output = Side::new(output, problem.format, problem.output, problem.length());
    // SAFETY: as the caller promises.
    unsafe {
        match problem.format {
            Format::F16 | Format::Bf16 | Format::F32 => {
                Job { problem, kernels: &variant.f32, cores }.run(input, output)
            }
            Format::F64 | Format::I32 => Job { problem, kernels: &variant.f64, cores }.run(input, output),
        }
    }
}
