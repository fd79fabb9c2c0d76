//! Floyd-Warshall on a device, through `cl-floyd-warshall`.

use std::ops::ControlFlow;

use cl_floyd_warshall::{Error as SolveError, Plan, ShortestPaths, Spec};

use super::{AllPairs, Square};
use crate::job::Job;
use crate::length::{Exact, Length};
use crate::number_type::with_type;
use crate::{Approach, Cost, Graph, Method, Queue, Result, machine, reduced};

/// Solves the model, with predecessors if `routes`. `None` if a distance, perhaps an unwanted one, overflows `i64`.
pub(crate) fn solve_on_device<C: Exact>(job: &Job<'_>, queue: &Queue, routes: bool) -> Result<Option<AllPairs<C>>> {
    let model = job.model;
    // A narrow type that was forced is faster, but must not fail for a distance that nobody asked for.
    let mut types = vec![model.number_type()];
    types.extend(Some(model.fastest_type()).filter(|exact| model.is_whole() && !types.contains(exact)));
    for number_type in types {
        let mut solved = with_type!(number_type, T => solve_in::<T, C>(job, queue, routes))?;
        if matches!(solved, Err(SolveError::RouteLost { .. })) {
            solved = with_type!(number_type, T => solve_in::<T, C>(job, queue, false))?;
        }
        match solved {
            Err(SolveError::Overflow { .. }) => {}
            Err(SolveError::NegativeCycle(cycle)) if model.is_as_given() => {
                return Err(crate::Error::NegativeCycle(cycle));
            }
            Err(SolveError::NegativeCycle(_) | SolveError::NegativeCycleThrough { .. }) => {
                return Err(reduced::name_negative_cycle(model));
            }
            solved => return Ok(Some(solved?)),
        }
    }
    Ok(None)
}

fn solve_in<T: Cost, C: Exact>(job: &Job<'_>, queue: &Queue, routes: bool) -> Result<Result<AllPairs<C>, SolveError>> {
    let nodes = job.model.nodes();
    let plan = Plan::<T>::new(queue, &Spec::new(nodes).with_routes(routes))?;
    let approach = Approach::on_device(Method::FloydWarshall, queue, plan.variant(), plan.fallbacks());
    let solved = run(&plan, job.model.to_graph()?.as_graph(), job);
    Ok(solved.map(|paths| {
        let (distances, trees) = paths.into_matrices();
        let read_row = move |from: u32, lengths: &mut [C]| {
            for (length, &distance) in lengths.iter_mut().zip(&distances[from as usize * nodes..]) {
                let reached = C::new(distance.to_float(), distance.to_whole().into(), 0.0);
                *length = if distance == T::NO_EDGE { C::FAR } else { reached };
            }
        };
        AllPairs { read_row: Box::new(read_row), trees, approach }
    }))
}

/// Solves elimination's core in place.
pub(crate) fn solve_core<L: Length + Cost>(core: &mut Square<L>, job: &Job<'_>, queue: &Queue) -> Result<()> {
    let size = core.size;
    let plan = Plan::<L>::new(queue, &Spec::new(size))?;
    let mut costs = machine::reserved(size * size)?;
    for from in 0..size {
        costs.extend(core.row(from).iter().map(|&cost| if cost == L::FAR { L::NO_EDGE } else { cost }));
    }
    let paths = run(&plan, Graph::Matrix(&costs), job)?;
    for ((_, row), distances) in core.rows_mut().zip(paths.distances().chunks(size)) {
        row.iter_mut().zip(distances).for_each(|(cell, &distance)| *cell = L::FAR.least(distance));
    }
    Ok(())
}

/// Runs a plan as one stage of the job's meter.
fn run<T: Cost>(plan: &Plan<T>, graph: Graph<'_, T>, job: &Job<'_>) -> Result<ShortestPaths<T>, SolveError> {
    let mut reported = 0;
    job.model.machine.within_threads(|| {
        plan.run_with_progress(graph, |progress| {
            let steps = progress.done - std::mem::replace(&mut reported, progress.done);
            job.meter
                .advance(steps as f64 / progress.total as f64)
                .map_or(ControlFlow::Break(()), ControlFlow::Continue)
        })
    })
}
