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

// Nothing below is API, and any release may change it. These two are public for the Python package, which shares them
// with the command.

#[doc(hidden)]
pub mod comparison;
#[doc(hidden)]
pub mod compute;

// The rest is the inside of the command. What is public of it is for its binary and its tests.

#[cfg(feature = "command")]
mod bench_chart;
#[cfg(feature = "command")]
mod commands;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod device;
#[cfg(feature = "command")]
mod error_plot;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod exit;
#[cfg(feature = "command")]
mod isolation;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod npy;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod output;
#[cfg(feature = "command")]
mod paths;
#[cfg(feature = "command")]
mod picture;
#[cfg(feature = "command")]
mod reading;
#[cfg(feature = "command")]
mod spreadsheet;
#[cfg(feature = "command")]
#[doc(hidden)]
pub mod terminal;

#[cfg(feature = "command")]
#[doc(hidden)]
pub use cl_npy::{self as array, memory, with_real_type};

/// Runs the command that the process's arguments name.
#[cfg(feature = "command")]
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    <commands::Cli as clap::Parser>::parse().run().unwrap_or_else(|error| exit::report(&error))
}
