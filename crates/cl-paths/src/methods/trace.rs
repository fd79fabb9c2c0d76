//! Routes, found from lengths.
//!
//! An edge is *tight* if the lengths at its ends show it to be on a shortest route. A walk from the origin along tight
//! edges takes a fraction of a search's time. It enters each node once, so its routes cannot loop, whatever ties and
//! rounding do; and where lengths are exact, it picks the same routes whichever method found them.

use std::collections::VecDeque;

use cl_graph::{Adjacency, memory};

use super::dijkstra::search::Search;
use super::job::Job;
use crate::Result;
use crate::cache::Lent;
use crate::length::Exact;
use crate::metric::lists::{Lists, is_tight};
use crate::metric::weights::Weights;

/// Lengths that were summed in different orders differ by a few roundings.
const ROUNDINGS: f64 = 8.0;

/// The relative amount by which a tight edge may seem too long.
pub(crate) fn slack(weights: &Weights) -> f64 {
    ROUNDINGS * weights.units.epsilon()
}

/// What a method knows of the reweighted lengths from an origin.
pub(crate) enum Known<'a, C> {
    All(&'a [C]),
    OnRequest(&'a mut dyn FnMut(u32) -> C),
    Nothing,
}

/// The routes from one origin, in the graph whose ends-only nodes are split.
pub(crate) struct Tree {
    /// For each node, one more than the node before it, or zero; and the position of that edge in the lists.
    links: Vec<[u32; 2]>,
    /// The nodes that it has, from the origin on, and room for one more than there are.
    nodes: Vec<u32>,
    entered: usize,
    /// The `along` columns' sums at each node, in their units.
    sums: Vec<f64>,
    columns: usize,
    marks: Vec<bool>,
}

impl Tree {
    /// The node before another, and the position of the edge between them. `None` for the origin, and off the tree.
    #[inline]
    pub(crate) fn link(&self, node: u32) -> Option<(u32, usize)> {
        let [before, at] = self.links[node as usize];
        before.checked_sub(1).filter(|&before| before != node).map(|before| (before, at as usize))
    }

    #[inline]
    pub(crate) fn sums(&self, node: u32) -> &[f64] {
        &self.sums[node as usize * self.columns..][..self.columns]
    }

    fn sums_mut(&mut self, node: u32) -> &mut [f64] {
        &mut self.sums[node as usize * self.columns..][..self.columns]
    }

    /// Enters the nodes that tight edges lead to, until it has `most`.
    fn walk<C: Exact>(&mut self, graph: &Adjacency<C>, start: u32, lengths: &[C], slack: f64, most: usize) {
        let Self { links, nodes, .. } = self;
        match self.entered > links.len() / 8 {
            true => links.fill([0; 2]),
            false => nodes[..self.entered].iter().for_each(|&node| links[node as usize] = [0; 2]),
        }
        (links[start as usize], nodes[0]) = ([start + 1, 0], start);
        let (mut done, mut entered) = (0, 1);
        while done < entered && entered < most {
            let node = nodes[done];
            let so_far = lengths[node as usize];
            for (at, (next, length)) in graph.span(node).zip(graph.edges_from(node)) {
                // No branch, since no processor can predict this one.
                let link = &mut links[next as usize];
                let enters = is_tight(so_far, length, lengths[next as usize], slack) & (link[0] == 0);
                (*link, nodes[entered]) = (std::hint::select_unpredictable(enters, [node + 1, at as u32], *link), next);
                entered += usize::from(enters);
            }
            done += 1;
        }
        self.entered = entered;
    }

    /// Of the routes that tie, takes the one with the least `along` columns, in their order.
    fn settle_ties<C: Exact>(&mut self, job: &Job<'_>, lists: &Lists<C>, lengths: &[C]) -> Result<()> {
        let (graph, slack) = (&*lists.forward, slack(job.weights));
        let mut waiting = VecDeque::from(memory::collected(self.nodes[..self.entered].iter().copied())?);
        for &node in &waiting {
            self.marks[node as usize] = true;
            self.sums_mut(node).fill(if node == waiting[0] { 0.0 } else { f64::INFINITY });
        }
        let mut offer = vec![0.0; self.columns];
        while let Some(node) = waiting.pop_front() {
            self.marks[node as usize] = false;
            for (at, (next, length)) in graph.span(node).zip(graph.edges_from(node)) {
                if !is_tight(lengths[node as usize], length, lengths[next as usize], slack) {
                    continue;
                }
                self.extend(&mut offer, job.weights, node, lists.edge(job.weights, node, at));
                if offer[..] < *self.sums(next) {
                    self.sums_mut(next).copy_from_slice(&offer);
                    self.links[next as usize] = [node + 1, at as u32];
                    waiting.extend((!std::mem::replace(&mut self.marks[next as usize], true)).then_some(next));
                }
            }
        }
        // Rounding can hide a gain in one column from the nodes beyond, which then keep another route's later columns.
        if self.columns > 1 && !job.is_exact() {
            self.sum_again(job.weights, lists);
        }
        Ok(())
    }

    fn sum_again<C: Exact>(&mut self, weights: &Weights, lists: &Lists<C>) {
        let (mut unsummed, mut sums) = (Vec::new(), vec![0.0; self.columns]);
        for place in 0..self.entered {
            let mut node = self.nodes[place];
            while let Some((before, at)) = self.link(node).filter(|_| !self.marks[node as usize]) {
                self.marks[node as usize] = true;
                unsummed.push((before, at, node));
                node = before;
            }
            while let Some((before, at, node)) = unsummed.pop() {
                self.extend(&mut sums, weights, before, lists.edge(weights, before, at));
                self.sums_mut(node).copy_from_slice(&sums);
            }
        }
        self.nodes[..self.entered].iter().for_each(|&node| self.marks[node as usize] = false);
    }

    /// Sets `sums` to those of the route to `node`, and on along `edge`.
    #[inline]
    fn extend(&self, sums: &mut [f64], weights: &Weights, node: u32, edge: Option<usize>) {
        for (column, (sum, so_far)) in sums.iter_mut().zip(self.sums(node)).enumerate() {
            *sum = so_far + weights.along(column, edge);
        }
    }
}

pub(crate) struct Tracer<C> {
    tree: Tree,
    /// The lengths of the nodes in `near`, which lie on routes to the goals, and `FAR` for all others.
    near_lengths: Vec<C>,
    near: Vec<u32>,
}

impl<C: Exact> Tracer<C> {
    pub(crate) fn lent<'a>(job: &Job<'a>) -> Result<Lent<'a, Self>> {
        let (nodes, columns) = (job.weights.nodes(), job.weights.along_units.len());
        job.metric.scratch.lend(|| {
            let (links, sums) = (memory::zeroed(nodes)?, memory::zeroed(nodes.saturating_mul(columns))?);
            let marks = memory::filled(if columns > 0 { nodes } else { 0 }, false)?;
            let tree = Tree { links, nodes: memory::zeroed(nodes + 1)?, entered: 0, sums, columns, marks };
            Ok(Self { tree, near_lengths: Vec::new(), near: memory::reserved(nodes)? })
        })
    }

    /// The routes from `start` to the goals, or to every node.
    pub(crate) fn trace(
        &mut self,
        job: &Job<'_>,
        lists: &Lists<C>,
        start: u32,
        goals: Option<&[u32]>,
        known: Known<'_, C>,
    ) -> Result<&Tree> {
        if !self.try_tracing(job, lists, start, goals, known)? {
            // A search's own sums leave each node an edge that is exactly tight.
            let mut search = Search::lent(job)?;
            search.start([(start, C::ZERO)], C::FAR);
            search.reach(&lists.forward, goals, true, usize::MAX, &job.meter)?;
            self.try_tracing(job, lists, start, goals, Known::All(&search.lengths))?;
        }
        Ok(&self.tree)
    }

    /// Returns false if the lengths do not show a route to each goal that has one.
    fn try_tracing(
        &mut self,
        job: &Job<'_>,
        lists: &Lists<C>,
        start: u32,
        goals: Option<&[u32]>,
        known: Known<'_, C>,
    ) -> Result<bool> {
        let (lengths, most) = match (known, goals) {
            (Known::All(lengths), None) => (lengths, lengths.iter().filter(|&&length| length < C::FAR).count()),
            (Known::All(lengths), Some(goals)) => {
                self.find_near(job, lists, start, goals, &mut |node| lengths[node as usize])?;
                (&self.near_lengths[..], self.near.len())
            }
            (Known::OnRequest(length_of), Some(goals)) => {
                self.find_near(job, lists, start, goals, length_of)?;
                (&self.near_lengths[..], self.near.len())
            }
            _ => return Ok(false),
        };
        let tree = &mut self.tree;
        tree.walk(&lists.forward, start, lengths, slack(job.weights), most);
        let is_missed = |&goal: &u32| lengths[goal as usize] < C::FAR && tree.links[goal as usize][0] == 0;
        if goals.map_or(tree.entered < most, |goals| goals.iter().any(is_missed)) {
            return Ok(false);
        }
        if tree.columns > 0 {
            tree.settle_ties(job, lists, lengths)?;
        }
        Ok(true)
    }

    /// Follows tight edges back from the goals, so that a few routes cost only their own length.
    fn find_near(
        &mut self,
        job: &Job<'_>,
        lists: &Lists<C>,
        start: u32,
        goals: &[u32],
        length_of: &mut dyn FnMut(u32) -> C,
    ) -> Result<()> {
        if self.near_lengths.is_empty() {
            self.near_lengths = memory::filled(job.weights.nodes(), C::FAR)?;
        }
        let Self { near_lengths, near, .. } = self;
        near.drain(..).for_each(|node| near_lengths[node as usize] = C::FAR);
        for (goal, length) in goals.iter().map(|&goal| (goal, length_of(goal))).filter(|&(_, length)| length < C::FAR) {
            near.extend((std::mem::replace(&mut near_lengths[goal as usize], length) == C::FAR).then_some(goal));
        }
        // Where no column decides ties, one route will do. On a grid, all that tie would cover much of it.
        let one_will_do = goals.len() == 1 && self.tree.columns == 0;
        let (backward, slack, mut unvisited) = (lists.backward()?, slack(job.weights), near.clone());
        while let Some(node) = unvisited.pop().filter(|_| !one_will_do || near_lengths[start as usize] == C::FAR) {
            for (before, length) in backward.edges_from(node) {
                if near_lengths[before as usize] < C::FAR {
                    continue;
                }
                let so_far = length_of(before);
                if is_tight(so_far, length, near_lengths[node as usize], slack) {
                    near_lengths[before as usize] = so_far;
                    near.push(before);
                    unvisited.push(before);
                }
            }
        }
        Ok(())
    }
}
