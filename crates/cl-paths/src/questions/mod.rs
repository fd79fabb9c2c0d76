//! What can be asked of a [`Network`](crate::Network), one question to a file.
//!
//! A question holds no state. It describes a `Job`, and gives each origin a `Sink`, which takes that origin's distances
//! from whichever method ran.

pub(crate) mod accessibility;
pub(crate) mod betweenness;
pub(crate) mod centrality;
pub(crate) mod components;
pub(crate) mod loads;
pub(crate) mod nearest;
pub(crate) mod routes;
pub(crate) mod statistics;
pub(crate) mod table;
mod tabulate;
pub(crate) mod within;
