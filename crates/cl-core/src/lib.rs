//! OpenCL devices, queues, buffers, programs and timing: the layer under the clkit algorithms. Their
//! [launches](launch) can also go through [CUDA](cuda).
//!
//! It needs no SDK, since the system's OpenCL library is loaded at run time, and every type may be shared between
//! threads. Most programs need only [`Queue::new`] and an algorithm crate. To run a kernel of your own:
//!
//! ```
//! use cl_core::{Buffer, Program, Queue, Source};
//!
//! const SCALE: &str = "
//!     kernel void scale(global float *data, ulong len, float factor) {
//!         if (get_global_id(0) < len) data[get_global_id(0)] *= factor;
//!     }";
//!
//! let queue = Queue::new()?;
//! let data = Buffer::from_slice(&queue, &[1.0f32, 2.0, 3.0])?;
//! let group = queue.limits().group_size(32);
//! let scale = Program::build(&queue, &Source::new(SCALE))?.kernel("scale", [group])?;
//! // SAFETY: the arguments match the kernel's, and it stays within the length that it is given.
//! let event = unsafe { scale.launch([data.len().div_ceil(group)], &[&data, &3u64, &10.0f32]) }?;
//! println!("{:?} on {}", event.device_time()?, queue.device().name());
//! assert_eq!(data.to_vec()?, [10.0, 20.0, 30.0]);
//! # Ok::<(), cl_core::Error>(())
//! ```

mod argument;
mod buffer;
mod clock;
mod codes;
mod context;
pub mod cuda;
mod device;
mod element;
mod error;
mod event;
mod fallback;
mod handle;
pub mod host;
mod interop;
mod kernel;
pub mod launch;
mod opencl;
mod program;
mod queue;
mod queue_driver;
mod quirks;
mod utilities;
mod view;

pub use argument::{Argument, LocalMemory};
pub use buffer::Buffer;
pub use device::{Device, DeviceInfo, DeviceKind, Limits, PassedOver, VectorWidths};
pub use element::{Element, Number};
pub use error::{Error, Result};
pub use event::Event;
pub use fallback::Fallback;
pub use half::{bf16, f16};
pub use kernel::Kernel;
pub use program::{Program, Source};
pub use queue::Queue;
pub use utilities::{LapTimer, round_up};
pub use view::{View, ViewMut};
