//! Brandes' method: a search from each origin, whose demand then flows back along the edges that continue a shortest
//! route. It costs only what the searches touch.

use std::ops::Range;

use cl_graph::{Adjacency, memory};

use super::routes_from::RoutesFrom;
use super::tally::Tally;
use super::trips::Trips;
use crate::length::{Exact, Pair};
use crate::methods::dijkstra::search::Search;
use crate::methods::job::Job;
use crate::metric::counting::count::{MOST_PLAIN, Scaled};
use crate::metric::counting::lengths::{CountingLengths, wide_limit};
use crate::{Result, parallel};

/// The rows are summed in parts that do not depend on the threads: this many, or more of `LONGEST_PART`.
const PARTS: usize = 256;
const LONGEST_PART: usize = 64;
/// Once a part has touched one node in this many, all its sums are added sooner than those are picked out.
const MANY_TOUCHED: usize = 8;

/// What a thread keeps: a search, counts, flows and marks for each node, and a load and a step for each link.
pub(super) fn bytes_a_thread(nodes: usize, links: usize) -> u128 {
    72 * nodes as u128 + 20 * links as u128
}

/// `seconds` is one thread's time for it all.
pub(super) fn load(job: &Job<'_>, trips: &Trips<'_>, seconds: f64) -> Result<Tally> {
    let each = bytes_a_thread(job.weights.nodes(), job.weights.links());
    let threads = job.threads_with_room(job.metric.machine.threads_for(seconds), each, each);
    match job.metric.counting_lengths()? {
        CountingLengths::Plain(lists, scale) => match scale.only_length {
            Some(length) => {
                let most_links = (scale.limit(job.limit) / length) as usize;
                either_way(job, trips, lists, threads, &|lists, start, goals, routes| {
                    routes.search_by_levels(lists, start, goals, most_links)
                })
            }
            None => by_dijkstra(job, trips, lists, scale.limit(job.limit), threads),
        },
        CountingLengths::Wide(lists, units) => {
            by_dijkstra(job, trips, lists, wide_limit(job.weights, job.limit, *units), threads)
        }
        CountingLengths::Rounded(lists) => {
            by_dijkstra(job, trips, lists, Pair::new(job.limit.length, 0, f64::MAX), threads)
        }
    }
}

fn by_dijkstra<C: Exact>(
    job: &Job<'_>,
    trips: &Trips<'_>,
    lists: &Adjacency<C>,
    limit: C,
    threads: usize,
) -> Result<Tally> {
    either_way(job, trips, lists, threads, &|lists, start, goals, routes| {
        let mut search = Search::<C>::lent(job)?;
        search.start([(start, C::ZERO)], limit);
        search.reach(lists, Some(goals), true, usize::MAX, &job.meter)?;
        routes.list_steps(&search, lists)
    })
}

/// Finds the routes along some links from a node, until it has those to the goals.
type SearchIn<'a, C> = &'a (dyn Fn(&Adjacency<C>, u32, &[u32], &mut RoutesFrom) -> Result<()> + Sync);

/// The tally has its loads in the order of `lists`, whichever way the trips follow them.
fn either_way<C: Exact>(
    job: &Job<'_>,
    trips: &Trips<'_>,
    lists: &Adjacency<C>,
    threads: usize,
    search: SearchIn<'_, C>,
) -> Result<Tally> {
    let load_along = |lists: &Adjacency<C>| {
        let search = |start: u32, goals: &[u32], routes: &mut RoutesFrom| search(lists, start, goals, routes);
        share_rows(job, trips, &search, &|node| lists.span(node), lists.edges(), threads)
    };
    if !trips.is_turned {
        return load_along(lists);
    }
    let places = lists.reversed_places()?;
    let lengths = memory::collected(places.values().iter().map(|&link| lists.values()[link as usize]))?;
    let mut tally = load_along(&places.with_values(lengths)?)?;
    let turned_loads = std::mem::replace(&mut tally.loads, memory::zeroed(lists.edges())?);
    places.values().iter().zip(turned_loads).for_each(|(&link, load)| tally.loads[link as usize] = load);
    Ok(tally)
}

