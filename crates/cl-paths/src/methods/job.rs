//! What a question needs of the methods: a query, checked against its network.

use std::borrow::Cow;

use cl_graph::Adjacency;

use crate::cache::Cached;
use crate::length::LaneType;
use crate::metric::prepared::Metric;
use crate::metric::units::Limit;
use crate::metric::weights::Weights;
use crate::progress::Meter;
use crate::{Error, Method, NumberType, Place, Query, Result};

/// Which of an origin's distances a question takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wants {
    /// One for each destination.
    Cells,
    /// Only those that are in reach.
    InReach,
    /// Only their count, their sum and the largest.
    Sums,
    /// Those to its own partners.
    Pairs,
}

/// What a question takes of the routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Routing {
    None,
    /// The sum of the only `along` column, which each length carries with it.
    Paired,
    /// The routes to the destinations, which are traced from the lengths.
    ToTargets,
    /// The same, to every node.
    ToAll,
}

pub(crate) struct Job<'a> {
    pub(crate) metric: &'a Metric,
    pub(crate) weights: &'a Weights,
    pub(crate) sources: Cow<'a, [u32]>,
    pub(crate) targets: Cow<'a, [u32]>,
    /// For pairs: each of `sources` has its destinations here, with the number of each pair.
    pub(crate) partners: Option<Adjacency<u32>>,
    pub(crate) limit: Limit,
    pub(crate) wants: Wants,
    pub(crate) routing: Routing,
    /// The `along` columns that a table has.
    pub(crate) along_columns: usize,
    /// The type that the answer has its distances in, if it has them.
    pub(crate) cell_type: Option<NumberType>,
    /// Whether the way can show in the answer even where lengths are exact, as in the order of a sum of floats.
    pub(crate) depends_on_way: bool,
    /// The memory that the answer will take.
    pub(crate) answer_bytes: u128,
    pub(crate) method: Method,
    pub(crate) place: Place,
    pub(crate) meter: Meter<'a>,
    columns: Cached<Adjacency<()>>,
}

impl<'a> Job<'a> {
    pub(crate) fn new(
        metric: &'a Metric,
        query: &Query<'a>,
        wants: Wants,
        cell_type: Option<NumberType>,
    ) -> Result<Self> {
        let weights = &metric.weights;
        let chosen = |role, listed: Option<&[usize]>| match listed {
            Some(listed) => Ok(Cow::Owned(weights.graph.checked_nodes(role, listed)?)),
            None => weights.topology.every_node().map(Cow::Borrowed),
        };
        if query.limit.is_some_and(|limit| limit.to_f64().is_nan()) {
            return Err(Error::invalid("the limit is NaN"));
        }
        if let Some(cell_type) = cell_type.filter(|cell_type| !cell_type.is_float() && !weights.units.is_whole) {
            let number_type = weights.number_type();
            return Err(Error::invalid(format!(
                "distances in {number_type} need a table of floats, not of {cell_type}"
            )));
        }
        Ok(Self {
            metric,
            weights,
            sources: chosen("origin", query.sources)?,
            targets: chosen("destination", query.targets)?,
            partners: None,
            limit: weights.units.limit(query.limit, weights.graph.nodes()),
            wants,
            routing: Routing::None,
            along_columns: 0,
            cell_type,
            depends_on_way: false,
            answer_bytes: 0,
            method: query.method,
            place: query.place,
            meter: Meter::new(query.progress),
            columns: Cached::default(),
        })
    }

    /// The same job, with its progress going on from an earlier one's.
    pub(crate) fn continuing(self, earlier: Self) -> Self {
        Self { meter: earlier.meter, ..self }
    }

    /// Sorts the origins and the destinations that the query lists, and keeps each once.
    pub(crate) fn drop_repeats(&mut self) {
        for nodes in [&mut self.sources, &mut self.targets] {
            if let Cow::Owned(listed) = nodes {
                listed.sort_unstable();
                listed.dedup();
            }
        }
    }

    /// Whether the destinations are all nodes in order, because the query lists none.
    pub(crate) fn has_every_target(&self) -> bool {
        matches!(self.targets, Cow::Borrowed(_))
    }

    /// For each node, the places that it has among the destinations.
    pub(crate) fn columns(&self) -> Result<&Adjacency<()>> {
        let places = self.targets.iter().zip(0..).map(|(&target, column)| (target, column, ()));
        self.columns.get_or_make(|| Ok(Adjacency::grouped(self.weights.nodes(), places, ())?))
    }

    /// Calls `visit` with each column that one of `nodes` has, after the place of that node among them.
    #[inline]
    pub(crate) fn each_column(&self, nodes: &[u32], mut visit: impl FnMut(usize, u32)) -> Result<()> {
        let by_node = (!self.has_every_target()).then(|| self.columns()).transpose()?;
        for (place, &node) in nodes.iter().enumerate() {
            match by_node {
                Some(columns) => columns.neighbours(node).iter().for_each(|&column| visit(place, column)),
                None if (node as usize) < self.targets.len() => visit(place, node),
                None => {}
            }
        }
        Ok(())
    }

    /// The nodes that a search from the origin in `row` is for. `None` stands for all.
    pub(crate) fn goals(&self, row: usize) -> Option<&[u32]> {
        match &self.partners {
            Some(partners) => Some(partners.neighbours(row as u32)),
            None => (!self.has_every_target() && self.routing != Routing::ToAll).then_some(&self.targets),
        }
    }

    /// Whether routes are traced, which takes the lengths to nodes that are no destinations.
    pub(crate) fn traces(&self) -> bool {
        matches!(self.routing, Routing::ToTargets | Routing::ToAll)
    }

    /// Whether every way gives the same answer, to the last bit.
    pub(crate) fn is_exact(&self) -> bool {
        let along_is_exact =
            self.routing == Routing::None || self.weights.along_units.iter().all(|units| units.is_exact);
        self.weights.units.is_exact && along_is_exact && !self.depends_on_way
    }

    /// The type that searches work in.
    pub(crate) fn exact_lane(&self) -> LaneType {
        self.paired_or(if self.weights.is_wide() { LaneType::Wide } else { LaneType::F64 })
    }

    /// The type that vectors of origins work in.
    pub(crate) fn lane(&self) -> LaneType {
        self.paired_or(self.weights.lane())
    }

    /// The type that the host's Floyd-Warshall works in.
    pub(crate) fn dense_lane(&self) -> LaneType {
        self.paired_or(self.weights.dense_lane())
    }

    fn paired_or(&self, lane: LaneType) -> LaneType {
        if self.routing == Routing::Paired { LaneType::Pair } else { lane }
    }

    /// Where routes from one of the user's nodes begin.
    #[inline]
    pub(crate) fn start_of(&self, source: u32) -> u32 {
        self.weights.topology.start_of(source)
    }

    /// Whether this much memory is left beside the graph and the answer.
    pub(crate) fn fits(&self, bytes: u128) -> bool {
        self.metric.machine.fits_beside(self.weights.bytes(), self.answer_bytes + bytes)
    }

    /// As many of `threads` as have room for this much each, beside `shared`; or one.
    pub(crate) fn threads_with_room(&self, threads: usize, shared: u128, each: u128) -> usize {
        (2..=threads).rfind(|&threads| self.fits(shared + threads as u128 * each)).unwrap_or(1)
    }

    /// Reports that `rows` more rows are done, and fails if the caller has cancelled.
    pub(crate) fn count_rows(&self, rows: usize) -> Result<()> {
        self.meter.advance(rows as f64 / self.sources.len().max(1) as f64)
    }
}
