//! A search from each origin.

use super::search::Search;
use crate::length::Exact;
use crate::methods::finish::Finisher;
use crate::methods::job::Job;
use crate::methods::row::{Row, Solver};
use crate::metric::lists::Lists;
use crate::{Approach, Method, Result, parallel};

/// A thread takes this many tasks or more of each block, so that all end together.
const TASKS_A_THREAD: usize = 64;
/// A task takes no more than this many seconds, unless one row does.
const LONGEST_TASK: f64 = 2e-3;
/// A row with this many times more columns than its search has settled gets only those.
const SPARSE_FROM: usize = 4;
/// Fewer columns than this are not worth sorting by node.
const FEW_COLUMNS: usize = 256;
/// Reweighting scatters a search over the whole graph. If that is acyclic, a search that has settled this part of it
/// takes the rest in order.
const IN_ORDER_FROM: usize = 32;

pub(crate) struct Forward<'a, C> {
    lists: &'a Lists<C>,
    finisher: Finisher<'a>,
    acyclic_order: Option<&'a [u32]>,
    threads: usize,
    most_rows_a_task: usize,
}

impl<'a, C: Exact> Forward<'a, C> {
    /// A row takes about `one_row` seconds.
    pub(crate) fn new(finisher: Finisher<'a>, threads: usize, one_row: f64) -> Result<Self> {
        let most_rows_a_task = ((LONGEST_TASK / one_row) as usize).max(1);
        let Job { metric, meter, .. } = finisher.job;
        let acyclic_order = metric.potentials(meter)?.and_then(|potentials| potentials.acyclic_order.as_deref());
        Ok(Self { lists: metric.lists()?, finisher, acyclic_order, threads, most_rows_a_task })
    }

    fn complete(&self, row: &mut Row<'_>, search: &mut Search<C>, listed: &mut (Vec<u32>, Vec<C>)) -> Result<()> {
        let (finisher, job) = (&self.finisher, self.finisher.job);
        search.start([(job.start_of(row.source), C::ZERO)], finisher.bound_from(row.source));
        let most = self.acyclic_order.map_or(usize::MAX, |order| 1 + order.len() / IN_ORDER_FROM);
        search.reach(&self.lists.forward, job.goals(0), job.traces(), most, &job.meter)?;
        if let Some(order) = self.acyclic_order.filter(|_| search.settled.len() == most) {
            search.finish_in_order(&self.lists.forward, order);
        }
        let is_sparse = job.targets.len() > FEW_COLUMNS.max(SPARSE_FROM * search.settled.len());
        if !is_sparse || search.waiting() > 0 || job.traces() {
            return finisher.put_from_all(row, &search.lengths, Some(self.lists), true);
        }
        let (columns, lengths) = listed;
        columns.clear();
        lengths.clear();
        job.each_column(&search.settled, |at, column| {
            columns.push(column);
            lengths.push(search.lengths[search.settled[at] as usize]);
        })?;
        finisher.put_listed(row, columns, lengths)
    }
}

impl<C: Exact> Solver for Forward<'_, C> {
    fn approach(&self) -> Approach {
        Approach::on_host(Method::Dijkstra)
    }

    fn rows_at_once(&self) -> usize {
        4 * self.threads
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        let job = self.finisher.job;
        let rows_a_task = (rows.len() / (TASKS_A_THREAD * self.threads)).clamp(1, self.most_rows_a_task);
        parallel::each(self.threads, rows.chunks_mut(rows_a_task), |rows| {
            let (mut search, mut listed) = (Search::lent(job)?, Default::default());
            rows.iter_mut().try_for_each(|row| self.complete(row, &mut search, &mut listed))?;
            job.count_rows(rows.len())
        })
    }
}
