//! The graph that clkit's readers make and its solvers take.
//!
//! Edge `i` is the `i`-th edge as it was given. Parallel, closed and looping edges keep their numbers, and a two-way
//! edge has one number, so an answer about edges can be joined to the table that they came from.
//!
//! ```
//! use cl_graph::{Graph, Total, TwoWay};
//!
//! let roads = Graph::from_edges(3, vec![0, 1], vec![1, 2], vec![4.0, 1.5])?.with_two_way(TwoWay::All)?;
//! let closed = roads.with_costs(vec![4.0, f64::INFINITY])?;
//! assert_eq!((closed.edges(), closed.ends_of(1)), (2, Some((1, 2))));
//! assert_eq!([closed.costs().get(0), closed.costs().get(1)], [Some(Total::Float(4.0)), None]);
//! # Ok::<(), cl_graph::Error>(())
//! ```

mod adjacency;
mod costs;
mod error;
mod graph;
#[doc(hidden)]
pub mod memory;
mod names;
mod number;

pub use adjacency::Adjacency;
pub use costs::{CostType, Costs};
pub use error::{Error, Result};
pub use graph::{Graph, Step, TwoWay};
pub use names::{Matching, NameError, Names};
pub use number::{NumberType, Total};

// These serve clkit's own readers, and may change in any release.
#[doc(hidden)]
pub use names::{Spellings, canonical, quoted, trim};
