//! How much travels along each edge when all demand takes shortest routes.

use cl_graph::{TwoWay, memory};

use crate::methods::job::{Job, Wants};
use crate::methods::loading::{self, trips::Trips};
use crate::network::Network;
use crate::{Approach, Demand, Error, Query, Result, Unrouted};

/// The answer of [`Network::loads`]. Its slices have a value for each edge as it was given, or each cell of a matrix.
#[derive(Debug, Clone)]
pub struct Loads {
    edges: Vec<f64>,
    /// Forward and backward, if any edge is two-way.
    each_way: Option<[Vec<f64>; 2]>,
    unrouted: Vec<Unrouted>,
    approach: Approach,
}

impl Loads {
    /// Each edge's load, in both directions together.
    pub fn edges(&self) -> &[f64] {
        &self.edges
    }

    /// Each edge's load from its source to its target.
    pub fn forward(&self) -> &[f64] {
        self.each_way.as_ref().map_or(&self.edges, |[forward, _]| forward)
    }

    /// Each edge's load from its target to its source. `None` if no edge is two-way.
    pub fn backward(&self) -> Option<&[f64]> {
        self.each_way.as_ref().map(|[_, backward]| &backward[..])
    }

    /// The demand that has no route, by row and column, if the query [asked for it](Query::with_unrouted).
    pub fn unrouted(&self) -> &[Unrouted] {
        &self.unrouted
    }

    /// How it was found.
    pub fn approach(&self) -> &Approach {
        &self.approach
    }

    /// [`edges`](Self::edges), without a copy.
    pub fn into_edges(self) -> Vec<f64> {
        self.edges
    }
}

impl Network {
    /// Puts the demand between the query's origins and destinations on the edges, split evenly over each pair's
    /// shortest routes.
    ///
    /// The routes that count are the cheapest ones with the fewest edges of zero cost. Each of several parallel edges
    /// makes a route of its own. Demand from a node to itself loads nothing. Demand with no route within the limit is
    /// an [error](Error::NoRoute), unless the query [asks for it back](Query::with_unrouted). A negative cost is always one.
    ///
    /// ```
    /// use cl_paths::{Demand, Edge, Network, Query};
    ///
    /// // Two ways from 0 to 2 tie.
    /// let network = Network::from_edges(3, &[Edge::new(0, 1, 2), Edge::new(1, 2, 3), Edge::new(0, 2, 5)])?;
    /// let query = Query::new().with_sources(&[0]).with_targets(&[1, 2]);
    /// assert_eq!(network.loads(Demand::Dense(&[10.0, 100.0]), &query)?.edges(), [60.0, 50.0, 50.0]);
    /// # Ok::<(), cl_paths::Error>(())
    /// ```
    pub fn loads(&self, demand: Demand<'_>, query: &Query<'_>) -> Result<Loads> {
        let (graph, job) = (self.graph(), Job::new(&self.metric, query, Wants::InReach, None)?);
        let (mut tally, approach) = loading::load(&job, &Trips::of(&job, demand, query.unrouted)?)?;
        let mut unrouted = std::mem::take(&mut tally.missed.listed);
        if let Some(&Unrouted { from, to, amount, .. }) = unrouted.first().filter(|_| !query.unrouted) {
            return Err(Error::NoRoute { from, to, amount, pairs: tally.missed.pairs, total: tally.missed.total });
        }
        unrouted.sort_by_key(|trip| (trip.row, trip.column));

        let zeros = || memory::zeroed::<f64>(graph.edges());
        let (mut edges, mut each_way) = (zeros()?, None);
        if *graph.two_way() != TwoWay::No {
            each_way = Some([zeros()?, zeros()?]);
        }
        tally.each_load(job.weights, |[from, _], edge, load| {
            edges[edge] += load;
            if let Some(each_way) = &mut each_way {
                let is_backward = graph.ends_of(edge).is_some_and(|(source, _)| source != from);
                each_way[usize::from(is_backward)][edge] = load;
            }
        });
        job.meter.finish();
        Ok(Loads { edges, each_way, unrouted, approach })
    }
}
