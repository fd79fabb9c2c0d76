use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};
use std::ptr;

use crate::handle::Handle;
use crate::host::{self, Region};
use crate::opencl::{enqueue_copy_buffer, enqueue_fill_buffer};
use crate::{Buffer, Element, Error, Event, Queue, Result, quirks};

/// A range of a [`Buffer`], to read. It may start at any element.
#[derive(Debug, Clone, Copy)]
pub struct View<'a, T> {
    queue: &'a Queue,
    handle: &'a Handle,
    offset: usize,
    len: usize,
    element: PhantomData<T>,
}

/// A range of a [`Buffer`], to write. It borrows the buffer exclusively, so an output cannot alias an input.
#[derive(Debug)]
pub struct ViewMut<'a, T>(View<'a, T>);

impl<'a, T: Element> View<'a, T> {
    pub(crate) fn whole(queue: &'a Queue, handle: &'a Handle, len: usize) -> Self {
        Self { queue, handle, offset: 0, len, element: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The position of its first element in the buffer.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The queue that its buffer belongs to.
    pub fn queue(&self) -> &'a Queue {
        self.queue
    }

    /// A range of this view.
    pub fn view(self, range: impl RangeBounds<usize>) -> Result<Self> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len,
        };
        if start > end || end > self.len {
            return Err(Error::invalid(format!("the range {start}..{end} is not within {} elements", self.len)));
        }
        Ok(Self { offset: self.offset + start, len: end - start, ..self })
    }

    /// What a plan asks of an operand: fails, calling it `what`, unless it belongs to `queue` and has at least `len`
    /// elements.
    pub fn require(&self, what: &str, queue: &Queue, len: usize) -> Result<()> {
        queue.check_owns(self.queue, what)?;
        host::require_len(what, self.len, len)
    }

    /// The same memory as elements of another type. Its start and its size must be whole elements of `U`.
    pub fn cast<U: Element>(self) -> Result<View<'a, U>> {
        let (start, bytes, size) = (self.offset * size_of::<T>(), self.len * size_of::<T>(), size_of::<U>());
        if start % size != 0 || bytes % size != 0 {
            return Err(Error::invalid(format!("{bytes} bytes from byte {start} are not whole elements of {size}")));
        }
        Ok(View { offset: start / size, ..View::whole(self.queue, self.handle, bytes / size) })
    }

    /// Waits for earlier work, and copies its contents into `values`, which must be as long.
    pub fn read(&self, values: &mut [T]) -> Result<()> {
        self.check_same_len(values.len())?;
        let all = Region::contiguous(0, size_of_val(values));
        host::download(self.cast()?, bytemuck::cast_slice_mut(values), all, None)
    }

    /// Waits for earlier work, and returns its contents.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = host::zeroed(self.len)?;
        self.read(&mut values)?;
        Ok(values)
    }

    pub(crate) fn raw(&self) -> *mut c_void {
        self.handle.raw()
    }

    fn check_same_len(&self, len: usize) -> Result<()> {
        if len == self.len {
            return Ok(());
        }
        Err(Error::invalid(format!("cannot copy between {} elements on the device and {len} elements", self.len)))
    }
}

impl<'a, T: Element> ViewMut<'a, T> {
    /// The caller holds the only borrow of that range.
    pub(crate) fn exclusive(view: View<'a, T>) -> Self {
        Self(view)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The position of its first element in the buffer.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    /// The same range, to read.
    pub fn as_view(&self) -> View<'_, T> {
        self.0
    }

