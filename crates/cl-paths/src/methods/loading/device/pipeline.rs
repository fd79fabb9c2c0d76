//! The device's buffers, and a batch's way through the kernels.

use cl_core::{Argument, Buffer, Limits};
use cl_graph::memory;

use super::moves::{FIRST_ROW, Moves, NONE, PLACES, ROUND};
use super::program::{Kernels, Numbers};
use crate::methods::loading::sweep::Sweep;
use crate::methods::loading::tally::Tally;
use crate::methods::loading::tour::Tour;
use crate::metric::counting::count::{Count, Scaled};
use crate::{Approach, Method, Queue, Result};

/// The origins of a batch for each compute unit. With a quarter as many, an H100 takes nearly twice as long.
const ORIGINS_A_UNIT: usize = 2048;
/// The state takes at most this part of the device's memory.
const MEMORY_SHARE: u64 = 4;
/// The most that a batch's demand takes, and the parts of one launch.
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
    sweep: Sweep<'a>,
    tour: &'a Tour,
    kernels: Kernels,
    moves: Moves,
    rounds_a_launch: usize,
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
    pub(super) fn new(sweep: Sweep<'a>, tour: &'a Tour, numbers: Numbers, queue: &Queue) -> Result<Self> {
        let (job, shortcuts, up) = (sweep.job, sweep.shortcuts, &*sweep.shortcuts.up);
        let (kernels, fallbacks) = Kernels::fit(queue, job.metric.machine.variant, numbers)?;
        let moves = Moves::new(shortcuts, tour)?;
        let (risen_row, rows) = (FIRST_ROW + shortcuts.levels as u32, FIRST_ROW as usize + 2 * shortcuts.levels);
        let goals = if numbers.has_demand { tour.goals } else { 0 };
        let origins = origins_a_batch(sweep.trips.rows.len(), [rows, goals], kernels.group, queue.limits());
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
        let Sweep { job, limit, .. } = self.sweep;
        let Kernels { group, sharers, go_up, tour, add_parts, come_back, add_arcs_up, .. } = &self.kernels;
        let (groups, origins, arcs) = (self.origins / group, self.origins as u32, self.loads_up.len());
        let [lengths, routes, flows] = &self.state;
        let state: [&dyn Argument; _] = [lengths, routes, flows, &origins, &self.risen_row, &self.ranks];
        let rising = [&state[..], &self.arcs_up.each_ref().map(|buffer| buffer as &dyn Argument)].concat();
        let touring = [&state[..], &self.move_lists.each_ref().map(|buffer| buffer as &dyn Argument)].concat();
        let (parts, all_rounds) = ((self.origins / sharers) as u32, self.moves.rounds());

        // SAFETY: the arguments and the grids are those that each kernel's header asks for. The buffers were sized for
        // these moves and this many origins, and the moves and the arcs name only their own rows.
        unsafe {
            go_up.launch([groups], &[&rising[..], &[&self.parents, &self.path]].concat())?;
            for (launch, first) in (1..).zip((0..all_rounds).step_by(self.rounds_a_launch)) {
                let rounds = self.rounds_a_launch.min(all_rounds - first);
                let rest: [&dyn Argument; _] =
                    [&(first as u32), &(rounds as u32), &limit, &self.goals, &self.demand, &self.parts];
                tour.launch([groups], &[&touring[..], &rest].concat())?;
                let [places, first_place] = [rounds, first].map(|rounds| (rounds * PLACES) as u32);
                let groups = (places as usize).div_ceil(*group);
                add_parts.launch([groups], &[&self.parts, &parts, &places, &first_place, &self.loads_down])?;
                if launch % LAUNCHES_A_REPORT == 0 {
                    self.parts.queue().finish()?;
                }
                job.meter.advance(share * rounds as f64 / all_rounds as f64)?;
            }
            come_back.launch([groups], &[&rising[..], &[&self.path, &self.started]].concat())?;
            let rest: [&dyn Argument; _] = [&self.subtrees, &(arcs as u32), &self.loads_up];
            add_arcs_up.launch([(arcs * sharers).div_ceil(*group)], &[&rising[..], &rest].concat())?;
        }
        Ok(())
    }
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
fn upload_routes<N: Count>(sweep: Sweep<'_>, moves: &Moves, queue: &Queue) -> Result<[Buffer<u32>; 2]> {
    let routes = sweep.counts::<N>()?;
    let (up, down) = routes.split_at(sweep.shortcuts.up.edges());
    let of_moves = memory::collected(moves.arcs.iter().map(|&arc| down.get(arc as usize).copied().unwrap_or(N::ZERO)))?;
    Ok([
        Buffer::from_slice(queue, bytemuck::cast_slice(up))?,
        Buffer::from_slice(queue, bytemuck::cast_slice(&of_moves))?,
    ])
}
