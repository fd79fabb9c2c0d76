//! The first half of a sweep: the lengths from several origins to the ranks that their upward arcs reach.

use cl_graph::{Adjacency, memory};

use super::reached::Reached;
use crate::Result;
use crate::dense::Square;
use crate::length::{Length, lower_all, vectorised};
use crate::metric::hierarchy::Hierarchy;

pub(super) struct Rise<L> {
    /// The first `in_core` of its ranks are the core's.
    pub(super) reached: Reached,
    pub(super) in_core: usize,
    /// `width` lanes for each of those ranks.
    pub(super) lengths: Vec<L>,
    width: usize,
    core_size: usize,
}

impl<L: Length> Rise<L> {
    pub(super) fn new(hierarchy: &Hierarchy<L>, width: usize) -> Result<Self> {
        let reached = Reached::new(hierarchy.ranks.len())?;
        Ok(Self { reached, in_core: 0, lengths: Vec::new(), width, core_size: hierarchy.core.size })
    }

    /// Rises from up to `width` ranks, one to each lane. On the arcs that lead down, it finds lengths to those ranks.
    pub(super) fn climb(&mut self, arcs: &Adjacency<L>, starts: impl Iterator<Item = u32> + Clone) -> Result<()> {
        let Self { reached, lengths, width, .. } = self;
        reached.find(arcs, starts.clone());
        let ranks = &reached.ranks;
        lengths.clear();
        memory::grow(lengths, ranks.len() * *width)?;
        lengths.resize(ranks.len() * *width, L::FAR);
        for (lane, start) in starts.enumerate() {
            lengths[reached.place_of(start) * *width + lane] = L::ZERO;
        }
        self.in_core = ranks.partition_point(|&rank| (rank as usize) < self.core_size);
        follow_arcs(self, arcs);
        Ok(())
    }

    /// The lanes of a rank, if it was reached.
    #[inline(always)]
    pub(super) fn lengths_at(&self, rank: u32) -> Option<&[L]> {
        let place = self.reached.place(rank)?;
        Some(&self.lengths[place * self.width..][..self.width])
    }

    /// The ranks of the core that a lane has reached, and their lengths.
    pub(super) fn core_lengths(&self, lane: usize) -> impl Iterator<Item = (u32, L)> {
        let lengths = self.lengths.iter().copied().skip(lane).step_by(self.width);
        self.reached.ranks[..self.in_core].iter().copied().zip(lengths).filter(|&(_, length)| length < L::FAR)
    }

    /// Lists where a lane's routes enter the core, and their lengths so far. An entry is left out if the way through
    /// another is shorter.
    pub(super) fn list_entries(&self, core: &Square<L>, lane: usize, entries: &mut Vec<(u32, L)>) {
        entries.clear();
        entries.extend(self.core_lengths(lane));
        entries.sort_unstable_by(|one, other| one.1.partial_cmp(&other.1).unwrap_or(std::cmp::Ordering::Equal));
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
        for place in (rise.in_core..rise.reached.ranks.len()).rev() {
            let (above, here) = rise.lengths.split_at_mut(place * width);
            for (rank, length) in arcs.edges_from(rise.reached.ranks[place]) {
                let place = rise.reached.place_of(rank);
                lower_all(&mut above[place * width..][..width], length, &here[..width]);
            }
        }
    }
}
