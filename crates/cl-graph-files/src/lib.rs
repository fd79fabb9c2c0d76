//! Reads a graph with named nodes from the files that people have.
//!
//! ```
//! use cl_graph_files::{Options, cl_graph::Total};
//!
//! let file = "from;to;minutes\nQuay;Mill Lane;4\nMill Lane;Zoo;2,5\n";
//! let graph = cl_graph_files::read_from(file.as_bytes(), &Options::new().with_undirected(true))?;
//! let (zoo, mill) = (graph.names().find("Zoo")?, graph.names().find("Mill Lane")?);
//! assert_eq!(graph.weight(zoo, mill), Some(Total::Float(2.5)));
//! assert_eq!(graph.as_graph().ends_of(1), Some((mill as u32, zoo as u32)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The [`Format`] and the layout are judged from the contents, and [`Graph::notes`] says how. Where two readings are
//! plausible there is an [`Error`], with a [`Remedy`] for each: the [`Setting`]s that choose it.
//!
//! To find routes, give the [`Graph`] to `clkit::network::from_graph`.

#![forbid(unsafe_code)]

mod beside;
mod builder;
mod cells;
mod choices;
mod dense;
mod dimacs;
mod edge_list;
mod entries;
mod error;
mod foreign;
mod gaps;
mod graph;
mod graphml;
mod input;
mod matrix_cells;
mod matrix_market;
mod npz;
mod options;
mod parallel;
mod repeats;
mod setting;
mod table;
mod text;
mod tntp;
mod vocabulary;
mod weight;

pub use beside::demand::{Trips, read_demand};
pub use beside::node_list::read_nodes;
pub use beside::pairs::read_pairs;
pub use beside::values::{NodeValues, read_values};
pub use choices::{DecimalMark, Delimiter, Duplicates, Format};
pub use cl_graph::{self, Names};
pub use error::{Error, ErrorKind, Remedy, Result};
pub use graph::Graph;
pub use input::{read, read_from};
pub use options::Options;
pub use setting::Setting;
use weight::Weight;

// What is hidden in this crate serves `clkit` and its Python package, and may change in any release.
#[doc(hidden)]
pub use {
    cl_graph::quoted,
    matrix_cells::{Cell, doubtful_largest, doubtful_zero},
};
