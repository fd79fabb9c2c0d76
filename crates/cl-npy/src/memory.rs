//! Refusing what cannot fit, before the system kills the process for trying.

use std::fmt::Display;

use bytesize::ByteSize;
pub use cl_memory::limit;

use crate::{Error, Result};

/// Gives the product of `factors` as a size in bytes, or an error that says that `what` does not fit in memory.
pub fn ensure_fits(what: &str, factors: impl IntoIterator<Item = u64>) -> Result<usize> {
    ensure_within(limit(), what, factors)
}

/// As [`ensure_fits`], with a limit of the caller's.
pub fn ensure_within(limit: u64, what: impl Display, factors: impl IntoIterator<Item = u64>) -> Result<usize> {
    let bytes = factors.into_iter().fold(1, u64::saturating_mul);
    let limit = limit.min(isize::MAX as u64);
    if bytes > limit {
        let over = if bytes == u64::MAX { "over " } else { "" };
        let (needed, held) = (ByteSize(bytes), ByteSize(limit));
        return Err(Error::TooLarge(format!("{what} needs {over}{needed:.2} of memory, and there is {held:.2}")));
    }
    Ok(bytes as usize)
}
