//! Shortest paths for `clkit apsp`: asking a network, and saying and writing what came out.

mod cells;
mod components;
mod figure;
mod files;
mod heat_map;
mod listing;
mod lists;
mod number_type;
mod pairs;
mod questions;
mod reach;
mod report;
mod selection;
mod solver;
mod summary;
mod tables;

pub(crate) use files::{Asked, Contents, Files, Outputs};
pub(crate) use listing::list_distances;
pub(crate) use lists::write_lists;
pub(crate) use pairs::write_pairs;
pub(crate) use questions::{Question, QuestionArgs};
pub(crate) use reach::write_accessibility;
pub(crate) use report::{Answers, Report};
pub(crate) use selection::{Selection, SelectionArgs};
pub(crate) use solver::{NegativeCycleFound, Solver, SolvingArgs};
pub(crate) use summary::{Scope, Summary};
pub(crate) use tables::write_tables;
