//! Copying a region of host bytes to and from a packed range of device bytes.

use std::ops::Range;
use std::ptr;

use opencl3::command_queue::{CL_BLOCKING, enqueue_read_buffer, enqueue_write_buffer};
use rayon::prelude::*;

use super::Region;
use super::memory::copy_past_cache;
use super::pinned::{PinnedRing, RingShape};
use crate::{Event, Queue, Result, View, ViewMut};

/// Below this, the driver's own copy takes about a millisecond, which is not worth pinning memory for.
const PINNED_FROM: usize = 8 << 20;

fn driver_copies(queue: &Queue, region: &Region) -> bool {
    region.span().len() == region.len() && (queue.limits().shares_host_memory || region.len() < PINNED_FROM)
}

/// The parts that go through the slots. A short transfer is split too, so that its copying and sending overlap.
fn chunks(len: usize, ring: RingShape) -> impl Iterator<Item = Range<usize>> {
    let size = len.div_ceil(ring.slots).next_multiple_of(PINNED_FROM / 2).min(ring.slot_bytes);
    (0..len).step_by(size).map(move |start| start..len.min(start + size))
}

/// Returns when `host` is no longer needed; the last chunks may still be on their way.
pub(crate) fn upload(
    mut device: ViewMut<'_, u8>,
    host: &[u8],
    region: Region,
    own: Option<&mut PinnedRing>,
) -> Result<()> {
    let (queue, len) = (device.as_view().queue().clone(), device.len());
    if len == 0 {
        return Ok(());
    }
    if own.is_none() && driver_copies(&queue, &region) {
        let (raw, from) = (device.as_view().raw(), host[region.span()][..len].as_ptr().cast());
        // SAFETY: both ranges hold `len` bytes, and a blocking write is done with the host's when it returns.
        return unsafe {
            let write =
                enqueue_write_buffer(queue.as_raw(), raw, CL_BLOCKING, device.offset(), len, from, 0, ptr::null());
            Event::adopt(write, "write to the device").map(drop)
        };
    }
    PinnedRing::with(&queue, own, |ring| {
        let shape = ring.shape;
        for packed in chunks(len, shape) {
            let slot = ring.slot(&queue, ring.next)?;
            gather(&mut slot.bytes()?[..packed.len()], packed.start, host, &region, shape.task_bytes);
            slot.send(device.view_mut(packed)?)?;
            ring.next = (ring.next + 1) % shape.slots;
        }
        Ok(())
    })
}

/// Waits for earlier work on the queue, and returns when `host` has the result.
pub(crate) fn download(
    device: View<'_, u8>,
    host: &mut [u8],
    region: Region,
    own: Option<&mut PinnedRing>,
) -> Result<()> {
    let (queue, len) = (device.queue(), device.len());
    if len == 0 {
        return Ok(());
    }
    if own.is_none() && driver_copies(queue, &region) {
        let (raw, to) = (device.raw(), host[region.span()][..len].as_mut_ptr().cast());
        // SAFETY: both ranges hold `len` bytes, and a blocking read is done with the host's when it returns.
        return unsafe {
            let read = enqueue_read_buffer(queue.as_raw(), raw, CL_BLOCKING, device.offset(), len, to, 0, ptr::null());
            Event::adopt(read, "read from the device").map(drop)
        };
    }
    PinnedRing::with(queue, own, |ring| {
        let shape = ring.shape;
        let mut requests = (ring.next..).zip(chunks(len, shape));
        let mut ahead = shape.slots;
        for (turn, packed) in (ring.next..).zip(chunks(len, shape)) {
            for (turn, packed) in requests.by_ref().take(std::mem::replace(&mut ahead, 1)) {
                ring.slot(queue, turn)?.receive(device.view(packed)?)?;
            }
            let arrived = &ring.slot(queue, turn)?.bytes()?[..packed.len()];
            scatter(arrived, packed.start, host, 0, &region, shape.task_bytes);
        }
        Ok(())
    })
}

/// Fills `packed` with the region's bytes from its `start`th on.
fn gather(packed: &mut [u8], start: usize, host: &[u8], region: &Region, task_bytes: usize) {
    packed.par_chunks_mut(task_bytes).enumerate().for_each(|(task, packed)| {
        let (start, mut filled) = (start + task * task_bytes, 0);
        for run in region.runs(start..start + packed.len()) {
            packed[filled..][..run.len()].copy_from_slice(&host[run.clone()]);
            filled += run.len();
        }
    });
}

/// The reverse of `gather`. `host` is the part of the slice from position `base` on.
fn scatter(packed: &[u8], start: usize, host: &mut [u8], base: usize, region: &Region, task_bytes: usize) {
    if packed.len() > task_bytes {
        // Positions rise with the packed order, so the two halves write to separate parts of the slice.
        let (front, back) = packed.split_at(packed.len() / 2);
        let middle = region.position(start + front.len());
        let (before, after) = host.split_at_mut(middle - base);
        rayon::join(
            || scatter(front, start, before, base, region, task_bytes),
            || scatter(back, start + front.len(), after, middle, region, task_bytes),
        );
        return;
    }
    let mut taken = 0;
    for run in region.runs(start..start + packed.len()) {
        copy_past_cache(&mut host[run.start - base..run.end - base], &packed[taken..][..run.len()]);
        taken += run.len();
    }
}
