//! All of clkit in one dependency. Its default feature builds the `clkit` command, which a library's user leaves out:
//!
//! ```toml
//! [dependencies]
//! clkit = { path = "../clkit/crates/clkit", default-features = false }
//! ```
//!
//! ```
//! use clkit::cl_paths::{Edge, Network, Query};
//! use clkit::{cl_core, cl_fwht, cl_verify};
//!
//! let roads = Network::from_edges(3, &[Edge::new(0, 1, 4), Edge::new(1, 2, 1), Edge::new(0, 2, 9)])?;
//! assert_eq!(roads.table::<u32>(&Query::new().with_sources(&[0]))?.distances(), [0, 4, 5]);
//!
//! let queue = cl_core::Queue::new()?;
//! let spectrum = cl_fwht::transform(&queue, &[1.0f32, 0.0, 1.0, 0.0], &cl_fwht::Spec::new(4))?;
//! cl_verify::assert_close(&spectrum, &[2.0f32, 2.0, 0.0, 0.0], cl_verify::Tolerance::exact());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use | Needs OpenCL |
//! |---|---|---|
//! | Find distance tables, routes and statistics | [`cl_paths`] | No |
//! | Read a graph from a file, and make it a network | [`cl_graph_files`], [`network`] | No |
//! | Take a Walsh-Hadamard transform | [`cl_fwht`] | Only on a device |
//! | Add or transpose | [`cl_vector_add`], [`cl_transpose`] | Yes |
//! | Solve all pairs of a dense matrix | [`cl_floyd_warshall`] | Yes |
//! | Pick a device, and keep data on it | [`cl_core`] | Yes |
//! | Learn why a kernel's result is wrong | [`cl_verify`] | No |

#![forbid(unsafe_code)]

#[cfg(doctest)]
mod manual;
pub mod network;

pub use cl_paths::cl_graph;
pub use {cl_core, cl_floyd_warshall, cl_fwht, cl_graph_files, cl_paths, cl_transpose, cl_vector_add, cl_verify};

// These two are no API, and any release may change them. The command and the Python package share them.

#[doc(hidden)]
pub mod comparison;
#[doc(hidden)]
pub mod compute;
