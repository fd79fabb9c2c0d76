//! Distances and routes between single pairs of nodes.

use std::borrow::Cow;

use cl_graph::{Adjacency, memory};
use parking_lot::Mutex;

use super::batch::WIDTH;
use super::choice::way::{Choice, Way};
use super::dijkstra::search::Search;
use super::finish::Finisher;
use super::job::{Job, Routing, Wants};
use super::start::{all_pairs, in_the_best_way, plain_hierarchy};
use super::sweep::meet::{LazySweep, Meeting};
use super::trace::{Known, Tracer};
use crate::cache::Lent;
use crate::length::{Exact, Lane, LaneType};
use crate::metric::all_pairs::AllPairs;
use crate::metric::hierarchy::Hierarchy;
use crate::metric::prepared::Metric;
use crate::{Approach, Error, Method, NumberType, Query, Result, Total, parallel};

/// A task takes no more than this many seconds, unless one origin does.
const LONGEST_TASK: f64 = 1e-3;
/// A thread hands over what it has found after this many pairs.
const PAIRS_AT_ONCE: usize = 1024;

/// A route, in the user's nodes and edges.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Path {
    pub(crate) nodes: Vec<u32>,
    pub(crate) edges: Vec<usize>,
    pub(crate) along: Vec<f64>,
}

/// What was found for a pair that has a route within the limit.
pub(crate) struct Trip {
    pub(crate) pair: usize,
    pub(crate) distance: Total,
    /// Empty unless routes were asked for.
    pub(crate) path: Path,
}

pub(crate) type Take<'a> = &'a mut (dyn FnMut(Trip) + Send);

/// Calls `take` with each pair's trip, in any order and from any thread.
pub(crate) fn solve(
    metric: &Metric,
    [origins, destinations]: [&[usize]; 2],
    query: &Query<'_>,
    (cell_type, routing): (Option<NumberType>, Routing),
    take: Take<'_>,
) -> Result<Approach> {
    if origins.len() != destinations.len() {
        let (origins, destinations) = (origins.len(), destinations.len());
        return Err(Error::invalid(format!("there are {origins} origins for {destinations} destinations")));
    }
    let query = query.with_sources(origins).with_targets(destinations);
    let mut job = job_of_pairs(Job::new(metric, &query, Wants::Pairs, cell_type)?, routing)?;
    let (choice, passed_over_device) = in_the_best_way(&job, |choice| prepare(&job, choice).map(|()| choice.clone()))?;

    let reversed = matches!(choice.way, Way::Backward).then(|| metric.reversed()).transpose()?;
    if let Some(reversed) = &reversed {
        let query = query.with_sources(destinations).with_targets(origins);
        let turned = job_of_pairs(Job::new(reversed, &query, Wants::Pairs, cell_type)?, routing)?;
        job = turned.continuing(job);
    }
    job.meter.expect(choice.seconds());
    job.meter.begin(choice.seconds());
    let outlet = Outlet { is_turned: reversed.is_some(), taken: Mutex::new((take, None)) };
    let approach = match job.exact_lane() {
        LaneType::Wide => run::<i128>(&job, &choice, &outlet)?,
        _ => run::<f64>(&job, &choice, &outlet)?,
    };
    if let Some(([from, to], number_type)) = outlet.taken.into_inner().1 {
        return Err(Error::Overflow { from: from as usize, to: to as usize, number_type });
    }
    job.meter.finish();
    Ok(Approach { passed_over_device, ..approach })
}

