//! Finding the edges that join the same two nodes.

use cl_graph::{Adjacency, memory};

use crate::Result;

/// One direction of one edge: twice its number, and one more for its way back.
pub(crate) type Way = u32;

/// Calls `found` with each way that repeats another, after the last one before it. `ways` has their ends, in order.
pub(crate) fn for_each(
    nodes: usize,
    ways: impl Iterator<Item = (u32, u32, Way)> + Clone,
    mut found: impl FnMut(Way, Way),
) -> Result<()> {
    let lists = Adjacency::grouped(nodes, ways, 0)?;
    // For each node, one more than the last place in the lists that leads to it.
    let mut last_places: Vec<u32> = memory::zeroed(nodes)?;
    for from in 0..nodes as u32 {
        let places = lists.span(from);
        for place in places.clone() {
            let last = std::mem::replace(&mut last_places[lists.ends()[place] as usize], place as u32 + 1) as usize;
            if last > places.start {
                found(lists.values()[last - 1], lists.values()[place]);
            }
        }
    }
    Ok(())
}
