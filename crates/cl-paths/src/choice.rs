//! Picking the way to answer a job: each way that is allowed and fits gets an estimate, and the least wins.
//!
//! Looking costs time too. So the graph is ordered for elimination only if that might win, and within a budget; and the
//! drivers are listed only if the host would take long.

use std::thread;

use cl_core::DeviceKind;

use crate::batch::WIDTH;
use crate::dijkstra::{self, Sample};
use crate::elimination::Size;
use crate::engine::Engine;
use crate::estimate::{self, Preparation, WORTH_A_DRIVER};
use crate::family::Family;
use crate::finish::Finisher;
use crate::job::Job;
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

pub(crate) struct Chooser<'a, C: Family> {
    engine: &'a Engine<C>,
    job: &'a Job<'a>,
    method: Method,
    place: Place,
    sample: Sample,
}

impl<'a, C: Family> Chooser<'a, C> {
    pub(crate) fn new(engine: &'a Engine<C>, job: &'a Job<'a>, place: Place) -> Result<Self> {
        let model = job.model;
        let mut chooser = Self { engine, job, method: job.method, place, sample: Sample::typical(model.nodes()) };
        let rounding_decides = model.survey.negative() && !model.is_whole();
        if job.method == Method::Auto && rounding_decides && chooser.matrix_fits(model.nodes(), C::dense_bytes(model)) {
            chooser.method = Method::FloydWarshall;
        }
        if chooser.allows(Method::Dijkstra) && job.sources.len() >= SAMPLED_FROM && chooser.is_sparse() {
            let reduced = engine.reduced(job)?;
            chooser.sample = Sample::take(&reduced.forward, &Finisher::new(job, reduced.potentials.as_deref()))?;
        }
        Ok(chooser)
    }

    pub(crate) fn method(&self) -> Method {
        self.method
    }

    pub(crate) fn choose(&self) -> Result<Choice> {
        let machine = &self.job.model.machine;
        let forced = (self.place == Place::Device).then(|| machine.queue()).transpose()?;
        let best_other = |device: Option<&Queue>| fastest([self.dijkstra(), self.floyd_warshall(device)]);
        let device_for = |on_host: f64| {
            forced.clone().or_else(|| self.is_worth_a_driver(on_host).then(|| machine.optional_queue()).flatten())
        };

        let (other, hope) = (seconds(&best_other(forced.as_ref())), self.hoped_for_elimination(forced.as_ref()));
        let mut size = self.engine.size();
        if size.is_none() && seconds(&hope) < other {
            self.job.meter.expect(seconds(&hope));
            size = thread::scope(|scope| {
                // The drivers start meanwhile, if even that hope leaves the host with long sweeps.
                if hope.as_ref().is_some_and(|hope| self.is_worth_a_driver(hope.rows)) && machine.threads > 1 {
                    _ = thread::Builder::new().spawn_scoped(scope, || machine.optional_queue());
                }
                let share = if self.sample.passes.is_some() { DOUBTFUL_ORDERING_BUDGET } else { ORDERING_BUDGET };
                let longer_budget = || share * seconds(&best_other(device_for(other).as_ref()));
                self.engine.order(self.job, share * other, &longer_budget)
            })?;
        }
        let best = |device: Option<&Queue>| {
            fastest([best_other(device), size.and_then(|size| self.elimination(size, 0.0, device))])
        };
        best(device_for(seconds(&best(None))).as_ref()).ok_or_else(|| self.why_nothing_runs())
    }

    /// The least time that the job could take on the host, without ordering the graph.
    pub(crate) fn best_hope(&self) -> f64 {
        seconds(&fastest([self.dijkstra(), self.floyd_warshall(None), self.hoped_for_elimination(None)]))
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
        let bytes = (nodes as u128).pow(2) * cell_bytes as u128;
        self.method != Method::Auto || self.job.model.machine.fits(MATRICES_IN_MEMORY * bytes)
    }

    /// A way whose rows take `one_row` of a thread each, beside storing their cells.
    fn choice(&self, way: Way, preparing: f64, one_row: f64, cells_a_row: f64, most_threads: usize) -> Choice {
        let work = self.job.sources.len() as f64 * (one_row + estimate::cells(cells_a_row));
        let threads = self.job.model.machine.threads_for(work).min(most_threads).max(1);
        Choice { way, preparing, rows: work / threads as f64, threads }
    }

