//! What is asked of a network.

use std::fmt;
use std::ops::ControlFlow;

use crate::progress::Callback;
use crate::{Cost, Progress, Total};

/// How distances are found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Method {
    /// The one that an estimate from counted work finds fastest.
    #[default]
    Auto,
    /// A search from each origin, on all cores. Negative costs are reweighted first, as Johnson did. For loads
    /// and betweenness, this is Brandes' method.
    Dijkstra,
    /// Eliminates nodes by adding shortcuts, solves the dense core that is left, and then sweeps many origins at once.
    /// It suits many origins on roads, meshes and social networks.
    Elimination,
    /// All pairs at once, in n² memory and n³ time.
    FloydWarshall,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Dijkstra => "dijkstra",
            Self::Elimination => "elimination",
            Self::FloydWarshall => "floyd-warshall",
        })
    }
}

/// Where the work is done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Place {
    /// Wherever the estimate finds it fastest. A small job starts no driver.
    #[default]
    Auto,
    /// On the host's cores, with no driver.
    Host,
    /// On an OpenCL device. Dijkstra's method runs only on the host.
    Device,
}

/// The origins and destinations that an answer covers, and how to find it.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Query<'a> {
    pub(crate) sources: Option<&'a [usize]>,
    pub(crate) targets: Option<&'a [usize]>,
    pub(crate) limit: Option<Total>,
    pub(crate) predecessors: bool,
    pub(crate) statistics: bool,
    pub(crate) skips_along: bool,
    pub(crate) unrouted: bool,
    pub(crate) block_rows: Option<usize>,
    pub(crate) method: Method,
    pub(crate) place: Place,
    pub(crate) progress: Option<Callback<'a>>,
}

impl<'a> Query<'a> {
    /// From every node to every node.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only these origins, which are a table's rows. They may be in any order, and repeat.
    pub fn with_sources(self, nodes: &'a [usize]) -> Self {
        Self { sources: Some(nodes), ..self }
    }

    /// Only these destinations, which are a table's columns. They may be in any order, and repeat.
    pub fn with_targets(self, nodes: &'a [usize]) -> Self {
        Self { targets: Some(nodes), ..self }
    }

    /// Longer distances count as unreachable; one equal to the limit is kept. Where sums are rounded, so is one that
    /// only rounding may have put past it, and it is reported as the limit.
    pub fn with_limit<T: Cost>(self, limit: T) -> Self {
        Self { limit: Some(limit.as_total()), ..self }
    }

    /// Whether a table also has its origins' [predecessors](crate::Table::predecessors).
    pub fn with_predecessors(self, predecessors: bool) -> Self {
        Self { predecessors, ..self }
    }

    /// Whether a table also has its rows' [statistics](crate::Table::statistics).
    pub fn with_statistics(self, statistics: bool) -> Self {
        Self { statistics, ..self }
    }

    /// Whether a table also has the [sums](crate::Table::along) of the network's second costs, as it does by default.
    pub fn with_along(self, along: bool) -> Self {
        Self { skips_along: !along, ..self }
    }

    /// Whether [`loads`](crate::Network::loads) gives back the demand that has no route. Otherwise that is an error.
    pub fn with_unrouted(self, unrouted: bool) -> Self {
        Self { unrouted, ..self }
    }

    /// The rows in a block of [`for_each_block`](crate::Network::for_each_block). By default a block holds about 64 MiB,
    /// or more where that is too few rows to keep every thread busy.
    pub fn with_block_rows(self, rows: usize) -> Self {
        Self { block_rows: Some(rows), ..self }
    }

    /// Forces a method.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Forces the host or a device.
    pub fn with_place(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// Calls `progress` as the work goes on, from any thread but one at a time. [`ControlFlow::Break`] ends the call
    /// with [`Error::Cancelled`](crate::Error::Cancelled). The callback must be quick, and must not use the network.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use cl_paths::{Edge, Error, Network, Progress, Query};
    ///
    /// let ring: Vec<_> = (0..1000).map(|node| Edge::new(node, (node + 1) % 1000, 1)).collect();
    /// let stop_half_way = |now: Progress| if now.done < 0.5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    /// let stopped = Network::from_edges(1000, &ring)?.table::<i32>(&Query::new().with_progress(&stop_half_way));
    /// assert_eq!(stopped.unwrap_err(), Error::Cancelled);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_progress(self, progress: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync)) -> Self {
        Self { progress: Some(progress), ..self }
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut query = f.debug_struct("Query");
        query.field("sources", &self.sources).field("targets", &self.targets).field("limit", &self.limit);
        query.field("method", &self.method).field("place", &self.place).finish_non_exhaustive()
    }
}
