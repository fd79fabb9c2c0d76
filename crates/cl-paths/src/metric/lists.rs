//! Each node's edges with no negative length, which searches and elimination work on.

use std::any::Any;
use std::sync::Arc;

use cl_graph::{Adjacency, memory};

use super::potentials::Potentials;
use super::weights::{Link, Weights};
use crate::Result;
use crate::cache::Cached;
use crate::length::{Exact, LaneType};
use crate::progress::Meter;

/// Ends-only nodes are split, and a closed edge of a list is `FAR`.
pub(crate) struct Lists<C> {
    pub(crate) forward: Arc<Adjacency<C>>,
    backward: Cached<Adjacency<C>>,
    /// Where each edge stands among all those of its node, if some are left out.
    places: Vec<u32>,
}

impl<C: Exact> Lists<C> {
    pub(super) fn new(weights: &Weights, potentials: Option<&Potentials>) -> Result<Self> {
        let unchanged = weights.lists.clone().filter(|_| are_shared(weights, C::LANE));
        if let Some(forward) = unchanged.and_then(|lists| (lists as Arc<dyn Any + Send + Sync>).downcast().ok()) {
            return Ok(Self { forward, backward: Cached::default(), places: Vec::new() });
        }
        let mut lists = Adjacency::with_room(weights.nodes(), weights.links())?;
        for from in 0..weights.nodes() as u32 {
            weights.each_from(from, |link| lists.push(link.to, length_of(weights, potentials, from, link)));
            lists.close_node();
        }
        Ok(Self { forward: Arc::new(lists), backward: Cached::default(), places: Vec::new() })
    }

    /// Only the edges that are themselves shortest routes, as told by `read_row`, which gives a node's lengths to all.
    /// A dense graph has few of them. No length may be negative.
    pub(crate) fn essential(
        weights: &Weights,
        read_row: &dyn Fn(u32, &mut [C]),
        slack: f64,
        meter: &Meter<'_>,
    ) -> Result<Self> {
        let (mut row, mut kept, mut places) = (memory::filled(weights.nodes(), C::FAR)?, Vec::new(), Vec::new());
        for from in 0..weights.nodes() as u32 {
            meter.advance(0.0)?;
            read_row(from, &mut row);
            memory::grow(&mut kept, row.len())?;
            memory::grow(&mut places, row.len())?;
            let mut place = 0;
            weights.each_from(from, |link| {
                let length = length_of(weights, None, from, link);
                if is_tight(C::ZERO, length, row[link.to as usize], slack) {
                    kept.push((from, link.to, length));
                    places.push(place);
                }
                place += 1;
            });
        }
        let forward = Arc::new(Adjacency::grouped(weights.nodes(), kept.iter().copied(), C::FAR)?);
        Ok(Self { forward, backward: Cached::default(), places })
    }

    pub(crate) fn backward(&self) -> Result<&Adjacency<C>> {
        self.backward.get_or_make(|| Ok(self.forward.reversed(C::ZERO)?))
    }

    /// The user's edge at a position of the forward lists, which is one of `from`'s.
    #[inline]
    pub(crate) fn edge(&self, weights: &Weights, from: u32, at: usize) -> Option<usize> {
        let place = self.places.get(at).map_or_else(|| at - self.forward.span(from).start, |&place| place as usize);
        weights.edge_at(from, self.forward.ends()[at], place)
    }
}

/// Whether the forward lists are just the weights' own.
pub(crate) fn are_shared(weights: &Weights, exact: LaneType) -> bool {
    let is_unchanged = weights.topology.ends_only.is_empty() && !weights.survey.is_negative();
    weights.lists.is_some() && is_unchanged && exact == LaneType::F64
}

/// The bytes of one direction's lists.
pub(crate) fn bytes(weights: &Weights, exact: LaneType) -> u128 {
    (weights.links() * (size_of::<u32>() + exact.bytes()) + weights.nodes() * size_of::<u32>()) as u128
}

/// Whether an edge continues a shortest route, within a relative `slack`, given the lengths at its start and its end.
#[inline(always)]
pub(crate) fn is_tight<C: Exact>(at_start: C, edge: C, at_end: C, slack: f64) -> bool {
    if C::IS_WIDE {
        return at_end < C::FAR && at_start.plus(edge) == at_end;
    }
    (at_start.float() + edge.float() <= at_end.float() * (1.0 + slack)) & (at_end.float() < f64::INFINITY)
}

/// A link's length, reweighted if there are potentials.
#[inline]
pub(super) fn length_of<C: Exact>(weights: &Weights, potentials: Option<&Potentials>, from: u32, link: Link) -> C {
    let second = if C::LANE == LaneType::Pair { weights.along(0, link.edge) } else { 0.0 };
    let whole = if C::IS_WIDE { link.whole() } else { 0 };
    match potentials.map(|potentials| potentials.gain::<C>(link.to, weights.topology.original(from))) {
        // Rounding can leave a little less than zero.
        Some(gain) => C::new((link.length + gain.float()).max(0.0), whole.saturating_add(gain.whole()), second),
        None => C::new(link.length, whole, second),
    }
}
