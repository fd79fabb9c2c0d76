//! Running device code on host slices. The algorithms' `run` methods are built on this; use it for your own kernels.
//!
//! [`Staging`] brings a [`Region`] of each slice to the device in the cheapest way that is sound:
//!
//! - A device that shares the host's memory works on the slice where it lies. It gets a copy only if the region spans
//!   more than its largest buffer, is not aligned to its element size, overlaps one that is already in use, which
//!   OpenCL leaves undefined, or is refused by the driver.
//! - Any other device gets a copy through pinned memory, which all cores fill while the link carries the chunk before.
//!
//! Where each piece of the output depends only on its own inputs, [`in_pieces`] also keeps both directions busy.

mod borrowed;
mod cores;
mod lanes;
mod link;
mod memory;
mod packing;
mod pinned;
mod pool;
mod region;
mod staging;
mod transfer;

pub use cores::Cores;
pub use lanes::in_pieces;
pub use link::LinkRates;
pub(crate) use memory::prefer_huge_pages;
pub use memory::{reserved, zeroed};
pub(crate) use pinned::PinnedRing;
pub use pool::each_on_pool;
pub use region::Region;
pub use staging::{Staged, Staging};
pub(crate) use transfer::{download, upload};

use crate::{Error, Result};

/// Fails, calling the operand `what`, unless its `len` elements are at least the `needed` ones.
pub fn require_len(what: &str, len: usize, needed: usize) -> Result<()> {
    if len < needed {
        return Err(Error::invalid(format!("{what} is too short: it has {len} elements, and {needed} are needed")));
    }
    Ok(())
}
