use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::ptr;

use opencl_sys::{CL_MAP_WRITE_INVALIDATE_REGION, CL_MEM_READ_WRITE, CL_NON_BLOCKING};

use crate::error::During;
use crate::handle::Handle;
use crate::opencl::{create_buffer, enqueue_map_buffer, enqueue_unmap_mem_object, release_mem_object};
use crate::{Element, Error, Event, Queue, Result, View, ViewMut, host, quirks};

/// A smaller buffer gains too little from huge pages to pay for two more commands.
const HUGE_PAGES_FROM: usize = 8 << 20;

/// An array in device memory. Its length may be zero.
///
/// `&buffer` converts to a [`View`] of all of it, and `&mut buffer` to a [`ViewMut`]. It may be dropped while work on
/// it is pending; the driver frees it afterwards.
///
/// ```
/// use cl_core::{Buffer, Queue};
///
/// let mut buffer = Buffer::from_slice(&Queue::new()?, &[1, 2, 3, 4])?;
/// buffer.view_mut(1..3)?.fill(0)?;
/// assert_eq!(buffer.to_vec()?, [1, 0, 0, 4]);
/// # Ok::<(), cl_core::Error>(())
/// ```
pub struct Buffer<T> {
    handle: Handle,
    queue: Queue,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Element> Buffer<T> {
    /// A buffer of `len` elements whose values are unspecified until they are written.
    pub fn new(queue: &Queue, len: usize) -> Result<Self> {
        // SAFETY: no host memory is involved.
        let buffer = unsafe { Self::create(queue, len, CL_MEM_READ_WRITE, ptr::null_mut()) }?;
        let bytes = len * size_of::<T>();
        if bytes >= HUGE_PAGES_FROM && quirks::allocates_small_pages(queue.device().info()) {
            buffer.ask_for_huge_pages(bytes)?;
        }
        Ok(buffer)
    }

    /// Mapping a CPU device's buffer gives the address of its own memory. Nothing is copied, and nothing waited for.
    fn ask_for_huge_pages(&self, bytes: usize) -> Result<()> {
        let (queue, raw, mut memory) = (self.queue.as_raw(), self.handle.raw(), ptr::null_mut());
        let access = CL_MAP_WRITE_INVALIDATE_REGION;
        // SAFETY: the buffer has these bytes, and no values yet. The mapping is never read or written, and is undone.
        unsafe {
            let map = enqueue_map_buffer(queue, raw, CL_NON_BLOCKING, access, bytes, &mut memory);
            Event::adopt(map, "allocate a buffer")?;
            host::prefer_huge_pages(memory.cast(), bytes);
            Event::adopt(enqueue_unmap_mem_object(queue, raw, memory), "allocate a buffer").map(drop)
        }
    }

    /// A buffer of `len` copies of `value`.
    pub fn filled(queue: &Queue, len: usize, value: T) -> Result<Self> {
        let mut buffer = Self::new(queue, len)?;
        buffer.as_view_mut().fill(value)?;
        Ok(buffer)
    }

    /// A buffer with a copy of `values`.
    pub fn from_slice(queue: &Queue, values: &[T]) -> Result<Self> {
        let mut buffer = Self::new(queue, values.len())?;
        buffer.write(values)?;
        Ok(buffer)
    }

    /// # Safety
    ///
    /// `host` is null, or else holds `len` elements, at least one, for as long as `flags` make the driver use it.
    pub(crate) unsafe fn create(queue: &Queue, len: usize, flags: u64, host: *mut c_void) -> Result<Self> {
        // OpenCL has no empty buffers.
        let needed = len.max(1) as u128 * size_of::<T>() as u128;
        let allowed = queue.limits().max_allocation.min(isize::MAX as u64);
        if needed > u128::from(allowed) {
            return Err(Error::too_large(format!("a buffer of {len} elements"), needed, allowed));
        }
        // SAFETY: the caller vouches for `host`, and a new buffer comes with one reference.
        let handle = unsafe {
            let raw = create_buffer(queue.raw_context(), flags, needed as usize, host);
            Handle::adopt(raw.during("allocate a buffer")?, release_mem_object)
        };
        Ok(Self::assemble(queue, handle, len))
    }

    pub(crate) fn assemble(queue: &Queue, handle: Handle, len: usize) -> Self {
        Self { handle, queue: queue.clone(), len, element: PhantomData }
    }

    pub(crate) fn handle(&self) -> &Handle {
        &self.handle
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The queue that it belongs to.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// A view of all of it.
    pub fn as_view(&self) -> View<'_, T> {
        View::whole(&self.queue, &self.handle, self.len)
    }

    /// A writable view of all of it.
    pub fn as_view_mut(&mut self) -> ViewMut<'_, T> {
        ViewMut::exclusive(self.as_view())
    }

    /// A view of a range of elements.
    pub fn view(&self, range: impl RangeBounds<usize>) -> Result<View<'_, T>> {
        self.as_view().view(range)
    }

    /// A writable view of a range of elements.
    pub fn view_mut(&mut self, range: impl RangeBounds<usize>) -> Result<ViewMut<'_, T>> {
        self.view(range).map(ViewMut::exclusive)
    }

    /// Replaces its contents with `values`, which must be as long. See [`ViewMut::write`].
    pub fn write(&mut self, values: &[T]) -> Result<()> {
        self.as_view_mut().write(values)
    }

    /// Waits for earlier work, and copies its contents into `values`, which must be as long.
    pub fn read(&self, values: &mut [T]) -> Result<()> {
        self.as_view().read(values)
    }

    /// Waits for earlier work, and returns its contents.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.as_view().to_vec()
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer<{}>({} elements)", std::any::type_name::<T>(), self.len)
    }
}
