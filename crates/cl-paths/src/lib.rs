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
//! - Where every cost is a whole number or a decimal of up to six places, sums are exact and the same by every method.
//!   Only a distance that was asked for can [overflow](Error::Overflow).
//! - Any other distance whose route has `k` edges is within `k` ε of the true one, relatively, where ε is the epsilon of
//!   the [number type](NumberType). With negative costs, the bound is 4 `k` ε times the larger magnitude of that distance
//!   and of the graph's most negative one.
//! - The same call gives the same answer, whatever the threads and whatever was asked before.
//! - Every route is a simple path.

mod approach;
mod cache;
mod cost;
mod dense;
mod error;
mod estimate;
mod length;
mod machine;
mod methods;
mod metric;
mod network;
mod options;
mod parallel;
mod progress;
mod query;
mod questions;
mod topology;

pub use approach::Approach;
pub use cl_floyd_warshall::{CoreError, Device, Edge, Graph, NO_PREDECESSOR, NegativeCycle, Queue, Weight};
pub use cl_graph::{self, NumberType, Total};
pub use cost::Cost;
pub use error::{Error, Result};
pub use methods::loading::trips::{Demand, Unrouted};
pub use network::Network;
pub use options::Options;
pub use progress::Progress;
pub use query::{Method, Place, Query};
pub use questions::accessibility::Decay;
pub use questions::betweenness::Betweenness;
pub use questions::centrality::Centrality;
pub use questions::components::Components;
pub use questions::loads::Loads;
pub use questions::nearest::{KNearest, Nearest};
pub use questions::routes::{Route, Routes};
pub use questions::statistics::Statistics;
pub use questions::table::Table;
pub use questions::within::Within;
