//! Writing the files that have a line for each node.

use std::io::Write;

use anyhow::Result;
use cl_paths::{NumberType, Statistics};

use super::cells::{name_cells, push_text};
use super::{Contents, Outputs, Selection, Solver};
use crate::output::Output;

/// Writes the labels, the nearest origins, and the `statistics` of the selection's origins.
pub(crate) fn write_lists(
    solver: &Solver<'_>,
    selection: &Selection,
    statistics: &[Statistics],
    outputs: &mut Outputs,
) -> Result<()> {
    let names = solver.graph.names();
    for (contents, output) in &mut outputs.files {
        match contents {
            Contents::Labels => (0..names.count()).try_for_each(|node| writeln!(output, "{}", names.get(node)))?,
            Contents::LabelsAsCsv => {
                let cells = name_cells(names, 0..names.count())?;
                cells.iter().try_for_each(|cell| output.write_all(cell).and_then(|()| writeln!(output)))?
            }
            Contents::Statistics => write_statistics(solver, selection, statistics, output)?,
            Contents::Nearest => write_nearest(solver, selection, output)?,
            _ => {}
        }
    }
    Ok(())
}

fn write_statistics(
    solver: &Solver<'_>,
    selection: &Selection,
    statistics: &[Statistics],
    output: &mut Output,
) -> Result<()> {
    output.write_all(b"node,reachable,total,longest\n")?;
    let number_type = solver.network.number_type();
    for (mut line, origin) in
        name_cells(solver.graph.names(), selection.origins.iter().copied())?.into_iter().zip(statistics)
    {
        write!(line, ",{},", origin.reachable)?;
        push_text(Some(origin.total), NumberType::F64, &mut line);
        line.push(b',');
        origin.longest.inspect(|&longest| push_text(Some(longest), number_type, &mut line));
        line.push(b'\n');
        output.write_all(&line)?;
    }
    Ok(())
}

fn write_nearest(solver: &Solver<'_>, selection: &Selection, output: &mut Output) -> Result<()> {
    let found = solver.ask("searching", |network, query| network.nearest(&selection.narrow(query)))?;
    let (names, number_type) = (solver.graph.names(), solver.network.number_type());
    let mut origins = name_cells(names, found.iter().flatten().map(|nearest| nearest.origin))?.into_iter();
    output.write_all(b"node,origin,cost\n")?;
    for (mut line, nearest) in name_cells(names, selection.destinations.iter().copied())?.into_iter().zip(found) {
        line.push(b',');
        line.extend(nearest.and_then(|_| origins.next()).unwrap_or_default());
        line.push(b',');
        push_text(nearest.map(|nearest| nearest.distance), number_type, &mut line);
        line.push(b'\n');
        output.write_all(&line)?;
    }
    Ok(())
}
