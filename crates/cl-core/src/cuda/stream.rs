use std::ffi::c_void;
use std::ptr;

use cudarc::driver::sys::{self, CUstreamCaptureStatus};

use super::card::{Card, Entered};
use super::driver::check;
use crate::Result;

/// A CUDA stream of the caller's. It is not owned, and copies are the same stream.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stream {
    card: Card,
    address: usize,
}

impl Stream {
    /// The card's default stream.
    pub fn default_of(card: Card) -> Self {
        Self { card, address: 0 }
    }

    /// Wraps a `CUstream` or a `cudaStream_t`.
    ///
    /// # Safety
    ///
    /// `stream` is null, or belongs to the card's primary context and is live for as long as the result is used.
    pub unsafe fn from_raw(card: Card, stream: *mut c_void) -> Self {
        Self { card, address: stream.expose_provenance() }
    }

    /// The card that it runs on.
    pub fn card(self) -> Card {
        self.card
    }

    /// Waits for all that was launched on it.
    pub fn finish(self) -> Result<()> {
        let _entered = self.card.enter()?;
        // SAFETY: the stream is live, and its context is current.
        check(unsafe { sys::cuStreamSynchronize(self.raw()) }, "finish the stream's work")
    }

    pub(super) fn raw(self) -> sys::CUstream {
        ptr::with_exposed_provenance_mut(self.address)
    }

    /// Whether its launches are being recorded into a graph.
    pub(super) fn is_capturing(self, _entered: &Entered) -> Result<bool> {
        let mut status = CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
        // SAFETY: the stream is live, and its context is current.
        check(unsafe { sys::cuStreamIsCapturing(self.raw(), &mut status) }, "query the stream")?;
        Ok(status != CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE)
    }
}