/// Groups a job's pairs by origin, and leaves each origin and destination in it once.
fn job_of_pairs(mut job: Job<'_>, routing: Routing) -> Result<Job<'_>> {
    let mut partners = Adjacency::with_room(job.sources.len(), job.sources.len())?;
    let ends = job.sources.iter().zip(&*job.targets).enumerate();
    let mut pairs = memory::collected(ends.map(|(pair, (&from, &to))| (from, to, pair as u32)))?;
    pairs.sort_unstable();
    for of_origin in pairs.chunk_by(|one, other| one.0 == other.0) {
        of_origin.iter().for_each(|&(_, to, pair)| partners.push(to, pair));
        partners.close_node();
    }
    for nodes in [&mut job.sources, &mut job.targets].map(Cow::to_mut) {
        nodes.sort_unstable();
        nodes.dedup();
    }
    (job.partners, job.routing) = (Some(partners), routing);
    // Searches from the destinations would pick other routes among those that tie.
    job.depends_on_way = job.traces() && 2 * job.targets.len() < job.sources.len();
    Ok(job)
}

/// Does all that a device might fail at.
fn prepare(job: &Job<'_>, choice: &Choice) -> Result<()> {
    match (&choice.way, job.lane()) {
        (Way::Elimination { work, .. }, LaneType::Wide) => {
            job.metric.hierarchy::<i128>(work, None, &job.meter).map(drop)
        }
        (Way::Elimination { core, work, .. }, LaneType::U32) => {
            plain_hierarchy::<u32>(job, work, core.as_ref()).map(drop)
        }
        (Way::Elimination { core, work, .. }, LaneType::F32) => {
            plain_hierarchy::<f32>(job, work, core.as_ref()).map(drop)
        }
        (Way::Elimination { core, work, .. }, _) => plain_hierarchy::<f64>(job, work, core.as_ref()).map(drop),
        (Way::FloydWarshall { device }, lane) => {
            job.meter.begin(choice.preparing);
            match lane {
                LaneType::Wide => all_pairs::<i128>(job, device.as_ref()).map(drop),
                _ => all_pairs::<f64>(job, device.as_ref()).map(drop),
            }
        }
        // A negative cycle is named in the user's direction.
        _ => job.metric.potentials(&job.meter).map(drop),
    }
}

fn run<C: Exact>(job: &Job<'_>, choice: &Choice, outlet: &Outlet<'_>) -> Result<Approach> {
    match &choice.way {
        Way::FloydWarshall { device } => {
            let all_pairs = all_pairs::<C>(job, device.as_ref())?;
            let probe = || Ok(MatrixRow { all_pairs, lengths: memory::filled(job.weights.nodes(), C::FAR)? });
            by_origin(&all_pairs.finisher(job)?, choice, all_pairs.shows_routes(job), outlet, probe)?;
            Ok(all_pairs.approach.clone())
        }
        Way::Elimination { work, .. } => {
            let (metric, meter) = (job.metric, &job.meter);
            match job.lane() {
                LaneType::U32 => in_hierarchy(metric.hierarchy::<u32>(work, None, meter)?, job, choice, outlet),
                LaneType::F32 => in_hierarchy(metric.hierarchy::<f32>(work, None, meter)?, job, choice, outlet),
                _ => in_hierarchy(metric.hierarchy::<C>(work, None, meter)?, job, choice, outlet),
            }?;
            Ok(Approach::on_host(Method::Elimination))
        }
        _ => {
            by_origin(&Finisher::new(job)?, choice, true, outlet, || Search::<C>::lent(job))?;
            Ok(Approach::on_host(Method::Dijkstra))
        }
    }
}

/// The lowest ends whose distance overflows, and the type that it overflows.
type Overflow = ([u32; 2], NumberType);

/// Where the threads hand their trips over.
struct Outlet<'a> {
    /// Whether they are of the reversed graph.
    is_turned: bool,
    taken: Mutex<(Take<'a>, Option<Overflow>)>,
}

impl Outlet<'_> {
    /// Empties `trips`, which are what was found for this many `pairs`.
    fn hand_over(&self, finisher: &Finisher<'_>, trips: &mut Vec<([u32; 2], Trip)>, pairs: usize) -> Result<()> {
        let (take, lowest) = &mut *self.taken.lock();
        for (mut ends, mut trip) in trips.drain(..) {
            if self.is_turned {
                ends.reverse();
                trip.path.nodes.reverse();
                trip.path.edges.reverse();
            }
            match finisher.overflowed_type(trip.distance) {
                Some(number_type) if lowest.is_none_or(|(lowest, _)| ends < lowest) => {
                    *lowest = Some((ends, number_type))
                }
                _ => take(trip),
            }
        }
        finisher.job.meter.advance(pairs as f64 / partners(finisher.job).edges() as f64)
    }
}

