//! Searches within a limit, from a batch of origins that are neighbours and so share most of their reach.
//!
//! One search from all of them finds the *region* that any reaches. The batch then passes over a small copy of it
//! [together](super::together), in the order of that search.

use std::collections::VecDeque;

use cl_graph::{Adjacency, memory};

use super::sample::spread;
use super::search::Search;
use super::together::Passes;
use crate::length::Length;
use crate::methods::batch::{WIDTH, turn};
use crate::methods::finish::Finisher;
use crate::methods::job::Job;
use crate::methods::row::{Row, Solver};
use crate::methods::sweep::lanes::PlainLane;
use crate::{Approach, Method, Result, parallel};

/// A cluster looks for its origins among this many times the nodes that would hold them, if they lay evenly.
const SEARCHED_SHARE: usize = 4;
/// The clusters whose regions stand for all.
const SAMPLES: usize = 4;
/// The lanes that are turned into rows at a time.
const TURNED: usize = 8;
const NO_ORIGIN: u32 = 0;
const UNCLUSTERED: u32 = u32::MAX;

/// Origins that lie close together, up to a batch of them in each cluster.
struct Clusters {
    /// For each node, `NO_ORIGIN`, `UNCLUSTERED`, or its cluster.
    of_node: Vec<u32>,
    /// The last cluster that has looked at each node.
    seen_by: Vec<u32>,
    count: u32,
    most_seen: usize,
}

impl Clusters {
    fn new(job: &Job<'_>) -> Result<Self> {
        let nodes = job.weights.nodes();
        let mut of_node = memory::zeroed(nodes)?;
        job.sources.iter().for_each(|&source| of_node[job.start_of(source) as usize] = UNCLUSTERED);
        let most_seen = SEARCHED_SHARE * WIDTH * nodes.div_ceil(job.sources.len());
        Ok(Self { of_node, seen_by: memory::zeroed(nodes)?, count: NO_ORIGIN, most_seen })
    }

    /// Makes a cluster of the unclustered origins that are fewest edges from a start, and returns them.
    fn grow(&mut self, graph: &Adjacency<f64>, start: u32) -> Vec<u32> {
        self.count += 1;
        self.seen_by[start as usize] = self.count;
        let (mut members, mut queue, mut seen) = (Vec::new(), VecDeque::from([start]), 1);
        while let Some(node) = queue.pop_front().filter(|_| members.len() < WIDTH) {
            if self.of_node[node as usize] == UNCLUSTERED {
                self.of_node[node as usize] = self.count;
                members.push(node);
            }
            for &next in graph.neighbours(node).iter().take(self.most_seen.saturating_sub(seen)) {
                if std::mem::replace(&mut self.seen_by[next as usize], self.count) != self.count {
                    seen += 1;
                    queue.push_back(next);
                }
            }
        }
        members
    }
}

/// Searches from all of `starts` at once.
fn find_region(search: &mut Search<f64>, starts: &[u32], finisher: &Finisher<'_>, most: usize) -> Result<f64> {
    let job = finisher.job;
    let bounds = starts.iter().map(|&start| finisher.bound_from::<f64>(job.weights.topology.original(start)));
    let bound = bounds.fold(f64::NEG_INFINITY, f64::max);
    search.start(starts.iter().map(|&start| (start, 0.0)), bound);
    search.reach(&job.metric.lists()?.forward, None, false, most, &job.meter)?;
    Ok(bound)
}

/// The nodes of a region, for each of its origins. `None` if regions are a large part of the graph.
pub(crate) fn nodes_an_origin(finisher: &Finisher<'_>) -> Result<Option<f64>> {
    let job = finisher.job;
    let (mut clusters, mut search, mut origins, mut nodes) = (Clusters::new(job)?, Search::lent(job)?, 0, 0);
    for row in spread(SAMPLES, job.sources.len()) {
        let starts = clusters.grow(&job.metric.lists()?.forward, job.start_of(job.sources[row]));
        find_region(&mut search, &starts, finisher, job.weights.nodes() / 4)?;
        if search.waiting() > 0 {
            return Ok(None);
        }
        (origins, nodes) = (origins + starts.len(), nodes + search.settled.len());
    }
    Ok(Some(nodes as f64 / origins as f64))
}

pub(crate) struct Nearby<'a, L> {
    graph: &'a Adjacency<f64>,
    finisher: Finisher<'a>,
    cluster_of: Vec<u32>,
    workers: Vec<Worker<L>>,
}

