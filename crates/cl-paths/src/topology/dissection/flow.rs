//! The smallest cut within a band of levels, by a maximum flow.
//!
//! The flow is a set of paths from the band's first level to its last that share no node. It is kept as a matching:
//! each node's *exit* is matched to the *entrance* of the next node on its path or, if it is on none, to its own. The
//! first level has no entrances and the last no exits, so each exit of the first that finds a match is one more path.
//!
//! The matching grows by pushing and relabelling. An entrance's label is at most the number of others that must change
//! hands for it to be matched afresh. A loose exit takes the entrance of least label, and loosens the one that had it.

use std::collections::VecDeque;

use cl_graph::memory;

use super::levels::Levels;
use super::piece::Piece;
use crate::Result;

/// No node, and the label of an entrance that leads to no free one.
const NONE: u32 = u32::MAX;

pub(super) struct Cut {
    pub(super) nodes: Vec<u32>,
    /// The numbers of nodes before it and beyond it.
    pub(super) sides: [usize; 2],
}

/// The smallest cut from the level `first` to a later level `last`.
pub(super) fn smallest_cut(piece: &Piece, levels: &Levels, first: usize, last: usize) -> Result<Cut> {
    let (band, inner) = (levels.span(first..last + 1), levels.span(first + 1..last));
    let mut flow = Flow {
        piece,
        entrances: levels.span(first + 1..last + 1),
        ends: levels.level(last),
        labels: memory::filled(piece.len(), NONE)?,
        exit_at: memory::filled(piece.len(), NONE)?,
        entrance_at: memory::filled(piece.len(), NONE)?,
        loose: levels.level(first).iter().copied().collect(),
        labelled: memory::reserved(band.len())?,
    };
    inner.iter().for_each(|&node| (flow.exit_at[node as usize], flow.entrance_at[node as usize]) = (node, node));
    loop {
        flow.label_exactly();
        if flow.push(band.len()) == 0 {
            break;
        }
    }

    // The entrances that still have labels lie beyond the cut. It has each path's last node before them.
    let is_beyond = |node: u32| flow.labels.get(node as usize).is_some_and(|&label| label != NONE);
    let is_last_before = |node: u32| !is_beyond(node) && is_beyond(flow.entrance_at[node as usize]);
    let mut nodes: Vec<u32> = flow.ends.iter().copied().filter(|&node| !is_beyond(node)).collect();
    nodes.extend(levels.span(first..last).iter().filter(|&&node| is_last_before(node)));
    let beyond = flow.labelled.len() + levels.sides(last)[1];
    Ok(Cut { sides: [piece.len() - nodes.len() - beyond, beyond], nodes })
}

struct Flow<'a> {
    piece: &'a Piece,
    /// The nodes that have entrances, and those of them that are in the last level.
    entrances: &'a [u32],
    ends: &'a [u32],
    labels: Vec<u32>,
    /// Whose exit each node's entrance is matched to, and the other way round.
    exit_at: Vec<u32>,
    entrance_at: Vec<u32>,
    loose: VecDeque<u32>,
    labelled: Vec<u32>,
}

impl Flow<'_> {
    /// Searches back from the free entrances.
    fn label_exactly(&mut self) {
        let Self { labels, labelled, .. } = self;
        self.entrances.iter().for_each(|&node| labels[node as usize] = NONE);
        labelled.clear();
        labelled.extend(self.ends.iter().filter(|&&node| self.exit_at[node as usize] == NONE));
        labelled.iter().for_each(|&node| labels[node as usize] = 0);
        let mut next = 0;
        while let Some(&node) = labelled.get(next) {
            let label = labels[node as usize] + 1;
            let mut offer_to = |exit: u32| {
                let freed = self.entrance_at[exit as usize];
                if labels.get(freed as usize) == Some(&NONE) {
                    labels[freed as usize] = label;
                    labelled.push(freed);
                }
            };
            offer_to(node);
            self.piece.neighbours(node).iter().for_each(|&exit| offer_to(exit));
            next += 1;
        }
    }

    /// Matches loose exits, at most `most` times, since the labels grow stale. Returns how many times it did.
    fn push(&mut self, most: usize) -> usize {
        let mut pushes = 0;
        while pushes < most {
            let Some(exit) = self.loose.pop_front() else { break };
            let with_label = |node: u32| u64::from(self.labels[node as usize]) << 32 | u64::from(node);
            let (mut least, mut second) = (with_label(exit), u64::MAX);
            for entrance in self.piece.neighbours(exit).iter().map(|&node| with_label(node)) {
                (least, second) = (least.min(entrance), second.min(least.max(entrance)));
            }
            // An exit with no way on never gets one.
            if (least >> 32) as u32 == NONE {
                continue;
            }
            let entrance = least as u32;
            self.labels[entrance as usize] = ((second >> 32) as u32).saturating_add(1);
            self.entrance_at[exit as usize] = entrance;
            let loosened = std::mem::replace(&mut self.exit_at[entrance as usize], exit);
            if loosened != NONE {
                self.entrance_at[loosened as usize] = NONE;
                self.loose.push_back(loosened);
            }
            pushes += 1;
        }
        pushes
    }
}
