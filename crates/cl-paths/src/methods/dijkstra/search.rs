//! One search, with memory that serves the next.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use cl_graph::{Adjacency, memory};

use crate::Result;
use crate::cache::Lent;
use crate::length::Exact;
use crate::machine::{fetching_ahead, prefetch_edges};
use crate::methods::job::Job;
use crate::progress::Meter;

/// The nodes that are settled between two chances to cancel.
const REPORT_EVERY: usize = 1 << 16;

pub(crate) struct Search<C: Exact> {
    /// The best so far to each node. That of a settled node is final.
    pub(crate) lengths: Vec<C>,
    pub(crate) settled: Vec<u32>,
    /// A node whose length falls gets a new entry, and its old one is skipped.
    frontier: BinaryHeap<Entry<C>>,
    /// No longer length is followed.
    bound: C,
}

impl<C: Exact> Search<C> {
    pub(crate) fn new(nodes: usize) -> Result<Self> {
        let (lengths, settled) = (memory::filled(nodes, C::FAR)?, memory::reserved(nodes)?);
        Ok(Self { lengths, settled, frontier: BinaryHeap::new(), bound: C::FAR })
    }

    pub(crate) fn lent<'a>(job: &Job<'a>) -> Result<Lent<'a, Self>> {
        job.metric.scratch.lend(|| Self::new(job.weights.nodes()))
    }

    pub(crate) fn start(&mut self, starts: impl IntoIterator<Item = (u32, C)>, bound: C) {
        self.forget();
        self.bound = bound;
        for (node, length) in starts {
            if length < self.lengths[node as usize] {
                self.lengths[node as usize] = length;
                self.frontier.push(Entry { key: length.key(), node });
            }
        }
    }

    /// Goes on until the lengths to the goals, or to all nodes, are final, or `most` nodes are settled. `with_ties`
    /// also settles the nodes that are just as far as a goal, since a route to it may pass them.
    pub(crate) fn reach(
        &mut self,
        graph: &Adjacency<C>,
        goals: Option<&[u32]>,
        with_ties: bool,
        most: usize,
        meter: &Meter<'_>,
    ) -> Result<()> {
        let (mut goals, is_for_all) = (goals.unwrap_or_default(), goals.is_none());
        let Self { lengths, settled, frontier, bound } = self;
        while let Some(&Entry { key, node }) = frontier.peek().filter(|_| settled.len() < most) {
            let is_final = |&goal: &u32| {
                let own = lengths[goal as usize].key();
                own < key || (own == key && !with_ties)
            };
            while goals.first().is_some_and(is_final) {
                goals = &goals[1..];
            }
            if goals.is_empty() && !is_for_all {
                break;
            }
            frontier.try_reserve(graph.span(node).len()).map_err(|_| memory::refused::<Entry<C>>(frontier.len()))?;
            frontier.pop();
            let so_far = lengths[node as usize];
            if so_far.key() != key {
                continue;
            }
            settled.push(node);
            for (next, length) in graph.edges_from(node) {
                let length = so_far.plus(length);
                if length < lengths[next as usize] && length <= *bound {
                    lengths[next as usize] = length;
                    frontier.push(Entry { key: length.key(), node: next });
                    prefetch_edges(graph, next);
                }
            }
            if settled.len() % REPORT_EVERY == 0 {
                meter.advance(0.0)?;
            }
        }
        Ok(())
    }

    /// Settles all that is left with no heap, given an `order` in which every edge leads onward. The order may lack
    /// the starts of ends-only nodes, which no edge leads to.
    pub(crate) fn finish_in_order(&mut self, graph: &Adjacency<C>, order: &[u32]) {
        let Self { lengths, settled, frontier, bound } = self;
        frontier.clear();
        settled.retain(|&node| node as usize >= order.len());
        for node in fetching_ahead(graph, order.iter().copied()) {
            let so_far = lengths[node as usize];
            if so_far < C::FAR {
                settled.push(node);
                for (next, length) in graph.edges_from(node).map(|(next, length)| (next as usize, so_far.plus(length)))
                {
                    if length < lengths[next] && length <= *bound {
                        lengths[next] = length;
                    }
                }
            }
        }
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
