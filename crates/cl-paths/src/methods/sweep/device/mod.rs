//! The sweep on a GPU. The host rises, which is little work, and the device crosses the core and falls.
//!
//! Two pipelines take batches in turn, each with its own queue and buffers. So one's rise, upload and download overlap
//! the other's kernels.

mod pipeline;
mod program;
mod schedule;
mod shared;
mod tiles;

use cl_core::Limits;

use self::pipeline::Pipeline;
use self::program::Recipe;
use self::schedule::Schedule;
use self::shared::Shared;
use super::lanes::PlainLane;
use super::plan::{Sweep, sort_by_rank};
use crate::methods::row::{Row, Solver};
use crate::{Approach, Method, Queue, Result, parallel};

/// The origins of a batch for each compute unit. Fewer leave the upper levels with too few work-groups.
const ORIGINS_A_UNIT: usize = 128;
/// The bytes of a batch's part of a table.
const MOST_DOWNLOAD: u64 = 128 << 20;
/// A pipeline's rows take at most this part of the device's memory.
const MEMORY_SHARE: u64 = 8;

pub(crate) struct DeviceSweep<'a, L: PlainLane> {
    shared: Shared<'a, L>,
    pipelines: Vec<Pipeline<L>>,
    approach: Approach,
}

impl<'a, L: PlainLane> DeviceSweep<'a, L> {
    pub(crate) fn new(sweep: Sweep<'a, L>, queue: &Queue) -> Result<Self> {
        let (job, limits) = (sweep.job(), queue.limits());
        let (machine, threads) = (&job.metric.machine, job.metric.machine.threads());
        let (recipe, fallbacks) =
            program::fit::<L>(queue, machine.variant, job.weights.units.is_exact, sweep.sums_up_to.is_some())?;
        let schedule = Schedule::new(&sweep, recipe.slots)?;

        let core_bytes = (sweep.hierarchy.core.size as u64).pow(2) * size_of::<L>() as u64;
        let overlaps = job.sources.len() > recipe.tile() && core_bytes < limits.global_memory / MEMORY_SHARE;
        let count = if overlaps { threads.min(2) } else { 1 };
        let tiles =
            most_tiles(&sweep, &recipe, &schedule, limits).min(job.sources.len().div_ceil(count * recipe.tile()));
        let shared = Shared { sweep, recipe, schedule, tiles: tiles.max(1), threads: threads / count };

        let mut pipelines = vec![Pipeline::new(&shared, queue)?];
        if count > 1 {
            let second = Queue::on(queue.device())?.with_limits(|own| *own = limits.clone());
            pipelines.push(Pipeline::new(&shared, &second)?);
        }
        Ok(Self {
            shared,
            pipelines,
            approach: Approach::on_device(Method::Elimination, queue, recipe.variant, fallbacks),
        })
    }
}

/// The tiles of origins that a batch has room for.
fn most_tiles<L: PlainLane>(sweep: &Sweep<'_, L>, recipe: &Recipe, schedule: &Schedule, limits: &Limits) -> usize {
    let tile_bytes = |rows: usize| (rows.max(1) * recipe.tile() * size_of::<L>()) as u64;
    let room = limits.max_allocation.min(limits.global_memory / MEMORY_SHARE);
    // A segment's sum is up to twice as wide as a lane.
    let in_memory = room / tile_bytes(schedule.rows.max(2 * schedule.segments.len()));
    let in_download = match sweep.sums_up_to {
        Some(_) => u64::MAX,
        None => MOST_DOWNLOAD.min(room) / tile_bytes(sweep.columns.len()),
    };
    (limits.compute_units * ORIGINS_A_UNIT).div_ceil(recipe.tile()).min(in_memory.min(in_download) as usize)
}

impl<L: PlainLane> Solver for DeviceSweep<'_, L> {
    fn approach(&self) -> Approach {
        self.approach.clone()
    }

    fn rows_at_once(&self) -> usize {
        self.pipelines.len() * self.shared.tiles * self.shared.recipe.tile()
    }

    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()> {
        let Self { shared, pipelines, .. } = self;
        sort_by_rank(rows, shared.sweep.job(), &shared.sweep.hierarchy.ranks);
        let batches = rows.chunks_mut(shared.tiles * shared.recipe.tile());
        shared.sweep.job().metric.machine.within_threads(|| {
            parallel::share(pipelines, batches, |pipeline, batch| {
                pipeline.run(shared, batch)?;
                shared.sweep.job().count_rows(batch.len())
            })
        })
    }
}
