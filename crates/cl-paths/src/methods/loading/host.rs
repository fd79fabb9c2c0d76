//! The backward sweep on the host's cores.

use cl_graph::memory;

use super::lanes::{Arrival, LANES, Shares, State};
use super::sweep::BackwardSweep;
use super::tally::Tally;
use super::tour::{NO_GOAL, Tour, Visit};
use super::trips::Trips;
use crate::cache::Cached;
use crate::length::vectorised;
use crate::methods::sweep::reached::Reached;
use crate::metric::counting::count::{Count, Scaled};
use crate::metric::counting::routes::ArcRoutes;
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

/// The memory of the hierarchy, its counts in both types, the tour and the tally.
pub(super) fn shared_bytes(shortcuts: &Shortcuts) -> u128 {
    const BYTES_AN_ARC: u128 = 48;
    shortcuts.arcs() as u128 * (ArcRoutes::BYTES_AN_ARC + BYTES_AN_ARC)
}

/// `seconds` is one thread's time for it all.
pub(super) fn load(sweep: BackwardSweep<'_>, seconds: f64) -> Result<Tally> {
    let BackwardSweep { job, trips, shortcuts, routes, .. } = sweep;
    let (nodes, arcs, rows) = (shortcuts.ranks.len(), shortcuts.arcs(), sweep.rows_by_rank()?);
    let shared = Shared {
        sweep,
        from_depths: memory::collected(shortcuts.down.ends().iter().map(|&above| shortcuts.depths[above as usize]))?,
        tour: (goals_a_batch(trips) == trips.columns.len()).then(|| Tour::new(sweep, &trips.columns)).transpose()?,
    };
    let (plain, scaled) = (routes.are_plain().then(|| sweep.counts::<f64>()).transpose()?, Cached::default());

    let batches = rows.len().div_ceil(LANES);
    let batches_a_part = (SECONDS_AN_ARC * (arcs * batches) as f64 / seconds) as usize;
    let parts = rows.chunks(LANES * batches_a_part.min(batches / FEWEST_PARTS).max(1));
    // A tally, the places of two lists of ranks, the demand, and states for the tour and for a few ways up.
    let states = 4 * shortcuts.levels * size_of::<State<f64>>();
    let bytes_a_thread = 8 * (arcs + nodes) + 2 * 4 * nodes + 8 * LANES * goals_a_batch(trips) + states;
    let threads = job.metric.machine.threads_for(seconds).min(parts.len());
    let threads = job.threads_with_room(threads, shared_bytes(shortcuts), bytes_a_thread as u128);
    let mut workers = (0..threads).map(|_| Worker::new(sweep)).collect::<Result<Vec<_>>>()?;

    let load_part = |worker: &mut Worker, part: &[u32]| {
        let is_counted = plain.as_ref().map(|counts| worker.load_part(&shared, counts, part)).transpose()?;
        if is_counted != Some(true) {
            worker.tally = sweep.new_tally()?;
            worker.load_part(&shared, scaled.get_or_make(|| sweep.counts::<Scaled>())?, part)?;
        }
        job.meter.advance(part.len() as f64 / rows.len() as f64)
    };
    let mut tally = sweep.new_tally()?;
    parallel::share_in_order(&mut workers, parts, load_part, |worker| {
        tally.take(&mut worker.tally, 0..arcs, 0..nodes);
        tally.missed.take(&mut worker.tally.missed)
    })?;
    Ok(tally)
}

/// What the threads share.
struct Shared<'a> {
    sweep: BackwardSweep<'a>,
    /// The depth that each arc of `down` comes from.
    from_depths: Vec<u32>,
    /// `None` if each batch has its own.
    tour: Option<Tour>,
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
    sweep: BackwardSweep<'a>,
    from_depths: &'a [u32],
    /// Those of each arc.
    routes: &'a [N],
    loads: &'a mut [f64],
    risen: &'a Reached,
    /// One for each of the risen ranks, which has only the routes that arrive on the way up.
    rise: &'a mut [State<N>],
}

