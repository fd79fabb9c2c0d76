//! Which nodes can reach each other.

use crate::adjacency::Adjacency;
use crate::input::{Edges, Input};
use crate::{Result, machine};

const UNSEEN: u32 = u32::MAX;

/// A graph's nodes, sorted into connected components. Ends-only nodes count as any other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Components {
    labels: Vec<u32>,
    sizes: Vec<usize>,
}

impl Components {
    /// Each node's component. They are numbered from 0, in the order of their lowest nodes.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// The number of nodes in each component.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The component with the most nodes, or the first of several. `None` if the graph has no nodes.
    pub fn largest(&self) -> Option<u32> {
        (0..self.sizes.len() as u32).rev().max_by_key(|&label| self.sizes[label as usize])
    }

    /// From any node of each component that stands for it.
    fn numbered(mut labels: Vec<u32>) -> Self {
        let (mut numbers, mut sizes) = (vec![UNSEEN; labels.len()], Vec::new());
        for label in &mut labels {
            let number = &mut numbers[*label as usize];
            if *number == UNSEEN {
                *number = sizes.len() as u32;
                sizes.push(0);
            }
            *label = *number;
            sizes[*label as usize] += 1;
        }
        Self { labels, sizes }
    }

    /// By union and find.
    pub(crate) fn ignoring_direction(input: &Input) -> Self {
        fn root(parents: &mut [u32], mut node: u32) -> u32 {
            while parents[node as usize] != node {
                parents[node as usize] = parents[parents[node as usize] as usize];
                node = parents[node as usize];
            }
            node
        }
        let nodes = 0..input.nodes as u32;
        let mut parents: Vec<u32> = nodes.clone().collect();
        for from in nodes.clone() {
            input.each_from(from, |link| {
                let (one, other) = (root(&mut parents, from), root(&mut parents, link.to));
                parents[one.max(other) as usize] = one.min(other);
            });
        }
        Self::numbered(nodes.map(|node| root(&mut parents, node)).collect())
    }

    pub(crate) fn strong(input: &Input) -> Result<Self> {
        let in_list =
            |lists: &Adjacency<f64>, node, place: usize| lists.neighbours(node).get(place).map(|&to| (place, to));
        let in_row =
            |node, place: usize| (place..input.nodes).find_map(|to| Some((to, input.link(node, to as u32)?.to)));
        match &input.edges {
            Edges::Lists { lists, .. } => tarjan(input.nodes, |node, place| in_list(lists, node, place)),
            Edges::Matrix(_) => tarjan(input.nodes, in_row),
        }
    }
}

/// Tarjan's algorithm, with a stack of its own. `next_edge` gives a node's first edge from a place on: its place and end.
fn tarjan(nodes: usize, next_edge: impl Fn(u32, usize) -> Option<(usize, u32)>) -> Result<Components> {
    const FINISHED: u32 = UNSEEN - 1;
    struct Visit {
        node: u32,
        /// The lowest place in `open` that the search from this node has met.
        lowest: u32,
        next_place: usize,
    }
    let (mut places, mut labels) = (machine::filled(nodes, UNSEEN)?, machine::filled(nodes, UNSEEN)?);
    let (mut open, mut path) = (Vec::new(), Vec::<Visit>::new());
    for root in 0..nodes as u32 {
        let mut entering = (places[root as usize] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                places[node as usize] = open.len() as u32;
                path.push(Visit { node, lowest: open.len() as u32, next_place: 0 });
                open.push(node);
            }
            let Some(visit) = path.last_mut() else { break };
            if let Some((place, to)) = next_edge(visit.node, visit.next_place) {
                (visit.next_place, visit.lowest) = (place + 1, visit.lowest.min(places[to as usize]));
                entering = (places[to as usize] == UNSEEN).then_some(to);
                continue;
            }
            let Visit { node, lowest, .. } = *visit;
            path.pop();
            if lowest == places[node as usize] {
                for member in open.drain(lowest as usize..) {
                    (places[member as usize], labels[member as usize]) = (FINISHED, node);
                }
            } else if let Some(caller) = path.last_mut() {
                caller.lowest = caller.lowest.min(lowest);
            }
        }
    }
    Ok(Components::numbered(labels))
}
