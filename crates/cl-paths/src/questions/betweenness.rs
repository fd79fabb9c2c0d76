//! How many shortest routes pass each node and each edge.

use cl_graph::{TwoWay, memory};

use crate::methods::job::{Job, Wants};
use crate::methods::loading::{self, trips::Trips};
use crate::network::Network;
use crate::{Approach, Query, Result};

/// What passes a node is what leaves it, less what starts there, or the same with time turned round. Under this part of
/// the latter, it is only rounding.
const ROUNDING: f64 = 1e-12;

/// The answer of [`Network::betweenness`].
#[derive(Debug, Clone)]
pub struct Betweenness {
    nodes: Vec<f64>,
    edges: Vec<f64>,
    approach: Approach,
}

impl Betweenness {
    /// A value for each node. A route does not count for its own ends.
    pub fn nodes(&self) -> &[f64] {
        &self.nodes
    }

    /// A value for each edge as it was given, or for each cell of a matrix.
    pub fn edges(&self) -> &[f64] {
        &self.edges
    }

    /// How it was found.
    pub fn approach(&self) -> &Approach {
        &self.approach
    }

    /// The nodes' values and the edges', without a copy.
    pub fn into_parts(self) -> (Vec<f64>, Vec<f64>) {
        (self.nodes, self.edges)
    }
}

impl Network {
    /// For each node and edge, the share of a pair's shortest routes that pass it, summed over the pairs of the query's
    /// origins and destinations that have a route within the limit.
    ///
    /// It is the [loads](Self::loads) of one trip for each pair, and is not normalised. A repeated origin or destination
    /// counts once. Where every edge is [two-way](TwoWay::All), the sums are halved, so that a pair counts once too.
    ///
    /// ```
    /// use cl_paths::{Edge, Network, Query};
    ///
    /// let path = Network::from_edges(4, &[Edge::new(0, 1, 1), Edge::new(1, 2, 1), Edge::new(2, 3, 1)])?;
    /// let betweenness = path.betweenness(&Query::new())?;
    /// assert_eq!(betweenness.nodes(), [0.0, 2.0, 2.0, 0.0]);
    /// assert_eq!(betweenness.edges(), [3.0, 4.0, 3.0]);
    /// # Ok::<(), cl_paths::Error>(())
    /// ```
    pub fn betweenness(&self, query: &Query<'_>) -> Result<Betweenness> {
        let (graph, mut job) = (self.graph(), Job::new(&self.metric, query, Wants::InReach, None)?);
        job.drop_repeats();
        let (tally, approach) = loading::load(&job, &Trips::one_each(&job)?)?;

        let a_trip = if *graph.two_way() == TwoWay::All { 0.5 } else { 1.0 };
        let (mut nodes, mut edges) = (memory::zeroed::<f64>(graph.nodes())?, memory::zeroed::<f64>(graph.edges())?);
        tally.each_load(job.weights, |ends, edge, load| {
            nodes[ends[usize::from(tally.is_turned)] as usize] += load;
            edges[edge] += a_trip * load;
        });
        for (leaving, &started) in nodes.iter_mut().zip(&tally.started) {
            let passing = *leaving - started;
            *leaving = if passing > ROUNDING * started { a_trip * passing } else { 0.0 };
        }
        graph.ends_only().iter().for_each(|&node| nodes[node as usize] = 0.0);
        job.meter.finish();
        Ok(Betweenness { nodes, edges, approach })
    }
}
