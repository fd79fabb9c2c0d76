//! Writing the files that have a line for each node.

use std::io::Write;

use anyhow::Result;
use cl_paths::{NumberType, Statistics};

use super::cells::Cell;
use super::{Selection, Solver};
use crate::output::Output;

pub(super) fn write_labels(solver: &Solver<'_>, output: &mut Output) -> Result<()> {
    if output.extension() == "csv" {
        return solver.csv(output).lines(solver.nodes(), &|node, line| line.node(node).end());
    }
    Ok(solver.graph.names().iter().try_for_each(|name| writeln!(output, "{name}"))?)
}

/// `statistics` are those of the selection's origins.
pub(super) fn write_statistics(
    solver: &Solver<'_>,
    selection: &Selection,
    statistics: &[Statistics],
    output: &mut Output,
) -> Result<()> {
    let (mut csv, number_type) = (solver.csv(output), solver.network.number_type());
    csv.header(&["node", "reachable", "total", "longest"])?;
    csv.lines(statistics.len(), &|row, line| {
        let Statistics { reachable, total, longest, .. } = statistics[row];
        line.node(selection.origins[row]).whole(reachable).distance(Some(total), NumberType::F64);
        if longest.is_some() { line.distance(longest, number_type) } else { line.empty() }.end();
    })
}

/// A destination has a row for each of its `k` nearest origins, or one row with none if it is out of their reach.
pub(super) fn write_nearest(solver: &Solver<'_>, selection: &Selection, k: usize, output: &mut Output) -> Result<()> {
    let write = if solver.is_exact_in_f64() { write_nearest_as::<f64> } else { write_nearest_as::<i64> };
    write(solver, selection, k.min(selection.origins.len()), output)
}

fn write_nearest_as<T: Cell>(solver: &Solver<'_>, selection: &Selection, k: usize, output: &mut Output) -> Result<()> {
    let found = solver.ask("searching", |network, query| network.k_nearest::<T>(k, &selection.narrow(query)))?;
    let (origins, distances) = (&found.origins, &found.distances);
    let (mut csv, number_type) = (solver.csv(output), solver.network.number_type());
    csv.header(&["node", "origin", "cost"])?;
    csv.lines(distances.len(), &|at, line| {
        let (destination, is_first) = (selection.destinations[at / k], at % k == 0);
        match distances[at].total() {
            None if is_first => line.node(destination).empty().distance(None, number_type).end(),
            None => {}
            distance => line.node(destination).node(origins[at] as usize).distance(distance, number_type).end(),
        }
    })
}
