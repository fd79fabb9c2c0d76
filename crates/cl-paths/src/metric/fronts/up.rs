//! From the leaves up: each arc becomes the shortest route between its ends through nodes that went before them.
//!
//! A front is a packed triangle here. Its last rows are the group's arcs, and the rows before them are the shortcuts
//! that it hands to its parent:
//!
//! ```text
//! boundary  b0 |
//!           b1 | s
//!           b2 | s  s          s: a shortcut, for the parent
//! own       o0 | a  a  a       a: an arc
//!           o1 | a  a  a  a
//! ```

use super::{Arcs, Front, TwoWay, Walk, lower_pairs, parent_of, tasks};
use crate::adjacency::Adjacency;
use crate::dense::Square;
use crate::length::{Lane, Length, vectorised};
use crate::progress::Meter;
use crate::topology::forest::{Forest, triangle};
use crate::{Result, machine, parallel};

/// A front that takes more steps than this is shared among threads, in pieces of that size.
const SHARED_FROM: usize = 1 << 19;

/// The graph's edges from each node, and to it.
type Edges<'a, L> = [&'a Adjacency<<L as Lane>::Exact>; 2];

/// Returns the arcs, and gives the core its edges and shortcuts. It is one stage of the meter.
pub(crate) fn add_shortcuts<L: Lane>(
    forest: &Forest,
    edges: Edges<'_, L>,
    core: &mut Square<L>,
    threads: usize,
    meter: &Meter<'_>,
) -> Result<Vec<TwoWay<L>>> {
    let mut lengths = machine::filled(forest.size.arcs, TwoWay::FAR)?;
    let tasks = tasks(forest, threads);
    let mut roots: Vec<Option<Front<L>>> = tasks.iter().map(|_| None).collect();
    let pieces = tasks.iter().zip(Arcs::of_tasks(forest, &tasks, &mut lengths)).zip(&mut roots);
    parallel::each(threads, pieces, |((groups, mut arcs), root)| {
        let mut walk = Walk::new(forest, meter);
        for group in (groups.start + 1..groups.end).rev() {
            let front = walk.eliminate(group, edges, &mut arcs, 1)?;
            walk.hand_to_parent(front);
        }
        *root = Some(walk.eliminate(groups.start, edges, &mut arcs, 1)?);
        walk.report()
    })?;

    let (mut walk, mut arcs) = (Walk::new(forest, meter), Arcs { first: 0, lengths: &mut lengths });
    let mut done = tasks.iter().rev().zip(roots.into_iter().flatten().rev()).peekable();
    let mut end = forest.groups.len();
    while end > 0 {
        let front = match done.next_if(|(groups, _)| groups.end == end) {
            Some((_, root)) => root,
            None => walk.eliminate(end - 1, edges, &mut arcs, threads)?,
        };
        end = front.group;
        match parent_of(forest, &forest.groups[end]) {
            Some(_) => walk.hand_to_parent(front),
            None => walk.hand_to_core(front, core),
        }
    }
    walk.report()?;

    for (from, &node) in forest.nodes[..core.size].iter().enumerate() {
        let ranked = edges[0].edges_from(node).map(|(to, cost)| (forest.ranks[to as usize] as usize, cost));
        ranked.filter(|&(to, _)| to < forest.size.core).for_each(|(to, cost)| core.lower(from, to, L::narrow(cost)));
    }
    Ok(lengths)
}