    fn listing(&self) -> f64 {
        if self.engine.is_listed() { 0.0 } else { estimate::listing(self.job.model.edges()) }
    }

    fn one_search(&self) -> f64 {
        estimate::search(self.job.model.nodes(), self.job.model.edges(), self.sample)
    }

    /// Finding a row's predecessors, for a method that has only lengths.
    fn one_tree(&self, lengths_show_routes: bool) -> f64 {
        let model = self.job.model;
        match (self.job.predecessors, lengths_show_routes && dijkstra::can_walk::<C>(model)) {
            (false, _) => 0.0,
            (true, true) => estimate::walk(model.nodes(), model.edges()),
            (true, false) => self.one_search(),
        }
    }

    fn dijkstra(&self) -> Option<Choice> {
        let (job, model) = (self.job, self.job.model);
        let list_fits = self.method != Method::Auto || model.machine.fits(2 * reduced::bytes::<C>(model));
        if !self.allows(Method::Dijkstra) || self.place == Place::Device || !list_fits {
            return None;
        }
        let (rows, columns) = (job.sources.len(), job.targets.len());
        let cells = columns as f64 * if job.cell_type.is_none() { self.sample.share } else { 1.0 };
        let forward = self.choice(Way::Forward, self.listing(), self.one_search(), cells, rows);

        let held = rows.min(model.nodes()) as u128 * columns as u128 * size_of::<C>() as u128;
        let backward = (!job.predecessors && 2 * columns < rows && model.machine.fits(4 * held)).then(|| {
            let searches = estimate::search(model.nodes(), model.edges(), Sample { share: 1.0, ..self.sample });
            let preparing =
                2.0 * estimate::listing(model.edges()) + searches * columns.div_ceil(model.machine.threads) as f64;
            self.choice(Way::Backward, preparing, 0.0, 4.0 * columns as f64, rows)
        });
        let together = self.sample.passes.zip(C::together_bytes(model)).map(|(passes, lane_bytes)| {
            let one_row = estimate::together(model.nodes(), model.edges(), passes, lane_bytes) + self.one_tree(true);
            self.choice(Way::Together, 0.0, one_row, columns as f64, rows.div_ceil(WIDTH))
        });
        fastest([Some(forward), backward, together])
    }

    fn floyd_warshall(&self, device: Option<&Queue>) -> Option<Choice> {
        let (job, model, nodes) = (self.job, self.job.model, self.job.model.nodes());
        // A closer look takes a pass over the graph, to find its number type.
        let on_host = estimate::dense_updates(size_of::<u16>(), (nodes as f64).powi(3)) / model.machine.threads as f64;
        let at_best =
            device.map_or(on_host, |queue| estimate::dense_on_device(queue.limits(), nodes, size_of::<u16>(), false));
        if !self.allows(Method::FloydWarshall)
            || (at_best.min(on_host) > seconds(&self.dijkstra()) && !self.engine.has_all_pairs())
        {
            return None;
        }
        let option = |device: Option<&Queue>, routes: bool, solving: f64| {
            let is_solved = self.engine.all_pairs(device.is_some(), routes).is_some();
            let listing = if job.predecessors && !routes { self.listing() } else { 0.0 };
            let tree = if routes { 0.0 } else { self.one_tree(!model.survey.negative()) };
            let (way, cells) = (Way::FloydWarshall { device: device.cloned(), routes }, job.targets.len() + nodes / 4);
            self.choice(way, listing + if is_solved { 0.0 } else { solving }, tree, cells as f64, job.sources.len())
        };

        let bytes = C::dense_bytes(model);
        let on_host = (self.place != Place::Device && self.matrix_fits(nodes, bytes)).then(|| {
            let solving =
                estimate::dense_updates(bytes, (nodes as f64).powi(3)) + estimate::cells((nodes as f64).powi(2));
            option(None, false, solving / model.machine.threads_for(solving / 4.0) as f64)
        });
        // What a device has already solved costs nothing more, however small the job.
        let solved = self.engine.all_pairs(true, false).filter(|_| self.place != Place::Host);
        let device = device.cloned().or_else(|| solved.and_then(|_| model.machine.queue().ok()));
        let on_device = |routes: bool| {
            let (queue, number_type) = (device.as_ref().filter(|_| !model.has_seconds())?, model.number_type());
            let cell_bytes = number_type.bytes() + if routes { size_of::<u32>() } else { 0 };
            let solving = estimate::dense_on_device(queue.limits(), nodes, number_type.bytes(), routes);
            (self.device_takes(queue, nodes, number_type) && self.matrix_fits(nodes, cell_bytes))
                .then(|| option(Some(queue), routes, estimate::driver(queue.limits()) + solving))
        };
        fastest([on_host, on_device(false), on_device(true).filter(|_| job.predecessors)])
    }

