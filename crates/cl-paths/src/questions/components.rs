//! Which nodes can reach each other.

use cl_graph::memory;

use crate::Result;
use crate::metric::weights::Weights;
use crate::network::Network;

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
    fn numbered(mut labels: Vec<u32>) -> Result<Self> {
        let (mut numbers, mut sizes) = (memory::filled(labels.len(), UNSEEN)?, Vec::new());
        for label in &mut labels {
            let number = &mut numbers[*label as usize];
            if *number == UNSEEN {
                *number = sizes.len() as u32;
                sizes.push(0);
            }
            *label = *number;
            sizes[*label as usize] += 1;
        }
        Ok(Self { labels, sizes })
    }
}

impl Network {
    /// The strongly connected components: each node of one has a route to every other.
    pub fn strong_components(&self) -> Result<Components> {
        let (weights, nodes) = (&self.metric.weights, self.nodes());
        let Some(lists) = &weights.lists else {
            return tarjan(nodes, |node, place| {
                (place..nodes).find_map(|to| Some((to, weights.cheapest(node, to as u32)?.to)))
            });
        };
        tarjan(nodes, |node, place| {
            let span = lists.span(node);
            let at = (span.start + place..span.end).find(|&at| lists.values()[at] < f64::INFINITY)?;
            Some((at - span.start, lists.ends()[at]))
        })
    }

    /// The components that there would be if every edge ran both ways.
    pub fn weak_components(&self) -> Result<Components> {
        union_find(&self.metric.weights)
    }
}

fn union_find(weights: &Weights) -> Result<Components> {
    fn root(parents: &mut [u32], mut node: u32) -> u32 {
        while parents[node as usize] != node {
            parents[node as usize] = parents[parents[node as usize] as usize];
            node = parents[node as usize];
        }
        node
    }
    let nodes = 0..weights.graph.nodes() as u32;
    let mut parents = memory::collected(nodes.clone())?;
    for from in nodes.clone() {
        weights.each_given(from, |link| {
            if link.length < f64::INFINITY {
                let (one, other) = (root(&mut parents, from), root(&mut parents, link.to));
                parents[one.max(other) as usize] = one.min(other);
            }
        });
    }
    Components::numbered(memory::collected(nodes.map(|node| root(&mut parents, node)))?)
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
    let (mut places, mut labels) = (memory::filled(nodes, UNSEEN)?, memory::filled(nodes, UNSEEN)?);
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
    Components::numbered(labels)
}