impl Worker {
    fn new(sweep: BackwardSweep<'_>) -> Result<Self> {
        let risen = Reached::new(sweep.shortcuts.ranks.len())?;
        Ok(Self { tally: sweep.new_tally()?, own_tour: Tour::new(sweep, &[])?, demand: Vec::new(), risen })
    }

    /// Returns false, and leaves a useless tally, if there are more routes than `N` can count.
    fn load_part<N: Count>(&mut self, shared: &Shared<'_>, routes: &[N], part: &[u32]) -> Result<bool> {
        let Shared { sweep: sweep @ BackwardSweep { job, trips, shortcuts, .. }, ref from_depths, .. } = *shared;
        let Self { tally, own_tour, demand, risen } = self;
        let (mut by_depth, mut rise) = (memory::filled(shortcuts.levels, State::<N>::FAR)?, Vec::new());
        for rows in part.chunks(LANES) {
            if shared.tour.is_none() {
                let mut columns = Vec::new();
                rows.iter().for_each(|&row| trips.each_of(row, |column, _| columns.push(column)));
                own_tour.plan(sweep, &columns)?;
            }
            let tour = shared.tour.as_ref().unwrap_or(own_tour);
            tour.spread_demand(trips, rows, LANES, demand)?;

            risen.find(&shortcuts.up, rows.iter().map(|&row| sweep.start(row)));
            rise.clear();
            memory::grow(&mut rise, risen.ranks.len())?;
            rise.resize(risen.ranks.len(), State::FAR);
            for (lane, &row) in rows.iter().enumerate() {
                let arrival = &mut rise[risen.place_of(sweep.start(row))].arrival;
                (arrival.lengths[lane], arrival.routes[lane]) = (0.0, N::ONE);
            }

            let mut pass = Pass { sweep, from_depths, routes, loads: &mut tally.loads, risen, rise: &mut rise };
            go_up(&mut pass);
            take_tour(&mut pass, &tour.visits, &mut by_depth, demand.as_chunks_mut().0);
            come_back(&mut pass);

            for (lane, &row) in rows.iter().enumerate() {
                let started = rise[risen.place_of(sweep.start(row))].flows[lane];
                if started.is_nan() {
                    return Ok(false);
                }
                tally.started[trips.start(row) as usize] += started;
            }
            tour.note_missed(trips, rows, demand, &mut tally.missed)?;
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
        let mut shares: Vec<Shares<N>> = Vec::with_capacity(pass.rise.len());
        for (state, &rank) in pass.rise.iter_mut().zip(&pass.risen.ranks) {
            let mut here = *state;
            for ((above, length), arc) in up.edges_from(rank).zip(up.span(rank)) {
                pass.loads[arc] += shares[pass.risen.place_of(above)].hand_back(&mut here, length, pass.routes[arc]);
            }
            state.flows = here.flows;
            shares.push(here.arrival.shared(&here.flows, pass.sweep.limit));
        }
    }
}

vectorised! {
    /// With no `demand`, each goal has one trip.
    fn take_tour<N: Count>(pass: &mut Pass<'_, N>, visits: &[Visit], by_depth: &mut [State<N>], demand: &mut [[f64; LANES]]) {
        let (BackwardSweep { shortcuts, limit, .. }, from_depths) = (pass.sweep, pass.from_depths);
        let (first_down, lengths) = (shortcuts.up.edges(), shortcuts.down.values());
        let (routes, loads) = (&pass.routes[first_down..], &mut pass.loads[first_down..]);
        for visit in visits {
            let arcs = from_depths[visit.arcs()].iter().zip(&lengths[visit.arcs()]).zip(&routes[visit.arcs()]);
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
    let mut flows = [0.0; LANES];
    if let Some(cells) = demand.get_mut(goal as usize) {
        let mut left = *cells;
        for lane in 0..LANES {
            flows[lane] = if lengths[lane] <= limit { left[lane] } else { 0.0 };
            left[lane] -= flows[lane];
        }
        *cells = left;
    } else {
        let trips = f64::from(goal != NO_GOAL);
        for lane in 0..LANES {
            flows[lane] = if (lengths[lane] <= limit) & (lengths[lane] > 0.0) { trips } else { 0.0 };
        }
    }
    flows
}
