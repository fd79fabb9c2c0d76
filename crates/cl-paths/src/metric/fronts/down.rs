//! From the top down: finds the true distances within each front, and drops the arcs that are longer.
//!
//! A front is a full square here. A group inherits the distances among its boundary from its parent, and adds its own
//! nodes one by one. A node's routes all begin with one of its arcs.

use super::{Arcs, Front, TwoWay, Walk, lower_pairs, parent_of, tasks};
use crate::dense::Square;
use crate::length::{Length, vectorised};
use crate::progress::Meter;
use crate::topology::forest::Forest;
use crate::{Result, parallel};

/// Sets each arc that a detour strictly beats to `FAR`. The core is solved. It is one stage of the meter.
pub(crate) fn prune<L: Length>(
    forest: &Forest,
    lengths: &mut [TwoWay<L>],
    core: &Square<L>,
    threads: usize,
    meter: &Meter<'_>,
) -> Result<()> {
    let tasks = tasks(forest, threads);
    let (mut walk, mut arcs) = (Walk::new(forest, meter), Arcs { first: 0, lengths });
    let (mut roots, mut group) = (Vec::new(), 0);
    while group < forest.groups.len() {
        let front = walk.inherit(group, core);
        match tasks.get(roots.len()).filter(|groups| groups.start == group) {
            Some(groups) => {
                roots.push(front);
                group = groups.end;
            }
            None => {
                walk.extend(front, &mut arcs)?;
                group += 1;
            }
        }
    }
    walk.report()?;

    let pieces = tasks.iter().zip(Arcs::of_tasks(forest, &tasks, arcs.lengths)).zip(roots);
    parallel::each(threads, pieces, |((groups, mut arcs), root)| {
        let mut walk = Walk::new(forest, meter);
        walk.extend(root, &mut arcs)?;
        for group in groups.start + 1..groups.end {
            let front = walk.inherit(group, core);
            walk.extend(front, &mut arcs)?;
        }
        walk.report()
    })
}

impl<L: Length> Walk<'_, L> {
    /// A group's front, with the distances among its boundary.
    #[inline]
    fn inherit(&mut self, index: usize, core: &Square<L>) -> Front<L> {
        let (forest, group) = (self.forest, &self.forest.groups[index]);
        let len = group.front_len();
        let mut front = self.new_front(index, len * len);
        let rows = front.cells.chunks_mut(len);
        let Some(parent) = parent_of(forest, group) else {
            let boundary = forest.boundary(group).iter().map(|&rank| rank as usize);
            for (row, from) in rows.zip(boundary.clone()) {
                let both_ways = |to: usize| TwoWay { out: core.row(from)[to], back: core.row(to)[from] };
                row.iter_mut().zip(boundary.clone()).for_each(|(cell, to)| *cell = both_ways(to));
            }
            return front;
        };

        self.find_places(group, parent);
        let inherited = &self.open.last().expect("a parent stays open until its last child").cells;
        for (row, &place) in rows.zip(&self.places) {
            let inherited = &inherited[place * parent.front_len()..];
            row.iter_mut().zip(&self.places).for_each(|(cell, &column)| *cell = inherited[column]);
        }
        let is_last_child = index + group.subtree as usize == (group.parent + parent.subtree) as usize;
        self.spare.extend(self.open.pop_if(|_| is_last_child).map(|front| front.cells));
        front
    }

    /// Adds a group's own nodes to its front, and leaves that open for its children.
    #[inline]
    fn extend(&mut self, mut front: Front<L>, arcs: &mut Arcs<'_, L>) -> Result<()> {
        let group = &self.forest.groups[front.group];
        add_own_nodes(&mut front.cells, group.boundary_len as usize, group.front_len(), arcs.of(group));
        if group.subtree > 1 {
            self.open.push(front);
        } else {
            self.spare.push(front.cells);
        }
        self.count(group)
    }
}

vectorised! {
    fn add_own_nodes<L: Length>(cells: &mut [TwoWay<L>], boundary: usize, len: usize, mut arcs: &mut [TwoWay<L>]) {
        for node in boundary..len {
            let own = arcs.split_off_mut(..node).unwrap_or_default();
            let (known, row) = cells.split_at_mut(node * len);
            row[node] = TwoWay::ZERO;
            let distances = &mut row[..node];
            distances.copy_from_slice(own);
            // An arc that is beaten begins no shortest route. The last in the front are the nearest, and beat the most.
            for (other, &arc) in own.iter().enumerate().rev() {
                if unbeaten(arc, distances[other]) != TwoWay::FAR {
                    lower_pairs(distances, arc, &known[other * len..]);
                }
            }
            for (other, (arc, &distance)) in own.iter_mut().zip(&*distances).enumerate() {
                *arc = unbeaten(*arc, distance);
                known[other * len + node] = distance.turned();
            }
        }
    }
}

#[inline(always)]
fn unbeaten<L: Length>(arc: TwoWay<L>, distance: TwoWay<L>) -> TwoWay<L> {
    let kept = |arc: L, distance: L| if distance < arc { L::FAR } else { arc };
    TwoWay { out: kept(arc.out, distance.out), back: kept(arc.back, distance.back) }
}