fn partners<'a>(job: &'a Job<'_>) -> &'a Adjacency<u32> {
    job.partners.as_ref().expect("the job is one of pairs")
}

/// Lengths from one origin at a time.
trait Probe<C> {
    fn start(&mut self, finisher: &Finisher<'_>, source: u32, goals: &[u32]) -> Result<()>;

    /// It is right for the goals, and for every node on a shortest route to one.
    fn length(&mut self, node: u32) -> C;
}

impl<C: Exact> Probe<C> for Lent<'_, Search<C>> {
    fn start(&mut self, finisher: &Finisher<'_>, source: u32, goals: &[u32]) -> Result<()> {
        let job = finisher.job;
        Search::start(self, [(job.start_of(source), C::ZERO)], finisher.bound_from(source));
        self.reach(&job.metric.lists()?.forward, Some(goals), job.traces(), usize::MAX, &job.meter)
    }

    fn length(&mut self, node: u32) -> C {
        self.lengths[node as usize]
    }
}

struct MatrixRow<'a, C> {
    all_pairs: &'a AllPairs<C>,
    lengths: Vec<C>,
}

impl<C: Exact> Probe<C> for MatrixRow<'_, C> {
    fn start(&mut self, finisher: &Finisher<'_>, source: u32, _: &[u32]) -> Result<()> {
        (self.all_pairs.read_row)(finisher.job.start_of(source), &mut self.lengths);
        Ok(())
    }

    fn length(&mut self, node: u32) -> C {
        self.lengths[node as usize]
    }
}

impl<L: Lane> Probe<L::Exact> for LazySweep<'_, L> {
    fn start(&mut self, finisher: &Finisher<'_>, source: u32, _: &[u32]) -> Result<()> {
        LazySweep::start(self, finisher.job.start_of(source))
    }

    fn length(&mut self, node: u32) -> L::Exact {
        LazySweep::length(self, node)
    }
}

fn by_origin<C: Exact, P: Probe<C> + Send>(
    finisher: &Finisher<'_>,
    choice: &Choice,
    lengths_show_routes: bool,
    outlet: &Outlet<'_>,
    make_probe: impl Fn() -> Result<P>,
) -> Result<()> {
    let origins = finisher.job.sources.len();
    let rows_a_task =
        if outlet.is_turned { 1 } else { ((LONGEST_TASK / choice.one_row) as usize).clamp(1, origins.max(1)) };
    let mut probes = (0..choice.threads).map(|_| make_probe()).collect::<Result<Vec<_>>>()?;
    parallel::share(&mut probes, (0..origins).step_by(rows_a_task), |probe, first| {
        (first..origins.min(first + rows_a_task))
            .try_for_each(|row| from_origin(finisher, row, probe, lengths_show_routes, outlet))
    })
}

fn from_origin<C: Exact>(
    finisher: &Finisher<'_>,
    row: usize,
    probe: &mut dyn Probe<C>,
    lengths_show_routes: bool,
    outlet: &Outlet<'_>,
) -> Result<()> {
    let (job, mut trips) = (finisher.job, Vec::new());
    let (source, span) = (job.sources[row], partners(job).span(row as u32));
    let (goals, pairs) = (&partners(job).ends()[span.clone()], &partners(job).values()[span]);
    probe.start(finisher, source, goals)?;
    for (goals, pairs) in goals.chunks(PAIRS_AT_ONCE).zip(pairs.chunks(PAIRS_AT_ONCE)) {
        for (&target, &pair) in goals.iter().zip(pairs) {
            let Some(distance) = finisher.distance(source, target, probe.length(target)) else { continue };
            let mut length_of = |node| probe.length(node);
            let known = if lengths_show_routes { Known::OnRequest(&mut length_of) } else { Known::Nothing };
            let path = if job.traces() { path(job, [source, target], known)? } else { Path::default() };
            trips.push(([source, target], Trip { pair: pair as usize, distance, path }));
        }
        outlet.hand_over(finisher, &mut trips, goals.len())?;
    }
    Ok(())
}

