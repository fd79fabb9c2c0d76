//! Picking the way to answer a job: each way that is allowed and fits gets an estimate, and the least wins.

pub(crate) mod best;
mod dijkstra;
mod elimination;
mod floyd_warshall;
mod planner;
pub(crate) mod way;
