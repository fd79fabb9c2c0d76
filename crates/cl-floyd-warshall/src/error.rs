use crate::NegativeCycle;

/// The result of any call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there are no shortest paths to return. Nodes are numbered from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The device or its driver failed, the graph does not fit on it, or the arguments contradict each other.
    #[error(transparent)]
    Core(#[from] cl_core::Error),

    /// A weight is NaN or minus infinity.
    #[error("the weight of the edge from node {from} to node {to} is NaN or minus infinity")]
    #[non_exhaustive]
    InvalidWeight {
        /// Where the edge starts.
        from: usize,
        /// Where it ends.
        to: usize,
    },

    /// A distance lies outside [`Weight::RANGE`](crate::Weight::RANGE).
    #[error("overflow: the distance from node {from} to node {to} is outside the range of {weight_type}")]
    #[non_exhaustive]
    Overflow {
        /// Where the path starts.
        from: usize,
        /// Where it ends.
        to: usize,
        /// The type that is too narrow, such as `u16`.
        weight_type: &'static str,
    },

    /// The graph has a cycle of negative length.
    #[error("{0}")]
    NegativeCycle(NegativeCycle),

    /// The graph has a cycle of negative length, but the call has overwritten the edges and can name only one node.
    #[error("the graph has a negative cycle through node {node}")]
    #[non_exhaustive]
    NegativeCycleThrough {
        /// A node on the cycle.
        node: usize,
    },

    /// Float weights cancel so badly that no route adds up to one of the distances.
    #[error("rounding has left no route that matches the distances from node {from}; use a wider type")]
    #[non_exhaustive]
    RouteLost {
        /// Where the route would start.
        from: usize,
    },

    /// The progress callback asked to stop.
    #[error("the solve was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn invalid(message: String) -> Self {
        cl_core::Error::invalid(message).into()
    }

    /// The same error, for a solve in which node `order[i]` had the number `i`.
    pub(crate) fn renumbered(self, order: &[u32]) -> Self {
        let original = |node: usize| order[node] as usize;
        match self {
            Self::Overflow { from, to, weight_type } => {
                Self::Overflow { from: original(from), to: original(to), weight_type }
            }
            Self::NegativeCycleThrough { node } => Self::NegativeCycleThrough { node: original(node) },
            Self::RouteLost { from } => Self::RouteLost { from: original(from) },
            other => other,
        }
    }
}
