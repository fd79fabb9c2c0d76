//! The sweep on the host's cores.
//!
//! A node's lengths come from its ancestors alone, and the nodes go in preorder. So a batch keeps one vector for each
//! depth of the forest, which stays in the cache however large the graph is.

use cl_graph::memory;

use super::lanes::{PlainLane, TERMS_A_SUM};
use super::plan::{Role, Sweep, sort_by_rank};
use super::rise::Rise;
use crate::length::{Lane, Length, lower_all, lower_in_registers, vectorise_inside, vectorised};
use crate::methods::batch::{Turner, Vector, WIDTH};
use crate::methods::row::{Row, Solver};
use crate::{Approach, Method, Result, parallel};

/// The steps between two sums of the columns that they found, which stay in the first-level cache until then.
const STEPS_A_SUM: usize = 96;
const _: () = assert!(STEPS_A_SUM <= TERMS_A_SUM);

/// Finds one rank's vector.
#[derive(Clone, Copy)]
struct Step {
    rank: u32,
    slot: u32,
    arcs: u32,
    is_column: bool,
}

/// The steps that a job needs, in order of rank.
struct Fall<L> {
    steps: Vec<Step>,
    /// The slot that each arc comes from, and its length.
    arcs: Vec<(u32, L)>,
    slots: usize,
    /// The steps that are columns, and where each of the sweep's columns is among them.
    found: usize,
    places: Vec<u32>,
}

impl<L: Lane> Fall<L> {
    fn new(sweep: &Sweep<'_, L>) -> Result<Self> {
        let hierarchy = sweep.hierarchy;
        let (core, ranks) = (hierarchy.core.size, sweep.roles.len());
        let (mut steps, mut arcs) = (memory::reserved(ranks)?, memory::reserved(hierarchy.down.edges() + core)?);
        let (mut place_of, mut found, mut slots) = (memory::zeroed::<u32>(ranks)?, 0, core);
        for (rank, &role) in (0..).zip(&sweep.roles).filter(|(_, role)| **role != Role::Unused) {
            let (first_arc, slot, is_column) = (arcs.len(), hierarchy.slots[rank as usize], role == Role::Column);
            arcs.extend(
                hierarchy.down.edges_from(rank).map(|(above, length)| (hierarchy.slots[above as usize], length)),
            );
            // The core's slots are filled beforehand, so its steps only copy them.
            arcs.extend(((rank as usize) < core).then_some((slot, L::ZERO)));
            steps.push(Step { rank, slot, arcs: (arcs.len() - first_arc) as u32, is_column });
            place_of[rank as usize] = found;
            found += u32::from(is_column);
            slots = slots.max(slot as usize + 1);
        }
        let places = memory::collected(sweep.columns.iter().map(|&rank| place_of[rank as usize]))?;
        Ok(Self { steps, arcs, slots, found: found as usize, places })
    }
}

/// Takes a batch that has crossed the core down through the steps, and completes its rows.
type Descend<'a, L> = fn(&mut Worker<L>, &Sweep<'a, L>, &Fall<L>, &mut [Row<'_>]) -> Result<()>;

pub(crate) struct HostSweep<'a, L: Lane> {
    sweep: Sweep<'a, L>,
    fall: Fall<L>,
    descend: Descend<'a, L>,
    workers: Vec<Option<Worker<L>>>,
}

impl<'a, L: Lane> HostSweep<'a, L> {
    pub(crate) fn new(sweep: Sweep<'a, L>, threads: usize) -> Result<Self> {
        let fall = Fall::new(&sweep)?;
        Ok(Self { sweep, fall, descend: Worker::tabulate, workers: (0..threads).map(|_| None).collect() })
    }
}

impl<L: PlainLane> HostSweep<'_, L> {
    pub(crate) fn summing_where_it_can(self) -> Self {
        Self { descend: Worker::sum_or_tabulate, ..self }
    }
}

