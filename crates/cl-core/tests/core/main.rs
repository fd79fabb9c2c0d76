//! cl-core on the default device.

mod buffers;
mod devices;
mod interop;
mod kernels;
mod staging;

use cl_core::{Queue, Result};

fn queue() -> Queue {
    Queue::new().unwrap()
}

/// The default device, acting as a discrete one: every host slice is copied through pinned memory.
fn copying_queue() -> Queue {
    queue().with_limits(|limits| limits.shares_host_memory = false)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "no {cause:?} in {message:?}");
}
