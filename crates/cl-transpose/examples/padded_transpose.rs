//! The classic case: 4096 rows of 256 `f32`, into rows that are padded by 32, timed over 100 runs.

use cl_transpose::{Buffer, Event, Plan, Queue, Spec};
use cl_verify::{Tolerance, assert_close, random, reference};

const ROWS: usize = 4096;
const COLUMNS: usize = 256;
const OUTPUT_STRIDE: usize = ROWS + 32;
const RUNS: u32 = 100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let queue = Queue::new()?;
    let plan = Plan::<f32>::new(&queue, &Spec::new(ROWS, COLUMNS).with_row_strides(COLUMNS, OUTPUT_STRIDE))?;

    let matrix = random::uniform(1, ROWS * COLUMNS, 0.0f32..10.0);
    let mut expected = vec![-1.0; COLUMNS * OUTPUT_STRIDE];
    let input = Buffer::from_slice(&queue, &matrix)?;
    let mut output = Buffer::from_slice(&queue, &expected)?;

    plan.enqueue(&input, &mut output)?.wait()?;
    let mut runs = Event::empty();
    for _ in 0..RUNS {
        runs = runs.then(plan.enqueue(&input, &mut output)?);
    }
    let time = runs.device_time()? / RUNS;

    // The padding keeps its -1 on both sides of the comparison.
    reference::Transpose::new(ROWS, COLUMNS).with_row_strides(COLUMNS, OUTPUT_STRIDE).apply(&matrix, &mut expected)?;
    assert_close(&output.to_vec()?, &expected, Tolerance::exact());

    let rate = 2.0 * size_of_val(&matrix[..]) as f64 / time.as_secs_f64() / 1e9;
    println!(
        "{}: correct, {time:.1?} a run, {rate:.1} GB/s read and written (it may fit in cache)",
        queue.device().name()
    );
    Ok(())
}
