//! Bellman-Ford from a root with a free edge to every node, in an order that needs few passes.
//!
//! A first pass in topological order, as far as there is one, finishes an acyclic graph. Each later pass scans a node at
//! most once, and the passes alternate between two orders:
//!
//! - First the node whose label has fallen most since its last scan. Where few edges are negative that is Dijkstra's
//!   order, so a long path costs one pass and not one for each edge.
//! - Topologically, along the edges that would lower a label or match it. That serves long paths of negative edges.
//!
//! When a label falls, the node's descendants leave the tree, since their labels are about to fall too. That saves
//! their scans, and shows a cycle as soon as it closes. Cherkassky et al. compare these methods in "Shortest-path
//! feasibility algorithms: an experimental evaluation" (2009).

use std::collections::BinaryHeap;

use cl_core::host;

use super::adjacency::Adjacency;
use super::tree::Tree;
use crate::{Error, Result, Weight};

/// A graph is mostly acyclic if at most this part of its nodes have an edge that leads back.
const MOSTLY_ACYCLIC: usize = 8;
/// The scans between two chances to cancel.
const SCANS_A_CHECK: usize = 1024;

pub(super) enum Found {
    /// The nodes of a cycle whose costs sum to less than zero, in order.
    Cycle(Vec<usize>),
    /// There is none, and these are the nodes' distances from the root.
    Distances(Vec<i128>),
}

/// Searches for a negative cycle. An edge with no cost is left out.
pub(super) fn run<T: Weight>(
    graph: &Adjacency<'_, T>,
    cost: impl Fn(T) -> Option<i128>,
    go_on: &dyn Fn() -> bool,
) -> Result<Found> {
    let (mut search, mut scans) = (Search::new(graph.nodes)?, 0usize);
    search.scan_in_order(graph, &cost);
    while !search.next_pass.is_empty() {
        if search.pass % 2 == 1 {
            search.rank_topologically(graph, &cost);
        }
        search.begin_pass();
        while let Some(from) = search.next_to_scan() {
            scans += 1;
            if scans.is_multiple_of(SCANS_A_CHECK) && !go_on() {
                return Err(Error::Cancelled);
            }
            let so_far = search.labels[from];
            for (to, weight) in graph.edges_from(from) {
                let Some(label) = cost(weight).map(|cost| so_far + cost) else { continue };
                if label < search.labels[to] {
                    search.lower(to, label);
                    if !search.tree.contains(from) {
                        return Ok(Found::Cycle(search.tree.path(to, from)));
                    }
                    search.tree.attach(to, from);
                    search.schedule(to);
                }
            }
        }
        search.ranked.drain(..).for_each(|node| search.ranks[node] = 0);
    }
    Ok(Found::Distances(search.labels))
}

/// The greatest is scanned first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    rank: u32,
    fall: i128,
    node: usize,
}

struct Search {
    /// The cost of the best path so far from the root.
    labels: Vec<i128>,
    /// Each node's label at its last scan.
    scanned_labels: Vec<i128>,
    /// The pass of each node's last scan, or the next pass if it has since been put off until then.
    passes: Vec<u64>,
    pass: u64,
    tree: Tree,
    /// Each node's place in a topological pass, highest first, and the nodes that have one. The others have 0.
    ranks: Vec<u32>,
    ranked: Vec<usize>,
    /// A node that falls again gets a new entry.
    this_pass: BinaryHeap<Entry>,
    next_pass: Vec<usize>,
}

impl Search {
    fn new(nodes: usize) -> Result<Self> {
        Ok(Self {
            labels: host::zeroed(nodes)?,
            scanned_labels: host::zeroed(nodes)?,
            passes: host::zeroed(nodes)?,
            pass: 0,
            tree: Tree::flat(nodes)?,
            ranks: host::zeroed(nodes)?,
            ranked: Vec::new(),
            this_pass: BinaryHeap::new(),
            next_pass: Vec::new(),
        })
    }

