//! Each node's edges, side by side.

use std::ops::Range;

use crate::{Error, Result, memory};

/// Positions in the lists are `u32`, which halves the memory that a search reads for them.
const MOST_EDGES: usize = u32::MAX as usize;

/// For each node, a list of the nodes that its edges lead to, with a value such as a cost for each.
///
/// Its methods panic for a node that it does not have, as a slice's index does.
#[derive(Debug)]
pub struct Adjacency<V> {
    /// A node's edges lie from its start to the next node's.
    starts: Vec<u32>,
    ends: Vec<u32>,
    values: Vec<V>,
}

impl<V: Copy> Adjacency<V> {
    /// No nodes yet, and room for these many.
    pub fn with_room(nodes: usize, edges: usize) -> Result<Self> {
        check_count(edges)?;
        let mut starts = memory::reserved(nodes.saturating_add(1))?;
        starts.push(0);
        Ok(Self { starts, ends: memory::reserved(edges)?, values: memory::reserved(edges)? })
    }

    /// Adds an edge of the next node.
    #[inline]
    pub fn push(&mut self, end: u32, value: V) {
        self.ends.push(end);
        self.values.push(value);
    }

    /// Ends the next node's list.
    #[inline]
    pub fn close_node(&mut self) {
        self.starts.push(self.ends.len() as u32);
    }

    /// Groups `(from, to, value)` by where they start, and keeps their order within a node. `filler` is any value.
    pub fn grouped(nodes: usize, edges: impl Iterator<Item = (u32, u32, V)> + Clone, filler: V) -> Result<Self> {
        // Two places ahead at first: filling a list moves its entry from its start to the next list's.
        let mut starts: Vec<u32> = memory::zeroed(nodes.saturating_add(2))?;
        let mut count = 0;
        edges.clone().for_each(|(from, ..)| {
            starts[from as usize + 2] = starts[from as usize + 2].wrapping_add(1);
            count += 1;
        });
        check_count(count)?;
        (2..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let (mut ends, mut values) = (memory::zeroed(count)?, memory::filled(count, filler)?);
        edges.for_each(|(from, to, value)| {
            let at = &mut starts[from as usize + 1];
            (ends[*at as usize], values[*at as usize]) = (to, value);
            *at += 1;
        });
        starts.pop();
        Ok(Self { starts, ends, values })
    }

    /// As [`grouped`](Self::grouped), and several times faster, for edges whose sources are in order.
    pub(crate) fn of_sorted(nodes: usize, sources: &[u32], targets: &[u32], values: Vec<V>) -> Result<Self> {
        let mut starts: Vec<u32> = memory::zeroed(nodes + 1)?;
        sources.iter().zip(1..).for_each(|(&from, end)| starts[from as usize + 1] = end);
        // The list of a node with no edges ends where it starts.
        (1..starts.len()).for_each(|node| starts[node] = starts[node].max(starts[node - 1]));
        Ok(Self { starts, ends: memory::collected(targets.iter().copied())?, values })
    }

    /// The same edges, each in the other direction. `filler` is any value.
    pub fn reversed(&self, filler: V) -> Result<Self> {
        self.reversed_with(self.values.iter().copied(), filler)
    }

    /// As [`reversed`](Self::reversed), where each edge's value is its place in this one's [`values`](Self::values).
    pub fn reversed_places(&self) -> Result<Adjacency<u32>> {
        self.reversed_with(0..self.edges() as u32, 0)
    }

    fn reversed_with<W: Copy>(&self, values: impl Iterator<Item = W> + Clone, filler: W) -> Result<Adjacency<W>> {
        // One flat loop, since a loop over each short list would end in a mispredicted branch.
        let mut sources: Vec<u32> = memory::zeroed(self.edges() + 1)?;
        self.starts.iter().skip(1).for_each(|&start| sources[start as usize] += 1);
        (1..sources.len()).for_each(|at| sources[at] += sources[at - 1]);
        let turned = self.ends.iter().zip(&sources).zip(values).map(|((&to, &from), value)| (to, from, value));
        Adjacency::grouped(self.nodes(), turned, filler)
    }

    /// The same edges with other values, which are in the order of [`values`](Self::values).
    pub fn with_values<W>(&self, values: Vec<W>) -> Result<Adjacency<W>> {
        if values.len() != self.edges() {
            return Err(Error::InvalidInput(format!("{} edges have {} values", self.edges(), values.len())));
        }
        let copy = |list: &[u32]| memory::collected(list.iter().copied());
        Ok(Adjacency { starts: copy(&self.starts)?, ends: copy(&self.ends)?, values })
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of edges.
    pub fn edges(&self) -> usize {
        self.ends.len()
    }

    /// Where every edge leads, node after node.
    #[inline(always)]
    pub fn ends(&self) -> &[u32] {
        &self.ends
    }

    /// Every edge's value, node after node.
    #[inline(always)]
    pub fn values(&self) -> &[V] {
        &self.values
    }

    /// Where a node's edges lie in [`ends`](Self::ends) and [`values`](Self::values).
    #[inline(always)]
    pub fn span(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    /// Where a node's edges lead.
    #[inline(always)]
    pub fn neighbours(&self, node: u32) -> &[u32] {
        &self.ends[self.span(node)]
    }

    /// The end and the value of each edge that leaves a node.
    #[inline(always)]
    pub fn edges_from(&self, node: u32) -> impl ExactSizeIterator<Item = (u32, V)> + Clone {
        let span = self.span(node);
        self.ends[span.clone()].iter().copied().zip(self.values[span].iter().copied())
    }
}

fn check_count(edges: usize) -> Result<()> {
    if edges > MOST_EDGES {
        let message = format!("a sparse graph has at most {MOST_EDGES} edges, and this one has {edges}");
        return Err(Error::InvalidInput(message));
    }
    Ok(())
}
