//! An order of nodes in which most tiles of a sparse graph stay empty until the last rounds.
//!
//! It is nested dissection. A few nodes that cut the graph in two go last, and each part is ordered likewise. No path
//! joins the parts until those nodes are pivots, so the earlier rounds touch only their own part's tiles.

use std::ops::Range;

use cl_core::host::each_on_pool;

use crate::{Edge, NO_PREDECESSOR, Result, ShortestPaths, Weight};

/// A part this small lies within a tile or two, whatever its order.
const SMALLEST_PART: usize = 16;
/// Breadth-first searches for a part's cut, each from the far end of the last.
const SWEEPS: usize = 4;
/// A cut leaves at least one node in this many on each side, which bounds the depth.
const WORST_BALANCE: usize = 8;

/// Columns that are worth a thread.
const NARROWEST_STRIP: usize = 256;
/// Undoing an order can take as long as the solve that it shortened, so it reports progress too.
pub(crate) const UNDO_PIECES: usize = 2 * PIECES_A_PHASE;
/// It has two phases: within each row, and then among the rows.
const PIECES_A_PHASE: usize = 16;

pub(crate) struct Order {
    /// The original number of the node at each position.
    pub(crate) nodes: Vec<u32>,
    positions: Vec<u32>,
}

impl Order {
    pub(crate) fn of<T>(edges: &[Edge<T>], count: usize) -> Self {
        let mut neighbours = vec![Vec::new(); count];
        for edge in edges {
            neighbours[edge.from as usize].push(edge.to);
            neighbours[edge.to as usize].push(edge.from);
        }
        let nodes = Dissection { neighbours, placed: vec![false; count], level: vec![UNSEEN; count] }.order();
        let mut positions = vec![0; count];
        for (position, &node) in (0..).zip(&nodes) {
            positions[node as usize] = position;
        }
        Self { nodes, positions }
    }

    pub(crate) fn apply<T: Copy>(&self, edges: &[Edge<T>]) -> Vec<Edge<T>> {
        let position = |node: u32| self.positions[node as usize];
        edges.iter().map(|edge| Edge::new(position(edge.from), position(edge.to), edge.weight)).collect()
    }

    /// Puts results back into the original numbering, in place. Calls `piece_done` [`UNDO_PIECES`] times.
    pub(crate) fn undo<T: Weight>(
        &self,
        paths: &mut ShortestPaths<T>,
        mut piece_done: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let (n, ShortestPaths { distances, predecessors, .. }) = (self.nodes.len(), paths);
        let original = |position: u32| self.nodes.get(position as usize).copied().unwrap_or(NO_PREDECESSOR);
        for rows in pieces_of_a_phase(n) {
            let cells = rows.start * n..rows.end * n;
            self.undo_columns(&mut distances[cells.clone()], |distance| distance);
            if let Some(predecessors) = predecessors {
                self.undo_columns(&mut predecessors[cells], original);
            }
            piece_done()?;
        }
        let swaps = self.row_swaps();
        for piece in pieces_of_a_phase(swaps.len()) {
            let swaps = &swaps[piece];
            swap_rows(distances, n, swaps);
            if let Some(predecessors) = predecessors {
                swap_rows(predecessors, n, swaps);
            }
            piece_done()?;
        }
        Ok(())
    }

    fn undo_columns<C: Copy + Send + Sync>(&self, rows: &mut [C], convert: impl Fn(C) -> C + Sync) {
        each_on_pool(rows.chunks_mut(self.nodes.len()), |row| {
            let shuffled = row.to_vec();
            for (cell, &position) in row.iter_mut().zip(&self.positions) {
                *cell = convert(shuffled[position as usize]);
            }
        });
    }

    /// Pairs of rows, the lower first. They follow the order's cycles, so that one of each is still in the cache.
    fn row_swaps(&self) -> Vec<(usize, usize)> {
        let (mut swaps, mut done) = (Vec::new(), vec![false; self.nodes.len()]);
        for first in 0..self.nodes.len() {
            let mut row = first;
            while !done[row] {
                done[row] = true;
                let source = self.positions[row] as usize;
                if source == first {
                    break;
                }
                swaps.push((row.min(source), row.max(source)));
                row = source;
            }
        }
        swaps
    }
}

/// `0..len` in even pieces.
fn pieces_of_a_phase(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..PIECES_A_PHASE).map(move |nth| nth * len / PIECES_A_PHASE..(nth + 1) * len / PIECES_A_PHASE)
}

