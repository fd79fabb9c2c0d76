//! What the estimates of all ways share.
//!
//! Where sums are rounded, the way decides an answer's last bits and its ties. Such a job is planned as if nothing were
//! prepared, and for a fixed number of threads, so that the same call always gives the same answer.

use std::cell::Cell;

use super::way::{Choice, Way};
use crate::estimate::{self, PLANNED_THREADS, Sample};
use crate::length::with_exact;
use crate::methods::batch::WIDTH;
use crate::methods::dijkstra::{nearby, sample};
use crate::methods::finish::Finisher;
use crate::methods::job::{Job, Wants};
use crate::metric::lists;
use crate::{Method, NumberType, Place, Queue, Result};

/// This many origins are always worth sampling; fewer are only on a graph of `SMALL_GRAPH` nodes or more.
const SAMPLED_FROM: usize = 16;
const SMALL_GRAPH: usize = 1024;
/// A graph with more than this part of all possible edges is not worth listing just to look at it.
const DENSE_SHARE: usize = 8;

/// What one way needs.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    /// Wall time before the first row.
    pub(super) preparing: f64,
    /// One thread's time for a row, beside storing its cells.
    pub(super) one_row: f64,
    pub(super) cells_a_row: f64,
    /// The rows that a thread takes at once, if more than one.
    pub(super) batch: usize,
    pub(super) shared_bytes: u128,
    pub(super) bytes_a_thread: u128,
}

