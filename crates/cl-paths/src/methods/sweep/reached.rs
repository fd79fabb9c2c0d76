//! The ranks that a hierarchy's arcs lead to from some others.

use cl_graph::{Adjacency, memory};

use crate::Result;

pub(crate) struct Reached {
    /// In rising order.
    pub(crate) ranks: Vec<u32>,
    /// For every rank, one more than its place in `ranks`, or zero.
    places: Vec<u32>,
}

impl Reached {
    pub(crate) fn new(ranks: usize) -> Result<Self> {
        Ok(Self { ranks: Vec::new(), places: memory::zeroed(ranks)? })
    }

    /// Finds `starts` and all that they lead to, in time that grows with those alone.
    pub(crate) fn find<L: Copy>(&mut self, arcs: &Adjacency<L>, starts: impl Iterator<Item = u32>) {
        let Self { ranks, places } = self;
        ranks.drain(..).for_each(|rank| places[rank as usize] = 0);
        let mut reach = |ranks: &mut Vec<u32>, rank: u32| {
            if std::mem::replace(&mut places[rank as usize], 1) == 0 {
                ranks.push(rank);
            }
        };
        starts.for_each(|start| reach(ranks, start));
        let mut next = 0;
        while let Some(&rank) = ranks.get(next) {
            arcs.neighbours(rank).iter().for_each(|&above| reach(ranks, above));
            next += 1;
        }
        ranks.sort_unstable();
        (1..).zip(&*ranks).for_each(|(place, &rank)| places[rank as usize] = place);
    }

    /// A rank's place in `ranks`, if it was reached.
    #[inline(always)]
    pub(crate) fn place(&self, rank: u32) -> Option<usize> {
        (self.places[rank as usize] as usize).checked_sub(1)
    }

    /// The same, for one that was.
    #[inline(always)]
    pub(crate) fn place_of(&self, rank: u32) -> usize {
        self.places[rank as usize] as usize - 1
    }
}