/// The vectors that a batch holds for its columns. One more takes the steps that are none.
fn found_len<L: Lane>(sweep: &Sweep<'_, L>, fall: &Fall<L>) -> usize {
    1 + if sweep.sums_up_to.is_some() { STEPS_A_SUM } else { fall.found }
}

impl<L: Lane> Solver for HostSweep<'_, L> {
    fn approach(&self) -> Approach {
        Approach::on_host(Method::Elimination)
    }

    fn rows_at_once(&self) -> usize {
        WIDTH * self.workers.len()
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        let Self { sweep, fall, descend, workers } = self;
        sort_by_rank(rows, sweep.job(), &sweep.hierarchy.ranks);
        parallel::share(workers, rows.chunks_mut(WIDTH), |worker, batch| {
            let worker = match worker {
                Some(worker) => worker,
                None => worker.insert(Worker::new(sweep, fall)?),
            };
            worker.rise.climb(&sweep.hierarchy.up, batch.iter().map(|row| sweep.start_of(row.source)))?;
            worker.cross_core(sweep, batch.len());
            descend(worker, sweep, fall, batch)?;
            sweep.job().count_rows(batch.len())
        })
    }
}

struct Worker<L: Lane> {
    rise: Rise<L>,
    slots: Vec<Vector<L>>,
    found: Vec<Vector<L>>,
    turner: Turner<L>,
}

/// How far a batch has come in the fall's arcs and in its own rise.
struct Cursor<'a, L> {
    arcs: &'a [(u32, L)],
    risen_ranks: &'a [u32],
    risen: &'a [[L; WIDTH]],
}

impl<'a, L: Length> Cursor<'a, L> {
    fn new(fall: &'a Fall<L>, rise: &'a Rise<L>) -> Self {
        let (risen_ranks, risen) = (&rise.reached.ranks[rise.in_core..], &rise.lengths.as_chunks().0[rise.in_core..]);
        Self { arcs: &fall.arcs, risen_ranks, risen }
    }
}

impl<L: Lane> Worker<L> {
    fn new(sweep: &Sweep<'_, L>, fall: &Fall<L>) -> Result<Self> {
        Ok(Self {
            rise: Rise::new(sweep.hierarchy, WIDTH)?,
            slots: memory::filled(fall.slots, Vector::FAR)?,
            found: memory::filled(found_len(sweep, fall), Vector::FAR)?,
            turner: Turner::new(),
        })
    }

    /// Fills the core's slots. Each origin enters it at only a few nodes, so this goes lane by lane.
    fn cross_core(&mut self, sweep: &Sweep<'_, L>, lanes: usize) {
        let core = &sweep.hierarchy.core;
        let (mut entries, mut lengths) = (Vec::new(), Vec::new());
        for lane in (0..lanes).filter(|_| core.size > 0) {
            self.rise.list_entries(core, lane, &mut entries);
            lengths.clear();
            lengths.resize(core.size, L::FAR);
            entries.iter().for_each(|&(rank, so_far)| lower_row(&mut lengths, so_far, core.row(rank as usize)));
            self.slots.iter_mut().zip(&lengths).for_each(|(slot, &length)| slot.0[lane] = length);
        }
    }

    fn tabulate(&mut self, sweep: &Sweep<'_, L>, fall: &Fall<L>, batch: &mut [Row<'_>]) -> Result<()> {
        take_steps(&fall.steps, &mut Cursor::new(fall, &self.rise), &mut self.slots, &mut self.found);
        self.turner.complete(batch, &self.found, &fall.places, &sweep.finisher)
    }
}

