//! Writing columns of numbers that have a row for each edge, or for each of some nodes.

use std::io::Write;

use anyhow::Result;
use cl_npy::Dtype;

use super::Solver;
use crate::output::Output;

/// What the rows are about.
#[derive(Clone, Copy)]
pub(super) enum Rows<'a> {
    /// The graph's edges, as its file has them.
    Edges,
    Nodes(&'a [usize]),
}

/// Writes the columns with these `names`, whose `value` in each row and column is given.
///
/// A CSV starts each line with the edge or the node. An array has the numbers alone.
pub(super) fn write(
    solver: &Solver<'_>,
    output: &mut Output,
    rows: Rows<'_>,
    names: &[&str],
    value: &(dyn Fn(usize, usize) -> f64 + Sync),
) -> Result<()> {
    let graph = solver.graph.as_graph();
    let (count, keys) = match rows {
        Rows::Edges => (graph.edges(), &["edge", "from", "to"][..]),
        Rows::Nodes(nodes) => (nodes.len(), &["node"][..]),
    };
    let values = |row: usize| (0..names.len()).map(move |column| value(row, column));
    if output.is_npy() {
        cl_npy::write_header(output, Dtype::F64, &[count, names.len()])?;
        return Ok((0..count).flat_map(values).try_for_each(|value| output.write_all(&value.to_ne_bytes()))?);
    }

    let mut csv = solver.csv(output);
    csv.header(&[keys, names].concat())?;
    csv.lines(count, &|row, line| {
        match rows {
            Rows::Nodes(nodes) => line.node(nodes[row]),
            Rows::Edges => {
                let (from, to) = graph.ends_of(row).unwrap_or_default();
                let is_a_matrix = graph.ends().is_none();
                if is_a_matrix && (from == to || graph.costs().get(row).is_none()) {
                    return;
                }
                line.whole(row).node(from as usize).node(to as usize)
            }
        };
        values(row).fold(line, |line, value| line.real(value)).end();
    })
}