pub(super) struct Planner<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) place: Place,
    pub(super) threads: usize,
    /// Whether what earlier queries have prepared counts.
    pub(super) remembers: bool,
    pub(super) sample: Sample,
    /// The share of the nodes that a search from a destination settles.
    pub(super) backward_share: f64,
    /// The nodes of a cluster's region for each of its origins, if clusters may pay.
    pub(super) region_nodes: Option<f64>,
    /// The least memory that a way which did not fit would have needed.
    pub(super) least_refused: Cell<Option<u128>>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(job: &'a Job<'a>, place: Place) -> Result<Self> {
        let (remembers, nodes, origins) = (job.is_exact(), job.weights.nodes(), job.sources.len());
        let mut planner = Self {
            job,
            place,
            threads: if remembers { job.metric.machine.threads() } else { PLANNED_THREADS },
            remembers,
            sample: Sample::typical(nodes),
            backward_share: 1.0,
            region_nodes: None,
            least_refused: Cell::new(None),
        };
        let has_rival = origins > 1 || (origins == 1 && remembers && job.metric.has_hierarchy(job.lane()));
        let is_worth_sampling = origins >= SAMPLED_FROM || (has_rival && nodes >= SMALL_GRAPH);
        if is_worth_sampling && planner.allows(Method::Dijkstra) && planner.is_sparse() {
            planner.take_samples()?;
        }
        Ok(planner)
    }

    fn take_samples(&mut self) -> Result<()> {
        let (job, finisher) = (self.job, Finisher::new(self.job)?);
        self.sample = with_exact!(job.exact_lane(), C => sample::forward::<C>(&finisher))?;
        if job.wants == Wants::Pairs {
            self.backward_share = self.sample.share;
        } else if job.limit.is_set() && self.may_search_backward() && !job.targets.is_empty() {
            self.backward_share = with_exact!(job.exact_lane(), C => sample::backward_share::<C>(&finisher))?;
        }
        let is_local = job.limit.is_set() && self.sample.share < 0.25 && job.sources.len() >= 4 * WIDTH;
        if is_local && self.may_batch() && !job.traces() {
            self.region_nodes = nearby::nodes_an_origin(&finisher)?;
        }
        Ok(())
    }

    pub(super) fn allows(&self, method: Method) -> bool {
        self.job.method == Method::Auto || self.job.method == method
    }

    pub(super) fn is_sparse(&self) -> bool {
        let nodes = self.job.weights.nodes();
        self.job.weights.survey.edges <= nodes.saturating_mul(nodes) / DENSE_SHARE
    }

    pub(super) fn may_search_backward(&self) -> bool {
        let job = self.job;
        // Pairs are solved on the reversed graph, in which a matrix's edges have other numbers.
        let can_turn = if job.wants == Wants::Pairs { job.weights.graph.ends().is_some() } else { !job.traces() };
        can_turn && 2 * job.targets.len() < job.sources.len()
    }

    /// Whether searches can share vectors.
    pub(super) fn may_batch(&self) -> bool {
        self.job.lane().is_plain() && self.job.wants != Wants::Pairs
    }

    /// `None` if it does not fit in memory.
    pub(super) fn choice(&self, way: Way, needs: Needs) -> Option<Choice> {
        let job = self.job;
        let bytes_a_thread = needs.bytes_a_thread + self.tracing_bytes();
        if !self.fits(needs.shared_bytes + bytes_a_thread) {
            return None;
        }
        let one_row = needs.one_row + estimate::cells(needs.cells_a_row);
        let (work, most_threads) = (job.sources.len() as f64 * one_row, job.sources.len().div_ceil(needs.batch.max(1)));
        let planned = estimate::threads_worth(work).min(self.threads).min(most_threads).max(1);
        let threads = job.metric.machine.threads_for(work).min(most_threads);
        let threads = job.threads_with_room(threads, needs.shared_bytes, bytes_a_thread);
        Some(Choice { way, preparing: needs.preparing, rows: work / planned as f64, one_row, threads })
    }

    pub(super) fn fits(&self, bytes: u128) -> bool {
        let fits = self.job.fits(bytes);
        if !fits {
            self.least_refused.set(Some(self.least_refused.get().map_or(bytes, |least| least.min(bytes))));
        }
        fits
    }

    /// The lists that are not yet counted with the graph: the forward ones, and `backward` ones too.
    pub(super) fn list_bytes(&self, backward: bool) -> u128 {
        let (weights, exact) = (self.job.weights, self.job.exact_lane());
        let lists = u128::from(!lists::are_shared(weights, exact)) + u128::from(backward || self.job.traces());
        lists * lists::bytes(weights, exact)
    }

    /// A search's lengths, its settled nodes and its heap.
    pub(super) fn search_bytes(&self) -> u128 {
        self.node_bytes(self.job.exact_lane().bytes() + 8)
    }

    fn tracing_bytes(&self) -> u128 {
        let a_node = 32 + 8 * self.job.weights.along_units.len();
        if self.job.traces() { self.node_bytes(a_node) + self.search_bytes() } else { 0 }
    }

    pub(super) fn node_bytes(&self, each: usize) -> u128 {
        self.job.weights.nodes() as u128 * each as u128
    }

    pub(super) fn listing(&self) -> f64 {
        let is_listed = self.remembers && self.job.metric.has_lists(self.job.exact_lane());
        if is_listed { 0.0 } else { estimate::listing(self.job.weights.links()) }
    }

    pub(super) fn search(&self, share: f64) -> f64 {
        estimate::search(self.job.weights.nodes(), self.job.weights.links(), Sample { share, ..self.sample })
    }

    /// Tracing a row's routes from lengths to every node.
    pub(super) fn walk(&self) -> f64 {
        let (job, weights) = (self.job, self.job.weights);
        let passes = if job.traces() && job.wants != Wants::Pairs { 1 + 2 * weights.along_units.len() } else { 0 };
        passes as f64 * estimate::walk(weights.nodes(), weights.links())
    }

    /// Whether a device can hold a matrix. One that is forced is tried anyway, and then says why not.
    pub(super) fn device_takes(&self, queue: &Queue, nodes: usize, number_type: NumberType) -> bool {
        let (limits, bytes) = (queue.limits(), (nodes as u128).pow(2) * number_type.bytes() as u128);
        let fits = bytes <= limits.max_allocation.into() && (limits.f64 || number_type != NumberType::F64);
        fits || (self.place == Place::Device && self.job.method != Method::Auto)
    }
}