    /// Whether a device can hold a matrix. One that is forced is tried anyway, and then says why not.
    fn device_takes(&self, queue: &Queue, nodes: usize, number_type: NumberType) -> bool {
        let (limits, bytes) = (queue.limits(), (nodes as u128).pow(2) * number_type.bytes() as u128);
        let fits = bytes <= limits.max_allocation.into() && (limits.f64 || number_type != NumberType::F64);
        fits || (self.place == Place::Device && self.method != Method::Auto)
    }

    fn hoped_for_elimination(&self, device: Option<&Queue>) -> Option<Choice> {
        let (ordering, size) = estimate::hoped_for_ordering(self.job.model.nodes(), self.job.model.edges());
        match self.engine.size() {
            Some(size) => self.elimination(size, 0.0, device),
            None => self.elimination(size, ordering + self.listing(), device),
        }
    }

    fn elimination(&self, size: Size, ordering: f64, device: Option<&Queue>) -> Option<Choice> {
        let (job, model) = (self.job, self.job.model);
        let is_worth_a_look = self.method == Method::Elimination || self.is_sparse() || self.engine.size().is_some();
        if !self.allows(Method::Elimination) || !is_worth_a_look {
            return None;
        }
        let (lane_bytes, lane_type) = C::lane(model);
        let arcs_fit = self.method != Method::Auto || model.machine.fits(4 * size.arcs as u128 * lane_bytes as u128);
        if !arcs_fit || !self.matrix_fits(size.core, lane_bytes) {
            return None;
        }
        let is_forced = self.place == Place::Device;
        let device = device.filter(|queue| {
            let suits = is_forced || queue.limits().kind == DeviceKind::Gpu;
            suits && lane_type.is_some_and(|lane_type| self.device_takes(queue, size.core, lane_type))
        });

        let columns = if job.predecessors { model.nodes() } else { job.targets.len() };
        let sweep = estimate::Sweep { nodes: model.nodes(), edges: model.edges(), columns, lane_bytes };
        let summed = job.cell_type.is_none() && !model.survey.negative() && lane_type.is_some();
        let cells = if summed { 0.0 } else { columns as f64 };
        let option = |core: Option<&Queue>, sweeps: Option<&Queue>| {
            let on_host =
                estimate::dense_updates(lane_bytes, (size.core as f64).powi(3)) / model.machine.threads as f64;
            let work = Preparation {
                fronts: estimate::fronts(size, lane_bytes, model.machine.threads),
                core: core
                    .map_or(on_host, |queue| estimate::dense_on_device(queue.limits(), size.core, lane_bytes, false)),
            };
            let work = if self.engine.is_eliminated() { Preparation::default() } else { work };
            let driver = core.or(sweeps).map_or(0.0, |queue| estimate::driver(queue.limits()));
            let steps = estimate::listing(model.nodes() + model.edges()) * if sweeps.is_some() { 4.0 } else { 0.5 };
            let preparing = ordering + work.fronts + work.core + driver + steps;

            let way = Way::Elimination { core: core.cloned(), sweeps: sweeps.cloned(), work };
            let one_row = self.one_tree(true) + if sweeps.is_some() { sweep.rise() } else { sweep.on_host(size) };
            let mut choice = self.choice(way, preparing, one_row, cells, job.sources.len().div_ceil(WIDTH));
            if let Some(queue) = sweeps {
                choice.rows += job.sources.len() as f64 * sweep.on_device(size, queue.limits(), !summed);
            }
            choice
        };
        let mixed = [(None, None), (device, None), (None, device)].into_iter().filter(|_| !is_forced);
        fastest(mixed.chain(device.map(|_| (device, device))).map(|(core, sweeps)| Some(option(core, sweeps))))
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
