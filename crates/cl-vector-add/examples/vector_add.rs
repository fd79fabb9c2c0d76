//! Adds two vectors of 11,444,777 floats on the best device, and checks every sum.

use cl_vector_add::{Buffer, Plan, Queue};
use cl_verify::{Tolerance, assert_close, random, reference};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const LEN: usize = 11_444_777;
    let [a, b] = [1, 2].map(|seed| random::uniform(seed, LEN, 0.0f32..123.0));

    let queue = Queue::new()?;
    let inputs = [Buffer::from_slice(&queue, &a)?, Buffer::from_slice(&queue, &b)?];
    let mut sum = Buffer::filled(&queue, LEN, f32::NAN)?;
    let time = Plan::new(&queue)?.enqueue(&inputs[0], &inputs[1], &mut sum)?.device_time()?;

    assert_close(&sum.to_vec()?, &reference::add(&a, &b)?, Tolerance::absolute(0.001));
    println!("{LEN} right sums in {time:.1?} on {}", queue.device());
    Ok(())
}
