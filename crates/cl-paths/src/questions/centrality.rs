//! How near each origin is to the rest of the network.

use cl_graph::memory;

use crate::length::vectorised;
use crate::methods::finish::{CHUNK, sum_chunk};
use crate::methods::job::{Job, Wants};
use crate::methods::row::{Found, Row, Sink};
use crate::methods::start::Rows;
use crate::network::Network;
use crate::{Approach, Query, Result, Statistics};

/// The [closeness](Network::closeness) or the [harmonic centrality](Network::harmonic) of each origin.
#[derive(Debug, Clone, PartialEq)]
pub struct Centrality {
    values: Vec<f64>,
    approach: Approach,
}

impl Centrality {
    /// One for each of the query's origins.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The same values, without a copy.
    pub fn into_values(self) -> Vec<f64> {
        self.values
    }

    /// How they were found.
    pub fn approach(&self) -> &Approach {
        &self.approach
    }
}

impl Network {
    /// For each of the query's origins, the number of other destinations that it reaches within the limit, divided by
    /// the sum of its distances to them. It is 0 if that sum is 0, as where there are none.
    ///
    /// A destination counts once, however often the query lists it. Distances lead away from the origin; ask the
    /// [reversed](Self::reversed) network for those that lead to it. Negative costs are an error.
    ///
    /// ```
    /// use cl_paths::{Edge, Network, Query};
    ///
    /// let network = Network::from_edges(3, &[Edge::new(0, 1, 1), Edge::new(1, 2, 2)])?;
    /// assert_eq!(network.closeness(&Query::new())?.values(), [2.0 / (1.0 + 3.0), 1.0 / 2.0, 0.0]);
    /// # Ok::<(), cl_paths::Error>(())
    /// ```
    pub fn closeness(&self, query: &Query<'_>) -> Result<Centrality> {
        self.metric.weights.refuse_negative_costs("closeness")?;
        let targets = self.distinct_targets(query)?;
        let (origins, approach) = self.statistics(&Query { targets: targets.as_deref(), ..*query })?;
        let closeness = |origin: &Statistics| match origin.total.to_f64() {
            0.0 => 0.0,
            total => origin.reachable as f64 / total,
        };
        Ok(Centrality { values: memory::collected(origins.iter().map(closeness))?, approach })
    }

    /// For each of the query's origins, the sum of `1 / d` over the destinations whose distance `d` is above 0 and
    /// within the limit. Unlike [closeness](Self::closeness), it can be compared between nodes that reach different
    /// parts of the network. It treats destinations, directions and negative costs in the same way.
    ///
    /// ```
    /// use cl_paths::{Edge, Network, Query};
    ///
    /// let network = Network::from_edges(3, &[Edge::new(0, 1, 2), Edge::new(1, 2, 2)])?;
    /// assert_eq!(network.harmonic(&Query::new())?.values(), [0.5 + 0.25, 0.5, 0.0]);
    /// # Ok::<(), cl_paths::Error>(())
    /// ```
    pub fn harmonic(&self, query: &Query<'_>) -> Result<Centrality> {
        self.metric.weights.refuse_negative_costs("harmonic centrality")?;
        let targets = self.distinct_targets(query)?;
        let query = Query { targets: targets.as_deref(), ..*query };
        let mut job = Job::new(&self.metric, &query, Wants::InReach, None)?;
        job.depends_on_way = true;
        job.answer_bytes = (job.sources.len() * size_of::<(Reciprocals, f64, Row<'_>)>()) as u128;

        let (rows, mut sums) = (Rows::new(&job)?, memory::filled(job.sources.len(), Reciprocals(0.0))?);
        let approach = rows.fill_all(&mut sums)?;
        Ok(Centrality { values: memory::collected(sums.iter().map(|sum| sum.0))?, approach })
    }

    /// The query's destinations without repeats. `None` stands for every node, which the methods do faster.
    fn distinct_targets(&self, query: &Query<'_>) -> Result<Option<Vec<usize>>> {
        let Some(listed) = query.targets else { return Ok(None) };
        self.graph().checked_nodes("destination", listed)?;
        let mut distinct = memory::collected(listed.iter().copied())?;
        distinct.sort_unstable();
        distinct.dedup();
        Ok((distinct.len() < self.nodes()).then_some(distinct))
    }
}

/// One origin's sum of `1 / d`.
#[derive(Clone)]
struct Reciprocals(f64);

impl Sink for Reciprocals {
    fn take(&mut self, found: &Found<'_>) -> Result<()> {
        self.0 += sum_reciprocals(found.distances);
        Ok(())
    }
}

vectorised! {
    fn sum_reciprocals(distances: &[f64]) -> f64 {
        let mut reciprocals = [0.0; CHUNK];
        for (reciprocal, &distance) in reciprocals.iter_mut().zip(distances) {
            // What is out of reach adds 1 / infinity, which is 0.
            *reciprocal = if distance > 0.0 { 1.0 / distance } else { 0.0 };
        }
        sum_chunk(&reciprocals, distances.len())
    }
}
