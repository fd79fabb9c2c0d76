//! Exact all-pairs shortest paths, with routes, on any OpenCL device.
//!
//! ```
//! use cl_floyd_warshall::{Queue, Weight, shortest_paths};
//!
//! const NONE: i32 = i32::NO_EDGE;
//! let weights = [
//!     0, 4, 9,
//!     NONE, 0, -1,
//!     NONE, NONE, 0,
//! ];
//! let paths = shortest_paths(&Queue::new()?, &weights, 3)?;
//! assert_eq!(paths.distance(0, 2), Some(3));
//! assert_eq!(paths.route(0, 2), Some(vec![0, 1, 2]));
//! assert_eq!(paths.distance(2, 0), None);
//! # Ok::<(), cl_floyd_warshall::Error>(())
//! ```
//!
//! Matrices are row-major: the cell `from * nodes + to` is about the way from `from` to `to`. Zero is a cost, negative
//! edges are legal, and [`Weight::NO_EDGE`] stands for both "no edge" and "unreachable". An edge from a node to itself
//! matters only if it is negative, when it is a negative cycle.
//!
//! - Integer distances are exact. If one lies outside its [type's range](Weight), the call fails with
//!   [`Error::Overflow`]; a longer detour that would not fit does no harm.
//! - Float distances equal those of the textbook triple loop bit for bit, except that a device may flush subnormals.
//! - Every route is a simple path of the stated length, for floats within rounding. A plan picks the same route among
//!   equals every time.
//!
//! For edge lists, distances without routes, progress and cancelling, or data that stays on the device, use a [`Plan`].
//! [`NegativeCycle::find`] needs no device.

mod costs;
mod cycle;
mod error;
mod forecast;
mod graph;
mod order;
mod paths;
mod plan;
mod policy;
mod program;
mod progress;
mod routes;
mod scratch;
mod solver;
mod spec;
mod status;
mod weight;

pub use cl_core::{Buffer, Device, DeviceKind, Error as CoreError, Event, Fallback, Limits, Queue, View, ViewMut};
pub use cl_graph::Total;
pub use cycle::NegativeCycle;
#[doc(hidden)]
pub use cycle::potentials;
pub use error::{Error, Result};
pub use graph::{Edge, Graph};
pub use paths::{NO_PREDECESSOR, ShortestPaths};
pub use plan::Plan;
pub use progress::Progress;
pub use spec::Spec;
pub use status::Pending;
pub use weight::Weight;

/// All distances and routes of the graph whose row-major `nodes` x `nodes` matrix is `weights`.
pub fn shortest_paths<T: Weight>(queue: &Queue, weights: &[T], nodes: usize) -> Result<ShortestPaths<T>> {
    Plan::new(queue, &Spec::new(nodes).with_routes(true))?.run(Graph::Matrix(weights))
}
