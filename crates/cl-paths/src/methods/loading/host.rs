//! The backward sweep on the host's cores.

use cl_graph::memory;

use super::lanes::{Arrival, LANES, State};
use super::tally::Tally;
use super::tour::{Batch, NO_GOAL, Tour, Visit, rows_by_rank};
use super::trips::Trips;
use crate::cache::Cached;
use crate::length::vectorised;
use crate::methods::job::Job;
use crate::methods::sweep::reached::Reached;
use crate::metric::counting::count::{Count, Scaled};
use crate::metric::counting::shortcuts::Shortcuts;
use crate::{Result, parallel};

/// The rows are summed in parts that do not depend on the threads. A part has enough batches to take this long for each
/// arc, which dwarfs adding it to the rest, unless that leaves fewer than `FEWEST_PARTS`.
const SECONDS_AN_ARC: f64 = 60e-9;
const FEWEST_PARTS: usize = 32;
/// A batch gets a tour of its own if it has less than this part of all the destinations.
const OWN_TOUR_BELOW: usize = 16;

/// The destinations that one batch's tour has.
pub(super) fn goals_a_batch(trips: &Trips<'_>) -> usize {
    let own = LANES * trips.columns_a_row();
    if OWN_TOUR_BELOW * own < trips.columns.len() { own } else { trips.columns.len() }
}

/// The tally has a load for each arc. `seconds` is one thread's time for it all.
pub(super) fn load(job: &Job<'_>, trips: &Trips<'_>, shortcuts: &Shortcuts, limit: f64, seconds: f64) -> Result<Tally> {
    let (nodes, arcs, rows) = (job.weights.nodes(), shortcuts.arcs(), rows_by_rank(shortcuts, trips)?);
    let sweep = Sweep::new(shortcuts, trips, limit)?;
    let (plain, scaled) =
        (shortcuts.has_plain_counts().then(|| shortcuts.routes::<f64>()).transpose()?, Cached::default());

    let batches = rows.len().div_ceil(LANES);
    let batches_a_part = (SECONDS_AN_ARC * (arcs * batches) as f64 / seconds) as usize;
    let parts = rows.chunks(LANES * batches_a_part.min(batches / FEWEST_PARTS).max(1));
    let each =
        8 * arcs + 64 * nodes + 8 * LANES * goals_a_batch(trips) + 4 * shortcuts.levels * size_of::<State<f64>>();
    let threads = job.metric.machine.threads_for(seconds).min(parts.len()).max(1);
    let threads = job.threads_with_room(threads, 48 * arcs as u128, each as u128);
    let mut workers = (0..threads).map(|_| Worker::new(&sweep)).collect::<Result<Vec<_>>>()?;

    let load_part = |worker: &mut Worker, part: &[u32]| {
        let is_counted = plain.as_ref().map(|routes| worker.load_part(&sweep, routes, part, job)).transpose()?;
        if is_counted != Some(true) {
            worker.tally = Tally::new(arcs, nodes, trips)?;
            worker.load_part(&sweep, scaled.get_or_make(|| shortcuts.routes::<Scaled>())?, part, job)?;
        }
        job.meter.advance(part.len() as f64 / rows.len() as f64)
    };
    let mut tally = Tally::new(arcs, nodes, trips)?;
    parallel::share_in_order(&mut workers, parts, load_part, |worker| {
        tally.take(&mut worker.tally, 0..arcs, 0..nodes);
        tally.missed.take(&mut worker.tally.missed)
    })?;
    Ok(tally)
}

/// What the threads share.
struct Sweep<'a> {
    shortcuts: &'a Shortcuts,
    trips: &'a Trips<'a>,
    limit: f64,
    /// The depth that each arc of `down` comes from.
    from_depths: Vec<u32>,
    /// `None` if each batch has its own.
    tour: Option<Tour>,
}

impl<'a> Sweep<'a> {
    fn new(shortcuts: &'a Shortcuts, trips: &'a Trips<'a>, limit: f64) -> Result<Self> {
        let from_depths =
            memory::collected(shortcuts.down.ends().iter().map(|&above| shortcuts.depths[above as usize]))?;
        let mut tour = None;
        if goals_a_batch(trips) == trips.columns.len() {
            tour.insert(Tour::new(shortcuts)?).plan(shortcuts, trips, &trips.columns)?;
        }
        Ok(Self { shortcuts, trips, limit, from_depths, tour })
    }
}

struct Worker {
    /// The sums of the part in hand.
    tally: Tally,
    own_tour: Tour,
    demand: Vec<f64>,
    risen: Reached,
}

/// A batch on its way.
struct Pass<'a, N> {
    sweep: &'a Sweep<'a>,
    /// Those of each arc.
    routes: &'a [N],
    loads: &'a mut [f64],
    risen: &'a Reached,
    /// One for each of the risen ranks, which has only the routes that arrive on the way up.
    rise: &'a mut [State<N>],
}

impl Worker {
    fn new(sweep: &Sweep<'_>) -> Result<Self> {
        let (shortcuts, nodes) = (sweep.shortcuts, sweep.shortcuts.ranks.len());
        let tally = Tally::new(shortcuts.arcs(), nodes, sweep.trips)?;
        Ok(Self { tally, own_tour: Tour::new(shortcuts)?, demand: Vec::new(), risen: Reached::new(nodes)? })
    }

