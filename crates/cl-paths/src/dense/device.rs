//! Floyd-Warshall on a device, through `cl-floyd-warshall`.

use std::ops::ControlFlow;

use cl_floyd_warshall::{Error as SolveError, Graph, Plan, ShortestPaths, Spec};
use cl_graph::memory;

use super::host::Square;
use crate::length::Length;
use crate::machine::Machine;
use crate::progress::Meter;
use crate::{Cost, Queue, Result};

/// Solves elimination's core in place.
pub(crate) fn solve_core<L: Length + Cost>(
    core: &mut Square<L>,
    queue: &Queue,
    machine: &Machine,
    meter: &Meter<'_>,
) -> Result<()> {
    let size = core.size;
    let plan = Plan::<L>::new(queue, &Spec::new(size))?;
    let mut costs = memory::reserved(size * size)?;
    for from in 0..size {
        costs.extend(core.row(from).iter().map(|&cost| if cost == L::FAR { L::NO_EDGE } else { cost }));
    }
    let paths = run(&plan, Graph::Matrix(&costs), machine, meter)?;
    for ((_, row), distances) in core.rows_mut().zip(paths.distances().chunks(size)) {
        row.iter_mut().zip(distances).for_each(|(cell, &distance)| *cell = L::FAR.least(distance));
    }
    Ok(())
}

/// Runs a plan as one stage of the meter.
pub(crate) fn run<T: Cost>(
    plan: &Plan<T>,
    graph: Graph<'_, T>,
    machine: &Machine,
    meter: &Meter<'_>,
) -> Result<ShortestPaths<T>, SolveError> {
    let mut reported = 0;
    machine.within_threads(|| {
        plan.run_with_progress(graph, |progress| {
            let steps = progress.done - std::mem::replace(&mut reported, progress.done);
            meter.advance(steps as f64 / progress.total as f64).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        })
    })
}
