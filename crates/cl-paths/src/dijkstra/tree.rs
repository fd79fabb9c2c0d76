//! Predecessors for the methods that find only lengths.
//!
//! A walk from the origin along the edges that the lengths show to be on shortest routes takes a fraction of a search's
//! time. It enters each node once, so its routes cannot loop, whatever ties and rounding do.

use super::search::Search;
use crate::adjacency::Adjacency;
use crate::finish::Finisher;
use crate::length::Exact;
use crate::model::Model;
use crate::row::Row;
use crate::{NO_PREDECESSOR, Result};

/// Lengths that were summed in different orders differ by a few roundings.
const SLACK: f64 = 1.0 + 8.0 * f64::EPSILON;

/// Whether a model's lengths alone are precise enough to show its shortest routes.
pub(crate) fn can_walk<C: Exact>(model: &Model) -> bool {
    !model.is_f32() && !model.has_seconds() && !C::IS_WIDE
}

pub(crate) struct TreeFinder<'a, C: Exact> {
    graph: &'a Adjacency<C>,
    /// Whether the lengths are those of `graph`, and not of the same graph before its reweighting.
    lengths_show_routes: bool,
    tree: Vec<u32>,
    queue: Vec<u32>,
    search: Option<Search<C>>,
}

impl<'a, C: Exact> TreeFinder<'a, C> {
    pub(crate) fn new(graph: &'a Adjacency<C>, lengths_show_routes: bool) -> Self {
        Self { graph, lengths_show_routes, tree: Vec::new(), queue: Vec::new(), search: None }
    }

    /// Completes a row's predecessors, given the lengths to every node.
    pub(crate) fn complete(&mut self, row: &mut Row<'_>, lengths: &[C], finisher: &Finisher<'_, C>) -> Result<()> {
        let model = finisher.job.model;
        let start = model.start_of(row.source);
        let may_walk = self.lengths_show_routes && can_walk::<C>(model);
        if may_walk && self.walk(start, lengths, if model.is_whole() { 1.0 } else { SLACK }) {
            finisher.put_tree(row, lengths, &self.tree);
            return Ok(());
        }
        let search = match &mut self.search {
            Some(search) => search,
            None => self.search.insert(Search::new(self.graph.nodes(), true)?),
        };
        search.run_to_the_end(self.graph, start);
        finisher.put_tree(row, lengths, &search.tree);
        Ok(())
    }

    /// Returns whether it has entered every node that has a length.
    fn walk(&mut self, start: u32, lengths: &[C], slack: f64) -> bool {
        let Self { graph, tree, queue, .. } = self;
        tree.clear();
        tree.resize(graph.nodes(), NO_PREDECESSOR);
        queue.resize(graph.nodes() + 1, 0);
        (tree[start as usize], queue[0]) = (start, start);
        let (mut done, mut entered) = (0, 1);
        while done < entered {
            let node = queue[done];
            let so_far = lengths[node as usize].float();
            for (next, cost) in graph.edges_from(node) {
                // No branch, since no processor can predict this one.
                let before = &mut tree[next as usize];
                let enters =
                    (so_far + cost.float() <= lengths[next as usize].float() * slack) & (*before == NO_PREDECESSOR);
                (*before, queue[entered]) = (std::hint::select_unpredictable(enters, node, *before), next);
                entered += usize::from(enters);
            }
            done += 1;
        }
        entered == lengths.iter().filter(|&&length| length < C::FAR).count()
    }
}
