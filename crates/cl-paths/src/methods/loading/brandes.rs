//! Brandes' method: a search from each origin, whose demand then flows back along the edges that continue a shortest
//! route. It costs only what the searches touch.

use std::ops::Range;

use cl_graph::{Adjacency, memory};

use super::tally::Tally;
use super::trips::Trips;
use crate::length::{Exact, Pair};
use crate::methods::dijkstra::search::Search;
use crate::methods::job::Job;
use crate::metric::counting::count::{Count, MOST_PLAIN, Scaled};
use crate::metric::counting::lengths::{CountingLengths, wide_limit};
use crate::{Result, parallel};

/// The rows are summed in parts that do not depend on the threads: this many, or more of `LONGEST_PART`.
const PARTS: usize = 256;
const LONGEST_PART: usize = 64;
const NOT_SETTLED: u32 = u32::MAX;

/// What a thread keeps for each node, and for each link.
pub(super) fn bytes_a_thread(nodes: usize, links: usize) -> u128 {
    72 * nodes as u128 + 20 * links as u128
}

/// Whether it pays to search from the destinations.
pub(super) fn goes_backward(trips: &Trips<'_>) -> bool {
    2 * trips.columns.len() < trips.rows.len()
}

/// `seconds` is one thread's time for it all.
pub(super) fn load(job: &Job<'_>, trips: &Trips<'_>, seconds: f64) -> Result<Tally> {
    let each = bytes_a_thread(job.weights.nodes(), job.weights.links());
    let threads = job.threads_with_room(job.metric.machine.threads_for(seconds), each, each);
    match job.metric.counting_lengths()? {
        CountingLengths::Plain(lists, scale) => either_way(job, trips, lists, scale.limit(job.limit), threads),
        CountingLengths::Wide(lists, units) => {
            either_way(job, trips, lists, wide_limit(job.weights, job.limit, *units), threads)
        }
        CountingLengths::Rounded(lists) => {
            either_way(job, trips, lists, Pair::new(job.limit.length, 0, f64::MAX), threads)
        }
    }
}

fn either_way<C: Exact>(
    job: &Job<'_>,
    trips: &Trips<'_>,
    lists: &Adjacency<C>,
    limit: C,
    threads: usize,
) -> Result<Tally> {
    let backward = goes_backward(trips).then(|| Ok::<_, crate::Error>((trips.turned()?, lists.reversed(C::ZERO)?)));
    let backward = backward.transpose()?;
    let (trips, searched) = backward.as_ref().map_or((trips, lists), |(trips, lists)| (trips, lists));
    let new_search = || -> Result<SearchFrom<'_>> {
        let mut search = Search::<C>::lent(job)?;
        Ok(Box::new(move |start, goals, found| {
            search.start([(start, C::ZERO)], limit);
            search.reach(searched, goals, true, usize::MAX, &job.meter)?;
            found.list_steps(&search, searched)
        }))
    };
    let mut tally = share_rows(job, trips, &new_search, &|node| searched.span(node), searched.edges(), threads)?;

    if trips.is_turned {
        let places = lists.with_values(memory::collected(0..lists.edges() as u32)?)?.reversed(0)?;
        let turned = std::mem::replace(&mut tally.loads, memory::zeroed(lists.edges())?);
        places.values().iter().zip(turned).for_each(|(&link, load)| tally.loads[link as usize] = load);
    }
    Ok(tally)
}

/// Searches from a node until it has settled the goals, or all nodes. It hides the type of the lengths.
type SearchFrom<'a> = Box<dyn FnMut(u32, Option<&[u32]>, &mut Found) -> Result<()> + Send + 'a>;

fn share_rows<'a>(
    job: &Job<'_>,
    trips: &Trips<'_>,
    new_search: &dyn Fn() -> Result<SearchFrom<'a>>,
    links_of: &(dyn Fn(u32) -> Range<usize> + Sync),
    links: usize,
    threads: usize,
) -> Result<Tally> {
    let (nodes, rows) = (job.weights.nodes(), &trips.rows);
    let parts = rows.chunks(rows.len().div_ceil(PARTS).clamp(1, LONGEST_PART));
    let new_worker = |_| Worker::new(new_search()?, trips, nodes, links);
    let mut workers = (0..threads.min(parts.len()).max(1)).map(new_worker).collect::<Result<Vec<_>>>()?;
    let mut tally = Tally::new(links, nodes, trips)?;
    let load_part = |worker: &mut Worker<'_>, part: &[u32]| {
        part.iter().try_for_each(|&row| {
            worker.load_row(trips, row)?;
            job.meter.advance(1.0 / rows.len() as f64)
        })
    };
    parallel::share_in_order(&mut workers, parts, load_part, |worker| {
        for node in worker.touched.drain(..) {
            worker.is_touched[node as usize] = false;
            tally.take(&mut worker.tally, links_of(node), node as usize..node as usize + 1);
        }
        tally.missed.take(&mut worker.tally.missed)
    })?;
    Ok(tally)
}

/// A link that continues a shortest route, between two places among the settled nodes.
#[derive(Clone, Copy)]
struct Step {
    from: u32,
    to: u32,
    link: u32,
}

/// One origin's shortest routes.
struct Found {
    settled: Vec<u32>,
    /// Each node's place among those.
    places: Vec<u32>,
    /// In the order of their starts.
    steps: Vec<Step>,
}

