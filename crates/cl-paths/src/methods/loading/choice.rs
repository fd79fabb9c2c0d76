//! Picking the way to load trips.
//!
//! The way decides the last bits of every sum. So it is picked as if nothing were prepared, and for a fixed number of
//! threads.

use std::thread;

use cl_core::DeviceKind;
use cl_graph::Adjacency;

use super::lanes::LANES;
use super::trips::Trips;
use super::{brandes, host};
use crate::estimate::{self, Loading, PLANNED_THREADS, Sample, Size, WORTH_A_DRIVER_AS_PLANNED};
use crate::methods::dijkstra::sample::spread;
use crate::methods::dijkstra::search::Search;
use crate::methods::job::Job;
use crate::metric::counting::lengths::CountingLengths;
use crate::metric::counting::shortcuts::Shortcuts;
use crate::topology::forest::{Forest, triangle};
use crate::topology::shape::Budget;
use crate::{Error, Method, Place, Queue, Result};

/// The ordering may take this share of the time of Brandes' method before it gives up.
const ORDERING_BUDGET: f64 = 0.25;
/// A core is eliminated in no good order, and keeps about this part of its arcs.
const CORE_KEPT: usize = 4;
/// The rows whose searches stand for all, where there are `SAMPLED_FROM` or more.
const SAMPLES: usize = 4;
const SAMPLED_FROM: usize = 32;
/// A search that settles this part of the nodes is taken to reach them all.
const CUT_OFF: usize = 8;

pub(super) enum Way<'a> {
    Brandes,
    Sweep {
        /// The graph in the hierarchy's lengths, and the longest of those that counts.
        lists: &'a Adjacency<f64>,
        limit: f64,
        shortcuts: &'a Shortcuts,
        device: Option<Queue>,
        /// The seconds that handing the arcs' loads down to the edges takes. Counting their routes takes as long.
        unpacking: f64,
    },
}

/// How long a way's rows take.
#[derive(Clone, Copy)]
pub(super) struct Seconds {
    /// On one thread of the host.
    pub(super) alone: f64,
    pub(super) wall: f64,
}

impl Seconds {
    fn shared(alone: f64, tasks: usize) -> Self {
        Self { alone, wall: alone / estimate::threads_worth(alone).min(tasks).clamp(1, PLANNED_THREADS) as f64 }
    }
}

/// The best way, made ready.
pub(super) fn choose<'a>(job: &Job<'a>, trips: &Trips<'_>) -> Result<(Way<'a>, Seconds)> {
    let must_sweep = match (job.method, job.place) {
        (Method::FloydWarshall, _) => return Err(Error::invalid("Floyd-Warshall does not count routes")),
        (Method::Dijkstra, Place::Device) => return Err(Error::invalid("Dijkstra's method runs only on the host")),
        (method, place) => method == Method::Elimination || place == Place::Device,
    };
    let lengths = job.metric.counting_lengths()?;
    let (lists, limit) = match lengths {
        CountingLengths::Plain(lists, scale) if job.method != Method::Dijkstra => (lists, scale.limit(job.limit)),
        _ if must_sweep => {
            return Err(Error::invalid(
                "these costs span too wide a range for elimination; Dijkstra's method takes them",
            ));
        }
        _ => return by_brandes(job, searching(job, trips, lengths, Sample::typical(job.weights.nodes()))),
    };
    let searching = searching(job, trips, lengths, sample(job, trips, lists, limit)?);
    let rival = if must_sweep { f64::INFINITY } else { searching.wall };
    let planner = Planner { job, trips, rival };
    let Some(shortcuts) = planner.prepare(lists)? else { return by_brandes(job, searching) };

    // Where many routes tie, so many arcs are kept that searching may be the quicker way after all.
    let ((device, seconds), unpacking) =
        (planner.place(shortcuts)?, estimate::unpacking(shortcuts.arcs(), shortcuts.pairs_of_arcs()));
    if seconds.wall + 2.0 * unpacking >= rival || !planner.has_room(host::shared_bytes(shortcuts), shortcuts.arcs())? {
        return by_brandes(job, searching);
    }
    Ok((Way::Sweep { lists, limit, shortcuts, device, unpacking }, seconds))
}