impl<L: PlainLane> Worker<L> {
    fn sum_or_tabulate(&mut self, sweep: &Sweep<'_, L>, fall: &Fall<L>, batch: &mut [Row<'_>]) -> Result<()> {
        let Some(largest) = sweep.sums_up_to else { return self.tabulate(sweep, fall, batch) };
        let mut cursor = Cursor::new(fall, &self.rise);
        let (mut sums, mut longest) = (Sums::default(), [L::ZERO; WIDTH]);
        let mut totals = [(0, L::total_of(L::Sum::default())); WIDTH];
        for steps in fall.steps.chunks(TERMS_A_SUM) {
            for steps in steps.chunks(STEPS_A_SUM) {
                let found = take_steps(steps, &mut cursor, &mut self.slots, &mut self.found);
                add_columns(&self.found[..found], largest, &mut sums, &mut longest);
            }
            let Sums { counts, sums } = std::mem::take(&mut sums);
            for (lane, (count, total)) in totals.iter_mut().enumerate() {
                (*count, *total) =
                    (*count + u64::from(counts[lane]), sweep.finisher.add(*total, L::total_of(sums[lane])));
            }
        }
        for ((row, (count, total)), longest) in batch.iter_mut().zip(totals).zip(longest) {
            sweep.finisher.put_sums(row, count, total, longest.widen())?;
        }
        Ok(())
    }
}

vectorised! {
    fn lower_row<L: Length>(lengths: &mut [L], first: L, onward: &[L]) {
        lower_all(lengths, first, onward);
    }
}

vectorised! {
    /// Takes the next steps, and returns how many columns they put in `found`.
    fn take_steps<L: Length>(
        steps: &[Step],
        cursor: &mut Cursor<'_, L>,
        slots: &mut [Vector<L>],
        found: &mut [Vector<L>],
    ) -> usize {
        let Cursor { mut arcs, mut risen_ranks, mut risen } = *cursor;
        let mut columns = 0;
        for step in steps {
            let mut best = [L::FAR; WIDTH];
            while let Some(&rank) = risen_ranks.first().filter(|&&rank| rank <= step.rank) {
                best = if rank == step.rank { risen[0] } else { best };
                (risen_ranks, risen) = (&risen_ranks[1..], &risen[1..]);
            }
            let own;
            (own, arcs) = arcs.split_at(step.arcs as usize);
            for &(slot, length) in own {
                lower_in_registers(&mut best, length, &slots[slot as usize].0);
            }
            (slots[step.slot as usize].0, found[columns].0) = (best, best);
            columns += usize::from(step.is_column);
        }
        *cursor = Cursor { arcs, risen_ranks, risen };
        columns
    }
}

struct Sums<L: PlainLane> {
    counts: [u32; WIDTH],
    sums: [L::Sum; WIDTH],
}

impl<L: PlainLane> Default for Sums<L> {
    fn default() -> Self {
        Self { counts: [0; WIDTH], sums: [L::Sum::default(); WIDTH] }
    }
}

vectorised! {
    fn add_columns<L: PlainLane>(columns: &[Vector<L>], largest: L, sums: &mut Sums<L>, longest: &mut [L; WIDTH]) {
        // Half of the lanes at a time, whose sums fit in the registers.
        const HALF: usize = WIDTH / 2;
        for half in 0..2 {
            let mut counts = sums.counts.as_chunks::<HALF>().0[half];
            let (mut totals, mut most) = (sums.sums.as_chunks::<HALF>().0[half], longest.as_chunks::<HALF>().0[half]);
            for column in columns {
                vectorise_inside();
                for (lane, &length) in column.0.as_chunks::<HALF>().0[half].iter().enumerate() {
                    let counted = if length <= largest { length } else { L::ZERO };
                    counts[lane] = counts[lane].wrapping_add(u32::from(length <= largest));
                    totals[lane] += L::Sum::from(counted);
                    most[lane] = if counted > most[lane] { counted } else { most[lane] };
                }
            }
            sums.counts.as_chunks_mut().0[half] = counts;
            (sums.sums.as_chunks_mut().0[half], longest.as_chunks_mut().0[half]) = (totals, most);
        }
    }
}
