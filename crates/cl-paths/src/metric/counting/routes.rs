//! The routes that each arc of a hierarchy stands for: the links between its ends, and the pairs of arcs through a lower
//! rank, wherever those are just as long as it is. A shortest route's parts are shortest too, so none is pruned.

use cl_graph::{Adjacency, memory};

use super::count::{Count, MOST_PLAIN, Scaled};
use super::shortcuts::Shortcuts;
use crate::Result;
use crate::progress::Meter;

const NO_ARC: u32 = u32::MAX;
/// The pairs of arcs between two reports to the meter.
const REPORT_EVERY: usize = 1 << 20;

pub(crate) struct ArcRoutes {
    /// For `up` and for `down`: each rank's descendants that have such an arc with it, and that arc's place.
    below: [Adjacency<u32>; 2],
    /// For each link of the graph, the arc that stands for it, if it is a shortest route.
    arc_of_link: Vec<u32>,
    counts: Vec<Scaled>,
}

impl ArcRoutes {
    /// What one takes for each arc.
    pub(crate) const BYTES_AN_ARC: u128 = 32;

    /// It is one stage of the meter.
    pub(crate) fn new(shortcuts: &Shortcuts, lists: &Adjacency<f64>, meter: &Meter<'_>) -> Result<Self> {
        let below = [shortcuts.up.reversed_places()?, shortcuts.down.reversed_places()?];
        let arc_of_link = find_arcs(shortcuts, lists)?;
        let mut counts = memory::filled(shortcuts.arcs(), Scaled::ZERO)?;
        for &arc in arc_of_link.iter().filter(|&&arc| arc != NO_ARC) {
            counts[arc as usize] = counts[arc as usize].plus(Scaled::ONE);
        }
        // From the leaves up, so that an arc's parts are counted before it is.
        let mut triangles = Triangles::new(shortcuts, &below, meter)?;
        for rank in (0..shortcuts.ranks.len() as u32).rev() {
            triangles.each_of(rank, |whole, [one, other]| {
                counts[whole] = counts[whole].plus(counts[one].times(counts[other]))
            })?;
            own_arcs(shortcuts, rank).for_each(|arc| counts[arc] = counts[arc].tidied());
        }
        Ok(Self { below, arc_of_link, counts })
    }

    /// Their number, for each arc.
    pub(crate) fn counts<N: Count>(&self) -> Result<Vec<N>> {
        Ok(memory::collected(self.counts.iter().map(|&count| N::of(count)))?)
    }

    /// Whether no arc stands for more routes than `f64` can count.
    pub(crate) fn are_plain(&self) -> bool {
        self.counts.iter().all(|count| count.value() <= MOST_PLAIN)
    }

    /// From the top down, has each arc hand its load to what it stands for. Returns the load of each link. It is one
    /// stage of the meter.
    pub(crate) fn unpack(&self, shortcuts: &Shortcuts, loads: &mut [f64], meter: &Meter<'_>) -> Result<Vec<f64>> {
        let (counts, mut triangles) = (&self.counts, Triangles::new(shortcuts, &self.below, meter)?);
        for rank in 0..shortcuts.ranks.len() as u32 {
            if own_arcs(shortcuts, rank).any(|arc| loads[arc] > 0.0) {
                triangles.each_of(rank, |whole, [one, other]| {
                    let load = counts[whole].share_of(loads[whole]).times(counts[one]).times(counts[other]).value();
                    (loads[one], loads[other]) = (loads[one] + load, loads[other] + load);
                })?;
            }
        }
        let of_link =
            |&arc: &u32| counts.get(arc as usize).map_or(0.0, |all| all.share_of(loads[arc as usize]).value());
        Ok(memory::collected(self.arc_of_link.iter().map(of_link))?)
    }
}

/// The numbers of a rank's arcs up and down.
fn own_arcs(shortcuts: &Shortcuts, rank: u32) -> impl Iterator<Item = usize> {
    shortcuts.up.span(rank).chain(shortcuts.down.span(rank).map(|at| shortcuts.up.edges() + at))
}

fn find_arcs(Shortcuts { ranks, up, down, .. }: &Shortcuts, lists: &Adjacency<f64>) -> Result<Vec<u32>> {
    let mut found = memory::reserved(lists.edges())?;
    for (from, &start) in (0..).zip(ranks.iter()) {
        found.extend(lists.edges_from(from).map(|(to, length)| {
            let end = ranks[to as usize];
            let (arcs, first_number) = if start > end { (up, 0) } else { (down, up.edges()) };
            let (lower, higher) = (start.max(end), start.min(end));
            let at = arcs.neighbours(lower).binary_search(&higher).ok().map(|place| arcs.span(lower).start + place);
            at.filter(|&at| arcs.values()[at] == length).map_or(NO_ARC, |at| (first_number + at) as u32)
        }));
    }
    Ok(found)
}

/// Finds the pairs of arcs that are together as long as a third.
struct Triangles<'a> {
    shortcuts: &'a Shortcuts,
    below: &'a [Adjacency<u32>; 2],
    /// By the rank at its far end: the length and the number of each arc in hand, or zeros.
    in_hand: Vec<(f64, usize)>,
    meter: &'a Meter<'a>,
    all_pairs: f64,
    unreported_pairs: usize,
}

impl<'a> Triangles<'a> {
    fn new(shortcuts: &'a Shortcuts, below: &'a [Adjacency<u32>; 2], meter: &'a Meter<'a>) -> Result<Self> {
        let in_hand = memory::filled(shortcuts.ranks.len(), (0.0, 0))?;
        Ok(Self { shortcuts, below, in_hand, meter, all_pairs: shortcuts.pairs_of_arcs(), unreported_pairs: 0 })
    }

    /// Calls `visit` with the numbers of one of a rank's own arcs, and of two that it stands for.
    #[inline(always)]
    fn each_of(&mut self, rank: u32, mut visit: impl FnMut(usize, [usize; 2])) -> Result<()> {
        let (up, down) = ((&*self.shortcuts.up, 0), (&*self.shortcuts.down, self.shortcuts.up.edges()));
        // An arc up begins with one down to the lower rank, and an arc down ends with one up from it.
        for ((arcs, first), (near_arcs, first_near), below) in [(up, down, &self.below[1]), (down, up, &self.below[0])]
        {
            for ((end, length), at) in arcs.edges_from(rank).zip(arcs.span(rank)) {
                self.in_hand[end as usize] = (length, first + at);
            }
            for (lower, near) in below.edges_from(rank) {
                let near_length = near_arcs.values()[near as usize];
                for ((end, far_length), far) in arcs.edges_from(lower).zip(arcs.span(lower)) {
                    if end >= rank {
                        break;
                    }
                    let (length, whole) = self.in_hand[end as usize];
                    if near_length + far_length == length {
                        visit(whole, [first_near + near as usize, first + far]);
                    }
                }
                self.unreported_pairs += arcs.span(lower).len() / 2;
            }
            arcs.neighbours(rank).iter().for_each(|&end| self.in_hand[end as usize].0 = 0.0);
        }
        if self.unreported_pairs >= REPORT_EVERY {
            self.meter.advance(std::mem::take(&mut self.unreported_pairs) as f64 / self.all_pairs)?;
        }
        Ok(())
    }
}
