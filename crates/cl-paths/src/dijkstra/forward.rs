//! A search from each origin.

use super::search::Search;
use crate::adjacency::Adjacency;
use crate::finish::Finisher;
use crate::length::Exact;
use crate::row::{Row, Solver};
use crate::{Approach, Method, Result, parallel};

/// A thread takes this many tasks or more of each block, so that all end together.
const TASKS_A_THREAD: usize = 64;

pub(crate) struct Forward<'a, C: Exact> {
    graph: &'a Adjacency<C>,
    finisher: &'a Finisher<'a, C>,
    searches: Vec<Option<Search<C>>>,
    most_rows_a_task: usize,
}

impl<'a, C: Exact> Forward<'a, C> {
    pub(crate) fn new(graph: &'a Adjacency<C>, finisher: &'a Finisher<'a, C>, threads: usize) -> Self {
        let most_rows_a_task = (1 << 18) / (graph.nodes() + graph.edges() + 1) + 1;
        Self { graph, finisher, searches: (0..threads).map(|_| None).collect(), most_rows_a_task }
    }
}

impl<C: Exact> Solver for Forward<'_, C> {
    fn approach(&self) -> Approach {
        Approach::on_host(Method::Dijkstra)
    }

    fn rows_at_once(&self) -> usize {
        4 * self.searches.len()
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        let (graph, finisher, job) = (self.graph, self.finisher, self.finisher.job);
        let rows_a_task = (rows.len() / (TASKS_A_THREAD * self.searches.len())).clamp(1, self.most_rows_a_task);
        parallel::share(&mut self.searches, rows.chunks_mut(rows_a_task), |search, rows| {
            let search = match search {
                Some(search) => search,
                None => search.insert(Search::new(graph.nodes(), job.predecessors)?),
            };
            for row in rows.iter_mut() {
                search_from(row.source, graph, finisher, search, usize::MAX);
                complete(row, finisher, search);
            }
            job.count_rows(rows.len())
        })
    }
}

/// Searches until the job has what it needs, or `most` nodes are settled.
pub(super) fn search_from<C: Exact>(
    source: u32,
    graph: &Adjacency<C>,
    finisher: &Finisher<'_, C>,
    search: &mut Search<C>,
    mut most: usize,
) {
    let job = finisher.job;
    let wants_all = job.predecessors || job.distinct_targets == job.model.input.nodes;
    let mut targets_left = if wants_all { usize::MAX } else { job.distinct_targets };
    search.run(graph, [(job.model.start_of(source), C::ZERO)], |node, length| {
        targets_left -= usize::from(!wants_all && job.columns_of[node as usize] > 0);
        most -= 1;
        targets_left > 0 && most > 0 && !finisher.is_past_limit(length)
    });
}

fn complete<C: Exact>(row: &mut Row<'_>, finisher: &Finisher<'_, C>, search: &Search<C>) {
    let job = finisher.job;
    if row.cells.is_none() && search.settled.len() < job.targets.len() / 4 {
        // Statistics then take no longer than the search, however many nodes it does not reach.
        let as_listed = |&node: &u32| std::iter::repeat_n(node, job.columns_of[node as usize] as usize);
        let reached: Vec<u32> = search.settled.iter().flat_map(as_listed).collect();
        return finisher.put_nodes(row, &reached, &search.lengths);
    }
    finisher.put_from_all(row, &search.lengths);
    if job.predecessors {
        finisher.put_tree(row, &search.lengths, &search.tree);
    }
}
