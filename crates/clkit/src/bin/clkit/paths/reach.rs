//! What lies within reach of each origin: the pairs themselves, or the sum of their values.

use anyhow::Result;
use cl_graph_files::NodeValues;
use cl_paths::Decay;

use super::cells::Cell;
use super::columns::{self, Rows};
use super::tables::LONG_HEADER;
use super::{Selection, Solver};
use crate::output::Output;

/// Origins are solved in runs that could not fill more cells than this, so that a wide limit needs little memory.
const MOST_CELLS_A_RUN: usize = 1 << 27;

/// Writes a row for each pair within the limit. It takes time for those alone, where a table takes it for every pair.
pub(super) fn write_in_reach(solver: &Solver<'_>, selection: &Selection, output: &mut Output) -> Result<()> {
    let write = if solver.is_exact_in_f64() { write_pairs::<f64> } else { write_pairs::<i64> };
    write(solver, selection, output)
}

fn write_pairs<T: Cell>(solver: &Solver<'_>, selection: &Selection, output: &mut Output) -> Result<()> {
    let (destinations, number_type) = (&selection.destinations, solver.network.number_type());
    let mut csv = solver.csv(output);
    for (run, origins) in selection.origins.chunks(MOST_CELLS_A_RUN.div_ceil(destinations.len().max(1))).enumerate() {
        let found = solver
            .ask("solving", |network, query| network.within::<T>(&selection.narrow(query).with_sources(origins)))?;
        solver.note(found.approach.clone());
        // No sooner, so that a graph with no answer prints nothing.
        if run == 0 {
            csv.header(LONG_HEADER)?;
        }
        let (starts, columns, distances) = (&found.row_starts, &found.columns, &found.distances);
        csv.groups(origins.len(), columns.len() / origins.len(), &|row, lines| {
            for pair in starts[row]..starts[row + 1] {
                let (origin, destination) = (origins[row], destinations[columns[pair] as usize]);
                lines.node(origin).node(destination).distance(distances[pair].total(), number_type).end();
            }
        })?;
        if csv.output.is_closed() {
            break;
        }
    }
    if selection.origins.is_empty() { csv.header(LONG_HEADER) } else { Ok(()) }
}

/// Writes, for each origin, the sum of each column of `values` over the destinations that it reaches.
pub(super) fn write_accessibility(
    solver: &Solver<'_>,
    selection: &Selection,
    values: &NodeValues,
    decay: Decay,
    output: &mut Output,
) -> Result<()> {
    let names = Vec::from_iter(values.columns().iter().map(String::as_str));
    let (sums, approach) = solver.ask("solving", |network, query| {
        network.accessibility(values.values(), names.len(), decay, &selection.narrow(query))
    })?;
    solver.note(approach);
    let sum = |row: usize, column: usize| sums[row * names.len() + column];
    columns::write(solver, output, Rows::Nodes(&selection.origins), &names, &sum)
}
