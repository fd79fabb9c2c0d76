//! Picking the way to answer a job: each way that is allowed and fits gets an estimate, and the least wins.
//!
//! Looking costs time too. So the graph is ordered for elimination only if that might win, and within a budget; and the
//! drivers are listed only if the host would take long.

mod dijkstra;
mod elimination;
mod floyd_warshall;

use std::thread;

use crate::dijkstra::{Sample, can_walk};
use crate::elimination::Size;
use crate::estimate::{self, Preparation, WORTH_A_DRIVER};
use crate::family::Family;
use crate::finish::Finisher;
use crate::job::Job;
use crate::model::Model;
use crate::prepared::Prepared;
use crate::{Error, Method, NumberType, Place, Queue, Result, reduced};

/// The ordering may take this share of the time of the best other way before it gives up.
const ORDERING_BUDGET: f64 = 0.4;
/// The same, where routes have few edges. The shortcuts of most such graphs blow up, and those of the rest are quickly found.
const DOUBTFUL_ORDERING_BUDGET: f64 = 0.15;
/// Fewer origins than this are not worth sampling.
const SAMPLED_FROM: usize = 16;
/// A graph with more than this part of all possible edges is not worth listing just to look at it.
const DENSE_SHARE: usize = 8;
/// A dense matrix is not picked unless this many of them fit, since it is copied on its way.
const MATRICES_IN_MEMORY: u128 = 3;

#[derive(Clone, Debug)]
pub(crate) enum Way {
    /// Dijkstra's method, from the origins or from the destinations.
    Forward,
    Backward,
    /// The same, from a batch of origins at once.
    Together,
    /// The devices of the core and of the sweeps; `None` is the host.
    Elimination {
        core: Option<Queue>,
        sweeps: Option<Queue>,
        work: Preparation,
    },
    FloydWarshall {
        device: Option<Queue>,
        routes: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) way: Way,
    /// Wall times: before the first row, and for all rows.
    pub(crate) preparing: f64,
    pub(crate) rows: f64,
    /// The threads that the rows are worth.
    pub(crate) threads: usize,
}

impl Choice {
    pub(crate) fn seconds(&self) -> f64 {
        self.preparing + self.rows
    }

    pub(crate) fn uses_a_device(&self) -> bool {
        matches!(
            self.way,
            Way::FloydWarshall { device: Some(_), .. }
                | Way::Elimination { core: Some(_), .. }
                | Way::Elimination { sweeps: Some(_), .. }
        )
    }
}

fn fastest(choices: impl IntoIterator<Item = Option<Choice>>) -> Option<Choice> {
    choices.into_iter().flatten().min_by(|one, other| one.seconds().total_cmp(&other.seconds()))
}

fn seconds(choice: &Option<Choice>) -> f64 {
    choice.as_ref().map_or(f64::INFINITY, Choice::seconds)
}

/// The job's method, or Floyd-Warshall where rounding can decide whether a cycle is negative, and that fits.
pub(crate) fn method_for<C: Family>(job: &Job<'_>) -> Method {
    let model = job.model;
    let rounding_decides = model.survey.negative() && !model.is_whole();
    if job.method == Method::Auto && rounding_decides && has_room(model, model.nodes(), C::dense_bytes(model)) {
        return Method::FloydWarshall;
    }
    job.method
}

fn has_room(model: &Model, matrix_side: usize, cell_bytes: usize) -> bool {
    model.machine.fits(MATRICES_IN_MEMORY * (matrix_side as u128).pow(2) * cell_bytes as u128)
}

pub(crate) struct Chooser<'a, C: Family> {
    prepared: &'a Prepared<C>,
    job: &'a Job<'a>,
    method: Method,
    place: Place,
    sample: Sample,
}

impl<'a, C: Family> Chooser<'a, C> {
    pub(crate) fn new(prepared: &'a Prepared<C>, job: &'a Job<'a>, place: Place) -> Result<Self> {
        let (method, sample) = (method_for::<C>(job), Sample::typical(job.model.nodes()));
        let mut chooser = Self { prepared, job, method, place, sample };
        if chooser.allows(Method::Dijkstra) && job.sources.len() >= SAMPLED_FROM && chooser.is_sparse() {
            let reduced = prepared.reduced(job)?;
            chooser.sample = Sample::take(&reduced.forward, &Finisher::new(job, reduced.potentials.as_deref()))?;
        }
        Ok(chooser)
    }

    pub(crate) fn choose(&self) -> Result<Choice> {
        let forced = (self.place == Place::Device).then(|| self.job.model.machine.queue()).transpose()?;
        let size = match self.prepared.size() {
            Some(size) => Some(size),
            None => self.order_if_it_may_win(forced.as_ref())?,
        };
        let best = |device: Option<&Queue>| {
            fastest([self.without_elimination(device), size.and_then(|size| self.elimination(size, 0.0, device))])
        };
        let device = self.device_to_consider(forced.as_ref(), seconds(&best(None)));
        best(device.as_ref()).ok_or_else(|| self.why_nothing_runs())
    }