/// The swaps depend on each other, so each thread makes all of them, in its own strip of columns.
fn swap_rows<C: Send>(matrix: &mut [C], n: usize, swaps: &[(usize, usize)]) {
    let width = n.div_ceil(rayon::current_num_threads()).max(NARROWEST_STRIP);
    let mut strips: Vec<_> = (0..n.div_ceil(width)).map(|_| Vec::with_capacity(n)).collect();
    for row in matrix.chunks_mut(n) {
        strips.iter_mut().zip(row.chunks_mut(width)).for_each(|(strip, cells)| strip.push(cells));
    }
    each_on_pool(strips.into_iter(), |mut rows| {
        for &(lower, higher) in swaps {
            let (before, rest) = rows.split_at_mut(higher);
            before[lower].swap_with_slice(rest[0]);
        }
    });
}

const UNSEEN: u32 = u32::MAX;

/// Nodes without which a part falls in two.
struct Cut {
    nodes: Vec<u32>,
    /// How many they are, for each node of the smaller side.
    cost: f64,
}

struct Dissection {
    neighbours: Vec<Vec<u32>>,
    placed: Vec<bool>,
    /// Hops from the start of the current search.
    level: Vec<u32>,
}

impl Dissection {
    fn order(mut self) -> Vec<u32> {
        let mut last_first = Vec::with_capacity(self.placed.len());
        let mut waiting: Vec<u32> = (0..self.placed.len() as u32).collect();
        while let Some(start) = waiting.pop() {
            if self.placed[start as usize] {
                continue;
            }
            let (part, cut) = self.best_cut(start);
            let mut placing = cut.unwrap_or_else(|| part.clone());
            // Well-connected nodes fill the most tiles.
            placing.sort_by_key(|&node| std::cmp::Reverse(self.neighbours[node as usize].len()));
            placing.iter().for_each(|&node| self.placed[node as usize] = true);
            last_first.extend(placing);
            waiting.extend(part);
        }
        last_first.reverse();
        last_first
    }

    /// The connected part around `start`, and the nodes that cut it best.
    fn best_cut(&mut self, mut start: u32) -> (Vec<u32>, Option<Vec<u32>>) {
        let (mut part, mut best) = (Vec::new(), None);
        for _ in 0..SWEEPS {
            part = self.search(start);
            start = part[part.len() - 1];
            self.try_each_level(&part, &mut best);
            part.iter().for_each(|&node| self.level[node as usize] = UNSEEN);
            if part.len() <= SMALLEST_PART {
                return (part, None);
            }
        }
        (part, best.map(|cut| cut.nodes))
    }

    /// In each level of the last search, the nodes that lead onward cut `part` in two. Keeps the cheapest in `best`.
    fn try_each_level(&self, part: &[u32], best: &mut Option<Cut>) {
        let mut searched = 0;
        for level in part.chunk_by(|&a, &b| self.level[a as usize] == self.level[b as usize]) {
            let nodes: Vec<_> = level.iter().copied().filter(|&node| self.leads_onward(node)).collect();
            searched += level.len();
            let smaller_side = (searched - nodes.len()).min(part.len() - searched);
            let is_balanced = smaller_side * WORST_BALANCE >= part.len();
            let cost = nodes.len() as f64 / smaller_side as f64;
            if is_balanced && best.as_ref().is_none_or(|best| cost < best.cost) {
                *best = Some(Cut { nodes, cost });
            }
        }
    }

    /// The unplaced nodes that `start` reaches, the nearest first. It sets their levels.
    fn search(&mut self, start: u32) -> Vec<u32> {
        let (mut found, mut next) = (vec![start], 0);
        self.level[start as usize] = 0;
        while let Some(&node) = found.get(next) {
            for &neighbour in &self.neighbours[node as usize] {
                if !self.placed[neighbour as usize] && self.level[neighbour as usize] == UNSEEN {
                    self.level[neighbour as usize] = self.level[node as usize] + 1;
                    found.push(neighbour);
                }
            }
            next += 1;
        }
        found
    }

    fn leads_onward(&self, node: u32) -> bool {
        let onward = self.level[node as usize] + 1;
        self.neighbours[node as usize].iter().any(|&neighbour| self.level[neighbour as usize] == onward)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_is_cut_into_halves_that_do_not_touch() {
        const SIDE: u32 = 20;
        let right = (0..SIDE * SIDE).filter(|node| node % SIDE != SIDE - 1).map(|node| Edge::new(node, node + 1, ()));
        let edges: Vec<_> = right.chain((SIDE..SIDE * SIDE).map(|node| Edge::new(node - SIDE, node, ()))).collect();
        let order = Order::of(&edges, 400);

        let mut sorted = order.nodes.clone();
        sorted.sort_unstable();
        assert!(sorted.into_iter().eq(0..400));
        let renumbered = order.apply(&edges);
        let crosses =
            |edge: &Edge<()>, at| edge.from.min(edge.to) < at && (at..400 - SIDE).contains(&edge.from.max(edge.to));
        assert!((150..250).any(|at| !renumbered.iter().any(|edge| crosses(edge, at))));
    }
}
