use std::ptr::null_mut;

use cudarc::driver::sys::{self, CUresult, CUstream};

use super::card::Card;
use super::driver::{beside_captures, check};
use crate::{Element, Error, Result};

/// Bytes on a card, for a program that has no other allocator. Dropping it waits for the card's pending work.
#[derive(Debug)]
pub struct Memory {
    card: Card,
    address: u64,
    len: usize,
}

impl Memory {
    /// `len` bytes whose values are unspecified until they are written.
    pub fn new(card: Card, len: usize) -> Result<Self> {
        let (_entered, mut address) = (card.enter()?, 0);
        // SAFETY: the card's context is current. CUDA has no empty allocations.
        let status = beside_captures(|| unsafe { sys::cuMemAlloc_v2(&mut address, len.max(1)) });
        check(status, "allocate memory on the card")?;
        Ok(Self { card, address, len })
    }

    /// Where it starts, which is a multiple of 256.
    pub fn address(&self) -> u64 {
        self.address
    }

    /// Copies `values` to it from byte `start` on, and waits for that alone. No launch that uses it may be pending.
    pub fn write<T: Element>(&mut self, start: usize, values: &[T]) -> Result<()> {
        let (len, to) = (size_of_val(values), self.place(start, size_of_val(values))?);
        // SAFETY: both ranges hold `len` bytes, and `copy` waits.
        self.copy(|stream| unsafe { sys::cuMemcpyHtoDAsync_v2(to, values.as_ptr().cast(), len, stream) })
    }

    /// Copies from byte `start` on into `values`. [Finish](super::Stream::finish) the launches that write it first.
    pub fn read<T: Element>(&self, start: usize, values: &mut [T]) -> Result<()> {
        let (len, from) = (size_of_val(values), self.place(start, size_of_val(values))?);
        // SAFETY: both ranges hold `len` bytes, any bytes are elements, and `copy` waits.
        self.copy(|stream| unsafe { sys::cuMemcpyDtoHAsync_v2(values.as_mut_ptr().cast(), from, len, stream) })
    }

    fn place(&self, start: usize, len: usize) -> Result<u64> {
        if start.saturating_add(len) > self.len {
            return Err(Error::invalid(format!("{len} bytes from byte {start} are not within {} bytes", self.len)));
        }
        Ok(self.address + start as u64)
    }

    /// On a stream of its own, since the default one would wait for the caller's work, and end a capture of it.
    fn copy(&self, enqueue: impl FnOnce(CUstream) -> CUresult) -> Result<()> {
        const ACTION: &str = "copy between the host and the card";
        let (_entered, mut stream) = (self.card.enter()?, null_mut());
        // SAFETY: the card's context is current, and the stream is used only between its creation and its end.
        beside_captures(|| unsafe {
            check(sys::cuStreamCreate(&mut stream, sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32), ACTION)?;
            let statuses = [enqueue(stream), sys::cuStreamSynchronize(stream), sys::cuStreamDestroy_v2(stream)];
            statuses.into_iter().try_for_each(|status| check(status, ACTION))
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // Failures mean that the driver has shut down, and has freed it already.
        if let Ok(_entered) = self.card.enter() {
            // SAFETY: this is what `new` allocated, and the driver waits for the launches that may still use it.
            _ = beside_captures(|| unsafe { sys::cuMemFree_v2(self.address) });
        }
    }
}
