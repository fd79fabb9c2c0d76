//! What it takes to count shortest routes, as loads and betweenness do.
//!
//! - `lengths` gives every edge a whole length above zero, so that ties are exact and routes are finite in number.
//! - `count` has the numbers that routes are counted in.
//! - `shortcuts` is the hierarchy with its ties kept, and `routes` has what each of its arcs stands for.

pub(crate) mod count;
pub(crate) mod lengths;
pub(crate) mod routes;
pub(crate) mod shortcuts;
