//! The classic case: 1024 `f32` values, transformed in place and compared with an `f64` reference.

use cl_fwht::{Buffer, Plan, Queue, Spec};
use cl_verify::reference::Hadamard;
use cl_verify::{Tolerance, assert_close, random};

const LENGTH: usize = 1024;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let queue = Queue::new()?;
    let values = random::uniform(1, LENGTH, 0.0f32..255.0);

    let plan = Plan::new(&queue, &Spec::new(LENGTH))?;
    let mut data = Buffer::from_slice(&queue, &values)?;
    let time = plan.enqueue_in_place(&mut data)?.device_time()?;

    assert_close(&data.to_vec()?, &Hadamard::new(LENGTH).apply(&values)?, Tolerance::CLASSIC_RELATIVE_L2);
    println!("{LENGTH} values transformed correctly in {time:?} on {}", queue.device().name());
    Ok(())
}
