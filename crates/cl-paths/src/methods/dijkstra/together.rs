//! A batch of searches at once, for graphs whose routes have few edges, such as social networks.
//!
//! No order of nodes suits many origins. So this passes over the nodes whose vectors have changed, until none does. It
//! makes the sums that Dijkstra's own search makes, and so ends with the same bits.

use cl_graph::{Adjacency, memory};

use super::search::Search;
use crate::length::{Exact, Length, lower_all, vectorise_inside, vectorised};
use crate::machine::prefetch;
use crate::methods::batch::{Turner, Vector, WIDTH};
use crate::methods::finish::Finisher;
use crate::methods::row::{Row, Solver};
use crate::methods::sweep::lanes::PlainLane;
use crate::progress::Meter;
use crate::{Approach, Method, Result, parallel};

/// With more passes than this, the searches are faster one by one.
const MOST_PASSES: usize = 48;
/// A batch whose origins are unlike the one that was tried may take this many times those, before it gives up.
const PATIENCE: usize = 2;
/// A pass over fewer nodes and edges than this gives no chance to cancel.
const REPORTED_FROM: usize = 1 << 16;
/// The edges that a vector is fetched ahead of its use.
const FETCHED_AHEAD: usize = 8;

/// The passes that one origin takes; `None` if too many.
pub(super) fn count_passes<C: Exact>(graph: &Adjacency<C>, start: u32, meter: &Meter<'_>) -> Result<Option<usize>> {
    let mut lengths = memory::filled(graph.nodes(), C::FAR)?;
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
    for passes in 1..=MOST_PASSES {
        if !pass() {
            return Ok(Some(passes));
        }
        meter.advance(0.0)?;
    }
    Ok(None)
}

pub(crate) struct Together<'a, L: PlainLane> {
    finisher: Finisher<'a>,
    columns: Vec<u32>,
    workers: Vec<(Passes<L>, Turner<L>)>,
}

impl<'a, L: PlainLane> Together<'a, L> {
    pub(crate) fn new(finisher: Finisher<'a>, threads: usize) -> Result<Self> {
        let (job, nodes) = (finisher.job, finisher.job.weights.nodes());
        let columns = match job.traces() {
            true => memory::collected(0..nodes as u32)?,
            false => memory::collected(job.targets.iter().copied())?,
        };
        Ok(Self { finisher, columns, workers: (0..threads).map(|_| (Passes::new(), Turner::new())).collect() })
    }
}

impl<L: PlainLane> Solver for Together<'_, L> {
    fn approach(&self) -> Approach {
        Approach { variant: Some("together"), ..Approach::on_host(Method::Dijkstra) }
    }

    fn rows_at_once(&self) -> usize {
        WIDTH * self.workers.len()
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        let job = self.finisher.job;
        let graph = &*job.metric.lists()?.forward;
        parallel::share(&mut self.workers, rows.chunks_mut(WIDTH), |(passes, turner), batch| {
            let starts: Vec<u32> = batch.iter().map(|row| job.start_of(row.source)).collect();
            passes.run(graph, &starts, None, &job.meter)?;
            turner.complete(batch, &passes.lengths, &self.columns, &self.finisher)?;
            job.count_rows(batch.len())
        })
    }
}

/// One batch's lengths to every node.
pub(super) struct Passes<L> {
    pub(super) lengths: Vec<Vector<L>>,
    /// A bit for each node whose edges are still to be followed.
    changed: Vec<u64>,
}

impl<L: PlainLane> Passes<L> {
    pub(super) fn new() -> Self {
        Self { lengths: Vec::new(), changed: Vec::new() }
    }

