//! The graph's edges, and what can be spared because of their costs.

use std::cmp::Ordering;

use crate::length::{Lane, Length};
use cl_graph::Adjacency;

/// The edges from each node, and to it.
pub(crate) type Edges<'a, L> = [&'a Adjacency<<L as Lane>::Exact>; 2];

/// Whether each edge has a twin of the same cost in the other direction.
pub(super) fn is_symmetric<L: Lane>(edges: Edges<'_, L>) -> bool {
    let mut sorted = [Vec::new(), Vec::new()];
    (0..edges[0].nodes() as u32).all(|node| {
        if edges[0].edges_from(node).eq(edges[1].edges_from(node)) {
            return true;
        }
        for (list, edges) in sorted.iter_mut().zip(edges) {
            list.clear();
            list.extend(edges.edges_from(node));
            list.sort_unstable_by(|one, other| one.partial_cmp(other).unwrap_or(Ordering::Equal));
        }
        sorted[0] == sorted[1]
    })
}

/// The least cost of an edge that is no loop.
pub(super) fn least_cost<L: Lane>([forward, _]: Edges<'_, L>) -> L {
    let mut least = L::Exact::FAR;
    for node in 0..forward.nodes() as u32 {
        forward.edges_from(node).filter(|&(end, _)| end != node).for_each(|(_, cost)| least = least.least(cost));
    }
    L::narrow(least)
}
