//! Finding the few long links of a mesh: ferries across a raster, or the edges of a node that stands for a whole coast.
//!
//! A search would leap along them, and its levels would be many rings in place of one line. So one end of each stays in
//! the core. A mesh's own edges are told apart by lying on a cycle of three or four.

use cl_graph::memory;

use crate::Result;

/// Beyond this many times the root of the number of nodes, such edges are the mesh's own, and their core would be dear.
const MOST_ENDS: usize = 2;
/// A node with this many times the mean number of neighbours, and more than that root, is no part of the mesh.
const BUSY: usize = 16;

/// The busy nodes, and one end of each other long link unless there are many.
pub(super) fn ends_of_long_links<'a>(nodes: usize, neighbours: impl Fn(u32) -> &'a [u32]) -> Result<Vec<u32>> {
    let entries: usize = (0..nodes as u32).map(|node| neighbours(node).len()).sum();
    let most_degree = nodes.isqrt().max(BUSY * entries / nodes.max(1));
    let busy: Vec<u32> = (0..nodes as u32).filter(|&node| neighbours(node).len() > most_degree).collect();
    let (mut ends, mut is_end) = (busy.clone(), memory::filled(nodes, false)?);
    busy.iter().for_each(|&node| is_end[node as usize] = true);

    // For each node, the latest that it was a neighbour of.
    let mut next_to = memory::filled(nodes, u32::MAX)?;
    for node in (0..nodes as u32).filter(|&node| neighbours(node).len() > 1) {
        neighbours(node).iter().for_each(|&other| next_to[other as usize] = node);
        for &other in neighbours(node).iter().filter(|&&other| other > node) {
            let leads_back =
                |from: u32| neighbours(from).iter().any(|&last| last != other && next_to[last as usize] == node);
            let is_on_square = || neighbours(other).iter().any(|&third| third != node && leads_back(third));
            let is_harmless = neighbours(other).len() <= 1 || is_end[node as usize] || is_end[other as usize];
            if is_harmless || leads_back(other) || is_on_square() {
                continue;
            }
            let busier = if neighbours(other).len() > neighbours(node).len() { other } else { node };
            is_end[busier as usize] = true;
            ends.push(busier);
        }
        if ends.len() > MOST_ENDS * nodes.isqrt() {
            return Ok(busy);
        }
    }
    Ok(ends)
}
