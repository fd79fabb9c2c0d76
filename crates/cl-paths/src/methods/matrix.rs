//! Reading rows from Floyd-Warshall's matrix.

use cl_graph::memory;

use super::finish::Finisher;
use super::job::Job;
use super::row::{Row, Solver};
use super::trace::slack;
use crate::length::Exact;
use crate::metric::all_pairs::AllPairs;
use crate::metric::lists::Lists;
use crate::{Approach, Result, parallel};

/// The cells that a thread reads in one task.
const TASK_CELLS: usize = 1 << 16;

impl<C> AllPairs<C> {
    pub(super) fn finisher<'a>(&self, job: &'a Job<'a>) -> Result<Finisher<'a>> {
        if self.is_reweighted { Finisher::new(job) } else { Ok(Finisher::with_potentials(job, None)) }
    }

    /// Routes are traced in reweighted lengths.
    pub(super) fn shows_routes(&self, job: &Job<'_>) -> bool {
        self.is_reweighted || !job.weights.survey.is_negative()
    }
}

pub(super) struct Reader<'a, C> {
    all_pairs: &'a AllPairs<C>,
    finisher: Finisher<'a>,
    /// The edges that routes are traced in, if they are not all the metric's.
    essential: Option<Lists<C>>,
    rows: Vec<Vec<C>>,
}

impl<'a, C: Exact> Reader<'a, C> {
    pub(super) fn new(all_pairs: &'a AllPairs<C>, job: &'a Job<'a>, threads: usize) -> Result<Self> {
        let prunes = job.traces() && !job.weights.survey.is_negative();
        let essential =
            prunes.then(|| Lists::essential(job.weights, &*all_pairs.read_row, slack(job.weights), &job.meter));
        let rows = (0..threads).map(|_| memory::filled(job.weights.nodes(), C::FAR)).collect::<Result<_, _>>()?;
        Ok(Self { all_pairs, finisher: all_pairs.finisher(job)?, essential: essential.transpose()?, rows })
    }
}

impl<C: Exact> Solver for Reader<'_, C> {
    fn approach(&self) -> Approach {
        self.all_pairs.approach.clone()
    }

    fn rows_at_once(&self) -> usize {
        self.rows.len()
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        let (all_pairs, finisher, job) = (self.all_pairs, &self.finisher, self.finisher.job);
        let lists = match &self.essential {
            None if job.traces() => Some(job.metric.lists()?),
            essential => essential.as_ref(),
        };
        let tasks = rows.chunks_mut(TASK_CELLS.div_ceil(job.weights.nodes().max(1)));
        parallel::share(&mut self.rows, tasks, |lengths, rows| {
            for row in rows.iter_mut() {
                (all_pairs.read_row)(job.start_of(row.source), lengths);
                finisher.put_from_all(row, lengths, lists, all_pairs.shows_routes(job))?;
            }
            job.count_rows(rows.len())
        })
    }
}
