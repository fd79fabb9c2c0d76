//! Shortest paths for `clkit apsp`: asking a network, and saying and writing what came out. Start at `request`.

mod cells;
mod centrality;
mod columns;
mod components;
mod csv;
mod figure;
mod files;
mod heat_map;
mod listing;
mod lists;
mod loads;
mod number_type;
mod pairs;
mod questions;
mod reach;
mod report;
mod request;
mod selection;
mod solver;
mod summary;
mod tables;

use files::Contents;
pub(crate) use files::{Asked, Files, Outputs};
use questions::Question;
pub(crate) use questions::QuestionArgs;
pub(crate) use report::Report;
pub(crate) use request::Request;
use selection::Selection;
pub(crate) use selection::SelectionArgs;
use solver::Solver;
pub(crate) use solver::{NegativeCycleFound, SolvingArgs};
pub(crate) use summary::Scope;
