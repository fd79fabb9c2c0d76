/// The result of any call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no graph. Nodes and edges are numbered from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The arguments contradict each other or the documentation.
    #[error("{0}")]
    InvalidInput(String),

    /// The system refused memory.
    #[error("the host has no memory for an array of {bytes} bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the array.
        bytes: u128,
    },
}
