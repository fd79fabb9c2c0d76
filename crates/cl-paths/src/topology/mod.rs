//! What depends on the edges' ends alone, and so serves every set of costs: who is next to whom, the order of
//! elimination, and the shortcuts that it makes.
//!
//! Elimination is Gaussian elimination in (min, +) arithmetic, also known as a customizable contraction hierarchy.
//!
//! 1. `ordering` removes the nodes one after another, and joins each one's neighbours to each other. What is left when
//!    that no longer pays is the *core*.
//! 2. `forest` *ranks* the nodes from the top down: first the core, and then each node before those that were
//!    eliminated into it. A node's neighbours when it went are its *arcs*, and all lead to its ancestors or to the core.

mod dissection;
pub(crate) mod forest;
mod least_degree;
mod lists;
mod order;
pub(crate) mod ordering;
pub(crate) mod shape;
