//! The arcs' lengths, found in dense matrices: the multifrontal method, in (min, +) arithmetic.
//!
//! Two passes, `up` and `down`, work on one group's `front` at a time. Subtrees do not depend on each other, so threads
//! take those of middling size, and share the strips of the large fronts above them. Every sum is the same however they
//! do, and so is every least one.

mod cell;
mod down;
mod edges;
mod front;
mod lists;
mod up;
mod walk;

use std::sync::Arc;

use cell::{Cell, TwoWay};
use edges::Edges;
use walk::Part;

use crate::dense::Square;
use crate::estimate::Size;
use crate::length::Lane;
use crate::progress::Meter;
use crate::topology::forest::Forest;
use crate::{Result, parallel};
use cl_graph::Adjacency;

/// Turns the core's edges and shortcuts into its distances, and begins the meter's next stage.
type SolveCore<'a, L> = &'a mut dyn FnMut(&mut Square<L>) -> Result<()>;

/// What becomes of an arc that is just as long as a detour.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ties {
    Dropped,
    Kept,
}

/// Returns the arcs that shortest routes need, from each rank to its ancestors and from them to it. They are one and the
/// same list where the costs are symmetric, which halves the work. Each pass is one stage of the meter.
pub(crate) fn weigh<L: Lane>(
    forest: &Forest,
    (edges, ties): (Edges<'_, L>, Ties),
    core: &mut Square<L>,
    threads: usize,
    meter: &Meter<'_>,
    solve_core: SolveCore<'_, L>,
) -> Result<[Arc<Adjacency<L>>; 2]> {
    // Wide lanes are rare, and are compiled only once. They keep their ties, since a pair that is the least of all may
    // still add more to a length than another, whose first cost is rounded away.
    if const { size_of::<L>() > size_of::<f64>() } {
        return weigh_in::<TwoWay<L>>(forest, (edges, L::ZERO), core, (threads, meter), solve_core);
    }
    let weigh = if edges::is_symmetric::<L>(edges) { weigh_in::<L> } else { weigh_in::<TwoWay<L>> };
    let least_cost = if ties == Ties::Kept { L::ZERO } else { edges::least_cost(edges) };
    weigh(forest, (edges, least_cost), core, (threads, meter), solve_core)
}

fn weigh_in<C: Cell>(
    forest: &Forest,
    (edges, least_cost): (Edges<'_, C::Lane>, C::Lane),
    core: &mut Square<C::Lane>,
    (threads, meter): (usize, &Meter<'_>),
    solve_core: SolveCore<'_, C::Lane>,
) -> Result<[Arc<Adjacency<C::Lane>>; 2]> {
    let mut parts = Part::<C>::all(forest, threads);
    up::add_shortcuts(forest, edges, &mut parts, core, (threads, meter))?;
    solve_core(core)?;
    down::prune(forest, least_cost, &mut parts, core, (threads, meter))?;

    let mut lists = [None, None];
    parallel::each(threads, lists[..C::WAYS].iter_mut().enumerate(), |(way, list)| {
        *list = Some(Arc::new(lists::kept(forest, &parts, way, meter)?));
        Ok(())
    })?;
    let lists: Vec<_> = lists.into_iter().flatten().collect();
    Ok([lists[0].clone(), lists[C::WAYS - 1].clone()])
}

/// About the most memory that `weigh` takes, its lists included, if the costs differ each way and every arc is kept.
pub(crate) fn bytes(size: Size, lane_bytes: usize) -> u128 {
    /// A front, its parent's, and those that wait for their turn.
    const FRONTS_AT_ONCE: u128 = 4;
    let (arcs, lane_bytes, end_bytes) = (size.arcs as u128, lane_bytes as u128, size_of::<u32>() as u128);
    let lists = arcs * (lane_bytes + end_bytes) + size.nodes as u128 * end_bytes;
    2 * (lists + (arcs + FRONTS_AT_ONCE * (size.longest_front as u128).pow(2)) * lane_bytes)
}
