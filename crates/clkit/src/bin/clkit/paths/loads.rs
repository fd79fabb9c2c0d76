//! What a demand puts on each edge.

use anyhow::Result;
use cl_graph_files::Trips;
use cl_paths::Demand;
use serde::Serialize;

use super::columns::{self, Rows};
use super::figure::Figure;
use super::{Contents, Outputs, Selection, Solver};
use crate::terminal;

/// How much demand there was.
#[derive(Serialize)]
pub(super) struct TripTotals {
    pub(super) total: Figure,
    pub(super) unrouted: Figure,
}

/// Writes the loads of the trips that are between the selection's nodes, and those of them that have no route.
pub(super) fn write_loads(
    solver: &Solver<'_>,
    selection: &Selection,
    trips: &Trips,
    outputs: &mut Outputs,
) -> Result<TripTotals> {
    let amounts = chosen_amounts(trips, selection, solver.nodes());
    let demand = Demand::Sparse { rows: trips.origins(), columns: trips.destinations(), amounts: &amounts };
    let keeps_unrouted = outputs.has(Contents::Unrouted);
    let loads = solver.ask("loading", |network, query| network.loads(demand, &query.with_unrouted(keeps_unrouted)))?;
    solver.note(loads.approach().clone());

    if let Some(output) = outputs.get(Contents::Answer) {
        let columns = [loads.edges(), loads.forward(), loads.backward().unwrap_or_default()];
        let names = if loads.backward().is_some() { &["load", "forward", "backward"][..] } else { &["load"] };
        columns::write(solver, output, Rows::Edges, names, &|edge, column| columns[column][edge])?;
    }
    let unrouted = loads.unrouted();
    if let Some(output) = outputs.get(Contents::Unrouted) {
        let mut csv = solver.csv(output);
        csv.header(&["origin", "destination", "amount"])?;
        csv.lines(unrouted.len(), &|pair, line| {
            line.node(unrouted[pair].from).node(unrouted[pair].to).real(unrouted[pair].amount).end();
        })?;
    }
    Ok(TripTotals {
        total: Figure::from_f64(amounts.iter().sum()),
        unrouted: Figure::from_f64(unrouted.iter().map(|pair| pair.amount).sum()),
    })
}

/// Each trip's amount, or zero if its origin or its destination is not chosen.
fn chosen_amounts(trips: &Trips, selection: &Selection, nodes: usize) -> Vec<f64> {
    let [is_origin, is_destination] = [&selection.origins, &selection.destinations].map(|chosen| {
        let mut is_chosen = vec![false; nodes];
        chosen.iter().for_each(|&node| is_chosen[node] = true);
        is_chosen
    });
    let (mut amounts, mut left_out) = (trips.amounts().to_vec(), 0.0);
    for ((amount, &from), &to) in amounts.iter_mut().zip(trips.origins()).zip(trips.destinations()) {
        if !is_origin[from] || !is_destination[to] {
            left_out += std::mem::take(amount);
        }
    }
    if left_out > 0.0 {
        let left_out = Figure::from_f64(left_out).readable(12);
        terminal::note(format_args!("note: {left_out} trips are not between the chosen nodes, and are left out"));
    }
    amounts
}
