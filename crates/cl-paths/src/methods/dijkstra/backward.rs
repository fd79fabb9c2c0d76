//! A search from each destination against the edges, for many origins and few destinations.

use cl_graph::{Adjacency, memory};

use super::search::Search;
use crate::length::Exact;
use crate::methods::finish::Finisher;
use crate::methods::row::{Row, Solver};
use crate::{Approach, Method, Result, parallel};

const ROWS_A_TASK: usize = 1024;

pub(crate) struct Backward<'a, C> {
    finisher: Finisher<'a>,
    threads: usize,
    /// For each origin's start, the columns that it reaches and their lengths.
    reached: Adjacency<C>,
}

impl<'a, C: Exact> Backward<'a, C> {
    /// Does all the searches, as one stage of the meter.
    pub(crate) fn new(finisher: Finisher<'a>, threads: usize) -> Result<Self> {
        let job = finisher.job;
        let graph = job.metric.lists::<C>()?.backward()?;
        let mut is_start = memory::filled(graph.nodes(), false)?;
        job.sources.iter().for_each(|&source| is_start[job.start_of(source) as usize] = true);

        let mut columns = memory::filled(job.targets.len(), Vec::new())?;
        parallel::each(threads, job.targets.iter().zip(&mut columns), |(&target, column)| {
            let mut search = Search::lent(job)?;
            search.start([(target, C::ZERO)], finisher.bound_to(target));
            search.reach(graph, None, false, usize::MAX, &job.meter)?;
            let starts = search.settled.iter().filter(|&&node| is_start[node as usize]);
            *column = memory::reserved(starts.clone().count())?;
            column.extend(starts.map(|&start| (start, search.lengths[start as usize])));
            job.meter.advance(1.0 / job.targets.len() as f64)
        })?;
        let cells = columns
            .iter()
            .zip(0..)
            .flat_map(|(cells, column)| cells.iter().map(move |&(start, length)| (start, column, length)));
        Ok(Self { reached: Adjacency::grouped(graph.nodes(), cells, C::FAR)?, finisher, threads })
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
        let Self { finisher, reached, threads } = &*self;
        parallel::each(*threads, rows.chunks_mut(ROWS_A_TASK), |rows| {
            for row in rows.iter_mut() {
                let span = reached.span(finisher.job.start_of(row.source));
                match span.len() == finisher.job.targets.len() {
                    true => finisher.put(row, 0, &reached.values()[span])?,
                    false => finisher.put_listed(row, &reached.ends()[span.clone()], &reached.values()[span])?,
                }
            }
            finisher.job.count_rows(rows.len())
        })
    }
}
