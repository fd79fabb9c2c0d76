//! What a graph's weights say about the numbers that its distances need.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::{Edges, Graph, Link, Weight};

/// The edges in a few figures.
#[derive(Clone, Copy, Debug, Default)]
pub struct Survey {
    /// The number of directed edges.
    pub edges: usize,
    /// Whether a weight is not an integer.
    pub fractional: bool,
    /// Whether a weight is below zero.
    pub negative: bool,
    /// The largest magnitude of an integer weight.
    pub heaviest: u64,
    /// Each node's heaviest edge, summed. No path's length exceeds this in magnitude, since it leaves a node once.
    pub path_bound: u128,
}

impl Survey {
    fn of_node(links: &[Link]) -> Self {
        let mut survey = Self { edges: links.len(), ..Self::default() };
        for link in links {
            survey.negative |= link.weight.is_below(Weight::ZERO);
            match link.weight {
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

impl Graph {
    /// Looks at every edge once.
    pub fn survey(&self) -> Survey {
        let nodes = (0..self.nodes()).into_par_iter();
        let surveys = nodes.map_init(Vec::new, |scratch, node| Survey::of_node(self.links_from(node, scratch)));
        surveys.reduce(Survey::default, Survey::join)
    }

    /// A bound on the distances, for integer weights of zero or more: no pair is further apart than by way of the first
    /// node. `None` if some node has no way to it or from it.
    pub fn bound_through_hub(&self) -> Option<u128> {
        let outward = self.farthest(|node, links| links.extend_from_slice(self.links_from(node, &mut Vec::new())))?;
        let inward = match &self.edges {
            Edges::Sparse(adjacency) => {
                let reversed = adjacency.reversed();
                self.farthest(|node, links| links.extend_from_slice(reversed.links(node)))
            }
            Edges::Dense(dense) => self.farthest(|to, links| {
                let link = |from| Some(Link { node: from as u32, weight: dense.weight(from, to)? });
                links.extend((0..self.nodes()).filter_map(link));
            }),
        }?;
        Some(outward + inward)
    }

    /// The longest path in a breadth-first tree from the first node, if the tree has every node.
    fn farthest(&self, list_links: impl Fn(usize, &mut Vec<Link>)) -> Option<u128> {
        let mut seen = vec![false; self.nodes()];
        *seen.first_mut()? = true;
        let (mut unseen, mut farthest) = (self.nodes() - 1, 0);
        let (mut queue, mut links) = (VecDeque::from([(0, 0)]), Vec::new());
        while unseen > 0 {
            let (node, length) = queue.pop_front()?;
            list_links(node, &mut links);
            for Link { node, weight } in links.drain(..) {
                if !std::mem::replace(&mut seen[node as usize], true) {
                    let Weight::Integer(weight) = weight else { return None };
                    let length = length + u128::try_from(weight).ok()?;
                    (unseen, farthest) = (unseen - 1, farthest.max(length));
                    queue.push_back((node as usize, length));
                }
            }
        }
        Some(farthest)
    }
}
