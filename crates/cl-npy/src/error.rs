//! What can go wrong with an array or its file.

use std::io;

/// Why there is no array.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The stream failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is damaged, or holds something else.
    #[error("{0}")]
    Invalid(String),
    /// It does not fit in memory.
    #[error("{0}")]
    TooLarge(String),
}

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns [`Error::Invalid`] with a formatted message.
macro_rules! bail {
    ($($message:tt)+) => { return Err($crate::Error::Invalid(format!($($message)+))) };
}

/// Returns [`Error::Invalid`] unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => { if !$condition { $crate::error::bail!($($message)+) } };
}

pub(crate) use {bail, ensure};
