//! Page-locked host memory, which a discrete GPU reads and writes several times faster than ordinary memory.

use std::sync::Arc;
use std::{ptr, slice};

use opencl_sys::{CL_BLOCKING, CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE, CL_NON_BLOCKING};

use crate::error::During;
use crate::handle::Handle;
use crate::opencl::{
    create_buffer, enqueue_map_buffer, enqueue_read_buffer, enqueue_unmap_mem_object, enqueue_write_buffer, finish,
    release_mem_object,
};
use crate::{Event, Queue, Result, View, ViewMut};

/// The size of a ring, and how its slots are filled.
#[derive(Debug, Clone, Copy)]
pub(super) struct RingShape {
    pub(super) slots: usize,
    pub(super) slot_bytes: usize,
    /// What one thread copies at a time.
    pub(super) task_bytes: usize,
}

impl RingShape {
    /// Large slots, since each costs waking every core: on 16 cores, slots of 8 MiB take half as long again.
    pub(super) const ALL_CORES: Self = Self { slots: 4, slot_bytes: 32 << 20, task_bytes: 256 << 10 };
    /// Small enough that all lanes' slots stay in the cache. Adding 2^28 `f32` on an H100 takes a tenth longer
    /// with 2 MiB, and two fifths longer with 16 MiB.
    pub(super) const ONE_CORE: Self = Self { slots: 2, slot_bytes: 4 << 20, task_bytes: 4 << 20 };
}

/// Slots that are used in turn, so that the host works on one while the link works on the others.
#[derive(Debug)]
pub(crate) struct PinnedRing {
    pub(super) shape: RingShape,
    slots: Vec<Option<Slot>>,
    /// The slot after the last one that an upload filled; that upload may still be under way.
    pub(super) next: usize,
}

impl PinnedRing {
    pub(super) fn new(shape: RingShape) -> Self {
        Self { shape, slots: (0..shape.slots).map(|_| None).collect(), next: 0 }
    }

    /// Runs `transfer` with `own` or, without one, with a ring for all cores that no other thread is using.
    pub(super) fn with(
        queue: &Queue,
        own: Option<&mut Self>,
        transfer: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Some(ring) = own {
            return transfer(ring);
        }
        let idle = &queue.context().idle_rings;
        let mut ring = idle.lock().pop().unwrap_or_else(|| Self::new(RingShape::ALL_CORES));
        transfer(&mut ring)?;
        idle.lock().push(ring);
        Ok(())
    }

    /// The slot for turn `turn`, pinned on first use.
    pub(super) fn slot(&mut self, queue: &Queue, turn: usize) -> Result<&mut Slot> {
        match &mut self.slots[turn % self.shape.slots] {
            Some(slot) => Ok(slot),
            empty => Ok(empty.insert(Slot::pin(queue, self.shape.slot_bytes)?)),
        }
    }
}

#[derive(Debug)]
pub(super) struct Slot {
    memory: *mut u8,
    len: usize,
    /// The last transfer that used it.
    pub(super) pending: Event,
    buffer: Handle,
    mapped_on: Arc<Handle>,
}

// SAFETY: the slot owns its mapping, which belongs to no thread.
unsafe impl Send for Slot {}
// SAFETY: only methods that borrow the slot exclusively touch the mapping.
unsafe impl Sync for Slot {}

impl Slot {
    fn pin(queue: &Queue, len: usize) -> Result<Self> {
        let (flags, access) = (CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, CL_MAP_READ | CL_MAP_WRITE);
        let mut memory = ptr::null_mut();
        // SAFETY: the driver allocates the memory; all of it is mapped, then initialised so that it can be a slice.
        unsafe {
            let raw = create_buffer(queue.raw_context(), flags, len, ptr::null_mut());
            let buffer = Handle::adopt(raw.during("allocate pinned memory")?, release_mem_object);
            let (commands, raw) = (queue.as_raw(), buffer.raw());
            let map = enqueue_map_buffer(commands, raw, CL_BLOCKING, access, len, &mut memory);
            let pending = Event::adopt(map, "map pinned memory")?;
            memory.cast::<u8>().write_bytes(0, len);
            Ok(Self { memory: memory.cast(), len, pending, buffer, mapped_on: queue.handle().clone() })
        }
    }

    /// Its bytes, once the link is done with them.
    pub(super) fn bytes(&mut self) -> Result<&mut [u8]> {
        self.pending.wait()?;
        // SAFETY: the mapping is this long and initialised, and no transfer can start while `self` is borrowed.
        Ok(unsafe { slice::from_raw_parts_mut(self.memory, self.len) })
    }

    /// Starts sending its first bytes to `to`.
    pub(super) fn send(&mut self, to: ViewMut<'_, u8>) -> Result<()> {
        let (to, memory) = (to.as_view(), self.bytes()?[..to.len()].as_ptr().cast());
        // SAFETY: both ranges were just checked, and `bytes` and `drop` wait for the event.
        self.pending = unsafe {
            let queue = to.queue().as_raw();
            let write = enqueue_write_buffer(queue, to.raw(), CL_NON_BLOCKING, to.offset(), to.len(), memory);
            Event::adopt(write, "write to the device")
        }?;
        to.queue().flush()
    }

    /// Starts receiving `from` into its first bytes.
    pub(super) fn receive(&mut self, from: View<'_, u8>) -> Result<()> {
        let memory = self.bytes()?[..from.len()].as_mut_ptr().cast();
        // SAFETY: both ranges were just checked, and `bytes` and `drop` wait for the event.
        self.pending = unsafe {
            let (queue, raw) = (from.queue().as_raw(), from.raw());
            let read = enqueue_read_buffer(queue, raw, CL_NON_BLOCKING, from.offset(), from.len(), memory);
            Event::adopt(read, "read from the device")
        }?;
        from.queue().flush()
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // Failures mean that the device is lost, and then nothing is left to wait for.
        let _ = self.pending.wait();
        let queue = self.mapped_on.raw();
        // SAFETY: this is the mapping that `pin` made, and nothing uses it any more.
        let _ = unsafe {
            let unmap = enqueue_unmap_mem_object(queue, self.buffer.raw(), self.memory.cast());
            Event::adopt(unmap, "unmap pinned memory")
        };
        // SAFETY: the slot holds a reference to the queue.
        let _ = unsafe { finish(queue) };
    }
}
