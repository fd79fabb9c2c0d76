//! The device's buffers, and a batch's way through the kernels.

use cl_core::{Argument, Buffer, Limits};
use cl_graph::memory;

use super::moves::{FIRST_ROW, Moves, NONE, PLACES, ROUND};
use super::program::{Kernels, Numbers};
use crate::methods::loading::sweep::BackwardSweep;
use crate::methods::loading::tally::Tally;
use crate::methods::loading::tour::Tour;
use crate::metric::counting::count::{Count, Scaled};
use crate::{Approach, Method, Queue, Result};

/// The origins of a batch for each compute unit. With a quarter as many, an H100 takes nearly twice as long.
const ORIGINS_A_UNIT: usize = 2048;
/// The state takes at most this part of the device's memory.
const MEMORY_SHARE: u64 = 4;
/// What the host holds for each arc: the hierarchy, its counts, and about two moves with their lengths and counts.
const BYTES_AN_ARC: u128 = 160;
/// The most that the parts of one launch take, and the demand of a batch of more than one group.
const MOST_BYTES: u64 = 256 << 20;
/// A launch has no more moves than this, so that it ends well before a desktop's driver would stop it.
const MOST_MOVES_A_LAUNCH: usize = 1 << 16;
/// Launches between two waits for the device, when progress is reported.
const LAUNCHES_A_REPORT: usize = 4;

/// The buffers are the kernels' parameters of the same names. Lengths and counts are held as plain words.
pub(super) struct Pipeline<'a> {
    pub(super) approach: Approach,
    /// The most rows of a batch.
    pub(super) origins: usize,
    sweep: BackwardSweep<'a>,
    tour: &'a Tour,
    kernels: Kernels,
    moves: Moves,
    rounds_a_launch: usize,
    depths_a_launch: usize,
    risen_row: u32,
    state: [Buffer<u32>; 3],
    ranks: Buffer<u32>,
    arcs_up: [Buffer<u32>; 5],
    parents: Buffer<u32>,
    path: Buffer<u32>,
    subtrees: Buffer<[u32; 2]>,
    move_lists: [Buffer<u32>; 3],
    goals: Buffer<u32>,
    demand: Buffer<f64>,
    parts: Buffer<f64>,
    started: Buffer<f64>,
    loads_down: Buffer<f64>,
    loads_up: Buffer<f64>,
}