    /// A range of this view.
    pub fn view_mut(&mut self, range: impl RangeBounds<usize>) -> Result<ViewMut<'_, T>> {
        self.0.view(range).map(ViewMut)
    }

    /// The elements before `middle` and the rest, so that one buffer can hold both an input and an output.
    pub fn split_at(self, middle: usize) -> Result<(Self, Self)> {
        Ok((Self(self.0.view(..middle)?), Self(self.0.view(middle..)?)))
    }

    /// See [`View::require`].
    pub fn require(&self, what: &str, queue: &Queue, len: usize) -> Result<()> {
        self.0.require(what, queue, len)
    }

    /// See [`View::cast`].
    pub fn cast<U: Element>(self) -> Result<ViewMut<'a, U>> {
        self.0.cast().map(ViewMut)
    }

    /// Replaces its contents with `values`, which must be as long. The slice is free again when this returns, and later
    /// work on the queue sees the new contents.
    pub fn write(&mut self, values: &[T]) -> Result<()> {
        self.0.check_same_len(values.len())?;
        let all = Region::contiguous(0, size_of_val(values));
        host::upload(ViewMut(self.0.cast()?), bytemuck::cast_slice(values), all, None)
    }

    /// Enqueues setting every element to `value`.
    pub fn fill(&mut self, value: T) -> Result<Event> {
        let bytes = self.0.cast::<u8>()?;
        if bytes.is_empty() {
            return Ok(Event::empty());
        }
        if bytes.offset + bytes.len > quirks::FILL_REACH {
            return self.fill_by_copying(value);
        }
        let (queue, pattern) = (bytes.queue.as_raw(), ptr::from_ref(&value).cast());
        // SAFETY: the range lies in the buffer, and the driver copies the pattern before it returns.
        unsafe {
            let size = size_of::<T>();
            let event = enqueue_fill_buffer(queue, bytes.raw(), pattern, size, bytes.offset, bytes.len);
            Event::adopt(event, "fill a buffer")
        }
    }

    fn fill_by_copying(&mut self, value: T) -> Result<Event> {
        const PIECE_BYTES: usize = 32 << 20;
        let (len, piece) = (self.len(), self.len().min(PIECE_BYTES / size_of::<T>()));
        let filled = Buffer::filled(self.0.queue, piece, value)?;
        (0..len).step_by(piece).try_fold(Event::empty(), |earlier, start| {
            let count = piece.min(len - start);
            Ok(earlier.then(self.view_mut(start..start + count)?.copy_from(filled.view(..count)?)?))
        })
    }

    /// Enqueues a copy, on the device, from `source`, which must be as long.
    pub fn copy_from<'s>(&mut self, source: impl Into<View<'s, T>>) -> Result<Event> {
        let source = source.into();
        self.0.queue.check_owns(source.queue, "the source")?;
        self.0.check_same_len(source.len)?;
        let (from, to) = (source.cast::<u8>()?, self.0.cast::<u8>()?);
        if to.is_empty() {
            return Ok(Event::empty());
        }
        // SAFETY: both ranges lie in their buffers, and the exclusive borrow keeps them apart.
        unsafe {
            let queue = to.queue.as_raw();
            let event = enqueue_copy_buffer(queue, from.raw(), to.raw(), from.offset, to.offset, to.len);
            Event::adopt(event, "copy a buffer")
        }
    }
}

impl<'a, T: Element> From<&'a Buffer<T>> for View<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        buffer.as_view()
    }
}

impl<'a, T: Element> From<&'a ViewMut<'_, T>> for View<'a, T> {
    fn from(view: &'a ViewMut<'_, T>) -> Self {
        view.0
    }
}

impl<'a, T: Element> From<ViewMut<'a, T>> for View<'a, T> {
    fn from(view: ViewMut<'a, T>) -> Self {
        view.0
    }
}

impl<'a, T: Element> From<&'a mut Buffer<T>> for ViewMut<'a, T> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        buffer.as_view_mut()
    }
}

impl<'a, T: Element> From<&'a mut ViewMut<'_, T>> for ViewMut<'a, T> {
    fn from(view: &'a mut ViewMut<'_, T>) -> Self {
        Self(view.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fill_past_two_gibibytes_covers_its_range_and_no_more() {
        let (queue, start, len) = (Queue::new().unwrap(), (1 << 29) - 5, 9_000_001);
        let buffer = Buffer::<u32>::new(&queue, start + len + 1);
        // A device with smaller buffers never fills that far.
        if matches!(buffer, Err(Error::TooLarge { .. })) {
            return;
        }
        let mut buffer = buffer.unwrap();
        buffer.view_mut(start - 1..).unwrap().write(&vec![1; len + 2]).unwrap();
        buffer.view_mut(start..start + len).unwrap().fill(7).unwrap();
        assert!(buffer.view(start - 1..).unwrap().to_vec().unwrap() == [vec![1], vec![7; len], vec![1]].concat());
    }
}
