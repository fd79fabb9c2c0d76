//! The fast Walsh-Hadamard transform on any OpenCL device, at the speed of a copy, or on the host with no driver.
//!
//! ```
//! use cl_fwht::{Queue, Spec};
//!
//! let queue = Queue::new()?;
//! let spectrum = cl_fwht::transform(&queue, &[1.0f32, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0], &Spec::new(8))?;
//! assert_eq!(spectrum, [4.0, 2.0, 0.0, -2.0, 0.0, 2.0, 0.0, 2.0]);
//! # Ok::<(), cl_fwht::Error>(())
//! ```
//!
//! A [`Spec`] describes a batch of transforms along rows or columns, with their [`Order`], [`Scale`], signs and
//! direction. Lengths are powers of two up to 2³⁰, or such a power times the order of a [`Factor`], as 3072, 11008 and
//! 14336 are. A [`Plan`] compiles once and runs on host slices or device buffers of any [`Scalar`]. A
//! [`HostPlan`] runs on the host's own cores.

mod candidate;
mod cuda_plan;
mod element;
mod factor;
mod factor_table;
mod field;
mod host;
mod layout;
mod length;
mod pass;
mod pipeline;
mod plan;
mod policy;
mod problem;
mod queued;
mod range;
mod sign_packer;
mod source;
mod spec;
mod stack;
mod step;

pub use cl_core::host::Cores;
pub use cl_core::{
    Buffer, Device, DeviceKind, Error, Event, Fallback, Limits, Queue, Result, View, ViewMut, bf16, cuda, f16,
};
pub use cuda_plan::{CudaOptions, CudaPlan};
pub use element::Scalar;
pub use factor::Factor;
pub use host::plan::{HostPlan, transform_on_host};
pub use length::MAX_LENGTH;
pub use plan::Plan;
pub use spec::{Order, Scale, Spec};

/// Returns the transforms of `input` that `spec` describes. To run many, or in place, make a [`Plan`].
///
/// Fails if `input` holds more than that, beyond the gap after its last row, so that no value is dropped unnoticed.
pub fn transform<T: Scalar>(queue: &Queue, input: &[T], spec: &Spec) -> Result<Vec<T>> {
    let plan = Plan::new(queue, spec)?;
    plan.problem().check_reads_all_of(input.len())?;
    let mut output = cl_core::host::zeroed(plan.output_len())?;
    plan.run(input, &mut output)?;
    Ok(output)
}
