//! Refusing what cannot fit, before the system kills the process for trying.

use std::fmt::Display;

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
        let (needed, held) = (readable(bytes), readable(limit));
        return Err(Error::TooLarge(format!("{what} needs {over}{needed} of memory, and there is {held}")));
    }
    Ok(bytes as usize)
}

fn readable(bytes: u64) -> String {
    let power = bytes.max(1).ilog(1024);
    let unit = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize];
    format!("{:.2} {unit}", bytes as f64 / 1024f64.powi(power as i32))
}
