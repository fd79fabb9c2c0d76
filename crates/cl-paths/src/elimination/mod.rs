//! Gaussian elimination in (min, +) arithmetic.
//!
//! 1. `order` picks nodes of few neighbours, and joins each one's neighbours to each other. What is left when that no
//!    longer pays is the *core*.
//! 2. `forest` *ranks* the nodes from the top down: first the core, and then each node before those that were
//!    eliminated into it. A node's neighbours when it went are its *arcs*, and all lead to its ancestors or to the core.
//! 3. `fronts` gives the arcs their lengths, has the core solved by Floyd-Warshall, and drops the arcs that a detour
//!    beats. Any two nodes are still joined by a shortest route that rises, crosses the core, and falls.
//! 4. A sweep takes many origins at once, one to each lane of a vector: `rise` follows the few arcs up from them, and
//!    `sweep` or `device` falls through every node that a destination depends on.

mod device;
mod hierarchy;
mod lanes;
mod rise;
mod sweep;

pub(crate) use crate::topology::forest::{Forest, Size};
pub(crate) use crate::topology::ordering::Ordering;
pub(crate) use hierarchy::{Eliminated, eliminate};
