//! Shortest paths for `clkit apsp`: solving a graph, and saying and writing what came out.

mod components;
mod number_type;
mod report;
mod solution;
mod solve;

pub(crate) use number_type::NumberType;
pub(crate) use report::Report;
pub(crate) use solution::Solution;
pub(crate) use solve::{Outcome, solve};

use crate::graph::Weight;

/// A number for people: an integer in full, and any other to so many significant digits.
fn readable(value: Weight, digits: usize) -> String {
    match value {
        Weight::Integer(_) => value.to_string(),
        Weight::Real(real) => Weight::from_f64(format!("{real:.*e}", digits - 1).parse().unwrap_or(real)).to_string(),
    }
}
