//! Graphs from files: DIMACS.

mod adjacency;
mod builder;
mod dimacs;
mod names;
mod options;
mod survey;
mod text;
mod weight;

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::memory;
use adjacency::Adjacency;
pub use names::Names;
pub use options::Options;
pub use survey::Survey;
pub use text::quoted;
pub use weight::Weight;

/// Predecessors are written as `i32`.
const MAX_NODES: u64 = i32::MAX as u64;

/// A directed graph with no repeated edge, and with no loop that costs zero or more.
#[derive(Debug)]
pub struct Graph {
    /// What the file calls the nodes.
    pub names: Names,
    /// Whether each edge has a twin in the other direction, by the file's word or the user's.
    pub undirected: bool,
    /// How the file was read, and any warnings, as lines for the user.
    pub notes: Vec<String>,
    edges: Edges,
}

#[derive(Debug)]
enum Edges {
    Sparse(Adjacency),
}

/// One end of an edge, seen from the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The node's position in the matrix.
    pub node: u32,
    /// The edge's cost.
    pub weight: Weight,
}

impl Graph {
    /// Reads the file at `path`.
    pub fn read(path: &Path, options: &Options) -> Result<Self> {
        let read = || {
            let mut file = File::open(path)?;
            let length = file.metadata()?.len();
            dimacs::read(text::Lines::new(&text::decode(&mut file, Some(length), &[], None)?, 0), options)
        };
        read().with_context(|| path.display().to_string())
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.names.count()
    }

    /// The edges that leave a node.
    pub fn links_from<'a>(&'a self, node: usize, _scratch: &'a mut Vec<Link>) -> &'a [Link] {
        match &self.edges {
            Edges::Sparse(adjacency) => adjacency.links(node),
        }
    }

    /// The cost of the edge from one node to another, if there is one.
    pub fn weight(&self, from: usize, to: usize) -> Option<Weight> {
        match &self.edges {
            Edges::Sparse(adjacency) => adjacency.weight(from, to),
        }
    }
}

/// Refuses a node count whose distances could not be held even in the narrowest type.
fn ensure_nodes_fit(nodes: u64) -> Result<usize> {
    memory::ensure_fits(&format!("a distance matrix for {nodes} nodes"), [nodes, nodes, size_of::<u16>() as u64])?;
    ensure!(nodes <= MAX_NODES, "the graph has {nodes} nodes, and the limit is {MAX_NODES}");
    Ok(nodes as usize)
}