    /// Finds the lengths from `starts`. With a `ceiling`, the graph is a region whose nodes are in order of their length
    /// from the nearest start, and a length of the ceiling or more becomes `FAR`.
    pub(super) fn run(
        &mut self,
        graph: &Adjacency<L::Exact>,
        starts: &[u32],
        ceiling: Option<L>,
        meter: &Meter<'_>,
    ) -> Result<()> {
        let Self { lengths, changed } = self;
        if lengths.capacity() < graph.nodes() {
            *lengths = memory::reserved(graph.nodes())?;
        }
        lengths.clear();
        lengths.resize(graph.nodes(), Vector([ceiling.unwrap_or(L::FAR); WIDTH]));
        changed.clear();
        changed.resize(graph.nodes().div_ceil(64), 0);
        for (lane, &start) in starts.iter().enumerate() {
            lengths[start as usize].0[lane] = L::ZERO;
            changed[start as usize / 64] |= 1 << (start % 64);
        }

        let mut budget = PATIENCE * MOST_PASSES * (graph.nodes() + graph.edges());
        // A region opens from its middle outwards, so that lengths which are not yet final do not spread through all of it.
        let mut open = if ceiling.is_some() { 1 } else { changed.len() };
        loop {
            let work = pass(graph, lengths, changed, open);
            if work == 0 && open == changed.len() {
                break;
            } else if work == 0 {
                open = changed.len().min(open + 1 + open / 8);
            } else if work > REPORTED_FROM {
                meter.advance(0.0)?;
            }
            budget = budget.saturating_sub(work + open);
            if budget == 0 {
                return search_one_by_one(graph, starts, lengths, meter);
            }
        }
        ceiling.inspect(|&ceiling| remove_ceiling(lengths, ceiling));
        Ok(())
    }
}

vectorised! {
    fn remove_ceiling<L: Length>(lengths: &mut [Vector<L>], ceiling: L) {
        for vector in lengths {
            vectorise_inside();
            for length in &mut vector.0 {
                *length = if *length < ceiling { *length } else { L::FAR }.stored();
            }
        }
    }
}

vectorised! {
    /// Follows the edges of each changed node in the first `open` words, and returns how many nodes and edges that was.
    fn pass<L: PlainLane>(graph: &Adjacency<L::Exact>, lengths: &mut [Vector<L>], changed: &mut [u64], open: usize) -> usize {
        let mut work = 0;
        for word in 0..open {
            let mut still_ahead = u64::MAX;
            while changed[word] & still_ahead != 0 {
                let bit = (changed[word] & still_ahead).trailing_zeros();
                (changed[word], still_ahead) = (changed[word] & !(1 << bit), !1 << bit);
                let node = 64 * word as u32 + bit;
                let so_far = lengths[node as usize].0;
                for (at, (next, cost)) in graph.span(node).zip(graph.edges_from(node)) {
                    graph.ends().get(at + FETCHED_AHEAD).inspect(|&&later| prefetch(&lengths[later as usize]));
                    let lowered = lower(&mut lengths[next as usize].0, L::narrow(cost), &so_far);
                    changed[next as usize / 64] |= u64::from(lowered) << (next % 64);
                }
                work += 1 + graph.span(node).len();
            }
        }
        work
    }
}

/// Returns whether any length has fallen.
#[inline(always)]
fn lower<L: PlainLane>(lengths: &mut [L; WIDTH], cost: L, so_far: &[L; WIDTH]) -> bool {
    let before = *lengths;
    lower_all(lengths, cost, so_far);
    // By their bits. Where a comparison serves both, LLVM shuffles its masks about, which takes twice as long.
    let (before, after) = (bytemuck::cast_slice::<L, u32>(&before), bytemuck::cast_slice::<L, u32>(lengths));
    let mut changed_bits = 0;
    for (before, after) in before.iter().zip(after) {
        changed_bits |= before ^ after;
    }
    changed_bits != 0
}

fn search_one_by_one<L: PlainLane>(
    graph: &Adjacency<L::Exact>,
    starts: &[u32],
    lengths: &mut [Vector<L>],
    meter: &Meter<'_>,
) -> Result<()> {
    let mut search = Search::new(graph.nodes())?;
    for (lane, &start) in starts.iter().enumerate() {
        search.start([(start, L::Exact::ZERO)], L::Exact::FAR);
        search.reach(graph, None, false, usize::MAX, meter)?;
        lengths.iter_mut().zip(&search.lengths).for_each(|(vector, &length)| vector.0[lane] = L::narrow(length));
    }
    Ok(())
}
