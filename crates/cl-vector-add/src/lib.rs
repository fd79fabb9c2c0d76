//! Element-wise addition on any OpenCL device, at the speed of its memory.
//!
//! ```
//! use cl_vector_add::{Queue, add};
//!
//! let queue = Queue::new()?;
//! assert_eq!(add(&queue, &[1.0f32, 2.0], &[10.0, 20.0])?, [11.0, 22.0]);
//! # Ok::<(), cl_vector_add::Error>(())
//! ```
//!
//! Every [`Number`] works: `f16`, `bf16`, `f32`, `f64` (where the device has it) and the integers, which wrap. A float
//! sum equals the host's bit for bit, except that a device may flush subnormals to zero and choose a NaN's payload.
//!
//! For data that stays on the device, or an output of your own, use a [`Plan`]. For CUDA memory, use a [`CudaPlan`].

mod adder;
mod cuda_plan;
mod plan;
mod policy;

pub use cl_core::{
    Buffer, Device, DeviceKind, Error, Event, Fallback, Limits, Number, Queue, Result, View, ViewMut, bf16, cuda, f16,
};
pub use cuda_plan::CudaPlan;
pub use plan::Plan;

/// The sums of `a` and `b`, which must be equally long. They may be larger than the device's memory.
pub fn add<T: Number>(queue: &Queue, a: &[T], b: &[T]) -> Result<Vec<T>> {
    let mut sum = cl_core::host::zeroed(a.len())?;
    Plan::new(queue)?.run(a, b, &mut sum)?;
    Ok(sum)
}
