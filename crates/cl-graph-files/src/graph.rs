//! A graph as it was read.

use std::sync::OnceLock;

use cl_graph::{Adjacency, Names, Step, Total};

use crate::{Format, Result};

/// A file's edges, with the names of their nodes and notes on how they were read.
///
/// Nodes are known by their positions, from 0; [`names`](Self::names) has what the file calls them.
#[derive(Debug)]
pub struct Graph {
    format: Format,
    edges: cl_graph::Graph,
    names: Names,
    notes: Vec<String>,
    undirected: bool,
    pub(crate) along_names: Vec<String>,
    ends_only: Vec<usize>,
    /// Made when an edge is first looked up by its ends. A matrix needs none.
    adjacency: OnceLock<Option<Adjacency<Step>>>,
}

impl Graph {
    pub(crate) fn new(
        format: Format,
        edges: cl_graph::Graph,
        names: Names,
        notes: Vec<String>,
        undirected: bool,
    ) -> Self {
        let ends_only = edges.ends_only().iter().map(|&node| node as usize).collect();
        Self { format, edges, names, notes, undirected, along_names: Vec::new(), ends_only, adjacency: OnceLock::new() }
    }

    /// The same graph with every edge turned round.
    pub fn reversed(self) -> Result<Self> {
        let edges = self.edges.reversed()?;
        Ok(self.with_edges(edges))
    }

    pub(crate) fn with_edges(self, edges: cl_graph::Graph) -> Self {
        let undirected = self.undirected && edges.backward_costs().is_none();
        Self { edges, undirected, adjacency: OnceLock::new(), ..self }
    }

    /// The format that the file was read as.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The edges. Edge `i` is the `i`-th that the file lists, even if it is closed, a loop or a repeat, and a row that
    /// runs both ways is one edge. In a `.npy`, it is the `i`-th cell.
    pub fn as_graph(&self) -> &cl_graph::Graph {
        &self.edges
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.names.count()
    }

    /// What the file calls the nodes.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// What the options call each of the columns that are [summed along routes](cl_graph::Graph::along).
    pub fn along_names(&self) -> &[String] {
        &self.along_names
    }

    /// Whether every edge runs both ways at one cost, by the file's word or the caller's.
    pub fn is_undirected(&self) -> bool {
        self.undirected
    }

    /// The nodes that routes may start or end at but not pass through, in order: a TNTP network's zones.
    pub fn ends_only(&self) -> &[usize] {
        &self.ends_only
    }

    /// How the file was read, as lines for people.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The target and cost of each open edge that leaves a node, loops and repeats included.
    ///
    /// # Panics
    /// If there is no memory for an index of the edges, which the first call makes.
    pub fn edges_from(&self, node: usize) -> impl Iterator<Item = (usize, Total)> {
        let (edges, nodes) = (&self.edges, self.nodes());
        let adjacency = self.adjacency.get_or_init(|| edges.adjacency().expect("memory for an index of the edges"));
        let steps = adjacency.iter().filter(move |_| node < nodes).flat_map(move |lists| lists.edges_from(node as u32));
        let columns = 0..if adjacency.is_none() && node < nodes { nodes } else { 0 };
        let listed = steps.filter_map(|(to, step)| Some((to as usize, edges.cost_of(step)?)));
        let cells = columns.flat_map(move |to| {
            let (there, back) = (node * nodes + to, to * nodes + node);
            [there].into_iter().chain(edges.two_way().includes(back).then_some(back)).map(move |cell| (to, cell))
        });
        listed.chain(cells.filter_map(move |(to, cell)| Some((to, edges.costs().get(cell)?))))
    }

    /// The cost of the cheapest edge from one node to another, if there is one.
    ///
    /// # Panics
    /// As [`edges_from`](Self::edges_from).
    pub fn weight(&self, from: usize, to: usize) -> Option<Total> {
        let costs = self.edges_from(from).filter(|&(end, _)| end == to).map(|(_, cost)| cost);
        costs.reduce(|least, cost| if cost < least { cost } else { least })
    }
}
