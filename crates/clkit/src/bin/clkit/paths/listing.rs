//! The distances of some pairs, for the report or a file's rows.

use anyhow::Result;
use cl_paths::{Statistics, Total};

use super::cells::Cell;
use super::figure::Figure;
use super::selection::Selection;
use super::solver::Solver;

/// One pair's distance.
pub(super) struct Listed {
    pub(super) from: usize,
    pub(super) to: usize,
    /// `None` if unreachable.
    pub(super) distance: Option<Figure>,
    /// The sum of each `--along` column, if there is a route.
    pub(super) along: Vec<Figure>,
}

impl Listed {
    pub(super) fn total(&self) -> Option<Total> {
        self.distance.map(|distance| distance.0)
    }

    /// `along` has a sum for each pair in each of its columns.
    pub(super) fn all<T: Cell>(
        solver: &Solver<'_>,
        pairs: impl Iterator<Item = (usize, usize)>,
        distances: &[T],
        along: &[Vec<f64>],
    ) -> Vec<Self> {
        let is_float = solver.network.number_type().is_float();
        let figure = |distance: Total| match distance {
            Total::Float(whole) if !is_float => Figure::from_f64(whole),
            _ => Figure(distance),
        };
        let listed = |(pair, (from, to)): (usize, (usize, usize))| {
            let distance = distances[pair].total().map(figure);
            let sums = along.iter().filter(|_| distance.is_some());
            Self { from, to, distance, along: sums.map(|sums| Figure::from_f64(sums[pair])).collect() }
        };
        pairs.enumerate().map(listed).collect()
    }
}

/// Every pair of the selection, origin by origin, and each origin's statistics.
pub(super) fn list_distances(solver: &Solver<'_>, selection: &Selection) -> Result<(Vec<Listed>, Vec<Statistics>)> {
    if solver.is_exact_in_f64() { list_as::<f64>(solver, selection) } else { list_as::<i64>(solver, selection) }
}

fn list_as<T: Cell>(solver: &Solver<'_>, selection: &Selection) -> Result<(Vec<Listed>, Vec<Statistics>)> {
    let table =
        solver.ask("solving", |network, query| network.table::<T>(&selection.narrow(query).with_statistics(true)))?;
    solver.note(table.approach().clone());

    let pairs = selection.origins.iter().flat_map(|&from| selection.destinations.iter().map(move |&to| (from, to)));
    let listed = Listed::all(solver, pairs, table.distances(), table.along());
    Ok((listed, table.statistics().unwrap_or_default().to_vec()))
}
