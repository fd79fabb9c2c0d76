//! A hierarchy that has every shortest route exactly once.
//!
//! It keeps each arc that ties with a detour, and has no core. An arc stands for the edges between its ends, and for
//! pairs of arcs through a lower node, wherever those are just as long as it is.

use std::sync::Arc;

use cl_graph::{Adjacency, memory};

use super::count::{Count, MOST_PLAIN, Scaled};
use crate::Result;
use crate::dense::Square;
use crate::estimate::Size;
use crate::machine::Machine;
use crate::metric::fronts::{self, Ties};
use crate::metric::hierarchy::slots;
use crate::progress::Meter;
use crate::topology::forest::Forest;

const NO_ARC: u32 = u32::MAX;
/// The pairs of arcs between two reports to the meter.
const REPORT_EVERY: usize = 1 << 20;

/// Everything here is by rank. The arcs are numbered: first those of `up`, and then those of `down`.
pub(crate) struct Shortcuts {
    /// Each node's rank.
    pub(crate) ranks: Vec<u32>,
    /// The arcs from each rank to its ancestors, and from them to it.
    pub(crate) up: Arc<Adjacency<f64>>,
    pub(crate) down: Arc<Adjacency<f64>>,
    /// Each rank's number of ancestors, and one more than the largest.
    pub(crate) depths: Vec<u32>,
    pub(crate) levels: usize,
    /// For `up` and for `down`: each rank's descendants that have such an arc with it, and that arc's place.
    below: [Adjacency<u32>; 2],
    /// For each link of the graph, the arc that stands for it, if it is a shortest route.
    arc_of_link: Vec<u32>,
    routes: Vec<Scaled>,
}

/// Two arcs that are together as long as a third, by their numbers.
#[derive(Clone, Copy)]
struct Triangle {
    whole: usize,
    parts: [usize; 2],
}

impl Shortcuts {
    /// It takes about `seconds`, in three stages of the meter.
    pub(crate) fn new(
        forest: &Forest,
        lists: &Adjacency<f64>,
        seconds: f64,
        machine: &Machine,
        meter: &Meter<'_>,
    ) -> Result<Self> {
        let whole_forest = forest.with_core_eliminated()?;
        let forest = whole_forest.as_ref().unwrap_or(forest);
        let (edges, mut no_core) = ([lists, &lists.reversed(0.0)?], Square::new(0, machine)?);
        let begin_stage = || meter.begin(seconds / 3.0);
        begin_stage();
        let [up, down] =
            fronts::weigh(forest, (edges, Ties::Kept), &mut no_core, machine.threads_for(seconds), meter, &mut |_| {
                begin_stage();
                Ok(())
            })?;

        begin_stage();
        let turned = |arcs: &Adjacency<f64>| arcs.with_values(memory::collected(0..arcs.edges() as u32)?)?.reversed(0);
        let depths = slots(forest)?;
        let mut shortcuts = Self {
            ranks: memory::collected(forest.ranks.iter().copied())?,
            levels: depths.iter().max().map_or(0, |&deepest| deepest as usize + 1),
            depths,
            below: [turned(&up)?, turned(&down)?],
            up,
            down,
            arc_of_link: Vec::new(),
            routes: Vec::new(),
        };
        shortcuts.arc_of_link = shortcuts.find_arcs(lists)?;
        shortcuts.routes = shortcuts.count_routes(meter)?;
        Ok(shortcuts)
    }

    /// About the most memory that one takes while it is made and used.
    pub(crate) fn bytes(size: Size) -> u128 {
        /// An arc's route count, its entry in `below` and its load, each way.
        const BYTES_AN_ARC: u128 = 2 * (16 + 8 + 8);
        fronts::bytes(size, size_of::<f64>()) + size.arcs as u128 * BYTES_AN_ARC
    }

    pub(crate) fn arcs(&self) -> usize {
        self.up.edges() + self.down.edges()
    }

    /// The routes that each arc stands for.
    pub(crate) fn routes<N: Count>(&self) -> Result<Vec<N>> {
        Ok(memory::collected(self.routes.iter().map(|&routes| N::of(routes)))?)
    }

    /// Whether no arc stands for more routes than `f64` can count.
    pub(crate) fn has_plain_counts(&self) -> bool {
        self.routes.iter().all(|routes| routes.value() <= MOST_PLAIN)
    }

