//! From the top down: finds the true distances within each front, and keeps the arcs that no detour matches.
//!
//! A group inherits the distances among its boundary from its parent, and adds its own nodes one by one. A node's routes
//! all begin with one of its arcs. The diagonal is `FAR`, so that an arc does not count as a detour around itself.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::cell::Cell;
use super::front::{FirstLegs, Front, take_detours};
use super::walk::{Part, Walk};
use crate::dense::Square;
use crate::length::Length;
use crate::progress::Meter;
use crate::topology::forest::{Forest, Group};
use crate::{Result, parallel};

/// The nodes that are added in one pass over a front.
const BAND: usize = 32;
/// The rows of a strip that stay in the first-level cache while a band's detours go through them.
const CACHED_ROWS: usize = 128;

/// Sets each arc that no shortest route needs to `FAR`. The core is solved. It is one stage of the meter.
pub(super) fn prune<C: Cell>(
    forest: &Forest,
    least_cost: C::Lane,
    parts: &mut [Part<C>],
    core: &Square<C::Lane>,
    (threads, meter): (usize, &Meter<'_>),
) -> Result<()> {
    let new_descent = |threads| Descent { walk: Walk::new(forest, threads, meter), core, least_cost };
    let mut descent = new_descent(threads);
    for part in parts.iter_mut() {
        match part.is_task {
            true => part.root = Some(descent.inherit(part.groups.start)?),
            false => descent.prune_part(part)?,
        }
    }
    drop(descent);

    let mut descents: Vec<_> = (0..threads).map(|_| new_descent(1)).collect();
    parallel::share(&mut descents, Part::tasks(parts, forest).into_iter(), Descent::prune_part)
}

struct Descent<'a, C: Cell> {
    walk: Walk<'a, C>,
    core: &'a Square<C::Lane>,
    least_cost: C::Lane,
}

impl<C: Cell> Descent<'_, C> {
    fn prune_part(&mut self, part: &mut Part<C>) -> Result<()> {
        let mut stack = &mut part.arcs[..];
        for index in part.groups.clone() {
            let group = &self.walk.forest.groups[index];
            let mut front = part.root.take().map_or_else(|| self.inherit(index), Ok)?;
            let arcs = stack.split_off_mut(stack.len() - group.arcs().len()..).unwrap_or_default();
            self.add_own_nodes(group, &mut front, arcs)?;
            if group.subtree > 1 { self.walk.open.push(front) } else { self.walk.recycle(front) }
        }
        self.walk.report()
    }

    /// A group's front, with the distances among its boundary.
    fn inherit(&mut self, index: usize) -> Result<Front<C>> {
        let (forest, group) = (self.walk.forest, &self.walk.forest.groups[index]);
        let mut front = self.walk.new_front(index)?;
        let Some(parent) = forest.parent_of(group) else {
            let boundary = || forest.boundary(group).iter().map(|&rank| rank as usize).enumerate();
            for ((row, from), (column, to)) in boundary().flat_map(|row| boundary().map(move |column| (row, column))) {
                let (at, ways) = (front.at(row, column), [self.core.row(from)[to], self.core.row(to)[from]]);
                front.cells_mut()[at] = if row == column { C::FAR } else { C::new(ways) };
            }
            return Ok(front);
        };

        let inherited = self.walk.open.last().expect("a parent stays open until its last child");
        let places = forest.places_in_parent(group);
        for (first, columns) in (0..).step_by(C::WIDTH).zip(places.chunks(C::WIDTH)) {
            let columns = inherited.columns_at(columns, &mut self.walk.columns);
            for (cells, &row) in front.strip(first).chunks_exact_mut(C::WIDTH).zip(places) {
                let row = &inherited.cells()[row as usize * C::WIDTH..];
                cells.iter_mut().zip(columns.iter()).for_each(|(cell, &column)| *cell = row[column]);
            }
        }
        let is_last_child = index + group.subtree as usize == (group.parent + parent.subtree) as usize;
        if let Some(closed) = self.walk.open.pop_if(|_| is_last_child) {
            self.walk.recycle(closed);
        }
        Ok(front)
    }

    #[inline(always)]
    fn add_own_nodes(&mut self, group: &Group, front: &mut Front<C>, mut arcs: &mut [C]) -> Result<()> {
        for first in (group.boundary_len as usize..front.len).step_by(BAND) {
            let band = first..front.len.min(first + BAND);
            // The strips that the band has no columns in are known in all earlier rows.
            let known_columns = first / C::WIDTH * C::WIDTH;
            self.pass_through_earlier(front, band.clone(), known_columns, arcs)?;
            for node in band.clone() {
                let own = arcs.split_off_mut(..node).unwrap_or_default();
                for column in (0..node).step_by(C::WIDTH) {
                    let (earlier, rest) = front.strip(column).split_at_mut(node * C::WIDTH);
                    let through = if column < known_columns { first } else { 0 };
                    if column >= known_columns {
                        rest[..C::WIDTH].fill(C::FAR);
                    }
                    let first_legs = FirstLegs::of_one_row(&own[through..]);
                    take_detours(&mut rest[..C::WIDTH], &first_legs, &earlier[through * C::WIDTH..]);
                }
                self.settle(front, own);
            }
            self.walk.count(group, band.len())?;
        }
        Ok(())
    }

    /// Gives a band's rows, up to the column `end`, their detours through the nodes before it. `arcs` begins with theirs.
    #[inline(always)]
    fn pass_through_earlier(&self, front: &mut Front<C>, band: Range<usize>, end: usize, arcs: &[C]) -> Result<()> {
        front.each_strip(end, (band.len() * band.start * end, self.walk.threads), |_, strip| {
            let (earlier, rows) = strip[..band.end * C::WIDTH].split_at_mut(band.start * C::WIDTH);
            rows.fill(C::FAR);
            for (first, onward) in (0..).step_by(CACHED_ROWS).zip(earlier.chunks(CACHED_ROWS * C::WIDTH)) {
                take_detours(rows, &FirstLegs { cells: &arcs[first..], pitch: band.start, is_triangle: true }, onward);
            }
        })
    }

    /// From the detours in a node's row, prunes its arcs, and puts its distances in its row and its column.
    #[inline(always)]
    fn settle(&self, front: &mut Front<C>, arcs: &mut [C]) {
        let node = arcs.len();
        let (column, diagonal) = (front.column_at(node), front.at(node, node));
        for (first, arcs) in (0..).step_by(C::WIDTH).zip(arcs.chunks_mut(C::WIDTH)) {
            let (row, cells) = (front.at(node, first), front.cells_mut());
            for (place, arc) in arcs.iter_mut().enumerate() {
                let detour = cells[row + place];
                let distance = detour.least(*arc);
                (cells[row + place], cells[column + (first + place) * C::WIDTH]) = (distance, distance.turned());
                let ([out, back], [detour_out, detour_back]) = (arc.ways(), detour.ways());
                *arc = C::new([self.if_needed(out, detour_out), self.if_needed(back, detour_back)]);
            }
        }
        front.cells_mut()[diagonal] = C::FAR;
    }

    /// An arc that ties with a detour is dropped too, as most are on a grid of equal costs. That needs the detour to
    /// begin with a shorter arc: where an edge may add nothing to a length, two arcs could each stand in for the other.
    #[inline(always)]
    fn if_needed(&self, arc: C::Lane, detour: C::Lane) -> C::Lane {
        select_unpredictable((arc < detour) | (arc.plus(self.least_cost) <= detour), arc, Length::FAR)
    }
}