    /// Returns false, and leaves a useless tally, if there are more routes than `N` can count.
    fn load_part<N: Count>(&mut self, sweep: &Sweep<'_>, routes: &[N], part: &[u32], job: &Job<'_>) -> Result<bool> {
        let Sweep { shortcuts, trips, .. } = *sweep;
        let Self { tally, own_tour, demand, risen } = self;
        let (mut by_depth, mut rise) = (memory::filled(shortcuts.levels, State::<N>::FAR)?, Vec::new());
        for rows in part.chunks(LANES) {
            let batch = Batch { shortcuts, trips, rows };
            if sweep.tour.is_none() {
                let mut columns = Vec::new();
                rows.iter().for_each(|&row| trips.each_of(row, |column, _| columns.push(column)));
                own_tour.plan(shortcuts, trips, &columns)?;
            }
            let tour = sweep.tour.as_ref().unwrap_or(own_tour);
            tour.spread_demand(batch, LANES, demand)?;

            risen.find(&shortcuts.up, batch.starts());
            rise.clear();
            memory::grow(&mut rise, risen.ranks.len())?;
            rise.resize(risen.ranks.len(), State::FAR);
            for (lane, start) in batch.starts().enumerate() {
                let arrival = &mut rise[risen.place_of(start)].arrival;
                (arrival.lengths[lane], arrival.routes[lane]) = (0.0, N::ONE);
            }

            let mut pass = Pass { sweep, routes, loads: &mut tally.loads, risen, rise: &mut rise };
            go_up(&mut pass);
            take_tour(&mut pass, &tour.visits, &mut by_depth, demand.as_chunks_mut().0);
            come_back(&mut pass);

            for (lane, (start, &row)) in batch.starts().zip(rows).enumerate() {
                let started = rise[risen.place_of(start)].flows[lane];
                if started.is_nan() {
                    return Ok(false);
                }
                tally.started[trips.start(row) as usize] += started;
            }
            tour.note_missed(batch, LANES, demand, &mut tally.missed)?;
            job.meter.advance(0.0)?;
        }
        Ok(true)
    }
}

vectorised! {
    fn go_up<N: Count>(pass: &mut Pass<'_, N>) {
        let up = &*pass.sweep.shortcuts.up;
        for (place, &rank) in pass.risen.ranks.iter().enumerate().rev() {
            pass.rise[place].arrival.tidy();
            let here = pass.rise[place].arrival;
            for ((above, length), &routes) in up.edges_from(rank).zip(&pass.routes[up.span(rank)]) {
                pass.rise[pass.risen.place_of(above)].arrival.offer(&here, length, routes);
            }
        }
    }
}

vectorised! {
    /// Hands the flows of the risen ranks back down to the origins.
    fn come_back<N: Count>(pass: &mut Pass<'_, N>) {
        let up = &*pass.sweep.shortcuts.up;
        for (place, &rank) in pass.risen.ranks.iter().enumerate() {
            let mut here = pass.rise[place];
            for ((above, length), arc) in up.edges_from(rank).zip(up.span(rank)) {
                let shared = &pass.rise[pass.risen.place_of(above)].arrival;
                pass.loads[arc] += shared.hand_back(&mut here, length, pass.routes[arc]);
            }
            pass.rise[place] = State { arrival: here.arrival.shared(&here.flows, pass.sweep.limit), ..here };
        }
    }
}

vectorised! {
    /// With no `demand`, each goal has one trip.
    fn take_tour<N: Count>(pass: &mut Pass<'_, N>, visits: &[Visit], by_depth: &mut [State<N>], demand: &mut [[f64; LANES]]) {
        let Sweep { shortcuts, limit, ref from_depths, .. } = *pass.sweep;
        let first_down = shortcuts.up.edges();
        let (routes, loads) = (&pass.routes[first_down..], &mut pass.loads[first_down..]);
        for visit in visits {
            let arcs = from_depths[visit.arcs()].iter().zip(&shortcuts.down.values()[visit.arcs()]).zip(&routes[visit.arcs()]);
            let risen = pass.risen.place(visit.rank);
            let (mut arrival, flows);
            if visit.opens {
                arrival = risen.map_or(Arrival::FAR, |place| pass.rise[place].arrival);
                for ((&depth, &length), &routes) in arcs.clone() {
                    arrival.offer(&by_depth[depth as usize].arrival, length, routes);
                }
                arrival.tidy();
                flows = take_demand(visit.goal, &arrival.lengths, limit, demand);
            } else {
                State { arrival, flows } = by_depth[visit.depth as usize];
            }
            if !visit.closes {
                by_depth[visit.depth as usize] = State { arrival, flows };
                continue;
            }

            let shared = arrival.shared(&flows, limit);
            for (((&depth, &length), &routes), load) in arcs.zip(&mut loads[visit.arcs()]) {
                *load += shared.hand_back(&mut by_depth[depth as usize], length, routes);
            }
            if let Some(place) = risen {
                shared.hand_back(&mut pass.rise[place], 0.0, N::ONE);
            }
        }
    }
}

/// A rank's own demand, as far as it is in reach. The rest is left where it is.
#[inline(always)]
fn take_demand(goal: u32, lengths: &[f64; LANES], limit: f64, demand: &mut [[f64; LANES]]) -> [f64; LANES] {
    let (mut flows, trips) = ([0.0; LANES], if goal == NO_GOAL { 0.0 } else { 1.0 });
    match demand.get_mut(goal as usize) {
        Some(cells) => (0..LANES).for_each(|lane| {
            flows[lane] = if lengths[lane] <= limit { cells[lane] } else { 0.0 };
            cells[lane] -= flows[lane];
        }),
        None => (0..LANES).for_each(|lane| {
            flows[lane] = if (lengths[lane] <= limit) & (lengths[lane] > 0.0) { trips } else { 0.0 };
        }),
    }
    flows
}
