//! Each node's edges, side by side.

use std::ops::Range;

use crate::{Error, Result, machine};

/// Positions in the lists are `u32`, which halves the memory that a search reads for them.
const MOST_EDGES: usize = u32::MAX as usize;

#[derive(Debug)]
pub(crate) struct Adjacency<C> {
    /// A node's edges lie from its start to the next node's.
    starts: Vec<u32>,
    pub(crate) ends: Vec<u32>,
    pub(crate) costs: Vec<C>,
}

impl<C: Copy> Adjacency<C> {
    /// No nodes yet, and room for these many.
    pub(crate) fn with_room(nodes: usize, edges: usize) -> Result<Self> {
        check_count(edges)?;
        let mut starts = machine::reserved(nodes + 1)?;
        starts.push(0);
        Ok(Self { starts, ends: machine::reserved(edges)?, costs: machine::reserved(edges)? })
    }

    /// Adds an edge of the next node.
    #[inline]
    pub(crate) fn push(&mut self, end: u32, cost: C) {
        self.ends.push(end);
        self.costs.push(cost);
    }

    #[inline]
    pub(crate) fn close_node(&mut self) {
        self.starts.push(self.ends.len() as u32);
    }

    /// Groups `(from, to, cost)` by where they start, and keeps their order within a node.
    pub(crate) fn grouped(nodes: usize, edges: impl Iterator<Item = (u32, u32, C)> + Clone, filler: C) -> Result<Self> {
        // Two places ahead at first: filling a list moves its entry from its start to the next list's.
        let mut starts: Vec<u32> = machine::zeroed(nodes + 2)?;
        let mut count = 0;
        edges.clone().for_each(|(from, ..)| {
            starts[from as usize + 2] = starts[from as usize + 2].wrapping_add(1);
            count += 1;
        });
        check_count(count)?;
        (2..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let (mut ends, mut costs) = (machine::zeroed(count)?, machine::filled(count, filler)?);
        edges.for_each(|(from, to, cost)| {
            let at = &mut starts[from as usize + 1];
            (ends[*at as usize], costs[*at as usize]) = (to, cost);
            *at += 1;
        });
        starts.pop();
        Ok(Self { starts, ends, costs })
    }

    /// The same edges, each in the other direction.
    pub(crate) fn reversed(&self, filler: C) -> Result<Self> {
        // One flat loop, since a loop over each short list would end in a mispredicted branch.
        let mut sources: Vec<u32> = machine::zeroed(self.edges() + 1)?;
        self.starts.iter().skip(1).for_each(|&start| sources[start as usize] += 1);
        (1..sources.len()).for_each(|at| sources[at] += sources[at - 1]);
        let turned = self.ends.iter().zip(&sources).zip(&self.costs).map(|((&to, &from), &cost)| (to, from, cost));
        Self::grouped(self.nodes(), turned, filler)
    }

    pub(crate) fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn edges(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub(crate) fn span(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    #[inline(always)]
    pub(crate) fn neighbours(&self, node: u32) -> &[u32] {
        &self.ends[self.span(node)]
    }

    /// Starts to bring a node's first edges into the cache.
    #[inline(always)]
    pub(crate) fn prefetch_edges(&self, node: u32) {
        let first = self.starts[node as usize] as usize;
        machine::prefetch(self.ends.as_ptr().wrapping_add(first));
        machine::prefetch(self.costs.as_ptr().wrapping_add(first));
    }

    /// The end and the cost of each edge that leaves `node`.
    #[inline(always)]
    pub(crate) fn edges_from(&self, node: u32) -> impl Iterator<Item = (u32, C)> + Clone {
        let span = self.span(node);
        self.ends[span.clone()].iter().copied().zip(self.costs[span].iter().copied())
    }
}

fn check_count(edges: usize) -> Result<()> {
    if edges > MOST_EDGES {
        return Err(Error::invalid(format!("a sparse graph has at most {MOST_EDGES} edges, and this one has {edges}")));
    }
    Ok(())
}
