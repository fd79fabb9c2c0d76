//! Several pieces at once. A lane is a thread with its own queue, pinned memory and device memory, so that one lane's
//! upload overlaps another's download.

use std::num::NonZero;
use std::ops::Range;
use std::{panic, thread};

use parking_lot::Mutex;

use super::Staging;
use super::pinned::RingShape;
use crate::{Element, Queue, Result};

/// These keep up with an H100's link, where the host's memory does.
const MOST_LANES: usize = 8;

/// Cuts `output` into pieces that fit on the device, and calls `work` with each and with its place, in any order.
///
/// For a device that needs copies, several threads take part, each with a queue of its own. So each first calls
/// `prepare` to get its kernels for that queue. After an error, the values of `output` are unspecified.
///
/// ```
/// use cl_core::host::{Region, in_pieces};
///
/// let (input, mut output) = (vec![7u32; 1000], vec![0; 1000]);
/// in_pieces(&cl_core::Queue::new()?, &mut output, |_queue| Ok(()), |(), staging, place, piece| {
///     let all = Region::contiguous(0, piece.len());
///     staging.run([(&input[place], all)], (piece, all), |[from], mut to| to.view.copy_from(from.view).map(drop))
/// })?;
/// assert_eq!(output, input);
/// # Ok::<(), cl_core::Error>(())
/// ```
pub fn in_pieces<T: Element, K>(
    queue: &Queue,
    output: &mut [T],
    prepare: impl Fn(&Queue) -> Result<K> + Sync,
    work: impl Fn(&K, &mut Staging, Range<usize>, &mut [T]) -> Result<()> + Sync,
) -> Result<()> {
    let mut alone = Staging::new(queue);
    let (fitting, slot_len) = (alone.piece_len::<T>(), RingShape::ONE_CORE.slot_bytes / size_of::<T>());
    let lanes = match output.len() / slot_len {
        slots @ 2.. if !queue.limits().shares_host_memory => {
            // Two even on one core, since a lane spends part of its time waiting for the link.
            thread::available_parallelism().map_or(1, NonZero::get).clamp(2, MOST_LANES).min(slots)
        }
        _ => 1,
    };
    // The lanes share the device's memory.
    let len = if lanes > 1 { slot_len.min(fitting.div_ceil(lanes)) } else { fitting };
    let pieces = Mutex::new((0..).step_by(len).zip(output.chunks_mut(len)));
    let take_pieces = |staging: &mut Staging| {
        let kernels = prepare(staging.queue())?;
        std::iter::from_fn(|| pieces.lock().next())
            .try_for_each(|(start, piece)| work(&kernels, staging, start..start + piece.len(), piece))
    };
    if lanes == 1 { take_pieces(&mut alone) } else { on_lanes(queue, lanes, &take_pieces) }
}

fn on_lanes(queue: &Queue, lanes: usize, take_pieces: &(dyn Fn(&mut Staging) -> Result<()> + Sync)) -> Result<()> {
    let run_lane = || {
        let idle = queue.idle_lanes().lock().pop();
        let mut lane = idle.map_or_else(|| queue.sibling().map(Staging::for_lane), Ok)?;
        lane.keep_to(queue.limits());
        let lane_queue = lane.queue().clone();
        take_pieces(&mut lane)?;
        // `work` may have put another in its place, which later calls must not get.
        if lane.is_lane_on(&lane_queue) {
            queue.idle_lanes().lock().push(lane);
        }
        Ok(())
    };
    thread::scope(|scope| {
        // A thread that cannot be started leaves its pieces to the others.
        let others: Vec<_> = (1..lanes).flat_map(|_| thread::Builder::new().spawn_scoped(scope, run_lane)).collect();
        let own = run_lane();
        others
            .into_iter()
            .map(|lane| lane.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .fold(own, Result::and)
    })
}
