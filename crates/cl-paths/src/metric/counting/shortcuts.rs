//! A hierarchy that has every shortest route exactly once. It keeps each arc that ties with a detour, and has no core.

use std::sync::Arc;

use cl_graph::{Adjacency, memory};

use crate::Result;
use crate::dense::Square;
use crate::estimate::Size;
use crate::machine::Machine;
use crate::metric::fronts::{self, Ties};
use crate::metric::hierarchy::slots;
use crate::progress::Meter;
use crate::topology::forest::Forest;

/// Everything here is by rank. The arcs are numbered: first those of `up`, and then those of `down`.
#[derive(Clone)]
pub(crate) struct Shortcuts {
    /// Each node's rank.
    pub(crate) ranks: Arc<Vec<u32>>,
    /// The arcs from each rank to its ancestors, and from them to it.
    pub(crate) up: Arc<Adjacency<f64>>,
    pub(crate) down: Arc<Adjacency<f64>>,
    /// Each rank's number of ancestors, and one more than the largest.
    pub(crate) depths: Arc<Vec<u32>>,
    pub(crate) levels: usize,
}

impl Shortcuts {
    /// It takes about `seconds`, in two stages of the meter.
    pub(crate) fn new(
        forest: &Forest,
        lists: &Adjacency<f64>,
        seconds: f64,
        machine: &Machine,
        meter: &Meter<'_>,
    ) -> Result<Self> {
        let whole_forest = forest.with_core_eliminated()?;
        let forest = whole_forest.as_ref().unwrap_or(forest);
        let (edges, mut no_core) = ([lists, &lists.reversed(0.0)?], Square::new(0, machine)?);
        meter.begin(seconds / 2.0);
        let [up, down] =
            fronts::weigh(forest, (edges, Ties::Kept), &mut no_core, machine.threads_for(seconds), meter, &mut |_| {
                meter.begin(seconds / 2.0);
                Ok(())
            })?;
        let (ranks, depths) = (memory::collected(forest.ranks.iter().copied())?, slots(forest)?);
        let levels = depths.iter().max().map_or(0, |&deepest| deepest as usize + 1);
        Ok(Self { ranks: Arc::new(ranks), up, down, depths: Arc::new(depths), levels })
    }

    /// That of the reversed graph.
    pub(crate) fn turned(&self) -> Self {
        Self { up: self.down.clone(), down: self.up.clone(), ..self.clone() }
    }

    /// About the most memory that one takes while it is made.
    pub(crate) fn bytes(size: Size) -> u128 {
        fronts::bytes(size, size_of::<f64>())
    }

    pub(crate) fn arcs(&self) -> usize {
        self.up.edges() + self.down.edges()
    }

    /// The ways down to a rank and up from it again, which counting and unpacking each look at.
    pub(crate) fn pairs_of_arcs(&self) -> f64 {
        (0..self.ranks.len() as u32).map(|rank| (self.up.span(rank).len() * self.down.span(rank).len()) as f64).sum()
    }
}
