//! Shortest paths for `clkit apsp`: solving a graph, and saying and writing what came out.

mod components;
mod heat_map;
mod number_type;
mod report;
mod selection;
mod solution;
mod solve;
mod survey;
mod tables;

pub(crate) use heat_map::HeatMap;
pub(crate) use number_type::NumberType;
pub(crate) use report::Report;
pub(crate) use selection::{Selection, SelectionArgs};
pub(crate) use solution::Solution;
pub(crate) use solve::{Outcome, solve};
pub(crate) use survey::Survey;
pub(crate) use tables::Tables;

use cl_graph_files::Weight;

/// A number for people: an integer in full, and any other to so many significant digits.
fn readable(value: Weight, digits: usize) -> String {
    match value {
        Weight::Integer(_) => value.to_string(),
        Weight::Real(real) => Weight::from_f64(format!("{real:.*e}", digits - 1).parse().unwrap_or(real)).to_string(),
    }
}
