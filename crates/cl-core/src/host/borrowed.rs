//! Buffers over the caller's own memory.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;
use std::{process, ptr};

use opencl_sys::{CL_BLOCKING, CL_MAP_READ, CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR};
use parking_lot::Mutex;

use crate::opencl::{enqueue_map_buffer, enqueue_unmap_mem_object, set_mem_object_destructor_callback};
use crate::{Buffer, Event, Queue, Result, quirks};

/// The addresses that are lent to any device, by any thread. OpenCL leaves overlapping host-pointer buffers undefined.
static LENT: Mutex<Vec<Range<usize>>> = Mutex::new(Vec::new());

/// The sole right to lend a range of addresses.
struct Claim(Range<usize>);

impl Claim {
    fn on(queue: &Queue, slice: &[u8], element_size: usize) -> Option<Self> {
        let wanted = slice.as_ptr().addr()..slice.as_ptr_range().end.addr();
        let limits = queue.limits();
        let suits = limits.shares_host_memory
            && (1..=limits.max_allocation).contains(&(wanted.len() as u64))
            && wanted.start.is_multiple_of(element_size);
        let mut lent = LENT.lock();
        (suits && lent.iter().all(|other| other.end <= wanted.start || wanted.end <= other.start)).then(|| {
            lent.push(wanted.clone());
            Self(wanted)
        })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        LENT.lock().retain(|range| *range != self.0);
    }
}

/// A slice that the device uses in place. Dropping it waits for the device, so it must never be forgotten.
pub(super) struct Borrowed<'a> {
    pub(super) buffer: Buffer<u8>,
    /// Set only where the queue could not be waited for. It follows `buffer`, which must be dropped first.
    release: Option<Release>,
    _claim: Claim,
    _slice: PhantomData<&'a [u8]>,
}

impl<'a> Borrowed<'a> {
    /// `None` where the slice must be copied instead.
    pub(super) fn input(queue: &Queue, slice: &'a [u8], element_size: usize) -> Option<Self> {
        // SAFETY: the slice is borrowed for `'a`, and the flags say that it is only read.
        unsafe {
            Self::lend(
                queue,
                Claim::on(queue, slice, element_size)?,
                ptr::from_ref(slice).cast_mut(),
                quirks::LENT_FOR_READING,
            )
        }
    }

    /// `Err` hands the slice back where it must be copied instead.
    pub(super) fn output(queue: &Queue, slice: &'a mut [u8], element_size: usize) -> Result<Self, &'a mut [u8]> {
        let Some(claim) = Claim::on(queue, slice, element_size) else { return Err(slice) };
        // SAFETY: the slice is borrowed exclusively for `'a`, and is handed back only if it was not lent.
        unsafe { Self::lend(queue, claim, slice, CL_MEM_READ_WRITE) }.ok_or(slice)
    }

    /// `None` if the driver refuses.
    ///
    /// # Safety
    ///
    /// `slice` is not empty, and allows `access` throughout `'a`.
    unsafe fn lend(queue: &Queue, claim: Claim, slice: *mut [u8], access: u64) -> Option<Self> {
        // SAFETY: the driver is done with the memory when `self` is dropped, which is within `'a`.
        let buffer = unsafe { Buffer::create(queue, slice.len(), access | CL_MEM_USE_HOST_PTR, slice.cast()) }.ok()?;
        Some(Self { buffer, release: None, _claim: claim, _slice: PhantomData })
    }

    /// Waits for the device and brings the slice up to date: a driver may keep its own copy until the buffer is mapped.
    pub(super) fn synchronise(&self) -> Result<()> {
        let (queue, buffer) = (self.buffer.queue().as_raw(), self.buffer.as_raw());
        let (bytes, mut mapped) = (self.buffer.len(), ptr::null_mut());
        // SAFETY: the range is the whole buffer, and the mapping is undone at once.
        unsafe {
            let map = enqueue_map_buffer(queue, buffer, CL_BLOCKING, CL_MAP_READ, bytes, &mut mapped);
            Event::adopt(map, "read results in place")?;
            Event::adopt(enqueue_unmap_mem_object(queue, buffer, mapped), "unmap a buffer")?.wait()
        }
    }
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        // Also after an error or a panic. A failure does not show that the device has stopped.
        if self.buffer.queue().finish().is_err() {
            self.release = Some(Release::of(&self.buffer));
        }
    }
}

/// Waits on drop for the driver to destroy a buffer, which it does only when no command can use its memory any more.
struct Release(Receiver<()>);

impl Release {
    const PATIENCE: Duration = Duration::from_secs(60);

    fn of(buffer: &Buffer<u8>) -> Self {
        extern "C" fn destroyed(_buffer: *mut c_void, sender: *mut c_void) {
            // SAFETY: this is the box made below, and the driver calls back once.
            let _ = unsafe { Box::from_raw(sender.cast::<Sender<()>>()) }.send(());
        }
        let (sender, receiver) = mpsc::channel::<()>();
        // SAFETY: the buffer is live, and the callback owns the box. If this fails too, the wait runs out.
        let _ = unsafe {
            set_mem_object_destructor_callback(buffer.as_raw(), Some(destroyed), Box::into_raw(Box::new(sender)).cast())
        };
        Self(receiver)
    }
}

impl Drop for Release {
    fn drop(&mut self) {
        if self.0.recv_timeout(Self::PATIENCE).is_err() {
            // Returning or unwinding would hand the caller memory that a kernel may still write to.
            eprintln!("fatal: the OpenCL driver has failed, and does not let go of this process's memory");
            process::abort();
        }
    }
}
