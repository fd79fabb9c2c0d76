//! From the leaves up: each arc becomes the shortest route between its ends through nodes that went before them.
//!
//! Only the cells below a front's diagonal count here. Its last rows are the group's arcs, and the rows before them are
//! the shortcuts that it hands to its parent:
//!
//! ```text
//! boundary  b0 |
//!           b1 | s
//!           b2 | s  s          s: a shortcut, for the parent
//! own       o0 | a  a  a       a: an arc
//!           o1 | a  a  a  a
//! ```

use std::ops::Range;

use cl_graph::memory;

use super::cell::Cell;
use super::edges::Edges;
use super::front::{FirstLegs, Front, take_detours};
use super::walk::{Part, Walk};
use crate::dense::Square;
use crate::length::{Lane, Length};
use crate::progress::Meter;
use crate::topology::forest::{Forest, Group};
use crate::{Result, parallel};

/// The nodes that are eliminated in one pass over a front. Their rows of a strip stay in the first-level cache.
const BAND: usize = 64;

/// Gives the parts their arcs, and the core its edges and shortcuts. It is one stage of the meter.
pub(super) fn add_shortcuts<C: Cell>(
    forest: &Forest,
    edges: Edges<'_, C::Lane>,
    parts: &mut [Part<C>],
    core: &mut Square<C::Lane>,
    (threads, meter): (usize, &Meter<'_>),
) -> Result<()> {
    let new_climb = |threads| Climb { walk: Walk::new(forest, threads, meter), edges, to_pivots: Vec::new() };
    let mut climbs: Vec<Climb<'_, C>> = (0..threads).map(|_| new_climb(1)).collect();
    parallel::share(&mut climbs, Part::tasks(parts, forest).into_iter(), |climb, task| {
        task.arcs = memory::reserved(task.count_arcs(forest))?;
        for group in (task.groups.start + 1..task.groups.end).rev() {
            let front = climb.eliminate(group, &mut task.arcs)?;
            climb.hand_to_parent(front)?;
        }
        task.root = Some(climb.eliminate(task.groups.start, &mut task.arcs)?);
        climb.walk.report()
    })?;
    drop(climbs);

    let mut climb = new_climb(threads);
    for part in parts.iter_mut().rev() {
        if let Some(root) = part.root.take() {
            climb.hand_on(root, core)?;
            continue;
        }
        part.arcs = memory::reserved(part.count_arcs(forest))?;
        for group in part.groups.clone().rev() {
            let front = climb.eliminate(group, &mut part.arcs)?;
            climb.hand_on(front, core)?;
        }
    }

    for (from, &node) in forest.nodes[..core.size].iter().enumerate() {
        let ranked = edges[0].edges_from(node).map(|(to, cost)| (forest.ranks[to as usize] as usize, cost));
        ranked.filter(|&(to, _)| to < forest.size.core).for_each(|(to, cost)| core.lower(from, to, Lane::narrow(cost)));
    }
    climb.walk.report()
}

struct Climb<'a, C: Cell> {
    walk: Walk<'a, C>,
    edges: Edges<'a, C::Lane>,
    /// Each row's lengths to the nodes of a band.
    to_pivots: Vec<C>,
}

