//! The public face of a graph. Its questions are in `questions`.

use std::fmt;
use std::sync::Arc;

use cl_graph::{Costs, memory};

use crate::machine::Machine;
use crate::metric::prepared::Metric;
use crate::metric::weights::tidy;
use crate::{Cost, Edge, Error, Graph, NumberType, Options, Result, Total, parallel};

/// The least that a search takes for each node.
const BYTES_A_NODE: u128 = 32;
/// The bytes of a matrix that one thread copies at a time.
const TASK_BYTES: usize = 4 << 20;

/// A graph that answers questions about its shortest routes. Threads may share it.
///
/// Making it only checks and lists the edges. What a method needs is prepared by the first query that uses it, and kept
/// for the next. Its memory grows with the graph and its shortcuts, and with n² only under Floyd-Warshall.
pub struct Network {
    pub(crate) metric: Metric,
}

impl Network {
    /// A network of nodes numbered from 0. Of repeated edges the cheapest counts.
    pub fn from_edges<T: Cost>(nodes: usize, edges: &[Edge<T>]) -> Result<Self> {
        Self::new(nodes, Graph::Edges(edges), &Options::new())
    }

    /// A network from a row-major square matrix of costs, with [`NO_EDGE`](crate::Weight::NO_EDGE) where there is none.
    pub fn from_matrix<T: Cost>(nodes: usize, costs: &[T]) -> Result<Self> {
        Self::new(nodes, Graph::Matrix(costs), &Options::new())
    }

    /// A network from edges or a matrix, with options. It starts a driver only if `CLKIT_DEVICE` names a device.
    pub fn new<T: Cost>(nodes: usize, graph: Graph<'_, T>, options: &Options<'_>) -> Result<Self> {
        let machine = Machine::new(options)?;
        let graph = match graph {
            Graph::Edges(edges) => {
                let sources = memory::collected(edges.iter().map(|edge| edge.from))?;
                let targets = memory::collected(edges.iter().map(|edge| edge.to))?;
                let costs = memory::collected(edges.iter().map(|edge| edge.weight))?;
                cl_graph::Graph::from_edges(nodes, sources, targets, costs)?
            }
            Graph::Matrix(cells) => {
                let mut copy: Vec<T> = memory::zeroed(cells.len())?;
                copy_bytes(bytemuck::cast_slice_mut(&mut copy), bytemuck::cast_slice(cells), &machine)?;
                cl_graph::Graph::from_matrix(nodes, copy)?
            }
            _ => return Err(Error::invalid("a network is made from edges or from a matrix")),
        };
        Self::on_machine(graph, options, machine)
    }

    /// A network of a graph, which may have two-way edges and several columns to sum along routes. Nothing is copied.
    /// The options' ends-only nodes are added to the graph's.
    pub fn from_graph(graph: cl_graph::Graph, options: &Options<'_>) -> Result<Self> {
        Self::on_machine(graph, options, Machine::new(options)?)
    }

    fn on_machine(mut graph: cl_graph::Graph, options: &Options<'_>, machine: Machine) -> Result<Self> {
        let nodes = graph.nodes();
        machine.require(nodes as u128 * BYTES_A_NODE, |allowed| {
            (format!("a network of {nodes} nodes"), format!("at most {} nodes fit", u128::from(allowed) / BYTES_A_NODE))
        })?;
        if !options.ends_only.is_empty() {
            let own = graph.ends_only().iter().map(|&node| node as usize);
            let ends_only: Vec<usize> = options.ends_only.iter().copied().chain(own).collect();
            graph = graph.with_ends_only(&ends_only)?;
        }
        if let Some(costs) = options.second_costs.filter(|_| graph.along().is_empty()) {
            graph = graph.with_along(vec![memory::collected(costs.iter().copied())?])?;
        }
        Ok(Self { metric: Metric::new(graph, options.core_degree, options.number_type, Arc::new(machine))? })
    }

