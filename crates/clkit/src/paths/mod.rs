//! Shortest paths for `clkit apsp`: asking a network, and saying and writing what came out.

mod cells;
mod components;
mod files;
mod heat_map;
mod listing;
mod lists;
mod number_type;
mod report;
mod selection;
mod solver;
mod summary;
mod tables;

pub(crate) use files::{Contents, Files, Outputs};
pub(crate) use listing::list_distances;
pub(crate) use lists::write_lists;
pub(crate) use report::{Answers, Report};
pub(crate) use selection::{Selection, SelectionArgs};
pub(crate) use solver::{NegativeCycleFound, Solver, SolvingArgs};
pub(crate) use summary::{Scope, Summary};
pub(crate) use tables::write_tables;

use cl_graph_files::Weight;
use cl_paths::Total;

/// A number for people: an integer in full, and any other to so many significant digits.
fn readable(value: Weight, digits: usize) -> String {
    match value {
        Weight::Real(real) => Weight::from_f64(format!("{real:.*e}", digits - 1).parse().unwrap_or(real)).to_string(),
        _ => value.to_string(),
    }
}

/// An integer beyond 64 bits is rounded.
fn weight_of(total: Total) -> Weight {
    match total {
        Total::Integer(whole) => i64::try_from(whole).map_or(Weight::Real(whole as f64), Weight::Integer),
        _ => Weight::Real(total.to_f64()),
    }
}
