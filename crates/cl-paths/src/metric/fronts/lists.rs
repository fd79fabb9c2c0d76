//! Listing the arcs that pruning has kept, by rank.

use super::cell::Cell;
use super::walk::Part;
use crate::Result;
use crate::adjacency::Adjacency;
use crate::length::Length;
use crate::progress::Meter;
use crate::topology::forest::Forest;

/// Lists one `way` of the arcs that are not `FAR`.
pub(super) fn kept<C: Cell>(
    forest: &Forest,
    parts: &[Part<C>],
    way: usize,
    meter: &Meter<'_>,
) -> Result<Adjacency<C::Lane>> {
    let length_of = |arc: &C| if way == 0 { arc.ways()[0] } else { arc.ways()[1] };
    let kept_in = |part: &Part<C>| part.arcs.iter().filter(|arc| length_of(arc) < Length::FAR).count();
    let mut lists = Adjacency::with_room(forest.ranks.len(), parts.iter().map(kept_in).sum())?;
    (0..forest.size.core).for_each(|_| lists.close_node());

    let mut kept = vec![(0, Length::FAR); forest.longest_front()];
    for part in parts {
        let mut stack = &part.arcs[..];
        for group in &forest.groups[part.groups.clone()] {
            let mut arcs = stack.split_off(stack.len() - group.arcs().len()..).unwrap_or_default();
            for own in 0..group.own {
                let to_boundary = arcs.split_off(..group.boundary_len as usize).unwrap_or_default();
                let to_own = arcs.split_off(..own as usize).unwrap_or_default();
                // About half are kept, so this goes without a branch.
                let mut count = 0;
                let mut offer = |(end, arc): (u32, &C)| {
                    kept[count] = (end, length_of(arc));
                    count += usize::from(length_of(arc) < Length::FAR);
                };
                forest.boundary(group).iter().copied().zip(to_boundary).for_each(&mut offer);
                (group.first_rank..).zip(to_own).for_each(offer);
                kept[..count].iter().for_each(|&(end, length)| lists.push(end, length));
                lists.close_node();
            }
        }
        meter.advance(0.0)?;
    }
    Ok(lists)
}
