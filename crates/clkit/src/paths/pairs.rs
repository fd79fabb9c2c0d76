//! A list of pairs: their distances, and the edges of their routes.

use std::io::Write;

use anyhow::Result;
use cl_paths::NumberType;

use super::cells::{Cell, name_cells, push_text, text_cells};
use super::listing::Listed;
use super::{Contents, Outputs, Solver};
use crate::npy;
use crate::output::Output;

/// Solves the pairs, and writes the files that have a row for each of them or for each edge of their routes.
pub(crate) fn write_pairs(solver: &Solver<'_>, pairs: &[[usize; 2]], outputs: &mut Outputs) -> Result<Vec<Listed>> {
    let ends = [0, 1].map(|end| pairs.iter().map(|pair| pair[end]).collect());
    if solver.is_exact_in_f64() { write::<f64>(solver, ends, outputs) } else { write::<i64>(solver, ends, outputs) }
}

fn write<T: Cell>(solver: &Solver<'_>, ends: [Vec<usize>; 2], outputs: &mut Outputs) -> Result<Vec<Listed>> {
    let [origins, destinations] = &ends;
    let (distances, along, routes) = if solver.has_along() || outputs.has(Contents::RouteEdges) {
        let routes = solver.ask("solving", |network, query| network.routes::<T>(origins, destinations, &query))?;
        solver.note(routes.approach.clone());
        (routes.distances.clone(), routes.along.clone(), Some(routes))
    } else {
        let (distances, approach) =
            solver.ask("solving", |network, query| network.pairs::<T>(origins, destinations, &query))?;
        solver.note(approach);
        (distances, Vec::new(), None)
    };
    let pairs = origins.iter().copied().zip(destinations.iter().copied());
    let listed = Listed::all(solver, pairs, &distances, &along);

    for (contents, output) in &mut outputs.files {
        match (*contents, &routes) {
            (Contents::PairsAsCsv, _) => write_rows(solver, &listed, output)?,
            (Contents::PairsAsNpy, _) => {
                let rounded = distances.iter().position(|distance| solver.would_round(distance.total()));
                rounded.map_or(Ok(()), |pair| Err(solver.rounding_error(origins[pair], destinations[pair])))?;
                let mut bytes = Vec::new();
                T::push_binary(&distances, solver.written_dtype(), &mut bytes);
                npy::write_header(output, solver.written_dtype(), &[distances.len()])?;
                output.write_all(&bytes)?;
            }
            (Contents::RouteEdges, Some(routes)) => write_edges(solver, &listed, routes, output)?,
            _ => {}
        }
    }
    Ok(listed)
}

fn write_rows(solver: &Solver<'_>, pairs: &[Listed], output: &mut Output) -> Result<()> {
    let (graph, number_type) = (solver.graph, solver.network.number_type());
    let header = ["origin", "destination", "cost"].into_iter().chain(graph.along_names().iter().map(String::as_str));
    output.write_all(&text_cells(header)?.join(&b','))?;
    writeln!(output)?;
    for (pair, mut line) in pairs.iter().zip(end_cells(solver, pairs)?) {
        line.push(b',');
        push_text(pair.distance.map(|distance| distance.0), number_type, &mut line);
        for column in 0..graph.along_names().len() {
            line.push(b',');
            push_text(pair.along.get(column).map(|sum| sum.0), NumberType::F64, &mut line);
        }
        line.push(b'\n');
        output.write_all(&line)?;
    }
    Ok(())
}

/// Pairs and edges are numbered from 0 in the order of their files, as a data frame's rows are.
fn write_edges<T>(
    solver: &Solver<'_>,
    pairs: &[Listed],
    routes: &cl_paths::Routes<T>,
    output: &mut Output,
) -> Result<()> {
    output.write_all(b"pair,origin,destination,edge,from,to,cost\n")?;
    for (pair, ends) in end_cells(solver, pairs)?.into_iter().enumerate() {
        let nodes = routes.nodes_of(pair);
        let names = name_cells(solver.graph.names(), nodes.iter().map(|&node| node as usize))?;
        for (step, edge) in routes.edges_of(pair).iter().enumerate() {
            let cells = [pair.to_string().into_bytes(), ends.clone(), edge.to_string().into_bytes()];
            let mut line = [&cells[..], &names[step..step + 2]].concat().join(&b',');
            line.push(b',');
            let cost = solver.graph.weight(nodes[step] as usize, nodes[step + 1] as usize);
            push_text(cost, solver.network.number_type(), &mut line);
            line.push(b'\n');
            output.write_all(&line)?;
        }
    }
    Ok(())
}

/// Each pair's origin and destination, as two cells.
fn end_cells(solver: &Solver<'_>, pairs: &[Listed]) -> Result<Vec<Vec<u8>>> {
    let cells = name_cells(solver.graph.names(), pairs.iter().flat_map(|pair| [pair.from, pair.to]))?;
    Ok(cells.chunks(2).map(|ends| ends.join(&b',')).collect())
}