struct Worker<L> {
    passes: Passes<L>,
    /// For each node, one more than its place in the region, or zero.
    places: Vec<u32>,
    turned: Vec<f64>,
}

impl<'a, L: PlainLane> Nearby<'a, L> {
    pub(crate) fn new(finisher: Finisher<'a>, threads: usize) -> Result<Self> {
        let job = finisher.job;
        let (graph, mut clusters) = (&*job.metric.lists()?.forward, Clusters::new(job)?);
        for start in job.sources.iter().map(|&source| job.start_of(source)) {
            if clusters.of_node[start as usize] == UNCLUSTERED {
                clusters.grow(graph, start);
            }
        }
        let worker =
            || Ok(Worker { passes: Passes::new(), places: memory::zeroed(graph.nodes())?, turned: Vec::new() });
        let workers = (0..threads).map(|_| worker()).collect::<Result<_>>()?;
        Ok(Self { graph, finisher, cluster_of: clusters.of_node, workers })
    }
}

impl<L: PlainLane> Solver for Nearby<'_, L> {
    fn approach(&self) -> Approach {
        Approach { variant: Some("nearby"), ..Approach::on_host(Method::Dijkstra) }
    }

    fn rows_at_once(&self) -> usize {
        WIDTH * self.workers.len()
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        let Self { graph, finisher, cluster_of, workers } = self;
        let cluster = |row: &Row<'_>| cluster_of[finisher.job.start_of(row.source) as usize];
        rows.sort_unstable_by_key(|row| (cluster(row), row.source));
        let batches =
            rows.chunk_by_mut(|one, other| cluster(one) == cluster(other)).flat_map(|rows| rows.chunks_mut(WIDTH));
        parallel::share(workers, batches, |worker, batch| {
            worker.complete(graph, finisher, batch)?;
            finisher.job.count_rows(batch.len())
        })
    }
}

impl<L: PlainLane> Worker<L> {
    fn complete(&mut self, graph: &Adjacency<f64>, finisher: &Finisher<'_>, batch: &mut [Row<'_>]) -> Result<()> {
        let (job, mut search) = (finisher.job, Search::lent(finisher.job)?);
        let mut starts: Vec<u32> = batch.iter().map(|row| job.start_of(row.source)).collect();
        let bound = find_region(&mut search, &starts, finisher, usize::MAX)?;
        let region = self.cut_out(graph, &search.settled, &mut starts)?;
        let ceiling = if job.weights.units.is_exact { bound + 1.0 } else { bound.next_up() };
        self.passes.run(&region, &starts, Some(L::narrow(ceiling)), &job.meter)?;

        let (mut places, mut columns) = (Vec::new(), Vec::new());
        job.each_column(&search.settled, |place, column| {
            places.push(place as u32);
            columns.push(column);
        })?;
        let pitch = places.len().max(1);
        memory::grow(&mut self.turned, TURNED * pitch)?;
        self.turned.resize(TURNED * pitch, f64::FAR);
        for (first_lane, rows) in (0..).step_by(TURNED).zip(batch.chunks_mut(TURNED)) {
            turn(&self.passes.lengths, &places, first_lane, &mut self.turned, pitch);
            for (row, lengths) in rows.iter_mut().zip(self.turned.chunks(pitch)) {
                finisher.put_listed(row, &columns, &lengths[..columns.len()])?;
            }
        }
        Ok(())
    }

    /// The edges among `nodes`, which are numbered by their places there. It renumbers `starts` too.
    fn cut_out(&mut self, graph: &Adjacency<f64>, nodes: &[u32], starts: &mut [u32]) -> Result<Adjacency<f64>> {
        let mut region = Adjacency::with_room(nodes.len(), nodes.iter().map(|&node| graph.span(node).len()).sum())?;
        (1..).zip(nodes).for_each(|(place, &node)| self.places[node as usize] = place);
        for &node in nodes {
            for (next, length) in graph.edges_from(node) {
                self.places[next as usize].checked_sub(1).inspect(|&place| region.push(place, length));
            }
            region.close_node();
        }
        starts.iter_mut().for_each(|start| *start = self.places[*start as usize] - 1);
        nodes.iter().for_each(|&node| self.places[node as usize] = 0);
        Ok(region)
    }
}
