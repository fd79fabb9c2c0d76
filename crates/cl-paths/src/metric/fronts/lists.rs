//! Listing the arcs that pruning has kept, by rank.

use super::cell::Cell;
use super::walk::Part;
use crate::Result;
use crate::length::Length;
use crate::progress::Meter;
use crate::topology::forest::Forest;
use cl_graph::Adjacency;

const WORD: usize = u64::BITS as usize;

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

    for part in parts {
        let mut stack = &part.arcs[..];
        for group in &forest.groups[part.groups.clone()] {
            let mut arcs = stack.split_off(stack.len() - group.arcs().len()..).unwrap_or_default();
            let boundary = forest.boundary(group);
            let end_at = |place: usize| match boundary.get(place) {
                Some(&rank) => rank,
                None => group.first_rank + (place - boundary.len()) as u32,
            };
            for len in boundary.len()..group.front_len() {
                let own = arcs.split_off(..len).unwrap_or_default();
                // About half are kept, so they are tested a word's worth at a time, without a branch.
                for (first, arcs) in (0..).step_by(WORD).zip(own.chunks(WORD)) {
                    let mut kept =
                        arcs.iter().rfold(0, |bits, arc| bits << 1 | u64::from(length_of(arc) < Length::FAR));
                    while kept != 0 {
                        let place = kept.trailing_zeros() as usize;
                        lists.push(end_at(first + place), length_of(&arcs[place]));
                        kept &= kept - 1;
                    }
                }
                lists.close_node();
            }
        }
        meter.advance(0.0)?;
    }
    Ok(lists)
}
