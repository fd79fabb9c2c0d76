//! The launches that derive predecessors from finished distances.

use std::ops::Range;

use cl_core::Argument;

use crate::Result;
use crate::policy::SOURCES_A_WORK_ITEM;
use crate::program::{RouteKernels, Sweep};
use crate::progress::Steps;
use crate::scratch::{NODES_A_WORD, Scratch};
use crate::solver::{Solver, joined, pieces};

/// The sources of each step.
pub(crate) fn batches(solver: &Solver) -> impl Iterator<Item = Range<usize>> {
    pieces(solver.spec.nodes(), solver.recipe.sources_per_launch)
}

/// # Safety
///
/// `graph` is the matrix, the node count, the status words and the predecessors of [`Solver::enqueue`], and the kernels
/// and the scratch memory are that solver's.
pub(crate) unsafe fn enqueue(
    solver: &Solver,
    kernels: &RouteKernels,
    graph: &[&dyn Argument],
    scratch: &Scratch,
    steps: &mut Steps<'_, '_>,
) -> Result<()> {
    let (recipe, nodes) = (&solver.recipe, solver.spec.nodes());
    let Scratch { high_halves, unrouted, lists, edges, inbound, searches, farthest, reached, .. } = scratch;
    // SAFETY: the arguments and the grids are those that each kernel's header asks for.
    unsafe {
        steps.add(kernels.list_edges.launch([nodes], &joined(graph, &[high_halves, lists, edges]))?);
        let words_of_bits = nodes.div_ceil(NODES_A_WORD);
        steps.add(kernels.map_edges.launch([words_of_bits], &joined(graph, &[high_halves, lists, inbound]))?);
        for sources in batches(solver) {
            let (first, sources) = (sources.start as u32, sources.len());
            let batch = joined(graph, &[&first, unrouted, lists, edges, inbound, searches]);
            let sweeps = sources.div_ceil(recipe.sources_per_sweep);
            match &kernels.sweep {
                Sweep::ByTarget { gather_sources, sweep_routes } => {
                    let arguments = joined(&graph[..2], &[&first, lists, unrouted, searches]);
                    let grid = [nodes.div_ceil(recipe.group), sources.div_ceil(SOURCES_A_WORK_ITEM)];
                    steps.add(gather_sources.launch(grid, &arguments)?);
                    let targets_per_launch = recipe.updates_per_launch / (sources as u64 * nodes as u64);
                    for targets in pieces(nodes, targets_per_launch as usize) {
                        let first_target = targets.start as u32;
                        steps.add(sweep_routes.launch([targets.len(), sweeps], &joined(&batch, &[&first_target]))?);
                    }
                }
                Sweep::BySource(sweep_routes) => steps.add(sweep_routes.launch([sweeps, 1], &batch)?),
                Sweep::None => {}
            }

            let grow = |resumes: bool, search_steps: u64| {
                let resumes = u32::from(resumes);
                kernels.grow_routes.launch([sources], &joined(&batch, &[farthest, reached, &resumes, &search_steps]))
            };
            let pauses = longest_search(solver) / recipe.search_steps_per_launch;
            for launch in 0..pauses {
                steps.add(grow(launch > 0, recipe.search_steps_per_launch)?);
            }
            // Less than a launch's share is left, so this one needs no limit.
            steps.end_with(grow(pauses > 0, u64::MAX)?)?;
        }
    }
    Ok(())
}

/// The most steps that `grow_routes` can count for one source. The host cannot ask whether a search has ended without
/// waiting for the device, so it launches for the worst case; a launch with nothing left to do takes microseconds.
fn longest_search(solver: &Solver) -> u64 {
    let Solver { recipe, spec, format, .. } = solver;
    let [nodes, group, team, list] = [spec.nodes(), recipe.group, recipe.team, recipe.list_len].map(|n| n as u64);
    // A level attaches a node or widens the tolerance, and each node is offered once for each tolerance.
    let tolerances = u64::from(format.tolerances());
    let (levels, offers) = (nodes + tolerances, nodes * tolerances);
    let along_lists = (levels + offers.div_ceil(group / team)) * (1 + list / team);
    let to_hubs = (levels + offers) * nodes.div_ceil(group);
    along_lists + to_hubs
}
