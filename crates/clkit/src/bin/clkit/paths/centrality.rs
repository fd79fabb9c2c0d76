//! How central each edge and node is.

use anyhow::Result;

use super::columns::{self, Rows};
use super::{Contents, Outputs, Selection, Solver};

/// Writes whichever of betweenness and closeness have a file, for the routes between the selection's nodes.
pub(super) fn write_centrality(solver: &Solver<'_>, selection: &Selection, outputs: &mut Outputs) -> Result<()> {
    if outputs.has(Contents::EdgeBetweenness) || outputs.has(Contents::NodeBetweenness) {
        let found = solver.ask("counting routes", |network, query| network.betweenness(&selection.narrow(query)))?;
        solver.note(found.approach().clone());
        let (edges, nodes) = (found.edges(), found.nodes());
        if let Some(output) = outputs.get(Contents::EdgeBetweenness) {
            columns::write(solver, output, Rows::Edges, &["betweenness"], &|edge, _| edges[edge])?;
        }
        if let Some(output) = outputs.get(Contents::NodeBetweenness) {
            let every_node = Vec::from_iter(0..nodes.len());
            columns::write(solver, output, Rows::Nodes(&every_node), &["betweenness"], &|node, _| nodes[node])?;
        }
    }
    if let Some(output) = outputs.get(Contents::Closeness) {
        let closeness = solver.ask("closeness", |network, query| network.closeness(&selection.narrow(query)))?;
        let harmonic = solver.ask("harmonic", |network, query| network.harmonic(&selection.narrow(query)))?;
        [&closeness, &harmonic].iter().for_each(|found| solver.note(found.approach().clone()));
        let (values, origins) = ([closeness.values(), harmonic.values()], Rows::Nodes(&selection.origins));
        columns::write(solver, output, origins, &["closeness", "harmonic"], &|row, column| values[column][row])?;
    }
    Ok(())
}