impl<'a> Pipeline<'a> {
    pub(super) fn new(sweep: BackwardSweep<'a>, tour: &'a Tour, numbers: Numbers, queue: &Queue) -> Result<Self> {
        let (job, shortcuts, up) = (sweep.job, sweep.shortcuts, &*sweep.shortcuts.up);
        let (kernels, fallbacks) = Kernels::fit(queue, job.metric.machine.variant, numbers)?;
        let (risen_row, rows) = (FIRST_ROW + shortcuts.levels as u32, FIRST_ROW as usize + 2 * shortcuts.levels);
        let goals = if numbers.has_demand { tour.goals } else { 0 };
        let origins = origins_a_batch(sweep.trips.rows.len(), [rows, goals], kernels.group, queue.limits());
        let host_bytes = BYTES_AN_ARC * shortcuts.arcs() as u128 + (goals * origins * size_of::<f64>()) as u128;
        if !job.fits(host_bytes) {
            let allowed = job.metric.machine.allowed_with(job.weights.bytes());
            return Err(cl_core::Error::too_large("the host's copy of the device's lists", host_bytes, allowed).into());
        }
        let moves = Moves::new(shortcuts, tour)?;
        if u32::try_from(moves.words.len().max(rows.max(goals) * origins)).is_err() {
            return Err(cl_core::Error::unsupported("this hierarchy is too large for a device").into());
        }
        let round_bytes = origins / kernels.sharers * PLACES * size_of::<f64>();
        let rounds_a_launch = (MOST_BYTES.min(queue.limits().max_allocation) as usize / round_bytes)
            .min(MOST_MOVES_A_LAUNCH / ROUND)
            .min(moves.rounds())
            .max(1);

        let upload = |words: &[u32]| Buffer::from_slice(queue, words);
        let lengths_of = |arcs: &[u32], lengths: &[f64]| -> Result<Buffer<u32>> {
            let lengths = arcs.iter().map(|&arc| lengths.get(arc as usize).copied().unwrap_or(0.0));
            Ok(match numbers.are_whole {
                true => upload(&memory::collected(lengths.map(|length| length as u32))?)?,
                false => upload(bytemuck::cast_slice(&memory::collected(lengths)?))?,
            })
        };
        let every_arc_up = memory::collected(0..up.edges() as u32)?;
        let upload_routes = if numbers.are_scaled { upload_routes::<Scaled> } else { upload_routes::<f64> };
        let [up_routes, move_routes] = upload_routes(sweep, &moves, queue)?;
        let ranks = 0..up.nodes() as u32;
        let up_starts: Vec<u32> =
            ranks.clone().map(|rank| up.span(rank).start as u32).chain([up.edges() as u32]).collect();
        let most_arcs_up = ranks.clone().map(|rank| up.span(rank).len()).max().unwrap_or(0);
        let up_depths = memory::collected(up.ends().iter().map(|&above| shortcuts.depths[above as usize]))?;
        let mut subtrees = memory::reserved(up.edges())?;
        ranks.for_each(|rank| subtrees.extend(up.span(rank).map(|_| [rank, moves.subtree_ends[rank as usize]])));

        let table = |words_a_cell: usize| Buffer::new(queue, rows * origins * words_a_cell);
        Ok(Self {
            approach: Approach::on_device(Method::Elimination, queue, kernels.variant, fallbacks),
            state: [
                table(if numbers.are_whole { 1 } else { 2 })?,
                table(if numbers.are_scaled { 4 } else { 2 })?,
                table(2)?,
            ],
            ranks: Buffer::new(queue, origins)?,
            arcs_up: [
                upload(&shortcuts.depths)?,
                upload(&up_starts)?,
                upload(&up_depths)?,
                lengths_of(&every_arc_up, up.values())?,
                up_routes,
            ],
            parents: upload(&moves.parents)?,
            path: Buffer::new(queue, shortcuts.levels * origins)?,
            subtrees: Buffer::from_slice(queue, &subtrees)?,
            move_lists: [
                upload(moves.words.as_flattened())?,
                lengths_of(&moves.arcs, shortcuts.down.values())?,
                move_routes,
            ],
            goals: upload(&moves.goals)?,
            demand: Buffer::new(queue, goals * origins)?,
            parts: Buffer::new(queue, rounds_a_launch * round_bytes / size_of::<f64>())?,
            started: Buffer::new(queue, origins)?,
            loads_down: Buffer::new(queue, moves.places.len())?,
            loads_up: Buffer::new(queue, up.edges())?,
            origins,
            sweep,
            tour,
            kernels,
            moves,
            rounds_a_launch,
            depths_a_launch: (MOST_MOVES_A_LAUNCH / most_arcs_up.max(1)).max(1),
            risen_row,
        })
    }

    /// Adds some rows to the tally. Returns false instead if they have more routes than can be counted.
    pub(super) fn load(&mut self, rows: &[u32], tally: &mut Tally) -> Result<bool> {
        let (trips, mut demand) = (self.sweep.trips, Vec::new());
        let mut ranks = memory::collected(rows.iter().map(|&row| self.sweep.start(row)))?;
        ranks.resize(self.origins, NONE);
        self.ranks.write(&ranks)?;
        self.tour.spread_demand(trips, rows, self.origins, &mut demand)?;
        self.demand.write(&demand)?;

        self.launch(rows.len() as f64 / trips.rows.len() as f64)?;

        let started = self.started.to_vec()?;
        if started.iter().any(|started| started.is_nan()) {
            return Ok(false);
        }
        rows.iter().zip(started).for_each(|(&row, started)| tally.started[trips.start(row) as usize] += started);
        let (loads_up, loads_down) = tally.loads.split_at_mut(self.loads_up.len());
        loads_up.iter_mut().zip(self.loads_up.to_vec()?).for_each(|(sum, load)| *sum += load);
        for (&arc, load) in self.moves.places.iter().zip(self.loads_down.to_vec()?).filter(|&(&arc, _)| arc != NONE) {
            loads_down[arc as usize] += load;
        }
        self.demand.read(&mut demand)?;
        self.tour.note_missed(trips, rows, &demand, &mut tally.missed)?;
        Ok(true)
    }