impl<C: Cell> Climb<'_, C> {
    /// Completes a group's front, pushes its arcs, and returns it with its shortcuts.
    fn eliminate(&mut self, index: usize, arcs: &mut Vec<C>) -> Result<Front<C>> {
        let group = &self.walk.forest.groups[index];
        let mut front = self.open_front(index)?;
        self.add_edges(group, &mut front);

        let (boundary, mut end) = (group.boundary_len as usize, front.len);
        while end > boundary {
            let first = boundary.max(end.saturating_sub(BAND));
            self.eliminate_band(&mut front, first..end)?;
            self.walk.count(group, end - first)?;
            end = first;
        }
        for row in boundary..front.len {
            for column in (0..row).step_by(C::WIDTH) {
                arcs.extend_from_slice(&front.strip(column)[row * C::WIDTH..][..C::WIDTH.min(row - column)]);
            }
        }
        Ok(front)
    }

    /// The front that a group's children have begun, or else an empty one.
    #[inline(always)]
    fn open_front(&mut self, index: usize) -> Result<Front<C>> {
        if let Some(front) = self.walk.open.pop_if(|front| front.group == index) {
            return Ok(front);
        }
        let mut front = self.walk.new_front(index)?;
        for column in (0..front.len).step_by(C::WIDTH) {
            front.strip(column)[(column + 1) * C::WIDTH..].fill(C::FAR);
        }
        Ok(front)
    }

    #[inline(always)]
    fn add_edges(&self, group: &Group, front: &mut Front<C>) {
        let forest = self.walk.forest;
        for (row, rank) in (group.boundary_len as usize..front.len).zip(group.first_rank..) {
            for way in 0..C::WAYS {
                for (other, cost) in self.edges[way].edges_from(forest.nodes[rank as usize]) {
                    if forest.ranks[other as usize] < rank {
                        let mut ways = [Length::FAR; 2];
                        ways[way] = Lane::narrow(cost);
                        let at = front.at(row, forest.place_in_front(group, forest.ranks[other as usize]));
                        let cell = &mut front.cells_mut()[at];
                        *cell = cell.least(C::new(ways));
                    }
                }
            }
        }
    }

    /// Lets each row take the detours through those of the `pivots` that come after it.
    #[inline(always)]
    fn eliminate_band(&mut self, front: &mut Front<C>, pivots: Range<usize>) -> Result<()> {
        let (Range { start: first, end }, to_pivots) = (pivots.clone(), &mut self.to_pivots);
        for row in (first..end - 1).rev() {
            to_pivots.clear();
            to_pivots.extend((row + 1..end).map(|pivot| front.cells()[front.at(pivot, row)].turned()));
            for column in (0..row).step_by(C::WIDTH) {
                let (own, later) = front.strip(column)[row * C::WIDTH..end * C::WIDTH].split_at_mut(C::WIDTH);
                take_detours(own, &FirstLegs::of_one_row(to_pivots), later);
            }
        }
        if first < 2 {
            return Ok(());
        }

        let pitch = pivots.len();
        to_pivots.resize(to_pivots.len().max(first * pitch), C::FAR);
        for row in 1..first {
            let column = front.cells()[front.at(first, row)..].iter().step_by(C::WIDTH);
            to_pivots[row * pitch..][..pitch].iter_mut().zip(column).for_each(|(leg, cell)| *leg = cell.turned());
        }
        front.each_strip(first - 1, (first * first * pitch / 2, self.walk.threads), |column, strip| {
            let (rows, pivots) = strip[..end * C::WIDTH].split_at_mut(first * C::WIDTH);
            let first_legs = FirstLegs { cells: &to_pivots[(column + 1) * pitch..], pitch, is_triangle: false };
            take_detours(&mut rows[(column + 1) * C::WIDTH..], &first_legs, pivots);
        })
    }

    fn hand_on(&mut self, front: Front<C>, core: &mut Square<C::Lane>) -> Result<()> {
        let (forest, group) = (self.walk.forest, &self.walk.forest.groups[front.group]);
        if forest.parent_of(group).is_some() {
            return self.hand_to_parent(front);
        }
        let boundary = forest.boundary(group);
        for (row, &from) in boundary.iter().enumerate() {
            for (column, &to) in boundary[..row].iter().enumerate() {
                let [out, back] = front.cells()[front.at(row, column)].ways();
                core.lower(from as usize, to as usize, out);
                core.lower(to as usize, from as usize, back);
            }
        }
        self.walk.recycle(front);
        Ok(())
    }

    fn hand_to_parent(&mut self, mut front: Front<C>) -> Result<()> {
        let group = &self.walk.forest.groups[front.group];
        let mut parent = self.open_front(group.parent as usize)?;
        let places = self.walk.forest.places_in_parent(group);
        for (first, columns) in (0..).step_by(C::WIDTH).zip(places.chunks(C::WIDTH)) {
            let columns = parent.columns_at(columns, &mut self.walk.columns);
            let (rows, cells) = (front.strip(first).chunks_exact(C::WIDTH).zip(places), parent.cells_mut());
            for (below_diagonal, (shortcuts, &row)) in rows.skip(first).enumerate().skip(1) {
                let row = &mut cells[row as usize * C::WIDTH..];
                for (&column, &shortcut) in columns.iter().zip(shortcuts).take(below_diagonal) {
                    row[column] = row[column].least(shortcut);
                }
            }
        }
        self.walk.open.push(parent);
        self.walk.recycle(front);
        Ok(())
    }
}
