//! The first half of a sweep: the lengths from several origins to the ranks that their upward arcs reach.

use super::hierarchy::Hierarchy;
use crate::length::{Length, lower_all, vectorised};
use crate::{Result, machine};

pub(super) struct Rise<L> {
    /// The ranks that were reached, in rising order. The first `in_core` of them are the core's.
    pub(super) ranks: Vec<u32>,
    pub(super) in_core: usize,
    /// `width` lanes for each of those ranks.
    pub(super) lengths: Vec<L>,
    width: usize,
    /// For every rank, one more than its place in `ranks`, or zero.
    places: Vec<u32>,
}

impl<L: Length> Rise<L> {
    pub(super) fn new(hierarchy: &Hierarchy<L>, width: usize) -> Result<Self> {
        let places = machine::zeroed(hierarchy.ranks.len())?;
        Ok(Self { ranks: Vec::new(), in_core: 0, lengths: Vec::new(), width, places })
    }

    /// Rises from up to `width` ranks, one to each lane.
    pub(super) fn climb(&mut self, hierarchy: &Hierarchy<L>, starts: impl Iterator<Item = u32> + Clone) {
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
            hierarchy.up.neighbours(rank).iter().for_each(|&above| reach(ranks, above));
            next += 1;
        }
        ranks.sort_unstable();
        (1..).zip(&*ranks).for_each(|(place, &rank)| places[rank as usize] = place);

        lengths.clear();
        lengths.resize(ranks.len() * *width, L::FAR);
        for (lane, start) in starts.enumerate() {
            lengths[(places[start as usize] as usize - 1) * *width + lane] = L::ZERO;
        }
        self.in_core = ranks.partition_point(|&rank| (rank as usize) < hierarchy.core.size);
        follow_arcs(self, hierarchy);
    }

    /// Lists where a lane's routes enter the core, and their lengths so far. An entry is left out if the way through
    /// another is shorter.
    pub(super) fn list_entries(&self, hierarchy: &Hierarchy<L>, lane: usize, entries: &mut Vec<(u32, L)>) {
        let lengths = self.lengths.iter().copied().skip(lane).step_by(self.width);
        entries.clear();
        entries.extend(self.ranks[..self.in_core].iter().copied().zip(lengths).filter(|&(_, length)| length < L::FAR));
        entries.sort_by(|one, other| one.1.partial_cmp(&other.1).unwrap_or(std::cmp::Ordering::Equal));
        let mut kept = 0;
        for at in 0..entries.len() {
            let (rank, length) = entries[at];
            let beats =
                |&(other, so_far): &(u32, L)| so_far.plus(hierarchy.core.row(other as usize)[rank as usize]) < length;
            if !entries[..kept].iter().any(beats) {
                entries[kept] = (rank, length);
                kept += 1;
            }
        }
        entries.truncate(kept);
    }
}

vectorised! {
    fn follow_arcs<L: Length>(rise: &mut Rise<L>, hierarchy: &Hierarchy<L>) {
        let width = rise.width;
        for place in (rise.in_core..rise.ranks.len()).rev() {
            let (above, here) = rise.lengths.split_at_mut(place * width);
            for (rank, length) in hierarchy.up.edges_from(rise.ranks[place]) {
                let place = rise.places[rank as usize] as usize - 1;
                lower_all(&mut above[place * width..][..width], length, &here[..width]);
            }
        }
    }
}