impl Found {
    fn list_steps<C: Exact>(&mut self, search: &Search<C>, lists: &Adjacency<C>) -> Result<()> {
        self.settled.drain(..).for_each(|node| self.places[node as usize] = NOT_SETTLED);
        self.settled.extend(&search.settled);
        (0..).zip(&self.settled).for_each(|(place, &node)| self.places[node as usize] = place);
        self.steps.clear();
        for (from, &node) in (0..).zip(&self.settled) {
            memory::grow(&mut self.steps, lists.span(node).len())?;
            for ((next, length), link) in lists.edges_from(node).zip(lists.span(node)) {
                if search.lengths[node as usize].plus(length) == search.lengths[next as usize] {
                    // Where rounding swallows a length, only the order of settling keeps the steps free of cycles.
                    let to = self.places[next as usize];
                    self.steps.extend((from < to && to != NOT_SETTLED).then_some(Step { from, to, link: link as u32 }));
                }
            }
        }
        Ok(())
    }

    /// The number of shortest routes to each settled node.
    fn count_routes<N: Count>(&self, routes: &mut Vec<N>) {
        routes.clear();
        routes.resize(self.settled.len(), N::ZERO);
        routes[0] = N::ONE;
        for &Step { from, to, .. } in &self.steps {
            routes[to as usize] = routes[to as usize].plus(routes[from as usize]).tidied();
        }
    }

    /// `flows` begins as the demand of each settled node.
    fn hand_back<N: Count>(&self, routes: &[N], flows: &mut [f64], loads: &mut [f64]) {
        for &Step { from, to, link } in self.steps.iter().rev() {
            let load = routes[to as usize].share_of(flows[to as usize]).times(routes[from as usize]).value();
            flows[from as usize] += load;
            loads[link as usize] += load;
        }
    }
}

struct Worker<'a> {
    search: SearchFrom<'a>,
    found: Found,
    /// Where every pair is one trip: whether each node is a goal.
    is_goal: Vec<bool>,
    goals: Vec<u32>,
    routes: Vec<f64>,
    flows: Vec<f64>,
    /// The sums of the part in hand, and the nodes that it has settled.
    tally: Tally,
    touched: Vec<u32>,
    is_touched: Vec<bool>,
}

impl<'a> Worker<'a> {
    fn new(search: SearchFrom<'a>, trips: &Trips<'_>, nodes: usize, links: usize) -> Result<Self> {
        let (settled, places) = (memory::reserved(nodes)?, memory::filled(nodes, NOT_SETTLED)?);
        let (mut is_goal, mut goals) = (memory::filled(nodes, false)?, memory::reserved(trips.columns.len())?);
        if trips.are_one_each() {
            goals.extend(trips.columns.iter().map(|&column| trips.goal(column)));
            goals.iter().for_each(|&goal| is_goal[goal as usize] = true);
        }
        Ok(Self {
            search,
            found: Found { settled, places, steps: Vec::new() },
            is_goal,
            goals,
            routes: memory::reserved(nodes)?,
            flows: memory::reserved(nodes)?,
            tally: Tally::new(links, nodes, trips)?,
            touched: memory::reserved(nodes)?,
            is_touched: memory::filled(nodes, false)?,
        })
    }

    fn load_row(&mut self, trips: &Trips<'_>, row: u32) -> Result<()> {
        if !trips.are_one_each() {
            self.goals.clear();
            trips.each_of(row, |column, _| self.goals.push(trips.goal(column)));
        }
        (self.search)(trips.start(row), Some(&self.goals), &mut self.found)?;
        if self.found.settled.is_empty() {
            return Ok(());
        }
        self.place_demand(trips, row)?;

        let Self { found, routes, flows, tally, .. } = self;
        if trips.is_turned {
            found.settled.iter().zip(&*flows).for_each(|(&node, &demand)| tally.started[node as usize] += demand);
        }
        found.count_routes(routes);
        if routes.iter().all(|&routes| routes <= MOST_PLAIN) {
            found.hand_back(routes, flows, &mut tally.loads);
        } else {
            let mut routes = memory::reserved::<Scaled>(found.settled.len())?;
            found.count_routes(&mut routes);
            found.hand_back(&routes, flows, &mut tally.loads);
        }
        if !trips.is_turned {
            tally.started[trips.start(row) as usize] += flows[0];
        }

        let is_new = |node: &&u32| !std::mem::replace(&mut self.is_touched[**node as usize], true);
        self.touched.extend(self.found.settled.iter().filter(is_new));
        Ok(())
    }

    /// Gives each settled node its demand, and notes the rest.
    fn place_demand(&mut self, trips: &Trips<'_>, row: u32) -> Result<()> {
        let Self { found, flows, is_goal, tally, .. } = self;
        flows.clear();
        flows.extend(found.settled.iter().map(|&node| f64::from(is_goal[node as usize])));
        flows[0] = 0.0;
        if trips.are_one_each() {
            return Ok(());
        }
        let mut noted = Ok(());
        trips.each_of(row, |column, amount| match flows.get_mut(found.places[trips.goal(column) as usize] as usize) {
            Some(flow) => *flow += amount,
            None if noted.is_ok() => noted = tally.missed.note(trips.unrouted(row, column, amount)),
            None => {}
        });
        noted
    }
}
