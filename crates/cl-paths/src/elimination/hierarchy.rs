//! What elimination leaves: the few arcs that shortest routes use, and the solved core.

use std::sync::Arc;

use super::lanes::Sweepable;
use crate::adjacency::Adjacency;
use crate::dense::Square;
use crate::estimate::Preparation;
use crate::finish::Finisher;
use crate::job::Job;
use crate::length::Exact;
use crate::metric::fronts;
use crate::reduced::Reduced;
use crate::row::Solver;
use crate::topology::forest::{Forest, Size, TOP};
use crate::{Queue, Result, machine};

/// Everything here is by rank.
pub(super) struct Hierarchy<L> {
    /// Each node's rank.
    pub(super) ranks: Vec<u32>,
    pub(super) core: Square<L>,
    /// The arcs from each rank to its ancestors, and from them to it. The core's ranks have none.
    pub(super) up: Arc<Adjacency<L>>,
    pub(super) down: Arc<Adjacency<L>>,
    /// A rank of the core, or else the core's size plus the number of ancestors outside it. A sweep in order of rank
    /// needs only the latest length of each slot.
    pub(super) slots: Vec<u32>,
    size: Size,
}

/// A [`Hierarchy`] of any lane.
pub(crate) trait Eliminated<C: Exact>: Send + Sync {
    /// Its arcs are those that pruning has kept.
    fn size(&self) -> Size;

    /// Prepares a job's sweeps, on the host or on a device. `graph` is what was eliminated.
    fn solver<'a>(
        &'a self,
        graph: &'a Adjacency<C>,
        finisher: &'a Finisher<'a, C>,
        threads: usize,
        device: Option<&Queue>,
    ) -> Result<Box<dyn Solver + 'a>>;
}

/// Gives a forest's arcs their lengths. `device` solves the core.
pub(crate) fn eliminate<L: Sweepable>(
    forest: &Forest,
    reduced: &Reduced<L::Exact>,
    job: &Job<'_>,
    work: &Preparation,
    device: Option<&Queue>,
) -> Result<Arc<dyn Eliminated<L::Exact>>> {
    let (machine, meter) = (&job.model.machine, &job.meter);
    let threads = machine.threads_for(work.fronts);
    machine.require(fronts::bytes(forest, size_of::<L>()), |_| {
        (format!("an elimination with {} shortcuts", forest.size.arcs), "Dijkstra's method needs none".to_owned())
    })?;
    let mut core = Square::new(forest.size.core, machine)?;

    meter.begin(work.fronts / 2.0);
    let edges = [&*reduced.forward, &*reduced.backward()?];
    let [up, down] = fronts::weigh(forest, edges, &mut core, threads, meter, &mut |core| {
        meter.begin(work.core);
        match device.filter(|_| core.size > 0) {
            Some(queue) => L::solve_core(core, job, queue)?,
            None => _ = core.solve(machine, meter)?,
        }
        meter.begin(work.fronts / 2.0);
        Ok(())
    })?;

    let size = Size { arcs: down.edges(), ..forest.size };
    Ok(Arc::new(Hierarchy { ranks: forest.ranks.clone(), core, up, down, slots: slots(forest)?, size }))
}

fn slots(forest: &Forest) -> Result<Vec<u32>> {
    let core = forest.size.core as u32;
    let mut slots = machine::reserved(forest.ranks.len())?;
    slots.extend(0..core);
    for group in &forest.groups {
        let parent = (group.parent != TOP).then(|| &forest.groups[group.parent as usize]);
        let first = parent.map_or(core, |parent| slots[parent.first_rank as usize] + parent.own);
        slots.extend(first..first + group.own);
    }
    Ok(slots)
}

impl<L: Sweepable> Eliminated<L::Exact> for Hierarchy<L> {
    fn size(&self) -> Size {
        self.size
    }

    fn solver<'a>(
        &'a self,
        graph: &'a Adjacency<L::Exact>,
        finisher: &'a Finisher<'a, L::Exact>,
        threads: usize,
        device: Option<&Queue>,
    ) -> Result<Box<dyn Solver + 'a>> {
        let sweep = Sweep::new(self, graph, finisher);
        match device {
            Some(queue) => L::sweep_on_device(sweep, queue),
            None => Ok(Box::new(L::sweep_on_host(sweep, threads)?)),
        }
    }
}

/// What a rank is to a job.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Unused,
    /// A column depends on it.
    Passed,
    Column,
}

/// What both sweeps know of a job.
pub(crate) struct Sweep<'a, L: Sweepable> {
    pub(super) hierarchy: &'a Hierarchy<L>,
    pub(super) graph: &'a Adjacency<L::Exact>,
    pub(super) finisher: &'a Finisher<'a, L::Exact>,
    /// The ranks whose lengths a row needs: the destinations' or, for predecessors, every node's.
    pub(super) columns: Vec<u32>,
    pub(super) roles: Vec<Role>,
    /// Where the sweep sums its own lanes for statistics, the largest length that counts.
    pub(super) sums_up_to: Option<L>,
}

impl<'a, L: Sweepable> Sweep<'a, L> {
    fn new(hierarchy: &'a Hierarchy<L>, graph: &'a Adjacency<L::Exact>, finisher: &'a Finisher<'a, L::Exact>) -> Self {
        let (job, ranks) = (finisher.job, &hierarchy.ranks);
        let columns = match job.predecessors {
            true => ranks.clone(),
            false => job.targets.iter().map(|&target| ranks[target as usize]).collect(),
        };
        let mut roles = vec![Role::Unused; ranks.len()];
        columns.iter().for_each(|&rank| roles[rank as usize] = Role::Column);
        for rank in (0..ranks.len()).rev() {
            if roles[rank] != Role::Unused {
                let above = hierarchy.down.neighbours(rank as u32).iter().map(|&above| above as usize);
                above.for_each(|above| roles[above] = roles[above].max(Role::Passed));
            }
        }
        let sums_up_to = finisher.limit_for_direct_sums().and_then(|limit| L::largest_counted(limit, job.model));
        Self { hierarchy, graph, finisher, columns, roles, sums_up_to }
    }

    pub(super) fn job(&self) -> &'a Job<'a> {
        self.finisher.job
    }

    /// The rank that routes from one of the user's nodes begin at.
    pub(super) fn start_of(&self, source: u32) -> u32 {
        self.hierarchy.ranks[self.job().model.start_of(source) as usize]
    }
}