    /// The batch is this `share` of the job.
    fn launch(&self, share: f64) -> Result<()> {
        let BackwardSweep { job, limit, shortcuts, .. } = self.sweep;
        let Kernels { group, sharers, begin, go_up, tour, add_parts, come_back, add_arcs_up, .. } = &self.kernels;
        let (groups, origins, parts) = (self.origins / group, self.origins as u32, (self.origins / sharers) as u32);
        let [lengths, routes, flows] = &self.state;
        let state: [&dyn Argument; _] = [lengths, routes, flows, &origins, &self.risen_row, &self.ranks];
        let rising = [&state[..], &self.arcs_up.each_ref().map(|buffer| buffer as &dyn Argument)].concat();
        let touring = [&state[..], &self.move_lists.each_ref().map(|buffer| buffer as &dyn Argument)].concat();
        let (depths, all_rounds) = (in_launches(shortcuts.levels, self.depths_a_launch), self.moves.rounds());

        let mut launches = 0;
        let mut report = |done: f64| {
            launches += 1;
            if launches % LAUNCHES_A_REPORT == 0 {
                self.parts.queue().finish()?;
            }
            job.meter.advance(share * done)
        };
        // SAFETY: the arguments and the grids are those that each kernel's header asks for. The buffers were sized for
        // these moves and this many origins, and the moves and the arcs name only their own rows.
        unsafe {
            begin.launch(
                [groups],
                &[&state[..], &[&self.arcs_up[0], &self.parents, &self.path, &self.started]].concat(),
            )?;
            for [first, end] in depths.clone().rev() {
                go_up.launch([groups], &[&rising[..], &[&self.path, &first, &end]].concat())?;
                report(0.0)?;
            }
            for [first, end] in in_launches(all_rounds, self.rounds_a_launch) {
                let rest: [&dyn Argument; _] = [&first, &(end - first), &limit, &self.goals, &self.demand, &self.parts];
                tour.launch([groups], &[&touring[..], &rest].concat())?;
                let [places, first_place] = [end - first, first].map(|rounds| rounds * PLACES as u32);
                let groups = (places as usize).div_ceil(*group);
                add_parts.launch([groups], &[&self.parts, &parts, &places, &first_place, &self.loads_down])?;
                report(f64::from(end - first) / all_rounds as f64)?;
            }
            for [first, end] in depths {
                come_back.launch([groups], &[&rising[..], &[&self.path, &first, &end, &self.started]].concat())?;
                report(0.0)?;
            }
            for [first, end] in in_launches(self.loads_up.len(), MOST_MOVES_A_LAUNCH) {
                let groups = ((end - first) as usize * sharers).div_ceil(*group);
                add_arcs_up
                    .launch([groups], &[&rising[..], &[&self.subtrees, &first, &end, &self.loads_up]].concat())?;
                report(0.0)?;
            }
        }
        Ok(())
    }
}

/// The start and the end of each launch's part of `0..all`.
fn in_launches(all: usize, a_launch: usize) -> impl DoubleEndedIterator<Item = [u32; 2]> + Clone {
    (0..all).step_by(a_launch).map(move |first| [first as u32, all.min(first + a_launch) as u32])
}

/// Whole groups that share `origins` evenly among the fewest batches that fit.
fn origins_a_batch(origins: usize, [rows, goals]: [usize; 2], group: usize, limits: &Limits) -> usize {
    /// A cell's length, its scaled count, its flow, and its part of `path`.
    const BYTES_A_CELL: u64 = 8 + 16 + 8 + 2;
    let cells =
        (limits.global_memory / MEMORY_SHARE / BYTES_A_CELL).min(limits.max_allocation / 16).min(u32::MAX.into());
    let of_demand = MOST_BYTES.min(limits.max_allocation) / (goals.max(1) * size_of::<f64>()) as u64;
    let most = (limits.compute_units * ORIGINS_A_UNIT).min((cells / rows as u64).min(of_demand) as usize);
    let (groups, most_groups) = (origins.div_ceil(group).max(1), (most / group).max(1));
    groups.div_ceil(groups.div_ceil(most_groups)) * group
}

/// The counts of the arcs up, and of the moves.
fn upload_routes<N: Count>(sweep: BackwardSweep<'_>, moves: &Moves, queue: &Queue) -> Result<[Buffer<u32>; 2]> {
    let routes = sweep.counts::<N>()?;
    let (up, down) = routes.split_at(sweep.shortcuts.up.edges());
    let of_moves = memory::collected(moves.arcs.iter().map(|&arc| down.get(arc as usize).copied().unwrap_or(N::ZERO)))?;
    Ok([
        Buffer::from_slice(queue, bytemuck::cast_slice(up))?,
        Buffer::from_slice(queue, bytemuck::cast_slice(&of_moves))?,
    ])
}
