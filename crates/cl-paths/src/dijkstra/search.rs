//! One search, with memory that serves the next.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::adjacency::Adjacency;
use crate::length::Exact;
use crate::{Result, machine};

pub(crate) struct Search<C: Exact> {
    /// The best so far to each node. That of a settled node is final.
    pub(crate) lengths: Vec<C>,
    /// The node before each that has a length. It is empty unless routes are wanted.
    pub(crate) tree: Vec<u32>,
    pub(crate) settled: Vec<u32>,
    /// A node whose length falls gets a new entry, and its old one is skipped.
    frontier: BinaryHeap<Entry<C>>,
}

impl<C: Exact> Search<C> {
    pub(crate) fn new(nodes: usize, routes: bool) -> Result<Self> {
        Ok(Self {
            lengths: machine::filled(nodes, C::FAR)?,
            tree: machine::zeroed(if routes { nodes } else { 0 })?,
            settled: machine::reserved(nodes)?,
            frontier: BinaryHeap::new(),
        })
    }

    /// Settles nodes from the nearest on, for as long as `go_on` says so after each.
    #[inline]
    pub(crate) fn run(
        &mut self,
        graph: &Adjacency<C>,
        starts: impl IntoIterator<Item = (u32, C)>,
        mut go_on: impl FnMut(u32, C) -> bool,
    ) {
        self.forget();
        let Self { lengths, tree, settled, frontier } = self;
        for (node, length) in starts {
            if length < lengths[node as usize] {
                lengths[node as usize] = length;
                frontier.push(Entry { key: length.key(), node });
            }
        }
        while let Some(Entry { key, node }) = frontier.pop() {
            let so_far = lengths[node as usize];
            if so_far.key() != key {
                continue;
            }
            settled.push(node);
            if !go_on(node, so_far) {
                return;
            }
            for (next, cost) in graph.edges_from(node) {
                let length = so_far.plus(cost);
                if length < lengths[next as usize] {
                    lengths[next as usize] = length;
                    if let Some(before) = tree.get_mut(next as usize) {
                        *before = node;
                    }
                    frontier.push(Entry { key: length.key(), node: next });
                    graph.prefetch_edges(next);
                }
            }
        }
    }

    #[inline(never)]
    pub(crate) fn run_to_the_end(&mut self, graph: &Adjacency<C>, start: u32) {
        self.run(graph, [(start, C::ZERO)], |_, _| true);
    }

    /// The entries that the last search left in its heap.
    pub(crate) fn waiting(&self) -> usize {
        self.frontier.len()
    }

    /// Undoes the last search, in time that grows with what it reached.
    fn forget(&mut self) {
        if self.settled.len() > self.lengths.len() / 8 {
            self.lengths.fill(C::FAR);
        } else {
            let reached = self.settled.iter().copied().chain(self.frontier.iter().map(|entry| entry.node));
            reached.for_each(|node| self.lengths[node as usize] = C::FAR);
        }
        self.settled.clear();
        self.frontier.clear();
    }
}

/// The nearest is the greatest, since that is what the heap yields.
#[derive(Clone, Copy)]
struct Entry<C: Exact> {
    key: C::Key,
    node: u32,
}

impl<C: Exact> Ord for Entry<C> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        other.key.cmp(&self.key)
    }
}

impl<C: Exact> PartialOrd for Entry<C> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        other.key <= self.key
    }
}

impl<C: Exact> PartialEq for Entry<C> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<C: Exact> Eq for Entry<C> {}