impl<L: Lane> Walk<'_, L> {
    /// Completes a group's front, stores its arcs, and returns it with its shortcuts.
    #[inline]
    fn eliminate(
        &mut self,
        index: usize,
        edges: Edges<'_, L>,
        arcs: &mut Arcs<'_, L>,
        threads: usize,
    ) -> Result<Front<L>> {
        let (forest, group) = (self.forest, &self.forest.groups[index]);
        let (boundary, len) = (group.boundary_len as usize, group.front_len());
        let from_children = self.open.pop_if(|front| front.group == index);
        let mut front = from_children.unwrap_or_else(|| self.new_front(index, triangle(len)));

        for (place, rank) in (boundary..len).zip(group.first_rank..) {
            let row = &mut front.cells[triangle(place)..][..place];
            let mut add = |other: u32, lengths: TwoWay<L>| {
                if forest.ranks[other as usize] < rank {
                    let cell = &mut row[forest.place_in_front(group, forest.ranks[other as usize])];
                    *cell = cell.least(lengths);
                }
            };
            let node = forest.nodes[rank as usize];
            edges[0].edges_from(node).for_each(|(to, cost)| add(to, TwoWay { out: L::narrow(cost), back: L::FAR }));
            edges[1].edges_from(node).for_each(|(from, cost)| add(from, TwoWay { out: L::FAR, back: L::narrow(cost) }));
        }

        if threads > 1 && group.own as usize * triangle(len) > 2 * SHARED_FROM {
            eliminate_shared(&mut front.cells, boundary, len, threads, self.meter)?;
        } else {
            eliminate_rows(&mut front.cells, 0, boundary, len);
        }
        arcs.of(group).copy_from_slice(&front.cells[triangle(boundary)..]);
        self.count(group)?;
        Ok(front)
    }

    #[inline]
    fn hand_to_parent(&mut self, front: Front<L>) {
        let group = &self.forest.groups[front.group];
        let (index, parent) = (group.parent as usize, &self.forest.groups[group.parent as usize]);
        let open = self.open.pop_if(|front| front.group == index);
        let mut into = open.unwrap_or_else(|| self.new_front(index, triangle(parent.front_len())));
        self.find_places(group, parent);
        for (row, &place) in self.places.iter().enumerate() {
            let cells = &mut into.cells[triangle(place)..];
            for (&column, &shortcut) in self.places[..row].iter().zip(&front.cells[triangle(row)..]) {
                cells[column] = cells[column].least(shortcut);
            }
        }
        self.open.push(into);
        self.spare.push(front.cells);
    }

    fn hand_to_core(&mut self, front: Front<L>, core: &mut Square<L>) {
        let boundary = self.forest.boundary(&self.forest.groups[front.group]);
        for (row, &from) in boundary.iter().enumerate() {
            for (&to, shortcut) in boundary[..row].iter().zip(&front.cells[triangle(row)..]) {
                core.lower(from as usize, to as usize, shortcut.out);
                core.lower(to as usize, from as usize, shortcut.back);
            }
        }
        self.spare.push(front.cells);
    }
}

vectorised! {
    /// Lets each row from `first_row` on take the detours through the pivots after it, which are the rows from
    /// `first_pivot` up to `end`.
    fn eliminate_rows<L: Length>(cells: &mut [TwoWay<L>], first_row: usize, first_pivot: usize, end: usize) {
        for row in (first_row.max(1)..end.saturating_sub(1)).rev() {
            let first_pivot = first_pivot.max(row + 1);
            let (before, pivots) = cells.split_at_mut(triangle(first_pivot));
            take_detours(&mut before[triangle(row)..][..row], pivots, first_pivot..end);
        }
    }
}

vectorised! {
    /// As `eliminate_rows`, for the rows from `first_row` on that `rows` has, which are all before the pivots.
    fn lower_rows<L: Length>(mut rows: &mut [TwoWay<L>], first_row: usize, pivots: &[TwoWay<L>], range: std::ops::Range<usize>) {
        let mut len = first_row;
        while let Some(row) = rows.split_off_mut(..len) {
            take_detours(row, pivots, range.clone());
            len += 1;
        }
    }
}

/// `pivots` has the finished rows of `range`. A row's length is also its own place in the front.
#[inline(always)]
fn take_detours<L: Length>(row: &mut [TwoWay<L>], mut pivots: &[TwoWay<L>], range: std::ops::Range<usize>) {
    for len in range {
        let pivot;
        (pivot, pivots) = pivots.split_at(len);
        lower_pairs(row, pivot[row.len()].turned(), pivot);
    }
}

/// As `eliminate_rows` for a whole front, a band of pivots at a time.
fn eliminate_shared<L: Length>(
    cells: &mut [TwoWay<L>],
    boundary: usize,
    mut end: usize,
    threads: usize,
    meter: &Meter<'_>,
) -> Result<()> {
    const BAND: usize = 48;
    while end > boundary {
        let first = boundary.max(end.saturating_sub(BAND));
        eliminate_rows(cells, first, first, end);
        let (mut rows, pivots) = cells[..triangle(end)].split_at_mut(triangle(first));
        let rows_a_piece = SHARED_FROM.div_ceil(2 * (end - first) * end);
        let pieces = (0..first).step_by(rows_a_piece).map(|row| {
            let len = triangle(first.min(row + rows_a_piece)) - triangle(row);
            (row, rows.split_off_mut(..len).unwrap_or_default())
        });
        parallel::each(threads, pieces, |(first_row, rows)| {
            lower_rows(rows, first_row, pivots, first..end);
            Ok(())
        })?;
        meter.advance(0.0)?;
        end = first;
    }
    Ok(())
}
