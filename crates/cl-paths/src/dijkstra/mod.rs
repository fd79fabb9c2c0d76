//! Dijkstra's method, and the questions that one search answers.

mod backward;
mod forward;
mod sample;
mod search;
mod single;
mod together;
mod tree;

pub(crate) use backward::Backward;
pub(crate) use forward::Forward;
pub(crate) use sample::Sample;
pub(crate) use single::{nearest, route};
pub(crate) use together::Together;
pub(crate) use tree::{TreeFinder, can_walk};
