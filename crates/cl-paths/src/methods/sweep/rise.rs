//! The first half of a sweep: the lengths from several origins to the ranks that their upward arcs reach.

use cl_graph::{Adjacency, memory};

use crate::Result;
use crate::dense::Square;
use crate::length::{Length, lower_all, vectorised};
use crate::metric::hierarchy::Hierarchy;

pub(super) struct Rise<L> {
    /// The ranks that were reached, in rising order. The first `in_core` of them are the core's.
    pub(super) ranks: Vec<u32>,
    pub(super) in_core: usize,
    /// `width` lanes for each of those ranks.
    pub(super) lengths: Vec<L>,
    width: usize,
    core_size: usize,
    /// For every rank, one more than its place in `ranks`, or zero.
    places: Vec<u32>,
}

impl<L: Length> Rise<L> {
    pub(super) fn new(hierarchy: &Hierarchy<L>, width: usize) -> Result<Self> {
        let places = memory::zeroed(hierarchy.ranks.len())?;
        Ok(Self { ranks: Vec::new(), in_core: 0, lengths: Vec::new(), width, core_size: hierarchy.core.size, places })
    }

    /// Rises from up to `width` ranks, one to each lane. On the arcs that lead down, it finds lengths to those ranks.
    pub(super) fn climb(&mut self, arcs: &Adjacency<L>, starts: impl Iterator<Item = u32> + Clone) -> Result<()> {
        let Self { ranks, places, lengths, width, .. } = self;
        ranks.drain(..).for_each(|rank| places[rank as usize] = 0);
        let mut reach = |ranks: &mut Vec<u32>, rank: u32| {
            if std::mem::replace(&mut places[rank as usize], 1) == 0 {
                ranks.push(rank);
            }
        };
        starts.clone().for_each(|start| reach(ranks, start));
        let mut next = 0;
        while let Some(&rank) = ranks.get(next) {
            arcs.neighbours(rank).iter().for_each(|&above| reach(ranks, above));
            next += 1;
        }
        ranks.sort_unstable();
        (1..).zip(&*ranks).for_each(|(place, &rank)| places[rank as usize] = place);

        lengths.clear();
        memory::grow(lengths, ranks.len() * *width)?;
        lengths.resize(ranks.len() * *width, L::FAR);
        for (lane, start) in starts.enumerate() {
            lengths[(places[start as usize] as usize - 1) * *width + lane] = L::ZERO;
        }
        self.in_core = ranks.partition_point(|&rank| (rank as usize) < self.core_size);
        follow_arcs(self, arcs);
        Ok(())
    }

    /// The lanes of a rank, if it was reached.
    #[inline(always)]
    pub(super) fn lengths_at(&self, rank: u32) -> Option<&[L]> {
        let place = self.places[rank as usize].checked_sub(1)?;
        Some(&self.lengths[place as usize * self.width..][..self.width])
    }

    /// The ranks of the core that a lane has reached, and their lengths.
    pub(super) fn core_lengths(&self, lane: usize) -> impl Iterator<Item = (u32, L)> {
        let lengths = self.lengths.iter().copied().skip(lane).step_by(self.width);
        self.ranks[..self.in_core].iter().copied().zip(lengths).filter(|&(_, length)| length < L::FAR)
    }

    /// Lists where a lane's routes enter the core, and their lengths so far. An entry is left out if the way through
    /// another is shorter.
    pub(super) fn list_entries(&self, core: &Square<L>, lane: usize, entries: &mut Vec<(u32, L)>) {
        entries.clear();
        entries.extend(self.core_lengths(lane));
        entries.sort_by(|one, other| one.1.partial_cmp(&other.1).unwrap_or(std::cmp::Ordering::Equal));
        let mut kept = 0;
        for at in 0..entries.len() {
            let (rank, length) = entries[at];
            let beats = |&(other, so_far): &(u32, L)| so_far.plus(core.row(other as usize)[rank as usize]) < length;
            if !entries[..kept].iter().any(beats) {
                entries[kept] = (rank, length);
                kept += 1;
            }
        }
        entries.truncate(kept);
    }
}

vectorised! {
    fn follow_arcs<L: Length>(rise: &mut Rise<L>, arcs: &Adjacency<L>) {
        let width = rise.width;
        for place in (rise.in_core..rise.ranks.len()).rev() {
            let (above, here) = rise.lengths.split_at_mut(place * width);
            for (rank, length) in arcs.edges_from(rise.ranks[place]) {
                let place = rise.places[rank as usize] as usize - 1;
                lower_all(&mut above[place * width..][..width], length, &here[..width]);
            }
        }
    }
}