fn by_brandes<'a>(job: &Job<'_>, seconds: Seconds) -> Result<(Way<'a>, Seconds)> {
    let (nodes, links) = (job.weights.nodes(), job.weights.links());
    job.metric.machine.require(job.weights.bytes() + brandes::bytes_a_thread(nodes, links), |_| {
        (format!("counting the routes among {nodes} nodes and {links} edges"), "use a smaller graph".to_owned())
    })?;
    Ok((Way::Brandes, seconds))
}

fn searching(job: &Job<'_>, trips: &Trips<'_>, lengths: &CountingLengths, sample: Sample) -> Seconds {
    let by_levels = matches!(lengths, CountingLengths::Plain(_, scale) if scale.only_length.is_some());
    let a_row = estimate::brandes(job.weights.nodes(), job.weights.links(), sample, by_levels);
    Seconds::shared(trips.rows.len() as f64 * a_row, trips.rows.len())
}

/// Runs the beginnings of a few searches.
fn sample(job: &Job<'_>, trips: &Trips<'_>, lists: &Adjacency<f64>, limit: f64) -> Result<Sample> {
    let (nodes, cut_off) = (lists.nodes(), lists.nodes() / CUT_OFF + 2);
    if trips.rows.len() < SAMPLED_FROM {
        return Ok(Sample::typical(nodes));
    }
    let turned = trips.is_turned.then(|| lists.reversed(0.0)).transpose()?;
    let lists = turned.as_ref().unwrap_or(lists);
    let (mut search, mut goals, mut settled, mut waiting) = (Search::lent(job)?, Vec::new(), 0, 0);
    for row in spread(SAMPLES, trips.rows.len()).map(|place| trips.rows[place]) {
        goals.clear();
        trips.each_of(row, |column, _| goals.push(trips.goal(column)));
        search.start([(trips.start(row), 0.0)], limit);
        search.reach(lists, Some(&goals), true, cut_off, &job.meter)?;
        settled += if search.settled.len() < cut_off { search.settled.len() } else { nodes };
        waiting += search.waiting();
    }
    let (share, frontier) = (settled as f64 / (SAMPLES * nodes) as f64, 2.0 * waiting as f64 / SAMPLES as f64);
    Ok(Sample { share, frontier, passes: None })
}

fn weighing(size: Size) -> f64 {
    estimate::fronts(size, size_of::<f64>(), PLANNED_THREADS)
}

struct Planner<'a, 'b> {
    job: &'b Job<'a>,
    trips: &'b Trips<'b>,
    /// The seconds that a sweep has to beat.
    rival: f64,
}

