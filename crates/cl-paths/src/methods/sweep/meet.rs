//! Lengths between single pairs, which take no pass over the graph.

use cl_graph::memory;

use super::rise::Rise;
use crate::Result;
use crate::cache::{Lent, Scratch};
use crate::length::{Lane, Length, vectorised};
use crate::methods::batch::WIDTH;
use crate::metric::hierarchy::Hierarchy;

/// A batch of pairs, one to each lane. Both ends rise, and the shortest route passes a rank that both reach, or the core.
pub(crate) struct Meeting<'a, L> {
    hierarchy: &'a Hierarchy<L>,
    from_sources: Rise<L>,
    to_targets: Rise<L>,
}

impl<'a, L: Lane> Meeting<'a, L> {
    pub(crate) fn new(hierarchy: &'a Hierarchy<L>) -> Result<Self> {
        Ok(Self { hierarchy, from_sources: Rise::new(hierarchy, WIDTH)?, to_targets: Rise::new(hierarchy, WIDTH)? })
    }

    /// `pairs` has the ranks of each one's ends.
    pub(crate) fn lengths(&mut self, pairs: impl ExactSizeIterator<Item = [u32; 2]> + Clone) -> Result<[L; WIDTH]> {
        let Self { hierarchy, from_sources, to_targets } = self;
        from_sources.climb(&hierarchy.up, pairs.clone().map(|[source, _]| source))?;
        to_targets.climb(&hierarchy.down, pairs.clone().map(|[_, target]| target))?;
        let mut best = meet(from_sources, to_targets);

        let mut entries = Vec::new();
        for (lane, best) in best.iter_mut().enumerate().take(pairs.len()).filter(|_| to_targets.in_core > 0) {
            from_sources.list_entries(&hierarchy.core, lane, &mut entries);
            for (exit, onward) in to_targets.core_lengths(lane) {
                let to_exit = across_core(hierarchy, &entries, exit);
                *best = best.least(to_exit.plus(onward));
            }
        }
        Ok(best)
    }
}

vectorised! {
    fn meet<L: Length>(from_sources: &Rise<L>, to_targets: &Rise<L>) -> [L; WIDTH] {
        let mut best = [L::FAR; WIDTH];
        for (&rank, so_far) in from_sources.reached.ranks.iter().zip(from_sources.lengths.as_chunks::<WIDTH>().0) {
            let Some(onward) = to_targets.lengths_at(rank) else { continue };
            for ((best, so_far), &onward) in best.iter_mut().zip(so_far).zip(&onward[..WIDTH]) {
                *best = best.least(so_far.plus(onward));
            }
        }
        best
    }
}

fn across_core<L: Length>(hierarchy: &Hierarchy<L>, entries: &[(u32, L)], rank: u32) -> L {
    let through = |&(entry, so_far): &(u32, L)| so_far.plus(hierarchy.core.row(entry as usize)[rank as usize]);
    entries.iter().map(through).fold(L::FAR, L::least)
}

/// One origin's sweep, which falls only to the nodes that are asked for.
pub(crate) struct LazySweep<'a, L: Lane> {
    hierarchy: &'a Hierarchy<L>,
    state: Lent<'a, Fallen<L>>,
}

struct Fallen<L> {
    rise: Rise<L>,
    entries: Vec<(u32, L)>,
    /// For each rank, the origin that its length is from, counting from one; and that length.
    known: Vec<(u32, L)>,
    origin: u32,
    unknown: Vec<u32>,
}

impl<'a, L: Lane> LazySweep<'a, L> {
    pub(crate) fn new(hierarchy: &'a Hierarchy<L>, scratch: &'a Scratch) -> Result<Self> {
        let state = scratch.lend(|| {
            let (rise, known) = (Rise::new(hierarchy, 1)?, memory::filled(hierarchy.ranks.len(), (0, L::FAR))?);
            Ok(Fallen { rise, entries: Vec::new(), known, origin: 0, unknown: Vec::new() })
        })?;
        Ok(Self { hierarchy, state })
    }

    pub(crate) fn start(&mut self, start: u32) -> Result<()> {
        let (hierarchy, Fallen { rise, entries, known, origin, .. }) = (self.hierarchy, &mut *self.state);
        if *origin == u32::MAX {
            known.fill((0, L::FAR));
        }
        *origin = origin.checked_add(1).unwrap_or(1);
        rise.climb(&hierarchy.up, std::iter::once(hierarchy.ranks[start as usize]))?;
        rise.list_entries(&hierarchy.core, 0, entries);
        Ok(())
    }

    pub(crate) fn length(&mut self, node: u32) -> L::Exact {
        let (hierarchy, Fallen { rise, entries, known, origin, unknown }) = (self.hierarchy, &mut *self.state);
        let wanted = hierarchy.ranks[node as usize];
        unknown.push(wanted);
        while let Some(&rank) = unknown.last() {
            if known[rank as usize].0 == *origin {
                unknown.pop();
                continue;
            }
            let (waiting, mut best) = (unknown.len(), rise.lengths_at(rank).map_or(L::FAR, |lengths| lengths[0]));
            if (rank as usize) < hierarchy.core.size {
                best = across_core(hierarchy, entries, rank);
            }
            for (above, length) in hierarchy.down.edges_from(rank) {
                match known[above as usize] {
                    (from, so_far) if from == *origin => best = best.least(so_far.plus(length)),
                    _ => unknown.push(above),
                }
            }
            if unknown.len() == waiting {
                known[rank as usize] = (*origin, best);
            }
        }
        known[wanted as usize].1.widen()
    }
}
