//! What lies within reach of each origin: the pairs themselves, or the sum of their values.

use std::io::Write;

use anyhow::Result;
use cl_graph_files::NodeValues;
use cl_paths::{Decay, NumberType};

use super::cells::{Cell, name_cells, push_text, text_cells};
use super::figure::Figure;
use super::{Contents, Outputs, Selection, Solver};
use crate::array::Dtype;
use crate::npy;
use crate::output::Output;

/// Origins are solved in runs that could not fill more cells than this, so that a wide limit needs little memory.
const MOST_CELLS_A_RUN: usize = 1 << 27;

/// Writes a row for each pair within the limit. It takes time for those alone, where a table takes it for every pair.
pub(super) fn write_in_reach(solver: &Solver<'_>, selection: &Selection, output: &mut Output) -> Result<()> {
    let write = if solver.is_exact_in_f64() { write_pairs::<f64> } else { write_pairs::<i64> };
    write(solver, selection, output)
}

fn write_pairs<T: Cell>(solver: &Solver<'_>, selection: &Selection, output: &mut Output) -> Result<()> {
    let (names, number_type) = (solver.graph.names(), solver.network.number_type());
    let destinations = name_cells(names, selection.destinations.iter().copied())?;
    // It waits for the first answer, so that a graph with none prints nothing.
    let mut bytes = b"origin,destination,cost\n".to_vec();
    for run in selection.origins.chunks(MOST_CELLS_A_RUN.div_ceil(destinations.len().max(1))) {
        let found = solver.ask("solving", |network, query| {
            network.within::<T>(&query.with_sources(run).with_targets(&selection.destinations))
        })?;
        solver.note(found.approach.clone());
        let origins = name_cells(names, run.iter().copied())?;
        for (row, column, distance) in found.iter() {
            [&origins[row][..], b",", &destinations[column], b","]
                .iter()
                .for_each(|part| bytes.extend_from_slice(part));
            push_text(distance.total(), number_type, &mut bytes);
            bytes.push(b'\n');
            output.write_all(&bytes)?;
            bytes.clear();
        }
        if output.is_closed() {
            break;
        }
    }
    Ok(output.write_all(&bytes)?)
}

/// Writes, for each origin, the sum of each column of `values` over the destinations that it reaches.
pub(crate) fn write_accessibility(
    solver: &Solver<'_>,
    selection: &Selection,
    (values, decay): (&NodeValues, Decay),
    outputs: &mut Outputs,
) -> Result<()> {
    let columns = values.columns().len();
    let (sums, approach) = solver.ask("solving", |network, query| {
        network.accessibility(values.values(), columns, decay, &selection.narrow(query))
    })?;
    solver.note(approach);
    for (contents, output) in &mut outputs.files {
        match contents {
            Contents::AccessibilityAsNpy => {
                npy::write_header(output, Dtype::F64, &[selection.origins.len(), columns])?;
                output.write_all(bytemuck::cast_slice(&sums))?;
            }
            Contents::AccessibilityAsCsv => {
                let header = ["node"].into_iter().chain(values.columns().iter().map(String::as_str));
                output.write_all(&text_cells(header)?.join(&b','))?;
                let origins = name_cells(solver.graph.names(), selection.origins.iter().copied())?;
                for (mut line, row) in origins.into_iter().zip(sums.chunks(columns)) {
                    for &sum in row {
                        line.push(b',');
                        push_text(Some(Figure::from_f64(sum).0), NumberType::F64, &mut line);
                    }
                    writeln!(output)?;
                    output.write_all(&line)?;
                }
                writeln!(output)?;
            }
            _ => {}
        }
    }
    Ok(())
}
