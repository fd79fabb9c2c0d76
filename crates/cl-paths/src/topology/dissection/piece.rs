//! A connected part of the graph, with lists of its own.
//!
//! Its nodes are numbered afresh, in the order of a breadth-first search. Neighbours then lie close in memory, however
//! the graph was numbered.

use cl_graph::memory;

use crate::Result;

/// In place of a node's new number: it has none yet, or it is in the cut and gets none.
const UNSEEN: u32 = u32::MAX;
const IN_CUT: u32 = u32::MAX - 1;

/// An edge from a node of a piece to one of an earlier cut.
#[derive(Clone, Copy)]
pub(super) struct RimEdge {
    /// The piece's number for one end, and the graph's for the other.
    pub(super) inside: u32,
    pub(super) outside: u32,
}

pub(super) struct Piece {
    /// The graph's number for each node.
    pub(super) nodes: Vec<u32>,
    pub(super) rim: Vec<RimEdge>,
    starts: Vec<u32>,
    ends: Vec<u32>,
}

impl Piece {
    /// The pieces that a graph falls into without the nodes of `cut`. `neighbours` lists each edge at both of its ends.
    pub(super) fn of_graph<'a>(nodes: usize, neighbours: impl Fn(u32) -> &'a [u32], cut: &[u32]) -> Result<Vec<Self>> {
        components(nodes, neighbours, |node| node, cut, &[])
    }

    /// The pieces that this one falls into without the nodes of `cut`.
    pub(super) fn without(&self, cut: &[u32]) -> Result<Vec<Self>> {
        components(self.len(), |node| self.neighbours(node), |node| self.nodes[node as usize], cut, &self.rim)
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The length of all its lists.
    pub(super) fn entries(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub(super) fn neighbours(&self, node: u32) -> &[u32] {
        &self.ends[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// The nodes of earlier cuts that it touches, in rising order.
    pub(super) fn boundary(&self) -> Vec<u32> {
        let mut boundary: Vec<u32> = self.rim.iter().map(|edge| edge.outside).collect();
        boundary.sort_unstable();
        boundary.dedup();
        boundary
    }
}

/// Searches for each component, and writes its lists on the way. `in_graph` gives the graph's number for a node.
fn components<'a>(
    count: usize,
    neighbours: impl Fn(u32) -> &'a [u32],
    in_graph: impl Fn(u32) -> u32,
    cut: &[u32],
    rim: &[RimEdge],
) -> Result<Vec<Piece>> {
    // The searches share one queue. A node's number in its piece is its place there, less the piece's first.
    let (mut queue, mut queued) = (memory::zeroed::<u32>(count)?, 0);
    let mut places = memory::filled(count, UNSEEN)?;
    cut.iter().for_each(|&node| places[node as usize] = IN_CUT);
    let mut starts = memory::reserved(count + 1)?;
    let mut ends = memory::zeroed::<u32>((0..count as u32).map(|node| neighbours(node).len()).sum())?;
    let (mut pieces, mut firsts) = (Vec::new(), Vec::new());
    for seed in 0..count {
        if places[seed] != UNSEEN {
            continue;
        }
        let (first, mut entries, mut rim) = (queued, 0, Vec::new());
        (queue[first], places[seed]) = (seed as u32, first as u32);
        queued += 1;
        starts.clear();
        while first + starts.len() < queued {
            let inside = starts.len() as u32;
            starts.push(entries as u32);
            for &other in neighbours(queue[first + inside as usize]) {
                let place = &mut places[other as usize];
                if *place == IN_CUT {
                    rim.push(RimEdge { inside, outside: in_graph(other) });
                    continue;
                }
                if *place == UNSEEN {
                    (*place, queue[queued]) = (queued as u32, other);
                    queued += 1;
                }
                ends[entries] = *place - first as u32;
                entries += 1;
            }
        }
        starts.push(entries as u32);
        let mut nodes = copied(&queue[first..queued])?;
        nodes.iter_mut().for_each(|node| *node = in_graph(*node));
        pieces.push(Piece { nodes, rim, starts: copied(&starts)?, ends: copied(&ends[..entries])? });
        firsts.push(first as u32);
    }

    for &RimEdge { inside, outside } in rim.iter().filter(|edge| places[edge.inside as usize] != IN_CUT) {
        let place = places[inside as usize];
        let piece = firsts.partition_point(|&first| first <= place) - 1;
        pieces[piece].rim.push(RimEdge { inside: place - firsts[piece], outside });
    }
    Ok(pieces)
}

fn copied(values: &[u32]) -> Result<Vec<u32>> {
    let mut copy = memory::reserved(values.len())?;
    copy.extend_from_slice(values);
    Ok(copy)
}