fn path<C: Exact>(job: &Job<'_>, [source, target]: [u32; 2], known: Known<'_, C>) -> Result<Path> {
    let (weights, lists, mut tracer) = (job.weights, job.metric.lists()?, Tracer::lent(job)?);
    let tree = tracer.trace(job, lists, job.start_of(source), Some(&[target]), known)?;
    let links = || std::iter::successors(tree.link(target), |&(before, _)| tree.link(before));
    let count = links().count();
    let (mut nodes, mut edges) = (memory::reserved(count + 1)?, memory::reserved(count)?);
    nodes.push(target);
    // An ends-only node's free edge to itself is none of the user's.
    for (before, edge) in links().filter_map(|(before, at)| Some((before, lists.edge(weights, before, at)?))) {
        nodes.push(weights.topology.original(before));
        edges.push(edge);
    }
    nodes.reverse();
    edges.reverse();
    let along = tree.sums(target).iter().zip(&weights.along_units).map(|(sum, units)| sum / units.factor).collect();
    Ok(Path { nodes, edges, along })
}

fn in_hierarchy<L: Lane>(hierarchy: &Hierarchy<L>, job: &Job<'_>, choice: &Choice, outlet: &Outlet<'_>) -> Result<()> {
    let finisher = Finisher::new(job)?;
    if job.traces() {
        return by_origin(&finisher, choice, true, outlet, || LazySweep::new(hierarchy, &job.metric.scratch));
    }
    let mut pairs = by_ranks(job, &hierarchy.ranks)?;
    let band = (pairs.len() * WIDTH).isqrt().next_multiple_of(WIDTH).max(WIDTH);
    let mut meetings = (0..choice.threads).map(|_| Meeting::new(hierarchy)).collect::<Result<Vec<_>>>()?;
    parallel::share(&mut meetings, pairs.chunks_mut(band), |meeting, pairs| {
        sort_by_target(pairs);
        let mut trips = Vec::new();
        for batch in pairs.chunks(WIDTH) {
            for (&(_, ends, pair), length) in batch.iter().zip(meeting.lengths(batch.iter().map(|&(ranks, ..)| ranks))?)
            {
                let trip = |distance| (ends, Trip { pair: pair as usize, distance, path: Path::default() });
                trips.extend(finisher.distance(ends[0], ends[1], length.widen()).map(trip));
            }
            outlet.hand_over(&finisher, &mut trips, batch.len())?;
        }
        Ok(())
    })
}

/// The ranks of a pair's ends, their nodes, and the pair's number.
type RankedPair = ([u32; 2], [u32; 2], u32);

/// Nodes of nearby rank share most of their way up, so each batch is to be a small square of the table of all ranks.
fn by_ranks(job: &Job<'_>, ranks: &[u32]) -> Result<Vec<RankedPair>> {
    let ranks = |[from, to]: [u32; 2]| [job.start_of(from), to].map(|node| ranks[node as usize]);
    let mut pairs = memory::reserved(partners(job).edges())?;
    for (&from, row) in job.sources.iter().zip(0..) {
        pairs.extend(partners(job).edges_from(row).map(|(to, pair)| (ranks([from, to]), [from, to], pair)));
    }
    pairs.sort_unstable_by_key(|&(ranks, ..)| ranks);
    Ok(pairs)
}

fn sort_by_target(pairs: &mut [RankedPair]) {
    pairs.sort_unstable_by_key(|&([_, target], ..)| target);
}
