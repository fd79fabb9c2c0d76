//! Matrix transposition on any OpenCL device, at close to the speed of a copy.
//!
//! ```
//! use cl_transpose::{Queue, transpose};
//!
//! let queue = Queue::new()?;
//! let two_by_three = [1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0];
//! assert_eq!(transpose(&queue, &two_by_three, 2, 3)?, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
//! # Ok::<(), cl_transpose::Error>(())
//! ```
//!
//! Matrices are row-major. Every [`Element`] works on every device, since elements move bit for bit: an `f64` needs no
//! `f64` arithmetic, and a complex number is an array such as `[f32; 2]`.
//!
//! For batches, padded rows, squares in place or data that stays on the device, give a [`Spec`] to a [`Plan`]. For CUDA
//! memory, give it to a [`CudaPlan`].

mod cuda_plan;
mod host;
mod launch;
mod layout;
mod plan;
mod policy;
mod spec;
mod transposer;

pub use cl_core::{
    Buffer, Device, DeviceKind, Element, Error, Event, Fallback, Limits, Queue, Result, View, ViewMut, bf16, cuda, f16,
};
pub use cuda_plan::CudaPlan;
pub use plan::Plan;
pub use spec::Spec;

/// The transpose of `input`, which is exactly `rows` rows of `columns`. It may be larger than the device's memory.
pub fn transpose<T: Element>(queue: &Queue, input: &[T], rows: usize, columns: usize) -> Result<Vec<T>> {
    if rows.checked_mul(columns) != Some(input.len()) {
        return Err(Error::invalid(format!("the input has {} elements, not {rows} x {columns}", input.len())));
    }
    let mut output = cl_core::host::zeroed(input.len())?;
    Plan::new(queue, &Spec::new(rows, columns))?.run(input, &mut output)?;
    Ok(output)
}
