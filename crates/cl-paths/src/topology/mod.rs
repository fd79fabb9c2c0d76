//! What depends on the edges' ends alone: the order of elimination, and the shortcuts that it makes.

pub(crate) mod forest;
pub(crate) mod order;
