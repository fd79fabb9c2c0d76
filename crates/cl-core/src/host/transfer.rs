//! Copying a region of host bytes to and from a packed range of device bytes.
//!
//! The driver copies a small region without gaps by itself. Any other goes in chunks through a ring of pinned slots, so
//! that the host's cores work on one chunk while the link carries the others.

use std::ops::Range;

use opencl_sys::CL_BLOCKING;

use super::Region;
use super::packing::{gather, scatter};
use super::pinned::{PinnedRing, RingShape};
use crate::opencl::{enqueue_read_buffer, enqueue_write_buffer};
use crate::{Event, Queue, Result, View, ViewMut};

/// Below this many bytes, the driver's own copy takes about a millisecond, which is not worth pinning memory for.
const PINNED_FROM: usize = 8 << 20;

/// Returns when `host` is no longer needed; the last chunks may still be on their way.
pub(crate) fn upload(device: ViewMut<'_, u8>, host: &[u8], region: Region, own: Option<&mut PinnedRing>) -> Result<()> {
    let queue = device.as_view().queue().clone();
    if device.is_empty() {
        Ok(())
    } else if own.is_none() && driver_copies(&queue, &region) {
        upload_by_driver(device, &host[region.span()])
    } else {
        PinnedRing::with(&queue, own, |ring| upload_through(ring, device, host, &region))
    }
}

/// Waits for earlier work on the queue, and returns when `host` has the result.
pub(crate) fn download(
    device: View<'_, u8>,
    host: &mut [u8],
    region: Region,
    own: Option<&mut PinnedRing>,
) -> Result<()> {
    if device.is_empty() {
        Ok(())
    } else if own.is_none() && driver_copies(device.queue(), &region) {
        download_by_driver(device, &mut host[region.span()])
    } else {
        PinnedRing::with(device.queue(), own, |ring| download_through(ring, device, host, &region))
    }
}

fn driver_copies(queue: &Queue, region: &Region) -> bool {
    let has_no_gaps = region.span().len() == region.len();
    has_no_gaps && (queue.limits().shares_host_memory || region.len() < PINNED_FROM)
}

fn upload_by_driver(device: ViewMut<'_, u8>, host: &[u8]) -> Result<()> {
    let device = device.as_view();
    let (queue, len) = (device.queue().as_raw(), device.len());
    let from = host[..len].as_ptr().cast();
    // SAFETY: both ranges hold `len` bytes, and a blocking write is done with the host's when it returns.
    unsafe {
        let write = enqueue_write_buffer(queue, device.raw(), CL_BLOCKING, device.offset(), len, from);
        Event::adopt(write, "write to the device").map(drop)
    }
}

fn download_by_driver(device: View<'_, u8>, host: &mut [u8]) -> Result<()> {
    let (queue, len) = (device.queue().as_raw(), device.len());
    let to = host[..len].as_mut_ptr().cast();
    // SAFETY: both ranges hold `len` bytes, and a blocking read is done with the host's when it returns.
    unsafe {
        let read = enqueue_read_buffer(queue, device.raw(), CL_BLOCKING, device.offset(), len, to);
        Event::adopt(read, "read from the device").map(drop)
    }
}

fn upload_through(ring: &mut PinnedRing, mut device: ViewMut<'_, u8>, host: &[u8], region: &Region) -> Result<()> {
    let (queue, shape) = (device.as_view().queue().clone(), ring.shape);
    for chunk in chunks(device.len(), shape) {
        let slot = ring.slot(&queue, ring.next)?;
        gather(&mut slot.bytes()?[..chunk.len()], chunk.start, host, region, shape.task_bytes);
        slot.send(device.view_mut(chunk)?)?;
        ring.next = (ring.next + 1) % shape.slots;
    }
    Ok(())
}

/// Every slot is first asked for a chunk. Each that is emptied is then asked for the next chunk that has none.
fn download_through(ring: &mut PinnedRing, device: View<'_, u8>, host: &mut [u8], region: &Region) -> Result<()> {
    let (queue, shape, first_turn) = (device.queue(), ring.shape, ring.next);
    let turns = || (first_turn..).zip(chunks(device.len(), shape));
    let mut unasked = turns();
    for (turn, chunk) in unasked.by_ref().take(shape.slots) {
        ring.slot(queue, turn)?.receive(device.view(chunk)?)?;
    }
    for (turn, chunk) in turns() {
        let emptied = ring.slot(queue, turn)?;
        scatter(&emptied.bytes()?[..chunk.len()], chunk.start, host, region, shape.task_bytes);
        if let Some((_, later_chunk)) = unasked.next() {
            emptied.receive(device.view(later_chunk)?)?;
        }
    }
    Ok(())
}

/// The parts that go through the slots. A short transfer is split too, so that its copying and sending overlap.
fn chunks(len: usize, ring: RingShape) -> impl Iterator<Item = Range<usize>> {
    let size = len.div_ceil(ring.slots).next_multiple_of(PINNED_FROM / 2).min(ring.slot_bytes);
    (0..len).step_by(size).map(move |start| start..len.min(start + size))
}
