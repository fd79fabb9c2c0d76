//! A tour and the arcs up, as the lists that the kernels read. `loads.cl` explains them.

use cl_graph::memory;

use crate::Result;
use crate::methods::loading::tour::{NO_GOAL, Tour, Visit};
use crate::metric::counting::shortcuts::Shortcuts;

pub(super) const CARRY: u32 = 0;
pub(super) const NOWHERE: u32 = 1;
pub(super) const FIRST_ROW: u32 = 2;

pub(super) const ROW_BITS: u32 = (1 << 26) - 1;
pub(super) const BACK: u32 = 1 << 26;
pub(super) const FIRST: u32 = 1 << 27;
pub(super) const LAST: u32 = 1 << 28;
pub(super) const KEPT: u32 = 1 << 29;
pub(super) const GOAL: u32 = 1 << 30;
pub(super) const STOP: u32 = 1 << 31;

pub(super) const NONE: u32 = u32::MAX;

/// The moves of a round, and the most of them that go back. On an H100, half or twice as many take 12% longer: more
/// spare barriers, and take local memory that would otherwise be cache.
pub(super) const ROUND: usize = 32;
pub(super) const PLACES: usize = 8;

pub(super) struct Moves {
    pub(super) words: Vec<[u32; 4]>,
    /// The arc of `down` that each move follows, and that each place has the load of; or `NONE`.
    pub(super) arcs: Vec<u32>,
    pub(super) places: Vec<u32>,
    /// By rank: its number among the goals, its parent, and the end of its subtree.
    pub(super) goals: Vec<u32>,
    pub(super) parents: Vec<u32>,
    pub(super) subtree_ends: Vec<u32>,
}

impl Moves {
    pub(super) fn new(shortcuts: &Shortcuts, tour: &Tour) -> Result<Self> {
        let (parents, subtree_ends) = family(&shortcuts.depths)?;
        let (words, arcs, places, goals) =
            (Vec::new(), Vec::new(), Vec::new(), memory::filled(parents.len(), NO_GOAL)?);
        let mut moves = Self { words, arcs, places, goals, parents, subtree_ends };
        for visit in &tour.visits {
            moves.goals[visit.rank as usize] = visit.goal;
            let kept = if visit.opens && visit.closes { 0 } else { KEPT };
            if visit.opens {
                moves.add_visit(shortcuts, visit, kept | if visit.goal == NO_GOAL { 0 } else { GOAL })?;
            }
            if visit.closes {
                moves.add_visit(shortcuts, visit, kept | BACK)?;
            }
        }
        moves.end_round();
        Ok(moves)
    }

    pub(super) fn rounds(&self) -> usize {
        self.words.len() / ROUND
    }

    fn add_visit(&mut self, shortcuts: &Shortcuts, visit: &Visit, flags: u32) -> Result<()> {
        let (arcs, ranks_below) = (visit.arcs(), self.subtree_ends[visit.rank as usize] - visit.rank);
        // A rank with no arcs is reached only on the way up, and takes one move from nowhere.
        let count = arcs.len().max(1);
        for index in 0..count {
            let arc = (!arcs.is_empty()).then_some(arcs.start + index);
            let from = arc.map_or(NOWHERE, |arc| FIRST_ROW + shortcuts.depths[shortcuts.down.ends()[arc] as usize]);
            let ends = if index == 0 { FIRST } else { 0 } | if index + 1 == count { LAST } else { 0 };
            self.push(
                [from, (FIRST_ROW + visit.depth) | flags | ends, visit.rank, ranks_below],
                arc.map_or(NONE, |arc| arc as u32),
            )?;
        }
        Ok(())
    }

    fn push(&mut self, words: [u32; 4], arc: u32) -> Result<()> {
        let goes_back = words[1] & BACK != 0;
        if goes_back && self.places.len() == (self.rounds() + 1) * PLACES {
            self.end_round();
        }
        if self.words.len().is_multiple_of(ROUND) {
            self.end_round();
            memory::grow(&mut self.words, ROUND)?;
            memory::grow(&mut self.arcs, ROUND)?;
            memory::grow(&mut self.places, PLACES)?;
        }
        self.words.push(words);
        self.arcs.push(arc);
        self.places.extend(goes_back.then_some(arc));
        Ok(())
    }

    /// Fills the round in hand.
    fn end_round(&mut self) {
        let rounds = self.words.len().div_ceil(ROUND);
        self.words.resize(rounds * ROUND, [0, STOP, 0, 0]);
        self.arcs.resize(rounds * ROUND, NONE);
        self.places.resize(rounds * PLACES, NONE);
    }
}

/// Each rank's parent and the end of its subtree, from the depths of a forest in preorder.
fn family(depths: &[u32]) -> Result<(Vec<u32>, Vec<u32>)> {
    let (mut parents, mut ends) = (memory::reserved(depths.len())?, memory::filled(depths.len(), depths.len() as u32)?);
    let mut path: Vec<u32> = Vec::new();
    for (rank, &depth) in (0..).zip(depths) {
        path.drain(depth as usize..).for_each(|ended| ends[ended as usize] = rank);
        parents.push(path.last().copied().unwrap_or(NONE));
        path.push(rank);
    }
    Ok((parents, ends))
}
