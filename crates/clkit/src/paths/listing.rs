//! The distances of a few chosen pairs, for the report.

use anyhow::Result;
use cl_graph_files::Weight;
use cl_paths::{NumberType, Statistics};

use super::cells::Cell;
use super::selection::Selection;
use super::solver::Solver;
use super::weight_of;

/// One pair's distance.
pub(crate) struct Listed {
    pub(super) from: usize,
    pub(super) to: usize,
    /// `None` if unreachable.
    pub(super) distance: Option<Weight>,
    /// The sum of the `--along` column.
    pub(super) along: Option<Weight>,
}

/// Every pair of the selection, origin by origin, and each origin's statistics.
pub(crate) fn list_distances(solver: &Solver<'_>, selection: &Selection) -> Result<(Vec<Listed>, Vec<Statistics>)> {
    match solver.network.number_type() {
        NumberType::F32 | NumberType::F64 => list_as::<f64>(solver, selection),
        _ => list_as::<i64>(solver, selection),
    }
}

fn list_as<T: Cell>(solver: &Solver<'_>, selection: &Selection) -> Result<(Vec<Listed>, Vec<Statistics>)> {
    let table =
        solver.ask("solving", |network, query| network.table::<T>(&selection.narrow(query).with_statistics(true)))?;
    solver.note(table.approach().clone());

    let pairs = selection.origins.iter().flat_map(|&from| selection.destinations.iter().map(move |&to| (from, to)));
    let listed = pairs.enumerate().map(|(cell, (from, to))| {
        let distance = table.distances()[cell].total().map(weight_of);
        let along = distance.and(table.second_costs()).map(|sums| Weight::from_f64(sums[cell]));
        Listed { from, to, distance, along }
    });
    Ok((listed.collect(), table.statistics().unwrap_or_default().to_vec()))
}