    /// From the top down, has each arc hand its load to what it stands for. Returns the load of each link. It is one
    /// stage of the meter.
    pub(crate) fn unpack(&self, loads: &mut [f64], meter: &Meter<'_>) -> Result<Vec<f64>> {
        let routes = &self.routes;
        self.each_triangle(0..self.ranks.len() as u32, meter, |Triangle { whole, parts }| {
            let load = routes[whole].share_of(loads[whole]).times(routes[parts[0]]).times(routes[parts[1]]).value();
            parts.iter().for_each(|&part| loads[part] += load);
        })?;
        let of_link =
            |&arc: &u32| routes.get(arc as usize).map_or(0.0, |all| all.share_of(loads[arc as usize]).value());
        Ok(memory::collected(self.arc_of_link.iter().map(of_link))?)
    }

    fn find_arcs(&self, lists: &Adjacency<f64>) -> Result<Vec<u32>> {
        let mut found = memory::reserved(lists.edges())?;
        for (from, &start) in (0..).zip(&self.ranks) {
            found.extend(lists.edges_from(from).map(|(to, length)| {
                let end = self.ranks[to as usize];
                let (arcs, first_number) = if start > end { (&self.up, 0) } else { (&self.down, self.up.edges()) };
                let (lower, higher) = (start.max(end), start.min(end));
                let at = arcs.neighbours(lower).binary_search(&higher).ok().map(|place| arcs.span(lower).start + place);
                at.filter(|&at| arcs.values()[at] == length).map_or(NO_ARC, |at| (first_number + at) as u32)
            }));
        }
        Ok(found)
    }

    /// From the leaves up, so that an arc's parts are counted before it is.
    fn count_routes(&self, meter: &Meter<'_>) -> Result<Vec<Scaled>> {
        let mut routes = memory::filled(self.arcs(), Scaled::ZERO)?;
        for &arc in self.arc_of_link.iter().filter(|&&arc| arc != NO_ARC) {
            routes[arc as usize] = routes[arc as usize].plus(Scaled::ONE).tidied();
        }
        self.each_triangle((0..self.ranks.len() as u32).rev(), meter, |Triangle { whole, parts }| {
            routes[whole] = routes[whole].plus(routes[parts[0]].times(routes[parts[1]])).tidied();
        })?;
        Ok(routes)
    }

    /// Visits the triangles of each rank's own arcs. A shortest route's parts are shortest too, so all three are kept.
    fn each_triangle(
        &self,
        ranks: impl Iterator<Item = u32>,
        meter: &Meter<'_>,
        mut visit: impl FnMut(Triangle),
    ) -> Result<()> {
        // By the rank at its far end, the length and the place of each of the arcs in hand.
        let mut in_hand = memory::filled(self.ranks.len(), (0.0, 0))?;
        let (lists, first_numbers) = ([&*self.up, &*self.down], [0, self.up.edges()]);
        let (mut unreported_pairs, mut unreported_arcs) = (0, 0);
        for rank in ranks {
            // An arc up begins with one down to the lower node, and an arc down ends with one up from it.
            for (way, other_way) in [(0, 1), (1, 0)] {
                let (arcs, first_number) = (lists[way], first_numbers[way]);
                arcs.edges_from(rank)
                    .zip(arcs.span(rank))
                    .for_each(|((end, length), at)| in_hand[end as usize] = (length, at));
                for (lower, near) in self.below[other_way].edges_from(rank) {
                    let near_length = lists[other_way].values()[near as usize];
                    let to_higher =
                        arcs.edges_from(lower).zip(arcs.span(lower)).take_while(|&((end, _), _)| end < rank);
                    for ((end, far_length), far) in to_higher {
                        let (length, whole) = in_hand[end as usize];
                        if near_length + far_length == length {
                            let parts = [first_numbers[other_way] + near as usize, first_number + far];
                            visit(Triangle { whole: first_number + whole, parts });
                        }
                    }
                    unreported_pairs += arcs.span(lower).len();
                    unreported_arcs += 1;
                }
                arcs.neighbours(rank).iter().for_each(|&end| in_hand[end as usize].0 = 0.0);
            }
            if unreported_pairs >= REPORT_EVERY {
                meter.advance(unreported_arcs as f64 / self.arcs() as f64)?;
                (unreported_pairs, unreported_arcs) = (0, 0);
            }
        }
        Ok(())
    }
}
