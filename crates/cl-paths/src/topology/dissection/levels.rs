//! The levels of a breadth-first search. Edges join only the same or adjacent levels, so each level is a cut.

use std::ops::Range;

use cl_graph::memory;

use super::piece::Piece;
use crate::Result;

/// No side of a level that is offered as a cut has more than this share of the piece.
const LARGEST_SIDE: f64 = 0.7;

pub(super) struct Levels {
    /// The piece's nodes, level by level.
    nodes: Vec<u32>,
    starts: Vec<usize>,
}

/// How good it is to cut at `cut` nodes, between sides of these sizes. Less is better.
pub(super) fn cost_of_cut(cut: usize, [one, other]: [usize; 2]) -> f64 {
    cut as f64 / ((one + 1) as f64 * (other + 1) as f64)
}

impl Levels {
    pub(super) fn from(piece: &Piece, seeds: &[u32]) -> Result<Self> {
        let (mut nodes, mut is_new) = (memory::zeroed::<u32>(piece.len())?, memory::filled(piece.len(), true)?);
        nodes[..seeds.len()].copy_from_slice(seeds);
        seeds.iter().for_each(|&seed| is_new[seed as usize] = false);
        let (mut starts, mut level) = (vec![0], 0..seeds.len());
        while !level.is_empty() {
            let mut queued = level.end;
            for at in level.clone() {
                for &other in piece.neighbours(nodes[at]) {
                    if is_new[other as usize] {
                        (is_new[other as usize], nodes[queued]) = (false, other);
                        queued += 1;
                    }
                }
            }
            starts.push(level.end);
            level = level.end..queued;
        }
        Ok(Self { nodes, starts })
    }

    pub(super) fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn level(&self, level: usize) -> &[u32] {
        self.span(level..level + 1)
    }

    pub(super) fn span(&self, levels: Range<usize>) -> &[u32] {
        &self.nodes[self.starts[levels.start]..self.starts[levels.end]]
    }

    pub(super) fn farthest(&self) -> &[u32] {
        self.level(self.count() - 1)
    }

    /// The numbers of nodes before a level and after it.
    pub(super) fn sides(&self, level: usize) -> [usize; 2] {
        [self.starts[level], self.nodes.len() - self.starts[level + 1]]
    }

    pub(super) fn cost(&self, level: usize) -> f64 {
        cost_of_cut(self.level(level).len(), self.sides(level))
    }

    /// The level that cuts best. The middle node's is always even enough.
    pub(super) fn best(&self) -> usize {
        let largest = (LARGEST_SIDE * self.nodes.len() as f64) as usize;
        let even = (0..self.count()).filter(|&level| self.sides(level).iter().all(|&side| side <= largest));
        even.min_by(|&one, &other| self.cost(one).total_cmp(&self.cost(other))).unwrap_or(0)
    }

    /// The level of the node that the search found after `earlier` others, or the last.
    pub(super) fn level_at(&self, earlier: usize) -> usize {
        self.starts[1..self.count()].partition_point(|&start| start <= earlier)
    }
}
