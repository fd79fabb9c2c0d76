//! Reads a graph with named nodes from the files that people have.
//!
//! ```
//! use cl_graph_files::{Options, Weight};
//!
//! let file = "from;to;minutes\nQuay;Mill Lane;4\nMill Lane;Zoo;2,5\n";
//! let graph = cl_graph_files::read_from(file.as_bytes(), &Options::new().with_undirected(true))?;
//! let (zoo, mill) = (graph.names().find("Zoo")?, graph.names().find("Mill Lane")?);
//! assert_eq!(graph.weight(zoo, mill), Some(Weight::Real(2.5)));
//! assert_eq!(graph.edges()?.sources(), [0, 1, 1, 2]);
//! assert!(graph.warnings().is_empty());
//! # Ok::<(), cl_graph_files::Error>(())
//! ```
//!
//! The [`Format`] and the layout are judged from the contents. Where another reading is plausible, the graph carries a
//! [`Warning`], or there is an [`Error`]. Both have [`Remedy`]s: the [`Setting`]s that give the other readings.
//!
//! To find routes, give the [`Graph`] to `clkit::network::from_graph`.
//!
//! The `serde` feature makes [`Weight`] serialisable.

#![forbid(unsafe_code)]

mod adjacency;
mod builder;
mod cells;
mod choices;
mod dense;
mod dimacs;
mod edge_list;
mod edges;
mod entries;
mod error;
mod foreign;
mod graph;
mod graphml;
mod input;
mod matrix_cells;
mod matrix_market;
mod message;
mod names;
mod npz;
mod options;
mod setting;
mod square;
mod text;
mod tntp;
mod vocabulary;
mod warning;
mod weight;

pub use choices::{DecimalMark, Delimiter, Duplicates, Format};
pub use edges::{Costs, Edges};
pub use error::{Error, ErrorKind, Result};
pub use graph::Graph;
pub use input::{read, read_from};
pub use message::Remedy;
pub use names::Names;
pub use options::Options;
pub use setting::Setting;
pub use warning::{Warning, WarningKind};
pub use weight::Weight;

// What is hidden in this crate serves `clkit` and its Python package, and may change in any release.
#[doc(hidden)]
pub use {
    dense::Matrix,
    matrix_cells::{Cell, doubtful_largest, doubtful_zero},
    message::quoted,
};