    /// The same network with other costs: one for each edge, as the edges were given, or for each cell of a matrix.
    /// [`NO_EDGE`](crate::Weight::NO_EDGE) closes an edge, and any other cost opens one that was closed.
    ///
    /// The two share the order of elimination, which is most of the preparation, and the answers are those of a network
    /// that is made afresh.
    ///
    /// ```
    /// use cl_paths::{Edge, Network};
    ///
    /// let roads = Network::from_edges(3, &[Edge::new(0, 1, 1.0), Edge::new(1, 2, 1.0), Edge::new(0, 2, 5.0)])?;
    /// let flooded = roads.with_costs(vec![1.0, f64::INFINITY, 5.0])?;
    /// assert_eq!(roads.route(0, 2)?.unwrap().edges(), [0, 1]);
    /// assert_eq!(flooded.route(0, 2)?.unwrap().edges(), [2]);
    /// # Ok::<(), cl_paths::Error>(())
    /// ```
    pub fn with_costs(&self, costs: impl Into<Costs>) -> Result<Self> {
        Ok(Self { metric: self.metric.with_costs(self.graph().with_costs(costs.into())?)? })
    }

    /// As [`with_costs`](Self::with_costs), with other costs from each two-way edge's target to its source.
    pub fn with_costs_each_way(&self, forward: impl Into<Costs>, backward: impl Into<Costs>) -> Result<Self> {
        let graph = self.graph().with_costs(forward.into())?.with_backward_costs(backward.into())?;
        Ok(Self { metric: self.metric.with_costs(graph)? })
    }

    /// The same network with every edge turned round, for questions about travel to places. Edges of a list keep their
    /// numbers.
    pub fn reversed(&self) -> Result<Self> {
        Ok(Self { metric: self.metric.reversed()? })
    }

    /// Its edges and costs as they were given.
    pub fn graph(&self) -> &cl_graph::Graph {
        &self.metric.weights.graph
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.graph().nodes()
    }

    /// The number of open edges, with repeats and each way of a two-way one, and without the loops that cost zero or more.
    pub fn edges(&self) -> usize {
        self.metric.weights.survey.edges
    }

    /// The cost of the cheapest edge from one node to another, as it was given. `None` if there is none.
    pub fn cost(&self, from: usize, to: usize) -> Option<Total> {
        (from.max(to) < self.nodes()).then(|| self.metric.weights.cheapest(from as u32, to as u32))??.cost.map(tidy)
    }

    /// Calls `visit` with the start, the end, the cost and any second cost of each of its [edges](Self::edges), by start.
    /// It takes no lock and uses no device.
    pub fn for_each_edge(&self, mut visit: impl FnMut(usize, usize, Total, Option<f64>)) {
        let seconds = self.graph().along().first();
        for from in 0..self.nodes() {
            self.metric.weights.each_given(from as u32, |link| {
                let second = seconds.zip(link.edge).map(|(seconds, edge)| seconds[edge]);
                link.cost.inspect(|&cost| visit(from, link.to as usize, tidy(cost), second));
            });
        }
    }

    /// Whether it has [second costs](Options::with_second_costs).
    pub fn has_second_costs(&self) -> bool {
        !self.graph().along().is_empty()
    }

    /// The type that its distances are in.
    ///
    /// Unless one was [asked for](Options::with_number_type), that is `f64` if a cost is no whole number. Otherwise it is
    /// the fastest integer type that a bound on the distances shows to be exact, whatever type the costs came in.
    pub fn number_type(&self) -> NumberType {
        self.metric.weights.number_type()
    }

    /// Whether every cost is a whole number.
    pub fn has_whole_costs(&self) -> bool {
        !self.metric.weights.survey.is_fractional()
    }

    /// A magnitude that no distance exceeds. It takes no search, and may be far above the longest.
    pub fn distance_bound(&self) -> f64 {
        self.metric.weights.survey.path_bound
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("nodes", &self.nodes()).field("edges", &self.edges()).finish_non_exhaustive()
    }
}

fn copy_bytes(to: &mut [u8], from: &[u8], machine: &Machine) -> Result<()> {
    parallel::each(machine.threads(), to.chunks_mut(TASK_BYTES).zip(from.chunks(TASK_BYTES)), |(to, from)| {
        to.copy_from_slice(from);
        Ok(())
    })
}
