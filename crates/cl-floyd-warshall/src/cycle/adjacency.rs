//! A graph's edges, by the node that they leave.

use cl_core::host;

use crate::{Graph, Result, Weight};

pub(super) struct Adjacency<'a, T> {
    pub(super) nodes: usize,
    layout: Layout<'a, T>,
}

enum Layout<'a, T> {
    Matrix(&'a [T]),
    /// A node's edges lie from its start to the next node's.
    Lists {
        starts: Vec<u64>,
        ends: Vec<u32>,
        weights: Vec<T>,
    },
}

impl<'a, T: Weight> Adjacency<'a, T> {
    /// The graph must have passed its check.
    pub(super) fn of(graph: Graph<'a, T>, nodes: usize) -> Result<Self> {
        let edges = match graph {
            Graph::Matrix(weights) => return Ok(Self { nodes, layout: Layout::Matrix(weights) }),
            Graph::Edges(edges) => edges,
        };
        let mut starts: Vec<u64> = host::zeroed(nodes + 1)?;
        edges.iter().for_each(|edge| starts[edge.from as usize] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        // Each entry is now the end of a list, and filling the list backwards moves it to the start.
        let (mut ends, mut weights) = (host::zeroed(edges.len())?, host::zeroed(edges.len())?);
        for edge in edges {
            starts[edge.from as usize] -= 1;
            let at = starts[edge.from as usize] as usize;
            (ends[at], weights[at]) = (edge.to, edge.weight);
        }
        Ok(Self { nodes, layout: Layout::Lists { starts, ends, weights } })
    }

    /// The end and the weight of each edge that leaves `from`.
    pub(super) fn edges_from(&self, from: usize) -> impl Iterator<Item = (usize, T)> {
        let (ends, weights) = match &self.layout {
            Layout::Matrix(weights) => (None, &weights[from * self.nodes..][..self.nodes]),
            Layout::Lists { starts, ends, weights } => {
                let list = starts[from] as usize..starts[from + 1] as usize;
                (Some(&ends[list.clone()]), &weights[list])
            }
        };
        let present = weights.iter().enumerate().filter(|&(_, &weight)| weight != T::NO_EDGE);
        present.map(move |(at, &weight)| (ends.map_or(at, |ends| ends[at] as usize), weight))
    }

    /// The least weight of the edges from one node to another.
    pub(super) fn cheapest(&self, from: usize, to: usize) -> T {
        let parallel = self.edges_from(from).filter(|&(end, _)| end == to);
        parallel.fold(T::NO_EDGE, |least, (_, weight)| if weight < least { weight } else { least })
    }
}
