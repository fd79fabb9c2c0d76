//! What elimination leaves: the few arcs that shortest routes use, and the solved core. Any two nodes are still joined by
//! a shortest route that rises, crosses the core, and falls.

use std::sync::Arc;

use cl_graph::{Adjacency, memory};

use super::fronts::{self, Ties};
use super::lists::Lists;
use crate::Result;
use crate::dense::Square;
use crate::estimate::Preparation;
use crate::length::Lane;
use crate::machine::Machine;
use crate::progress::Meter;
use crate::topology::forest::{Forest, TOP};

/// Everything here is by rank.
pub(crate) struct Hierarchy<L> {
    /// Each node's rank.
    pub(crate) ranks: Vec<u32>,
    pub(crate) core: Square<L>,
    /// The arcs from each rank to its ancestors, and from them to it. The core's ranks have none.
    pub(crate) up: Arc<Adjacency<L>>,
    pub(crate) down: Arc<Adjacency<L>>,
    /// A rank of the core, or else the core's size plus the number of ancestors outside it. A sweep in order of rank
    /// needs only the latest length of each slot.
    pub(crate) slots: Vec<u32>,
}

/// Turns the core's edges into distances.
pub(crate) type SolveCore<'a, L> = &'a dyn Fn(&mut Square<L>) -> Result<()>;

impl<L: Lane> Hierarchy<L> {
    pub(super) fn new(
        forest: &Forest,
        lists: &Lists<L::Exact>,
        work: &Preparation,
        solve_core: Option<SolveCore<'_, L>>,
        machine: &Machine,
        meter: &Meter<'_>,
    ) -> Result<Self> {
        let threads = machine.threads_for(work.fronts);
        machine.require(fronts::bytes(forest.size, size_of::<L>()), |_| {
            (format!("an elimination with {} shortcuts", forest.size.arcs), "Dijkstra's method needs none".to_owned())
        })?;
        let mut core = Square::new(forest.size.core, machine)?;

        meter.begin(work.fronts / 2.0);
        let edges = [&*lists.forward, lists.backward()?];
        let [up, down] = fronts::weigh(forest, (edges, Ties::Dropped), &mut core, threads, meter, &mut |core| {
            meter.begin(work.core);
            match solve_core.filter(|_| core.size > 0) {
                Some(solve_core) => solve_core(core)?,
                None => _ = core.solve(machine, meter)?,
            }
            meter.begin(work.fronts / 2.0);
            Ok(())
        })?;
        Ok(Self { ranks: memory::collected(forest.ranks.iter().copied())?, core, up, down, slots: slots(forest)? })
    }
}

pub(super) fn slots(forest: &Forest) -> Result<Vec<u32>> {
    let core = forest.size.core as u32;
    let mut slots = memory::reserved(forest.ranks.len())?;
    slots.extend(0..core);
    for group in &forest.groups {
        let parent = (group.parent != TOP).then(|| &forest.groups[group.parent as usize]);
        let first = parent.map_or(core, |parent| slots[parent.first_rank as usize] + parent.own);
        slots.extend(first..first + group.own);
    }
    Ok(slots)
}
