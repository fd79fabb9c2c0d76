//! The limit on a transform's length.

use cl_core::{Error, Result};

/// The length of the longest transform: 2³⁰.
pub const MAX_LENGTH: usize = 1 << 30;

pub(crate) fn check_length(length: usize) -> Result<()> {
    if length > MAX_LENGTH {
        return Err(Error::invalid(format!("the longest transform has length {MAX_LENGTH} (2^30), not {length}")));
    }
    Ok(())
}
