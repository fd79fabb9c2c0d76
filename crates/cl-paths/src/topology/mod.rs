//! What depends on the edges' ends alone: the order of elimination, and the shortcuts that it makes.

mod dissection;
pub(crate) mod forest;
mod least_degree;
mod lists;
mod order;
pub(crate) mod ordering;