    /// The first pass. It scans the nodes in the reverse of the order in which a depth-first search leaves them, and
    /// follows the edges that lead onward in it, unless those are a poor guide because many lead back. Its labels stand
    /// for edges from the root.
    fn scan_in_order<T: Weight>(&mut self, graph: &Adjacency<'_, T>, cost: impl Fn(T) -> Option<i128>) {
        let nodes = 0..graph.nodes;
        self.next_pass.extend(nodes.clone());
        self.rank_topologically(graph, |_| Some(i128::MIN / 2));
        self.next_pass.clear();
        let Self { labels, ranks, ranked, next_pass, .. } = self;
        let leads_back = |&from: &usize| graph.edges_from(from).any(|(to, _)| ranks[to] >= ranks[from]);
        if nodes.clone().filter(leads_back).count() * MOSTLY_ACYCLIC > graph.nodes {
            next_pass.extend(nodes.filter(|&node| graph.edges_from(node).any(|(_, weight)| weight < T::default())));
        } else {
            for &from in ranked.iter().rev() {
                for (to, weight) in graph.edges_from(from).filter(|&(to, _)| ranks[to] < ranks[from]) {
                    labels[to] = cost(weight).map_or(labels[to], |cost| labels[to].min(labels[from] + cost));
                }
            }
            next_pass.extend(nodes.filter(leads_back));
        }
        ranked.drain(..).for_each(|node| ranks[node] = 0);
    }

    /// Ranks the nodes that the next pass's reach, in the order in which a depth-first search leaves them.
    fn rank_topologically<T: Weight>(&mut self, graph: &Adjacency<'_, T>, cost: impl Fn(T) -> Option<i128>) {
        const ENTERED: u32 = u32::MAX;
        let Self { labels, ranks, ranked, tree, next_pass, .. } = self;
        let mut path = Vec::new();
        for &start in next_pass.iter().filter(|&&start| tree.contains(start)) {
            if ranks[start] == 0 {
                ranks[start] = ENTERED;
                path.push((start, graph.edges_from(start)));
            }
            while let Some(&mut (from, ref mut edges)) = path.last_mut() {
                let is_admissible =
                    |to: usize, weight| cost(weight).is_some_and(|cost| labels[from] + cost <= labels[to]);
                if let Some((to, _)) = edges.find(|&(to, weight)| ranks[to] == 0 && is_admissible(to, weight)) {
                    ranks[to] = ENTERED;
                    path.push((to, graph.edges_from(to)));
                } else {
                    ranked.push(from);
                    ranks[from] = ranked.len() as u32;
                    path.pop();
                }
            }
        }
    }

    fn begin_pass(&mut self) {
        self.pass += 1;
        for node in std::mem::take(&mut self.next_pass) {
            self.passes[node] = 0;
            self.schedule(node);
        }
    }

    fn next_to_scan(&mut self) -> Option<usize> {
        // On a dense graph the outdated entries would outgrow the matrix.
        if self.this_pass.len() > 2 * self.labels.len() {
            let mut entries = std::mem::take(&mut self.this_pass);
            entries.retain(|&entry| self.is_current(entry));
            self.this_pass = entries;
        }
        loop {
            let entry @ Entry { node, .. } = self.this_pass.pop()?;
            if self.is_current(entry) {
                (self.scanned_labels[node], self.passes[node]) = (self.labels[node], self.pass);
                return Some(node);
            }
        }
    }

    /// Lowers a node's label, and takes its subtree out of the tree.
    fn lower(&mut self, node: usize, label: i128) {
        // The descendants get all but one unit of the gain now, so that worse paths cannot lower them meanwhile. The
        // last unit brings them back into the tree.
        let gain = std::mem::replace(&mut self.labels[node], label) - label;
        self.tree.detach(node, |descendant| self.labels[descendant] -= gain - 1);
    }

    fn schedule(&mut self, node: usize) {
        if self.passes[node] < self.pass {
            self.this_pass.push(self.entry(node));
        } else if self.passes[node] == self.pass {
            self.passes[node] += 1;
            self.next_pass.push(node);
        }
    }

    fn is_current(&self, entry: Entry) -> bool {
        self.passes[entry.node] < self.pass && self.tree.contains(entry.node) && entry == self.entry(entry.node)
    }

