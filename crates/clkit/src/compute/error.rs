//! Why arrays could not be processed.

use cl_npy::Shape;

/// The result of any call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why arrays could not be processed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operation does not take this element type, or this mix of them.
    #[error("{0}")]
    Type(String),

    /// An axis is out of range.
    #[error("an array of shape {} has no axis {axis}", Shape(shape))]
    #[non_exhaustive]
    NoAxis {
        /// The axis, as it was given.
        axis: isize,
        /// The array's shape.
        shape: Vec<usize>,
    },

    /// An axis has a length that cannot be transformed, and that padding would mend.
    #[error("axis {axis}: {reason}")]
    #[non_exhaustive]
    Length {
        /// The axis, from 0.
        axis: usize,
        /// What is wrong with its length.
        reason: String,
    },

    /// The arguments contradict each other or the documentation.
    #[error("{0}")]
    InvalidInput(String),

    /// The host has no memory for a copy.
    #[error("{0}")]
    OutOfMemory(String),

    /// A plan refused, or the device or its driver failed.
    #[error(transparent)]
    Core(#[from] cl_core::Error),
}

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::InvalidInput(message.into())
    }

    pub(super) fn in_two_places() -> Self {
        Self::invalid("the arrays must all be on the host, or all on one device")
    }
}