impl<'a> Planner<'a, '_> {
    /// The hierarchy, unless it is unlikely to pay or does not fit.
    fn prepare(&self, lists: &Adjacency<f64>) -> Result<Option<&'a Shortcuts>> {
        let Self { job, rival, .. } = *self;
        let (ordering, hoped_for) = estimate::hoped_for_ordering(lists.nodes(), lists.edges());
        if ordering + self.before_weighing(hoped_for, 0) >= rival {
            return Ok(None);
        }
        job.meter.expect(ordering + self.before_weighing(hoped_for, 0));
        thread::scope(|scope| {
            // The drivers start meanwhile, if the host would take long.
            if self.is_worth_a_driver(self.on_host(lists.edges()).wall) && job.metric.machine.threads() > 1 {
                _ = thread::Builder::new().spawn_scoped(scope, || job.metric.machine.optional_queue());
            }
            let Some(forest) = self.order(lists)? else { return Ok(None) };
            let size = forest.size_without_core();
            let seconds = self.before_weighing(size, forest.size.core);
            if seconds >= rival || !self.has_room(Shortcuts::bytes(size), size.arcs)? {
                return Ok(None);
            }
            job.meter.expect(seconds);
            let weigh = || Shortcuts::new(forest, lists, weighing(size), &job.metric.machine, &job.meter);
            job.metric.shortcuts.get_or_make(weigh).map(Some)
        })
    }

    /// If the sweep is forced, it is an error not to.
    fn has_room(&self, bytes: u128, arcs: usize) -> Result<bool> {
        if self.rival.is_finite() {
            return Ok(self.job.fits(bytes));
        }
        let describe = |_| (format!("an elimination with {arcs} shortcuts"), "Dijkstra's method needs none".to_owned());
        self.job.metric.machine.require(bytes, describe).map(|()| true)
    }

    fn order(&self, lists: &Adjacency<f64>) -> Result<Option<&'a Forest>> {
        let (job, machine, seconds) = (self.job, &*self.job.metric.machine, ORDERING_BUDGET * self.rival);
        let bytes = machine.room_beside(job.weights.bytes());
        let budget = Budget { on_host: seconds, with_devices: &|| seconds, bytes, threads: machine.threads() };
        // Only a new order reads the edges backwards.
        let backward = job.weights.topology.forest().is_none().then(|| lists.reversed(0.0)).transpose()?;
        let edges = [lists, backward.as_ref().unwrap_or(lists)];
        match job.weights.topology.forest_within(edges, &budget, &job.meter)? {
            None if self.rival.is_infinite() => Err(Error::TooLarge {
                what: format!("ordering {} nodes and {} edges", lists.nodes(), lists.edges()),
                needed: job.weights.bytes() + 2 * bytes,
                allowed: machine.allowed_with(job.weights.bytes()),
                remedy: "Dijkstra's method needs less".to_owned(),
            }),
            forest => Ok(forest),
        }
    }

    /// All that is still to do for an elimination of this size, which has eliminated a `core`, and is not yet pruned.
    fn before_weighing(&self, size: Size, core: usize) -> f64 {
        let kept = size.arcs.min(2 * self.job.weights.links() + triangle(core) / CORE_KEPT);
        weighing(size) + self.on_host(kept).wall + 2.0 * estimate::unpacking(2 * kept, size.work / 4.0)
    }

    /// The device that sweeps, if any, and how long that takes.
    fn place(&self, shortcuts: &Shortcuts) -> Result<(Option<Queue>, Seconds)> {
        let falling = if self.trips.is_turned { &shortcuts.up } else { &shortcuts.down };
        let (machine, arcs) = (&self.job.metric.machine, falling.edges());
        let on_host = self.on_host(arcs);
        let on_device = |queue: Queue| {
            let loading = self.loading(arcs, self.trips.columns.len());
            let wall = loading.on_device(self.trips.rows.len(), queue.limits(), !self.trips.are_one_each());
            (Some(queue), Seconds { wall, ..on_host })
        };
        if self.job.place == Place::Device {
            return Ok(on_device(machine.queue()?));
        }
        let gpu = self.is_worth_a_driver(on_host.wall).then(|| machine.optional_queue()).flatten();
        let gpu = gpu.filter(|queue| queue.limits().kind == DeviceKind::Gpu && queue.limits().f64);
        Ok(gpu.map(on_device).filter(|(_, seconds)| seconds.wall < on_host.wall).unwrap_or((None, on_host)))
    }

    fn is_worth_a_driver(&self, seconds_on_host: f64) -> bool {
        self.job.place == Place::Auto && seconds_on_host > WORTH_A_DRIVER_AS_PLANNED
    }

    /// With this many arcs down.
    fn on_host(&self, arcs: usize) -> Seconds {
        let batches = self.trips.rows.len().div_ceil(LANES);
        let a_lane = self.loading(arcs, host::goals_a_batch(self.trips)).on_host();
        Seconds::shared((batches * LANES) as f64 * a_lane, batches)
    }

    fn loading(&self, arcs: usize, goals: usize) -> Loading {
        Loading { nodes: self.job.weights.nodes(), arcs, goals }
    }
}
