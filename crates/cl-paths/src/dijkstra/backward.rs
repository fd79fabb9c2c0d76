//! A search from each destination against the edges, for many origins and few destinations.

use super::search::Search;
use crate::adjacency::Adjacency;
use crate::finish::Finisher;
use crate::length::Exact;
use crate::row::{Row, Solver};
use crate::{Approach, Method, Result, machine, parallel};

const ROWS_A_TASK: usize = 1024;

pub(crate) struct Backward<'a, C> {
    finisher: &'a Finisher<'a, C>,
    threads: usize,
    /// The origins, sorted and each once.
    sources: Vec<u32>,
    /// For each of the job's columns, the lengths from `sources`.
    columns: Vec<C>,
}

impl<'a, C: Exact> Backward<'a, C> {
    /// Does all the searches. `reversed` has the edges turned round.
    pub(crate) fn new(reversed: &Adjacency<C>, finisher: &'a Finisher<'a, C>, threads: usize) -> Result<Self> {
        let job = finisher.job;
        let mut sources = job.sources.clone();
        sources.sort_unstable();
        sources.dedup();
        let mut columns = machine::filled(sources.len() * job.targets.len(), C::FAR)?;
        let mut searches: Vec<_> = (0..threads).map(|_| Search::new(reversed.nodes(), false)).collect::<Result<_>>()?;
        let tasks = job.targets.iter().zip(columns.chunks_mut(sources.len().max(1)));
        parallel::share(&mut searches, tasks, |search, (&target, column)| {
            search.run(reversed, [(target, C::ZERO)], |_, length| !finisher.is_past_limit(length));
            for (length, &source) in column.iter_mut().zip(&sources) {
                *length = search.lengths[job.model.start_of(source) as usize];
            }
            job.meter.advance(1.0 / job.targets.len() as f64)
        })?;
        Ok(Self { finisher, threads, sources, columns })
    }
}

impl<C: Exact> Solver for Backward<'_, C> {
    fn approach(&self) -> Approach {
        Approach::on_host(Method::Dijkstra)
    }

    fn rows_at_once(&self) -> usize {
        self.threads
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        parallel::share(&mut vec![Vec::new(); self.threads], rows.chunks_mut(ROWS_A_TASK), |lengths, rows| {
            for row in rows.iter_mut() {
                let place = self.sources.partition_point(|&source| source < row.source);
                lengths.clear();
                lengths.extend(self.columns.chunks(self.sources.len()).map(|column| column[place]));
                self.finisher.put(row, 0, lengths);
            }
            self.finisher.job.count_rows(rows.len())
        })
    }
}