/// A `SearchIn` with its links, which hides the type of their lengths.
type SearchFrom<'a> = &'a (dyn Fn(u32, &[u32], &mut RoutesFrom) -> Result<()> + Sync);

fn share_rows(
    job: &Job<'_>,
    trips: &Trips<'_>,
    search: SearchFrom<'_>,
    links_of: &(dyn Fn(u32) -> Range<usize> + Sync),
    links: usize,
    threads: usize,
) -> Result<Tally> {
    let (nodes, rows) = (job.weights.nodes(), &trips.rows);
    let parts = rows.chunks(rows.len().div_ceil(PARTS).clamp(1, LONGEST_PART));
    let new_worker = |_| Worker::new(search, trips, nodes, links);
    let mut workers = (0..threads.min(parts.len()).max(1)).map(new_worker).collect::<Result<Vec<_>>>()?;
    let mut tally = Tally::new(links, nodes, trips)?;
    let load_part = |worker: &mut Worker<'_>, part: &[u32]| {
        part.iter().try_for_each(|&row| {
            worker.load_row(trips, row)?;
            job.meter.advance(1.0 / rows.len() as f64)
        })
    };
    parallel::share_in_order(&mut workers, parts, load_part, |worker| {
        if MANY_TOUCHED * worker.touched.len() > nodes {
            tally.take(&mut worker.tally, 0..links, 0..nodes);
        } else {
            for &node in &worker.touched {
                tally.take(&mut worker.tally, links_of(node), node as usize..node as usize + 1);
            }
        }
        worker.touched.drain(..).for_each(|node| worker.is_touched[node as usize] = false);
        tally.missed.take(&mut worker.tally.missed)
    })?;
    Ok(tally)
}

struct Worker<'a> {
    search: SearchFrom<'a>,
    found: RoutesFrom,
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
        let (mut is_goal, mut goals) = (memory::filled(nodes, false)?, memory::reserved(trips.columns.len())?);
        if trips.are_one_each() {
            goals.extend(trips.columns.iter().map(|&column| trips.goal(column)));
            goals.iter().for_each(|&goal| is_goal[goal as usize] = true);
        }
        Ok(Self {
            search,
            found: RoutesFrom::new(nodes)?,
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
        (self.search)(trips.start(row), &self.goals, &mut self.found)?;
        // A row that has only trips to itself has searched nothing.
        if self.found.settled.is_empty() {
            return Ok(());
        }
        self.place_demand(trips, row)?;

        let Self { found, routes, flows, tally, .. } = self;
        found.count_routes(routes);
        if routes.iter().all(|&routes| routes <= MOST_PLAIN) {
            found.hand_back(routes, flows, &mut tally.loads);
        } else {
            let mut routes = memory::reserved::<Scaled>(found.settled.len())?;
            found.count_routes(&mut routes);
            found.hand_back(&routes, flows, &mut tally.loads);
        }
        tally.started[trips.start(row) as usize] += flows[0];

        let is_new = |node: &&u32| !std::mem::replace(&mut self.is_touched[**node as usize], true);
        self.touched.extend(self.found.settled.iter().filter(is_new));
        Ok(())
    }

    /// Gives each settled node its demand, and notes the rest.
    fn place_demand(&mut self, trips: &Trips<'_>, row: u32) -> Result<()> {
        let Self { found, flows, is_goal, tally, .. } = self;
        flows.clear();
        flows.extend(found.settled.iter().map(|&node| f64::from(is_goal[node as usize])));
        // No trip goes to its own origin.
        flows[0] = 0.0;
        if trips.are_one_each() {
            return Ok(());
        }
        trips.try_each_of(row, |column, amount| {
            match flows.get_mut(found.places[trips.goal(column) as usize] as usize) {
                Some(flow) => *flow += amount,
                None => tally.missed.note(trips.unrouted(row, column, amount))?,
            }
            Ok(())
        })
    }
}
