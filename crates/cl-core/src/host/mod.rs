//! Running device code on host slices. The algorithms' `run` methods are built on this; use it for your own kernels.
//!
//! [`Staging`] brings a [`Region`] of each slice to the device in the cheapest way that is sound:
//!
//! - A device that shares the host's memory works on the slice where it lies. It gets a copy only if the region spans
//!   more than its largest buffer, is not aligned to its element size, or overlaps one that is already in use, which
//!   OpenCL leaves undefined.
//! - Any other device gets a copy through pinned memory, which all cores fill while the link carries the chunk before.

mod borrowed;
mod link;
mod pinned;
mod region;
mod staging;
mod transfer;

pub use link::LinkRates;
pub(crate) use pinned::PinnedRing;
pub use region::Region;
pub use staging::{Staged, Staging};
pub(crate) use transfer::{download, upload};

use crate::{Element, Error, Result};

/// A vector of `len` zeros, or an error where `vec!` would abort for lack of memory.
pub fn zeroed<T: Element>(len: usize) -> Result<Vec<T>> {
    let mut zeros: Vec<T> = bytemuck::try_zeroed_vec(len).map_err(|()| {
        Error::invalid(format!("the host has no memory for {len} elements of {} bytes", size_of::<T>()))
    })?;
    prefer_huge_pages(bytemuck::cast_slice_mut(&mut zeros));
    Ok(zeros)
}

/// Faulting a large array in by small pages can take longer than computing it.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(bytes: &mut [u8]) {
    const HUGE_PAGE: usize = 2 << 20;
    let aligned = bytes.as_ptr().align_offset(HUGE_PAGE);
    if let Some(pages) = bytes.get_mut(aligned..).filter(|pages| pages.len() >= HUGE_PAGE) {
        // SAFETY: the range is ours, and the advice changes none of its contents. A refusal costs only speed.
        unsafe { libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: &mut [u8]) {}

/// Fails, calling the operand `what`, unless its `len` elements are at least the `needed` ones.
pub fn require_len(what: &str, len: usize, needed: usize) -> Result<()> {
    if len < needed {
        return Err(Error::invalid(format!("{what} is too short: it has {len} elements, and {needed} are needed")));
    }
    Ok(())
}
