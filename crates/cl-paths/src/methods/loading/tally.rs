//! What loading has added up so far.

use std::ops::Range;

use cl_graph::memory;

use super::trips::{Trips, Unrouted};
use crate::Result;
use crate::metric::weights::Weights;

pub(crate) struct Tally {
    /// For each link or, during a sweep, each arc.
    pub(super) loads: Vec<f64>,
    /// The trips that have set out from each node or, if they are turned, that end there.
    pub(crate) started: Vec<f64>,
    pub(crate) is_turned: bool,
    pub(crate) missed: Missed,
}

/// The demand that has no route.
#[derive(Default)]
pub(crate) struct Missed {
    /// All of it in no order, or else just the entry that comes first.
    pub(crate) listed: Vec<Unrouted>,
    pub(crate) pairs: usize,
    pub(crate) total: f64,
    lists_all: bool,
}

impl Tally {
    pub(super) fn new(loads: usize, nodes: usize, trips: &Trips<'_>) -> Result<Self> {
        let missed = Missed { lists_all: trips.lists_unrouted, ..Missed::default() };
        Ok(Self { loads: memory::zeroed(loads)?, started: memory::zeroed(nodes)?, is_turned: trips.is_turned, missed })
    }

    /// Moves some of another tally's loads, and the starts of some of its nodes, to this one.
    #[inline]
    pub(super) fn take(&mut self, other: &mut Self, loads: Range<usize>, nodes: Range<usize>) {
        let move_all = |to: &mut [f64], from: &mut [f64]| {
            to.iter_mut().zip(from).for_each(|(to, from)| *to += std::mem::take(from));
        };
        move_all(&mut self.loads[loads.clone()], &mut other.loads[loads]);
        move_all(&mut self.started[nodes.clone()], &mut other.started[nodes]);
    }

    /// Calls `visit` with the user's nodes that each loaded link leaves and enters, its edge, and its load.
    pub(crate) fn each_load(&self, weights: &Weights, mut visit: impl FnMut([u32; 2], usize, f64)) {
        let mut loads = self.loads.iter().copied();
        for from in 0..weights.nodes() as u32 {
            weights.each_from(from, |link| {
                if let Some((edge, load)) = link.edge.zip(loads.next().filter(|&load| load > 0.0)) {
                    visit([weights.topology.original(from), link.to], edge, load);
                }
            });
        }
    }
}

impl Missed {
    pub(super) fn note(&mut self, unrouted: Unrouted) -> Result<()> {
        (self.pairs, self.total) = (self.pairs + 1, self.total + unrouted.amount);
        self.list(unrouted)
    }

    /// Moves all of another's to this one.
    pub(super) fn take(&mut self, other: &mut Self) -> Result<()> {
        self.pairs += std::mem::take(&mut other.pairs);
        self.total += std::mem::take(&mut other.total);
        other.listed.drain(..).try_for_each(|unrouted| self.list(unrouted))
    }

    fn list(&mut self, unrouted: Unrouted) -> Result<()> {
        match self.listed.first_mut().filter(|_| !self.lists_all) {
            Some(first) if (unrouted.row, unrouted.column) < (first.row, first.column) => *first = unrouted,
            Some(_) => {}
            None => {
                memory::grow(&mut self.listed, 1)?;
                self.listed.push(unrouted);
            }
        }
        Ok(())
    }
}
