//! What is fixed when a network is made.

use crate::{NumberType, Queue};

/// The settings of a [`Network`](crate::Network), and what its graph has beside costs.
///
/// ```
/// use cl_paths::{Edge, Graph, Network, Options, Query, Table};
///
/// // Node 1 is a zone: routes may start or end there, but not cut through it.
/// let minutes = [Edge::new(0, 1, 1), Edge::new(1, 2, 1), Edge::new(0, 2, 5)];
/// let kilometres = [0.5, 0.5, 4.0];
/// let options = Options::new().with_ends_only(&[1]).with_second_costs(&kilometres);
/// let table: Table<i32> = Network::new(3, Graph::Edges(&minutes), &options)?.table(&Query::new().with_sources(&[0]))?;
/// assert_eq!(table.distances(), [0, 1, 5]);
/// assert_eq!(table.second_costs(), Some(&[0.0, 0.5, 4.0][..]));
/// # Ok::<(), cl_paths::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Options<'a> {
    pub(crate) ends_only: &'a [usize],
    pub(crate) second_costs: Option<&'a [f64]>,
    pub(crate) number_type: Option<NumberType>,
    pub(crate) queue: Option<Queue>,
    pub(crate) threads: Option<usize>,
    pub(crate) memory: Option<u64>,
    pub(crate) core_degree: Option<usize>,
    pub(crate) variant: Option<&'a str>,
}

impl<'a> Options<'a> {
    /// The kernels of elimination's sweep on a device, which [`with_variant`](Self::with_variant) can force. They are
    /// for testing and tuning, and their names may change between releases.
    pub const VARIANTS: &'static [&'static str] = &["slots", "plain"];

    /// The variants to try, in order.
    pub(crate) fn variants(forced: Option<&'static str>) -> impl Iterator<Item = &'static str> {
        Self::VARIANTS.iter().copied().filter(move |&variant| forced.is_none_or(|forced| forced == variant))
    }

    /// The defaults: all cores, all memory, the best device where one pays, and the fastest exact number type.
    pub fn new() -> Self {
        Self::default()
    }

    /// Routes may start or end at these nodes but not pass through them, as at a transport model's zones.
    pub fn with_ends_only(self, nodes: &'a [usize]) -> Self {
        Self { ends_only: nodes, ..self }
    }

    /// A second cost for each of the graph's edges or cells, in their order, such as the length of a road whose cost is
    /// its time. It must be finite, and zero or more.
    ///
    /// Tables then also sum it along each route, in `f64`. Of routes that tie, the one with the least sum counts. For
    /// several such columns, see [`cl_graph::Graph::with_along`]; a graph that has its own ignores these.
    pub fn with_second_costs(self, costs: &'a [f64]) -> Self {
        Self { second_costs: Some(costs), ..self }
    }

    /// Solves in this type. A cost or a requested distance that it cannot hold is an error.
    pub fn with_number_type(self, number_type: NumberType) -> Self {
        Self { number_type: Some(number_type), ..self }
    }

    /// The only device that may be used; the host's methods stay allowed. The variable `CLKIT_DEVICE` does the same.
    pub fn with_queue(self, queue: Queue) -> Self {
        Self { queue: Some(queue), ..self }
    }

    /// Uses at most this many of the host's threads, which must be at least 1. It does not bind the driver of a CPU
    /// device, which is used only if it is named or forced.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Plans for this many bytes of host memory, in place of all that the machine or its container has.
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Makes elimination stop once every node has more neighbours than this, and leave the rest to its dense core. It
    /// is for testing and tuning.
    pub fn with_core_degree(self, degree: usize) -> Self {
        Self { core_degree: Some(degree), ..self }
    }

    /// Forces one of the [`VARIANTS`](Self::VARIANTS) wherever elimination sweeps on a device.
    pub fn with_variant(self, name: &'a str) -> Self {
        Self { variant: Some(name), ..self }
    }
}
