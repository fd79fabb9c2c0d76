//! The graph's nodes and edges as the methods see them, and its order once that is found.
//!
//! An ends-only node is split in two. Its own number keeps the edges that arrive. A *start*, numbered past the user's
//! nodes, gets the edges that leave, and a free edge to it. So no route can pass through.

use std::sync::OnceLock;

use cl_graph::{Adjacency, Graph, Step, memory};
use parking_lot::Mutex;

use super::forest::Forest;
use super::ordering::Ordering;
use crate::Result;
use crate::cache::Cached;
use crate::estimate::{self, WORTH_A_DRIVER};
use crate::progress::Meter;

pub(crate) struct Topology {
    /// The user's nodes.
    pub(crate) given_nodes: usize,
    /// Sorted.
    pub(crate) ends_only: Vec<u32>,
    /// Closed edges are among them, since new costs may open them. A matrix has none.
    pub(crate) steps: Option<Adjacency<Step>>,
    pub(crate) core_degree: Option<usize>,
    every_node: Cached<Vec<u32>>,
    ordered: OnceLock<Ordered>,
    /// The most work that an ordering has done without finishing.
    unfinished_work: Mutex<f64>,
}

struct Ordered {
    forest: Forest,
    /// The estimated seconds that it took.
    work: f64,
    bytes: u128,
}

/// What an ordering may spend. Times are estimated seconds.
pub(crate) struct Budget<'a> {
    pub(crate) on_host: f64,
    /// Takes the devices into account. It is asked before more is spent than a driver costs.
    pub(crate) with_devices: &'a dyn Fn() -> f64,
    pub(crate) bytes: u128,
    pub(crate) threads: usize,
}

impl Topology {
    pub(crate) fn new(graph: &Graph, core_degree: Option<usize>) -> Result<Self> {
        Ok(Self {
            given_nodes: graph.nodes(),
            ends_only: graph.ends_only().to_vec(),
            steps: graph.adjacency()?,
            core_degree,
            every_node: Cached::default(),
            ordered: OnceLock::new(),
            unfinished_work: Mutex::new(0.0),
        })
    }

    /// The nodes, starts included.
    #[inline]
    pub(crate) fn nodes(&self) -> usize {
        self.given_nodes + self.ends_only.len()
    }

    /// Where routes from one of the user's nodes begin.
    #[inline]
    pub(crate) fn start_of(&self, node: u32) -> u32 {
        self.ends_only.binary_search(&node).map_or(node, |place| (self.given_nodes + place) as u32)
    }

    /// The user's node that a node stands for.
    #[inline]
    pub(crate) fn original(&self, node: u32) -> u32 {
        (node as usize).checked_sub(self.given_nodes).map_or(node, |place| self.ends_only[place])
    }

    /// The user's nodes, in order.
    pub(crate) fn every_node(&self) -> Result<&[u32]> {
        Ok(self.every_node.get_or_make(|| Ok(memory::collected(0..self.given_nodes as u32)?))?)
    }

    /// The forest, if some query has ordered the graph.
    pub(crate) fn forest(&self) -> Option<&Forest> {
        self.ordered.get().map(|ordered| &ordered.forest)
    }

    /// The forest, if ordering the graph takes no more than the budget. What earlier calls have found saves time, and
    /// does not change the answer.
    pub(crate) fn forest_within<C: Copy>(
        &self,
        [forward, backward]: [&Adjacency<C>; 2],
        budget: &Budget<'_>,
        meter: &Meter<'_>,
    ) -> Result<Option<&Forest>> {
        let expected = estimate::hoped_for_ordering(forward.nodes(), forward.edges()).0;
        let first_budget = budget.on_host.min(expected + WORTH_A_DRIVER);
        let affords = |work: f64| work <= first_budget || (work <= budget.on_host && work <= (budget.with_devices)());
        let unfinished_work = *self.unfinished_work.lock();
        if self.ordered.get().is_none() && affords(unfinished_work) {
            meter.begin_hoping(expected);
            let mut ordering = Ordering::new(forward, backward, budget.threads, budget.bytes)?;
            let mut is_done = ordering.advance(self.core_degree, first_budget, (meter, expected))?;
            if !is_done && affords(ordering.work()) {
                is_done = ordering.advance(self.core_degree, (budget.with_devices)(), (meter, expected))?;
            }
            let (work, bytes) = (ordering.work(), ordering.bytes());
            if is_done {
                // Another thread may have been quicker, with the same result.
                _ = self.ordered.set(Ordered { forest: Forest::new(ordering)?, work, bytes });
            } else {
                *self.unfinished_work.lock() = work.max(unfinished_work);
            }
        }
        Ok(self
            .ordered
            .get()
            .filter(|ordered| affords(ordered.work) && ordered.bytes <= budget.bytes)
            .map(|ordered| &ordered.forest))
    }
}
