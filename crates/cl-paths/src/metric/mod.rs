//! One set of costs on a topology, and what the methods have prepared from it.
//!
//! - `survey` looks at the costs, `units` decides how they become *lengths*, and `weights` has the graph in those.
//! - `potentials` and `lists` give the same graph with no negative length, which searches and elimination need.
//! - `hierarchy` weighs the topology's shortcuts in `fronts`, and drops those that a detour beats.
//! - `all_pairs` is Floyd-Warshall's matrix.
//! - `counting` has the lengths and the shortcuts by which shortest routes are counted.
//! - `prepared` makes each of these on first need, and keeps it.

pub(crate) mod all_pairs;
pub(crate) mod counting;
pub(crate) mod fronts;
pub(crate) mod hierarchy;
pub(crate) mod lists;
pub(crate) mod potentials;
pub(crate) mod prepared;
mod survey;
pub(crate) mod units;
pub(crate) mod weights;
