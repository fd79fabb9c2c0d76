use bytesize::ByteSize;

use crate::{NegativeCycle, NumberType, Total};

/// The result of any call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. Nodes are numbered from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The arguments contradict each other or the documentation.
    #[error("{0}")]
    InvalidInput(String),

    /// A cost is NaN or minus infinity.
    #[error("the cost of edge {edge}, from node {from} to node {to}, is NaN or minus infinity")]
    #[non_exhaustive]
    InvalidCost {
        /// The edge's number.
        edge: usize,
        /// Where it starts.
        from: usize,
        /// Where it ends.
        to: usize,
    },

    /// A second cost is negative, infinite or NaN.
    #[error(
        "the second cost of edge {edge}, from node {from} to node {to}, is {cost}; it must be finite, and 0 or more"
    )]
    #[non_exhaustive]
    InvalidSecondCost {
        /// The edge's number.
        edge: usize,
        /// Where it starts.
        from: usize,
        /// Where it ends.
        to: usize,
        /// The column of second costs.
        column: usize,
        /// Its value there.
        cost: f64,
    },

    /// The number type that was asked for cannot hold a cost, or would round it to zero.
    #[error("{number_type} cannot hold the cost {cost} of edge {edge}, from node {from} to node {to}")]
    #[non_exhaustive]
    CostOutOfRange {
        /// The edge's number.
        edge: usize,
        /// Where it starts.
        from: usize,
        /// Where it ends.
        to: usize,
        /// Its cost.
        cost: Total,
        /// The type that was asked for.
        number_type: NumberType,
    },

    /// A distance that was asked for lies outside the [range](crate::Weight::RANGE) of the network's or the table's type.
    #[error("overflow: the distance from node {from} to node {to} is outside the range of {number_type}")]
    #[non_exhaustive]
    Overflow {
        /// Where the route starts.
        from: usize,
        /// Where it ends.
        to: usize,
        /// The type that is too narrow.
        number_type: NumberType,
    },

    /// The graph has a cycle of negative length.
    #[error("{0}")]
    NegativeCycle(NegativeCycle),

    /// Some demand has no route, or none within the limit. [`Query::with_unrouted`](crate::Query::with_unrouted) asks
    /// for it back instead.
    #[error(
        "no route takes the demand of {amount} from node {from} to node {to}; in all, {total} has none, in {pairs} pairs"
    )]
    #[non_exhaustive]
    NoRoute {
        /// Where the first such demand starts.
        from: usize,
        /// Where it ends.
        to: usize,
        /// Its amount.
        amount: f64,
        /// How many entries of the demand have no route.
        pairs: usize,
        /// Their sum.
        total: f64,
    },

    /// The answer, or the method that was forced, does not fit in the host's memory.
    #[error("{what} needs {}, and there is {}; {remedy}", size(*needed), size((*allowed).into()))]
    #[non_exhaustive]
    TooLarge {
        /// What was to be held.
        what: String,
        /// Bytes needed.
        needed: u128,
        /// Bytes allowed.
        allowed: u64,
        /// What would fit.
        remedy: String,
    },

    /// A device that was named or forced is missing or too small, or its driver failed.
    #[error(transparent)]
    Device(#[from] cl_core::Error),

    /// A callback asked to stop.
    #[error("the query was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::InvalidInput(message.into())
    }
}

impl From<cl_graph::Error> for Error {
    fn from(error: cl_graph::Error) -> Self {
        match error {
            cl_graph::Error::OutOfMemory { bytes, .. } => Self::TooLarge {
                what: "an array".to_owned(),
                needed: bytes,
                allowed: cl_memory::limit().min(cl_memory::spare()),
                remedy: "the system refused that much".to_owned(),
            },
            other => Self::invalid(other.to_string()),
        }
    }
}

impl From<cl_floyd_warshall::Error> for Error {
    fn from(error: cl_floyd_warshall::Error) -> Self {
        match error {
            cl_floyd_warshall::Error::Core(error) => Self::Device(error),
            cl_floyd_warshall::Error::NegativeCycle(cycle) => Self::NegativeCycle(cycle),
            cl_floyd_warshall::Error::Cancelled => Self::Cancelled,
            other => Self::invalid(other.to_string()),
        }
    }
}

fn size(bytes: u128) -> ByteSize {
    ByteSize(bytes.try_into().unwrap_or(u64::MAX))
}
