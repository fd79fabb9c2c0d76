//! Tests of the public API, on the default device.

mod case;
mod factors;
mod few_rows;
mod host;
mod large_factors;
mod layouts;
mod lengths;
mod limits;
mod properties;
mod published;
mod range;
mod refusals;
mod streaming;
mod types;

use cl_fwht::Queue;

fn queue() -> Queue {
    Queue::new().expect("these tests need an OpenCL device")
}