    fn entry(&self, node: usize) -> Entry {
        Entry { rank: self.ranks[node], fall: self.scanned_labels[node] - self.labels[node], node }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use cl_verify::random;

    use super::*;
    use crate::{Edge, Graph};

    /// Searches a graph as it is numbered, backwards and shuffled, each also shifted by node potentials. Every search
    /// must reach the verdict `has_cycle`, and read each edge at most `most_reads` times on average.
    fn check_disguises(name: &str, edges: &[Edge<i64>], nodes: u32, has_cycle: bool, most_reads: usize) {
        let (keys, mut shuffled) = (random::bits::<u64>(1, nodes as usize), Vec::from_iter(0..nodes));
        shuffled.sort_by_key(|&node| keys[node as usize]);
        let slope = |rise: i64| Vec::from_iter((0..i64::from(nodes)).map(|node| node * rise));
        let rough = |height: i64| random::uniform(2, nodes as usize, 0..height);
        let waves = |length: i64| Vec::from_iter((0..i64::from(nodes)).map(|node| (node % length - length / 2).pow(2)));
        let shifts = [slope(0), slope(2), slope(999), slope(-999), rough(50), rough(1 << 30), waves(30), waves(400)];
        for numbers in [Vec::from_iter(0..nodes), Vec::from_iter((0..nodes).rev()), shuffled] {
            for potentials in &shifts {
                let disguise = |edge: &Edge<i64>| {
                    let (from, to) = (edge.from as usize, edge.to as usize);
                    Edge::new(numbers[from], numbers[to], edge.weight + potentials[from] - potentials[to])
                };
                let (edges, reads) = (Vec::from_iter(edges.iter().map(disguise)), Cell::new(0));
                let graph = Adjacency::of(Graph::Edges(&edges), nodes as usize).unwrap();
                let found = run(
                    &graph,
                    |weight| {
                        reads.set(reads.get() + 1);
                        Some(weight.into())
                    },
                    &|| true,
                );
                assert_eq!(matches!(found.unwrap(), Found::Cycle(_)), has_cycle, "{name}");
                assert!(reads.get() <= most_reads * edges.len(), "{name}: {} reads", reads.get() / edges.len());
            }
        }
    }

    #[test]
    fn a_cycle_through_every_node_of_a_dense_graph_takes_few_passes() {
        const NODES: u32 = 400;
        for (shortcut, has_cycle) in [(-i64::from(NODES), true), (1 - i64::from(NODES), false)] {
            let pairs = (0..NODES).flat_map(|from| (0..NODES).map(move |to| (from, to)));
            let mut edges =
                Vec::from_iter(pairs.map(|(from, to)| Edge::new(from, to, from.abs_diff(to).pow(2).into())));
            edges[NODES as usize - 1].weight = shortcut;
            check_disguises("squares", &edges, NODES, has_cycle, 6);
        }
    }

    #[test]
    fn an_acyclic_graph_takes_one_pass() {
        const NODES: u32 = 5000;
        let (spans, weights) =
            (random::uniform(3, 4 * NODES as usize, 1..20u32), random::uniform(4, 4 * NODES as usize, -50..50i64));
        let edges =
            (0..4 * NODES).zip(spans).zip(weights).map(|((at, span), weight)| Edge::new(at / 4, at / 4 + span, weight));
        check_disguises("acyclic", &Vec::from_iter(edges), NODES + 20, false, 1);
    }

    #[test]
    fn long_rings_and_grids_take_few_passes() {
        const SIDE: u32 = 100;
        const NODES: u32 = SIDE * SIDE;
        for (closing, has_cycle) in [(-1, true), (0, false)] {
            let mut ring = Vec::from_iter((1..NODES).map(|node| Edge::new(node - 1, node, 1)));
            ring.push(Edge::new(NODES - 1, 0, closing - i64::from(NODES - 1)));
            check_disguises("ring", &ring, NODES, has_cycle, 10);

            let across = (1..NODES).filter(|node| node % SIDE != 0).map(|node| (node - 1, node));
            let streets = across.chain((SIDE..NODES).map(|node| (node - SIDE, node)));
            let mut grid = Vec::from_iter(streets.flat_map(|(a, b)| [Edge::new(a, b, 1), Edge::new(b, a, 1)]));
            grid.push(Edge::new(NODES - 1, 0, closing - 2 * i64::from(SIDE - 1)));
            check_disguises("grid", &grid, NODES, has_cycle, 10);
        }
    }
}
