//! Floyd-Warshall's matrix of the lengths between all nodes.

use cl_floyd_warshall::{Error as SolveError, Graph, Plan, Spec};
use cl_graph::{CostType, TwoWay};

use super::lists::length_of;
use super::potentials::{Potentials, Typed};
use super::weights::{Link, Weights};
use crate::cost::with_type;
use crate::dense::{Square, device};
use crate::length::{Exact, Lane};
use crate::machine::Machine;
use crate::progress::Meter;
use crate::{Approach, Cost, Method, Queue, Result, parallel};

/// Copies a node's row of a matrix.
type ReadRow<C> = Box<dyn Fn(u32, &mut [C]) + Send + Sync>;

pub(crate) struct AllPairs<C> {
    pub(crate) read_row: ReadRow<C>,
    pub(crate) is_reweighted: bool,
    pub(crate) approach: Approach,
}

/// `None` if its sums make a cycle negative.
pub(super) fn solve_on_host<L: Lane>(
    weights: &Weights,
    potentials: Option<&Potentials>,
    machine: &Machine,
    meter: &Meter<'_>,
) -> Result<Option<AllPairs<L::Exact>>> {
    let mut square = Square::<L>::new(weights.nodes(), machine)?;
    parallel::each(machine.threads_for(weights.links() as f64 * 2e-9), square.rows_mut(), |(from, row)| {
        weights.each_from(from as u32, |link| {
            let cell = &mut row[link.to as usize];
            *cell = cell.least(L::narrow(length_of(weights, potentials, from as u32, link)));
        });
        meter.advance(0.0)
    })?;
    if !square.solve(machine, meter)? {
        return Ok(None);
    }
    let read_row = move |from: u32, lengths: &mut [L::Exact]| {
        lengths.iter_mut().zip(square.row(from as usize)).for_each(|(length, cell)| *length = cell.widen());
    };
    let approach = Approach::on_host(Method::FloydWarshall);
    Ok(Some(AllPairs { read_row: Box::new(read_row), is_reweighted: potentials.is_some(), approach }))
}

/// `None` if its sums make a cycle negative, or a length, perhaps an unwanted one, overflows `i64`.
pub(super) fn solve_on_device<C: Exact>(
    weights: &Weights,
    queue: &Queue,
    machine: &Machine,
    meter: &Meter<'_>,
) -> Result<Option<AllPairs<C>>> {
    // A narrow type that was forced is faster, but must not fail for a distance that nobody asked for.
    let mut types = Vec::from_iter(weights.forced_type.into_iter().chain([weights.fastest_type()]));
    types.dedup();
    for number_type in types {
        match with_type!(number_type, T => solve_in::<T>(weights, queue, machine, meter))? {
            Ok((distances, approach)) => {
                let nodes = weights.nodes();
                let read_row = move |from: u32, lengths: &mut [C]| {
                    cl_graph::each_cost_type!(&distances, cells => widen(&cells[from as usize * nodes..], lengths));
                };
                return Ok(Some(AllPairs { read_row: Box::new(read_row), is_reweighted: false, approach }));
            }
            Err(SolveError::Overflow { .. }) => {}
            Err(SolveError::NegativeCycle(_) | SolveError::NegativeCycleThrough { .. }) => break,
            Err(other) => return Err(other.into()),
        }
    }
    Ok(None)
}

fn widen<T: CostType, C: Exact>(cells: &[T], lengths: &mut [C]) {
    for (length, cell) in lengths.iter_mut().zip(cells) {
        *length = C::new(cell.to_float(), if C::IS_WIDE { cell.as_total().floor() } else { 0 }, 0.0);
    }
}

fn solve_in<T: Cost>(
    weights: &Weights,
    queue: &Queue,
    machine: &Machine,
    meter: &Meter<'_>,
) -> Result<Result<(cl_graph::Costs, Approach), SolveError>> {
    let (nodes, given) = (weights.nodes(), &weights.graph);
    let plan = Plan::<T>::new(queue, &Spec::new(nodes))?;
    let approach = Approach::on_device(Method::FloydWarshall, queue, plan.variant(), plan.fallbacks());
    let is_plain_matrix = given.ends().is_none() && given.ends_only().is_empty() && *given.two_way() == TwoWay::No;
    let solved = match given.costs().as_slice::<T>().filter(|_| is_plain_matrix && weights.units.factor == 1.0) {
        Some(cells) => device::run(&plan, Graph::Matrix(cells), machine, meter),
        None => {
            let each_link = |visit: &mut dyn FnMut(u32, Link)| {
                (0..nodes as u32).for_each(|from| weights.each_from(from, |link| visit(from, link)));
            };
            device::run(&plan, Typed::<T>::new(nodes, weights.links(), &each_link)?.as_graph(), machine, meter)
        }
    };
    Ok(solved.map(|paths| (paths.into_matrices().0.into(), approach)))
}
