//! Distance tables, routes and statistics on graphs of up to millions of nodes.
//!
//! A [`Network`] is made once, and answers any number of [queries](Query):
//!
//! ```
//! use cl_paths::{Edge, Network, Query, Table};
//!
//! let roads = [Edge::new(0, 1, 4.0), Edge::new(1, 2, 1.5), Edge::new(0, 2, 9.0), Edge::new(2, 3, 2.0)];
//! let network = Network::from_edges(4, &roads)?;
//!
//! let (depots, customers) = ([0, 3], [2, 3]);
//! let table: Table<f64> = network.table(&Query::new().with_sources(&depots).with_targets(&customers))?;
//! assert_eq!(table.distances(), [5.5, 7.5, f64::INFINITY, 0.0]);
//! assert_eq!(network.route(0, 3)?.unwrap().nodes(), [0, 1, 2, 3]);
//! # Ok::<(), cl_paths::Error>(())
//! ```
//!
//! An estimate picks one of three [methods](Method) for each query. They run on all of the host's cores, and on an
//! OpenCL device where there is one and it pays; none needs a driver.
//!
//! - Zero is a cost, and negative costs are legal. A negative cycle anywhere is an [error](Error::NegativeCycle).
//! - Where every cost is a whole number, distances are exact and the same by every method, or else an
//!   [overflow](Error::Overflow). Only a distance that was asked for can overflow.
//! - Other distances are the same on every run, with any number of threads. One whose route has `k` edges is within
//!   `k` ε of the true one, relatively, where ε is the epsilon of the [number type](NumberType). With negative costs, the
//!   bound is 4 `k` ε times the larger magnitude of that distance and of the graph's most negative one.
//! - Every route is a simple path.

mod adjacency;
mod answers;
mod batch;
mod choice;
mod components;
mod cost;
mod dense;
mod dijkstra;
mod elimination;
mod engine;
mod error;
mod estimate;
mod family;
mod finish;
mod input;
mod job;
mod length;
mod machine;
mod metric;
mod model;
mod network;
mod number_type;
mod options;
mod parallel;
mod prepared;
mod progress;
mod query;
mod reduced;
mod row;
mod survey;
mod table;
mod topology;

pub use answers::{Approach, Nearest, Route, Statistics};
pub use cl_floyd_warshall::{CoreError, Device, Edge, Graph, NO_PREDECESSOR, NegativeCycle, Queue, Total, Weight};
pub use components::Components;
pub use cost::Cost;
pub use error::{Error, Result};
pub use network::Network;
pub use number_type::NumberType;
pub use options::Options;
pub use progress::Progress;
pub use query::{Method, Place, Query};
pub use table::Table;
