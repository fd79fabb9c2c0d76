//! One origin's shortest routes, for Brandes' method.

use cl_graph::{Adjacency, memory};

use crate::Result;
use crate::length::Exact;
use crate::machine::prefetch_edges;
use crate::methods::dijkstra::search::Search;
use crate::metric::counting::count::Count;

const NOT_SETTLED: u32 = u32::MAX;

/// A link that continues a shortest route, between two places among the settled nodes.
#[derive(Clone, Copy)]
struct Step {
    from: u32,
    to: u32,
    link: u32,
}

/// One origin's shortest routes.
pub(super) struct RoutesFrom {
    pub(super) settled: Vec<u32>,
    /// Each node's place among those.
    pub(super) places: Vec<u32>,
    /// In the order of their starts.
    steps: Vec<Step>,
}

impl RoutesFrom {
    pub(super) fn new(nodes: usize) -> Result<Self> {
        Ok(Self { settled: memory::reserved(nodes)?, places: memory::filled(nodes, NOT_SETTLED)?, steps: Vec::new() })
    }

    fn forget(&mut self) {
        self.settled.drain(..).for_each(|node| self.places[node as usize] = NOT_SETTLED);
        self.steps.clear();
    }

    /// Where all open links are equally long, finds the routes of up to `most_links` breadth first, until all the goals
    /// have theirs.
    pub(super) fn search_by_levels(
        &mut self,
        lists: &Adjacency<f64>,
        start: u32,
        mut goals: &[u32],
        most_links: usize,
    ) -> Result<()> {
        self.forget();
        let Self { settled, places, steps } = self;
        settled.push(start);
        places[start as usize] = 0;
        let mut level = 0..1;
        for _ in 0..most_links {
            while goals.first().is_some_and(|&goal| places[goal as usize] != NOT_SETTLED) {
                goals = &goals[1..];
            }
            if goals.is_empty() || level.is_empty() {
                break;
            }
            for from in level.clone() {
                let node = settled[from as usize];
                memory::grow(steps, lists.span(node).len())?;
                for ((next, length), link) in lists.edges_from(node).zip(lists.span(node)) {
                    let to = &mut places[next as usize];
                    if *to >= level.end && length < f64::INFINITY {
                        if *to == NOT_SETTLED {
                            *to = settled.len() as u32;
                            settled.push(next);
                            prefetch_edges(lists, next);
                        }
                        steps.push(Step { from, to: *to, link: link as u32 });
                    }
                }
            }
            level = level.end..settled.len() as u32;
        }
        Ok(())
    }

    /// Takes the routes of a search.
    pub(super) fn list_steps<C: Exact>(&mut self, search: &Search<C>, lists: &Adjacency<C>) -> Result<()> {
        self.forget();
        self.settled.extend(&search.settled);
        (0..).zip(&self.settled).for_each(|(place, &node)| self.places[node as usize] = place);
        for (from, &node) in (0..).zip(&self.settled) {
            memory::grow(&mut self.steps, lists.span(node).len())?;
            for ((next, length), link) in lists.edges_from(node).zip(lists.span(node)) {
                if search.lengths[node as usize].plus(length) == search.lengths[next as usize] {
                    // Where rounding swallows a length, only the order of settling keeps the steps free of cycles.
                    let to = self.places[next as usize];
                    self.steps.extend((from < to && to != NOT_SETTLED).then_some(Step { from, to, link: link as u32 }));
                }
            }
        }
        Ok(())
    }

    /// The number of shortest routes to each settled node.
    pub(super) fn count_routes<N: Count>(&self, routes: &mut Vec<N>) {
        routes.clear();
        routes.resize(self.settled.len(), N::ZERO);
        routes[0] = N::ONE;
        for &Step { from, to, .. } in &self.steps {
            routes[to as usize] = routes[to as usize].plus(routes[from as usize]).tidied();
        }
    }

    /// `flows` begins as the demand of each settled node.
    pub(super) fn hand_back<N: Count>(&self, routes: &[N], flows: &mut [f64], loads: &mut [f64]) {
        for &Step { from, to, link } in self.steps.iter().rev() {
            let load = routes[to as usize].share_of(flows[to as usize]).times(routes[from as usize]).value();
            flows[from as usize] += load;
            loads[link as usize] += load;
        }
    }
}
