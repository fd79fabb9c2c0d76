//! Floyd-Warshall: solving all pairs once, and then reading rows from the matrix.

mod device;
mod host;

pub(crate) use device::{solve_core, solve_on_device};
pub(crate) use host::Square;

use crate::adjacency::Adjacency;
use crate::dijkstra::TreeFinder;
use crate::finish::Finisher;
use crate::job::Job;
use crate::length::{Exact, Lane};
use crate::row::{Row, Solver};
use crate::{Approach, Method, Result, parallel, reduced};

/// The cells that a thread reads in one task.
const TASK_CELLS: usize = 1 << 16;

/// Copies a node's row of a matrix.
type ReadRow<C> = Box<dyn Fn(u32, &mut [C]) + Send + Sync>;

/// The lengths between all of a model's nodes. They are not reweighted.
pub(crate) struct AllPairs<C> {
    pub(crate) read_row: ReadRow<C>,
    /// The predecessors, where a device has found them.
    pub(crate) trees: Option<Vec<u32>>,
    pub(crate) approach: Approach,
}

impl<C: Exact> AllPairs<C> {
    pub(crate) fn solve_on_host<L: Lane<Exact = C>>(job: &Job<'_>) -> Result<Self> {
        let model = job.model;
        let mut square = Square::<L>::new(model.nodes(), &model.machine)?;
        parallel::each(
            model.machine.threads_for(model.input.size() as f64 * 2e-9),
            square.rows_mut(),
            |(from, row)| {
                model.each_from(from as u32, |link| {
                    let cell = &mut row[link.to as usize];
                    *cell = cell.least(L::narrow(C::new(link.cost, link.whole.into(), link.second)));
                });
                Ok(())
            },
        )?;
        if !square.solve(&model.machine, &job.meter)? {
            return Err(reduced::name_negative_cycle(model));
        }
        let read_row = move |from: u32, lengths: &mut [C]| {
            lengths.iter_mut().zip(square.row(from as usize)).for_each(|(length, cell)| *length = cell.widen());
        };
        Ok(Self { read_row: Box::new(read_row), trees: None, approach: Approach::on_host(Method::FloydWarshall) })
    }

    /// Each node's least length from any other, which makes the potentials that agree with this solve's rounding.
    pub(crate) fn potentials(&self, nodes: usize) -> Vec<C> {
        let (mut potentials, mut row) = (vec![C::ZERO; nodes], vec![C::FAR; nodes]);
        for from in 0..nodes as u32 {
            (self.read_row)(from, &mut row);
            potentials.iter_mut().zip(&row).for_each(|(potential, &length)| *potential = potential.least(length));
        }
        potentials
    }
}

pub(crate) struct Reader<'a, C: Exact> {
    all_pairs: &'a AllPairs<C>,
    finisher: &'a Finisher<'a, C>,
    workers: Vec<(Vec<C>, Option<TreeFinder<'a, C>>)>,
}

impl<'a, C: Exact> Reader<'a, C> {
    /// `reweighted` is given where predecessors are wanted, and the solve has none.
    pub(crate) fn new(
        all_pairs: &'a AllPairs<C>,
        reweighted: Option<&'a Adjacency<C>>,
        finisher: &'a Finisher<'a, C>,
        threads: usize,
    ) -> Self {
        let model = finisher.job.model;
        let finder = || reweighted.map(|graph| TreeFinder::new(graph, !model.survey.negative()));
        Self { all_pairs, finisher, workers: (0..threads).map(|_| (vec![C::FAR; model.nodes()], finder())).collect() }
    }
}

impl<C: Exact> Solver for Reader<'_, C> {
    fn approach(&self) -> Approach {
        self.all_pairs.approach.clone()
    }

    fn rows_at_once(&self) -> usize {
        self.workers.len()
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        let (all_pairs, finisher, job) = (self.all_pairs, self.finisher, self.finisher.job);
        let nodes = job.model.nodes();
        let tasks = rows.chunks_mut(TASK_CELLS.div_ceil(nodes.max(1)));
        parallel::share(&mut self.workers, tasks, |(lengths, finder), rows| {
            for row in rows.iter_mut() {
                let start = job.model.start_of(row.source);
                (all_pairs.read_row)(start, lengths);
                finisher.put_from_all(row, lengths);
                if let Some(finder) = finder {
                    finder.complete(row, lengths, finisher)?;
                } else if let Some(trees) = all_pairs.trees.as_ref().filter(|_| job.predecessors) {
                    finisher.put_tree(row, lengths, &trees[start as usize * nodes..][..nodes]);
                }
            }
            job.count_rows(rows.len())
        })
    }
}
