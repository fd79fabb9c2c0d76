//! Writing the files that have a line for each node.

use std::io::Write;
use std::num::NonZeroUsize;

use anyhow::Result;
use cl_paths::{NO_PREDECESSOR, NumberType, Statistics};

use super::cells::{Cell, name_cells, push_text};
use super::files::Layout;
use super::reach::write_in_reach;
use super::{Contents, Outputs, Selection, Solver};
use crate::output::Output;

/// Writes the labels, the pairs in reach, the `k` nearest origins, and the `statistics` of the selection's origins.
pub(crate) fn write_lists(
    solver: &Solver<'_>,
    selection: &Selection,
    statistics: &[Statistics],
    k: Option<NonZeroUsize>,
    outputs: &mut Outputs,
) -> Result<()> {
    let names = solver.graph.names();
    // A table that was solved for another file has filled that of the pairs in reach too.
    let had_table = outputs.any(Contents::needs_table);
    for (contents, output) in &mut outputs.files {
        match contents {
            Contents::Labels => (0..names.count()).try_for_each(|node| writeln!(output, "{}", names.get(node)))?,
            Contents::LabelsAsCsv => {
                let cells = name_cells(names, 0..names.count())?;
                cells.iter().try_for_each(|cell| output.write_all(cell).and_then(|()| writeln!(output)))?
            }
            Contents::Statistics => write_statistics(solver, selection, statistics, output)?,
            Contents::Distances(Layout::InReach) if !had_table => write_in_reach(solver, selection, output)?,
            Contents::Nearest => {
                let write = if solver.is_exact_in_f64() { write_nearest::<f64> } else { write_nearest::<i64> };
                write(solver, selection, k.map_or(1, NonZeroUsize::get), output)?
            }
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

/// A destination has a row for each of its nearest origins, or one row with none if it is out of their reach.
fn write_nearest<T: Cell>(solver: &Solver<'_>, selection: &Selection, k: usize, output: &mut Output) -> Result<()> {
    let k = k.min(selection.origins.len());
    let found = solver.ask("searching", |network, query| network.k_nearest::<T>(k, &selection.narrow(query)))?;
    let (names, number_type) = (solver.graph.names(), solver.network.number_type());
    let reached = found.origins.iter().filter(|&&origin| origin != NO_PREDECESSOR);
    let mut origins = name_cells(names, reached.map(|&origin| origin as usize))?.into_iter();
    output.write_all(b"node,origin,cost\n")?;
    let destinations = name_cells(names, selection.destinations.iter().copied())?;
    for (destination, distances) in destinations.iter().zip(found.distances.chunks(k)) {
        let distances = distances.iter().map(|distance| distance.total()).enumerate();
        for (_, distance) in distances.take_while(|&(rank, distance)| rank == 0 || distance.is_some()) {
            let origin = distance.and_then(|_| origins.next()).unwrap_or_default();
            let mut line = [&destination[..], b",", &origin, b","].concat();
            push_text(distance, number_type, &mut line);
            line.push(b'\n');
            output.write_all(&line)?;
        }
    }
    Ok(())
}