    /// The least time that the job could take on the host, without ordering the graph.
    pub(crate) fn best_hope(&self) -> f64 {
        seconds(&fastest([self.without_elimination(None), self.hoped_for_elimination(None)]))
    }

    fn without_elimination(&self, device: Option<&Queue>) -> Option<Choice> {
        let searches = self.dijkstra();
        let all_pairs = self.floyd_warshall(device, seconds(&searches));
        fastest([searches, all_pairs])
    }

    /// The elimination's size, unless ordering the graph is not worth trying, or overruns its budget.
    fn order_if_it_may_win(&self, forced: Option<&Queue>) -> Result<Option<Size>> {
        let (machine, rival) = (&self.job.model.machine, seconds(&self.without_elimination(forced)));
        let Some(hope) = self.hoped_for_elimination(forced).filter(|hope| hope.seconds() < rival) else {
            return Ok(None);
        };
        self.job.meter.expect(hope.seconds());
        let share = if self.sample.passes.is_some() { DOUBTFUL_ORDERING_BUDGET } else { ORDERING_BUDGET };
        let longer_budget = || {
            let device = self.device_to_consider(forced, rival);
            share * seconds(&self.without_elimination(device.as_ref()))
        };
        thread::scope(|scope| {
            // The drivers start meanwhile, if even that hope leaves the host with long sweeps.
            if self.is_worth_a_driver(hope.rows) && machine.threads > 1 {
                _ = thread::Builder::new().spawn_scoped(scope, || machine.optional_queue());
            }
            self.prepared.order(self.job, share * rival, &longer_budget)
        })
    }

    fn device_to_consider(&self, forced: Option<&Queue>, seconds_on_host: f64) -> Option<Queue> {
        match forced {
            None if self.is_worth_a_driver(seconds_on_host) => self.job.model.machine.optional_queue(),
            forced => forced.cloned(),
        }
    }

    fn is_worth_a_driver(&self, seconds_on_host: f64) -> bool {
        self.place == Place::Auto && self.method != Method::Dijkstra && seconds_on_host > WORTH_A_DRIVER
    }

    fn allows(&self, method: Method) -> bool {
        self.method == Method::Auto || self.method == method
    }

    fn is_sparse(&self) -> bool {
        let nodes = self.job.model.nodes();
        self.job.model.edges() <= nodes.saturating_mul(nodes) / DENSE_SHARE
    }

    /// A method that is forced is tried anyway, and then says what would fit.
    fn matrix_fits(&self, nodes: usize, cell_bytes: usize) -> bool {
        self.method != Method::Auto || has_room(self.job.model, nodes, cell_bytes)
    }

    /// A way whose rows take `one_row` of a thread each, beside storing their cells.
    fn choice(&self, way: Way, preparing: f64, one_row: f64, cells_a_row: f64, most_threads: usize) -> Choice {
        let work = self.job.sources.len() as f64 * (one_row + estimate::cells(cells_a_row));
        let threads = self.job.model.machine.threads_for(work).min(most_threads).max(1);
        Choice { way, preparing, rows: work / threads as f64, threads }
    }

    fn listing(&self) -> f64 {
        if self.prepared.is_listed() { 0.0 } else { estimate::listing(self.job.model.edges()) }
    }

    fn one_search(&self) -> f64 {
        estimate::search(self.job.model.nodes(), self.job.model.edges(), self.sample)
    }

    /// Finding a row's predecessors, for a method that has only lengths.
    fn one_tree(&self, lengths_show_routes: bool) -> f64 {
        let model = self.job.model;
        match (self.job.predecessors, lengths_show_routes && can_walk::<C>(model)) {
            (false, _) => 0.0,
            (true, true) => estimate::walk(model.nodes(), model.edges()),
            (true, false) => self.one_search(),
        }
    }

    /// Whether a device can hold a matrix. One that is forced is tried anyway, and then says why not.
    fn device_takes(&self, queue: &Queue, nodes: usize, number_type: NumberType) -> bool {
        let (limits, bytes) = (queue.limits(), (nodes as u128).pow(2) * number_type.bytes() as u128);
        let fits = bytes <= limits.max_allocation.into() && (limits.f64 || number_type != NumberType::F64);
        fits || (self.place == Place::Device && self.method != Method::Auto)
    }

    fn why_nothing_runs(&self) -> Error {
        let model = self.job.model;
        match (self.place, self.method) {
            (Place::Device, Method::Dijkstra) => Error::invalid("Dijkstra's method runs only on the host"),
            (Place::Device, _) if model.has_seconds() => Error::invalid("second costs are summed only on the host"),
            (Place::Device, _) => {
                cl_core::Error::unsupported("the device lacks the memory or the number type that this graph needs")
                    .into()
            }
            _ => Error::TooLarge {
                what: format!("a graph of {} nodes and {} edges", model.nodes(), model.edges()),
                needed: 2 * reduced::bytes::<C>(model),
                allowed: model.machine.memory(),
                remedy: format!(
                    "about {} edges would fit",
                    model.machine.memory() as usize / (2 * (4 + size_of::<C>()))
                ),
            },
        }
    }
}
