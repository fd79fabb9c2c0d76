//! A batch of searches at once, for graphs whose routes have few edges, such as social networks.
//!
//! No order of nodes suits many origins. So this passes over the nodes whose vectors have changed, until none does. It
//! makes the sums that Dijkstra's own search makes, and so ends with the same bits.

use super::search::Search;
use crate::adjacency::Adjacency;
use crate::batch::{Turner, Vector, WIDTH};
use crate::finish::Finisher;
use crate::length::{Exact, Lane, vectorised};
use crate::machine::{self, prefetch};
use crate::row::{Row, Solver};
use crate::{Approach, Method, Result, parallel};

/// With more passes than this, the searches are faster one by one.
const MOST_PASSES: usize = 48;
/// A batch whose origins are unlike the one that was tried may take this many times those, before it gives up.
const PATIENCE: usize = 2;
/// The edges that a vector is fetched ahead of its use.
const FETCHED_AHEAD: usize = 8;

/// The passes that one origin takes; `None` if too many.
pub(super) fn count_passes<C: Exact>(graph: &Adjacency<C>, start: u32) -> Result<Option<usize>> {
    let mut lengths = machine::filled(graph.nodes(), C::FAR)?;
    lengths[start as usize] = C::ZERO;
    let mut pass = || {
        let mut changed = false;
        for node in 0..graph.nodes() as u32 {
            let so_far = lengths[node as usize];
            for (next, cost) in graph.edges_from(node) {
                let (old, new) = (lengths[next as usize], so_far.plus(cost));
                (changed, lengths[next as usize]) = (changed | (new < old), old.least(new).stored());
            }
        }
        changed
    };
    Ok((1..=MOST_PASSES).find(|_| !pass()))
}

pub(crate) struct Together<'a, L: Lane> {
    graph: &'a Adjacency<L::Exact>,
    finisher: &'a Finisher<'a, L::Exact>,
    columns: Vec<u32>,
    workers: Vec<Option<Worker<'a, L>>>,
}

struct Worker<'a, L: Lane> {
    lengths: Vec<Vector<L>>,
    /// A bit for each node whose edges are still to be followed.
    changed: Vec<u64>,
    turner: Turner<'a, L>,
}

impl<'a, L: Lane> Together<'a, L> {
    pub(crate) fn new(graph: &'a Adjacency<L::Exact>, finisher: &'a Finisher<'a, L::Exact>, threads: usize) -> Self {
        let job = finisher.job;
        let threads = Vector::<L>::threads_with_room(graph.nodes(), threads, &job.model.machine);
        let columns = if job.predecessors { (0..graph.nodes() as u32).collect() } else { job.targets.clone() };
        Self { graph, finisher, columns, workers: (0..threads).map(|_| None).collect() }
    }
}

impl<L: Lane> Solver for Together<'_, L> {
    fn approach(&self) -> Approach {
        Approach { variant: Some("together"), ..Approach::on_host(Method::Dijkstra) }
    }

    fn rows_at_once(&self) -> usize {
        WIDTH * self.workers.len()
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        let (graph, job) = (self.graph, self.finisher.job);
        parallel::share(&mut self.workers, rows.chunks_mut(WIDTH), |worker, batch| {
            let Worker { lengths, changed, turner } = match worker {
                Some(worker) => worker,
                None => worker.insert(Worker {
                    lengths: machine::reserved(graph.nodes())?,
                    changed: vec![0; graph.nodes().div_ceil(64)],
                    turner: Turner::new(graph),
                }),
            };
            lengths.clear();
            lengths.resize(graph.nodes(), Vector::FAR);
            let starts = batch.iter().map(|row| job.model.start_of(row.source));
            for (lane, start) in starts.clone().enumerate() {
                lengths[start as usize].0[lane] = L::ZERO;
                changed[start as usize / 64] |= 1 << (start % 64);
            }

            let mut budget = PATIENCE * MOST_PASSES * (graph.nodes() + graph.edges());
            while let work @ 1.. = pass(graph, lengths, changed) {
                job.meter.advance(0.0)?;
                budget = budget.saturating_sub(work + changed.len());
                if budget == 0 {
                    changed.fill(0);
                    search_one_by_one(graph, starts.clone(), lengths)?;
                }
            }
            turner.complete(batch, lengths, &self.columns, self.finisher)?;
            job.count_rows(batch.len())
        })
    }
}

vectorised! {
    /// Follows the edges of each node that has changed, and returns how many nodes and edges that was.
    fn pass<L: Lane>(graph: &Adjacency<L::Exact>, lengths: &mut [Vector<L>], changed: &mut [u64]) -> usize {
        let mut work = 0;
        for word in 0..changed.len() {
            let mut still_ahead = u64::MAX;
            while changed[word] & still_ahead != 0 {
                let bit = (changed[word] & still_ahead).trailing_zeros();
                (changed[word], still_ahead) = (changed[word] & !(1 << bit), !1 << bit);
                let node = 64 * word as u32 + bit;
                let so_far = lengths[node as usize].0;
                for (at, (next, cost)) in graph.span(node).zip(graph.edges_from(node)) {
                    graph.ends.get(at + FETCHED_AHEAD).inspect(|&&later| prefetch(&lengths[later as usize]));
                    let (cost, mut lowered) = (L::narrow(cost), false);
                    for (length, so_far) in lengths[next as usize].0.iter_mut().zip(so_far) {
                        lowered |= so_far.plus(cost) < *length;
                        *length = length.least(so_far.plus(cost)).stored();
                    }
                    changed[next as usize / 64] |= u64::from(lowered) << (next % 64);
                }
                work += 1 + graph.span(node).len();
            }
        }
        work
    }
}

fn search_one_by_one<L: Lane>(
    graph: &Adjacency<L::Exact>,
    starts: impl Iterator<Item = u32>,
    lengths: &mut [Vector<L>],
) -> Result<()> {
    let mut search = Search::new(graph.nodes(), false)?;
    for (lane, start) in starts.enumerate() {
        search.run_to_the_end(graph, start);
        lengths.iter_mut().zip(&search.lengths).for_each(|(vector, &length)| vector.0[lane] = L::narrow(length));
    }
    Ok(())
}
