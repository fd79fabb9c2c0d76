//! What a graph's weights say about the numbers that its distances need.

use std::collections::VecDeque;

use cl_graph_files::{Graph, Weight};
use rayon::prelude::*;

/// The edges in a few figures.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Survey {
    /// The number of directed edges.
    pub(crate) edges: usize,
    /// Whether a weight is not an integer.
    pub(crate) fractional: bool,
    /// Whether a weight is below zero.
    pub(crate) negative: bool,
    /// The largest magnitude of an integer weight.
    pub(crate) heaviest: u64,
    /// Each node's heaviest edge, summed. No path's length exceeds this in magnitude, since it leaves a node once.
    pub(crate) path_bound: u128,
}

impl Survey {
    /// Looks at every edge once.
    pub(crate) fn of(graph: &Graph) -> Self {
        let surveys = (0..graph.nodes()).into_par_iter().map(|node| Self::of_node(graph.edges_from(node)));
        surveys.reduce(Self::default, Self::join)
    }

    fn of_node(edges: impl Iterator<Item = (usize, Weight)>) -> Self {
        let mut survey = Self::default();
        for (_, weight) in edges {
            survey.edges += 1;
            survey.negative |= weight.is_negative();
            match weight {
                Weight::Integer(value) => survey.heaviest = survey.heaviest.max(value.unsigned_abs()),
                Weight::Real(_) => survey.fractional = true,
            }
        }
        Self { path_bound: survey.heaviest.into(), ..survey }
    }

    fn join(self, other: Self) -> Self {
        Self {
            edges: self.edges + other.edges,
            fractional: self.fractional || other.fractional,
            negative: self.negative || other.negative,
            heaviest: self.heaviest.max(other.heaviest),
            path_bound: self.path_bound + other.path_bound,
        }
    }
}

/// A bound on the distances, for integer weights of zero or more: no pair is further apart than by way of the first
/// node. `None` if some node has no way to it or from it.
pub(super) fn bound_through_hub(graph: &Graph) -> Option<u128> {
    let nodes = graph.nodes();
    let outward = farthest(nodes, |from| graph.edges_from(from).collect())?;
    let inward = if graph.matrix().is_some() {
        farthest(nodes, |to| (0..nodes).filter_map(|from| Some((from, graph.weight(from, to)?))).collect())?
    } else {
        let mut entering = vec![Vec::new(); nodes];
        for from in 0..nodes {
            graph.edges_from(from).for_each(|(to, weight)| entering[to].push((from, weight)));
        }
        farthest(nodes, |to| entering[to].clone())?
    };
    Some(outward + inward)
}

/// The longest path in a breadth-first tree from the first node, if the tree has every node.
fn farthest(nodes: usize, neighbours: impl Fn(usize) -> Vec<(usize, Weight)>) -> Option<u128> {
    let mut seen = vec![false; nodes];
    *seen.first_mut()? = true;
    let (mut unseen, mut farthest) = (nodes - 1, 0);
    let mut queue = VecDeque::from([(0, 0)]);
    while unseen > 0 {
        let (node, length) = queue.pop_front()?;
        for (node, weight) in neighbours(node) {
            if !std::mem::replace(&mut seen[node], true) {
                let Weight::Integer(weight) = weight else { return None };
                let length = length + u128::try_from(weight).ok()?;
                (unseen, farthest) = (unseen - 1, farthest.max(length));
                queue.push_back((node, length));
            }
        }
    }
    Some(farthest)
}
