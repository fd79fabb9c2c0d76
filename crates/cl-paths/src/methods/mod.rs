//! The ways to find lengths: Dijkstra's method, sweeps of an elimination, and Floyd-Warshall's matrix. They know no
//! question.
//!
//! A question describes its `job`, and `start` has `choice` pick a way and prepares that. The way finds each origin's
//! lengths, `finish` makes distances of them, and the question takes those as a `row`. `trace` finds the routes from
//! the lengths, so that they do not depend on the way. `pairs` is for jobs whose origins each have their own
//! destinations. `loading` finds no distances, but what passes along each edge.

pub(crate) mod batch;
pub(crate) mod choice;
pub(crate) mod dijkstra;
pub(crate) mod finish;
pub(crate) mod job;
pub(crate) mod loading;
mod matrix;
pub(crate) mod pairs;
pub(crate) mod row;
pub(crate) mod start;
mod sweep;
pub(crate) mod trace;
