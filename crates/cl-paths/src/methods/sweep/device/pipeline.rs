//! One queue's buffers, and a batch's way through the kernels.

use cl_core::{Argument, Buffer, Element};

use cl_graph::memory;

use super::program::{Kernels, PARTS, SumType};
use super::shared::Shared;
use super::tiles::{Risen, Riser};
use crate::methods::finish::CHUNK;
use crate::methods::row::Row;
use crate::methods::sweep::lanes::PlainLane;
use crate::{Queue, Result, Total, parallel};

/// The rows that a thread finishes in one task.
const ROWS_A_TASK: usize = 8;

/// The buffers are the kernels' parameters of the same names.
pub(super) struct Pipeline<L> {
    kernels: Kernels,
    riser: Riser<L>,
    moves: Buffer<[u32; 4]>,
    segments: Buffer<u32>,
    core: Buffer<L>,
    core_ranks: Buffer<u32>,
    rows: Buffer<L>,
    risen_starts: Buffer<u32>,
    risen_moves: Buffer<u32>,
    risen_lengths: Buffer<L>,
    entry_starts: Buffer<u32>,
    entry_ranks: Buffer<u32>,
    entry_lengths: Buffer<L>,
    /// For statistics: what each segment finds for each origin, and those added up in `PARTS`.
    of_segments: Sums<L>,
    of_parts: Sums<L>,
    /// For a table.
    column_rows: Buffer<u32>,
    table: Buffer<L>,
    downloaded: Vec<L>,
}

struct Sums<L> {
    counts: Buffer<u32>,
    /// Room for any [`SumType`].
    sums: Buffer<u64>,
    longest: Buffer<L>,
}

impl<L: PlainLane> Sums<L> {
    fn new(queue: &Queue, len: usize) -> Result<Self> {
        Ok(Self { counts: Buffer::new(queue, len)?, sums: Buffer::new(queue, len)?, longest: Buffer::new(queue, len)? })
    }

    fn arguments(&self) -> [&dyn Argument; 3] {
        [&self.counts, &self.sums, &self.longest]
    }
}

impl<L: PlainLane> Pipeline<L> {
    pub(super) fn new(shared: &Shared<'_, L>, queue: &Queue) -> Result<Self> {
        let Shared { sweep, recipe, schedule, .. } = shared;
        let (origins, summing) = (shared.tiles * recipe.tile(), sweep.sums_up_to.is_some());
        let (summed, columns) = if summing { (origins, &[][..]) } else { (0, &sweep.columns[..]) };
        let column_rows: Vec<u32> = columns.iter().map(|&rank| schedule.row_of[rank as usize]).collect();
        Ok(Self {
            kernels: Kernels::build::<L>(queue, recipe, summing)?,
            riser: Riser::new(shared)?,
            moves: Buffer::from_slice(queue, &schedule.moves)?,
            segments: Buffer::from_slice(queue, &schedule.segments)?,
            core: Buffer::from_slice(queue, sweep.hierarchy.core.padded().0)?,
            core_ranks: Buffer::from_slice(queue, &schedule.core_ranks)?,
            rows: Buffer::new(queue, schedule.rows * origins)?,
            risen_starts: Buffer::new(queue, 0)?,
            risen_moves: Buffer::new(queue, 0)?,
            risen_lengths: Buffer::new(queue, 0)?,
            entry_starts: Buffer::new(queue, 0)?,
            entry_ranks: Buffer::new(queue, 0)?,
            entry_lengths: Buffer::new(queue, 0)?,
            of_segments: Sums::new(queue, (schedule.segments.len() - 1) * summed)?,
            of_parts: Sums::new(queue, PARTS * summed)?,
            column_rows: Buffer::from_slice(queue, &column_rows)?,
            table: Buffer::new(queue, columns.len() * origins)?,
            downloaded: memory::zeroed(columns.len() * origins)?,
        })
    }

    pub(super) fn run(&mut self, shared: &Shared<'_, L>, batch: &mut [Row<'_>]) -> Result<()> {
        self.riser.rise(shared, batch)?;
        let Risen { risen_starts, risen_moves, risen_lengths, entry_starts, entry_ranks, entry_lengths } =
            &self.riser.risen;
        upload(&mut self.risen_starts, risen_starts)?;
        upload(&mut self.risen_moves, risen_moves)?;
        upload(&mut self.entry_starts, entry_starts)?;
        upload(&mut self.entry_ranks, entry_ranks)?;
        upload(&mut self.entry_lengths, entry_lengths)?;
        upload(&mut self.risen_lengths, risen_lengths)?;

        let tiles = batch.len().div_ceil(shared.recipe.tile());
        self.launch(shared, tiles)?;
        match shared.sweep.sums_up_to {
            Some(_) => self.finish_sums(shared, tiles, batch),
            None => self.finish_table(shared, batch),
        }
    }

    fn launch(&self, shared: &Shared<'_, L>, tiles: usize) -> Result<()> {
        let Shared { sweep, recipe, schedule, .. } = shared;
        let Kernels { cross_core, fall, collect } = &self.kernels;
        let [core_columns, columns, segments] =
            [schedule.core_ranks.len(), sweep.columns.len(), schedule.segments.len() - 1];
        let (vectors, core_pitch) = (tiles * recipe.group, sweep.hierarchy.core.padded().1 as u32);
        let rows: [&dyn Argument; _] = [&self.rows, &(tiles as u32)];
        let core: [&dyn Argument; _] = [&self.core, &core_pitch, &self.core_ranks, &(core_columns as u32)];
        let entries: [&dyn Argument; _] = [&self.entry_starts, &self.entry_ranks, &self.entry_lengths];
        let risen: [&dyn Argument; _] = [&self.risen_starts, &self.risen_moves, &self.risen_lengths];
        let largest = sweep.sums_up_to.unwrap_or(L::ZERO);

        // SAFETY: the arguments and the grids are those that each kernel's header asks for. The buffers were sized for
        // this schedule and at least this many tiles, and the schedule names only its own rows and slots.
        unsafe {
            cross_core
                .launch([core_columns.div_ceil(recipe.group) * vectors], &[&rows[..], &core, &entries].concat())?;
            for level in &schedule.levels {
                let moves: [&dyn Argument; _] = [&self.moves, &self.segments, &(level.start as u32), &largest];
                fall.launch(
                    [level.len() * tiles],
                    &[&rows[..], &moves, &risen, &self.of_segments.arguments()].concat(),
                )?;
            }
            if sweep.sums_up_to.is_some() {
                let sizes: [&dyn Argument; _] = [&(tiles as u32), &(segments as u32)];
                let arguments = [&sizes[..], &self.of_segments.arguments(), &self.of_parts.arguments()].concat();
                collect.launch([PARTS * tiles * recipe.lanes], &arguments)?;
            } else {
                let table: [&dyn Argument; _] = [&self.column_rows, &(columns as u32), &self.table];
                collect.launch([columns.div_ceil(recipe.group) * vectors], &[&rows[..], &table].concat())?;
            }
        }
        Ok(())
    }

    fn finish_sums(&self, shared: &Shared<'_, L>, tiles: usize, batch: &mut [Row<'_>]) -> Result<()> {
        let (finisher, origins) = (&shared.sweep.finisher, tiles * shared.recipe.tile());
        let Sums { counts, sums, longest } = &self.of_parts;
        let (counts, longest, sums) = (counts.to_vec()?, longest.to_vec()?, sums.to_vec()?);
        let sum = |at: usize| match shared.recipe.sums {
            SumType::Whole | SumType::WholeInDouble => Total::Integer(sums[at].into()),
            SumType::Double => Total::Float(f64::from_bits(sums[at])),
            SumType::Float => Total::Float(bytemuck::cast_slice::<u64, f32>(&sums)[at].into()),
        };
        for (origin, row) in batch.iter_mut().enumerate() {
            let parts = (0..PARTS).map(|part| part * origins + origin);
            let count = parts.clone().map(|at| u64::from(counts[at])).sum();
            let total = parts.clone().map(sum).fold(Total::Integer(0), |total, part| finisher.add(total, part));
            let longest = parts.map(|at| longest[at].widen()).fold(0.0, f64::max);
            finisher.put_sums(row, count, total, longest)?;
        }
        Ok(())
    }

    fn finish_table(&mut self, shared: &Shared<'_, L>, batch: &mut [Row<'_>]) -> Result<()> {
        let (sweep, columns) = (&shared.sweep, shared.sweep.columns.len());
        let downloaded = &mut self.downloaded[..batch.len() * columns];
        self.table.view(..downloaded.len())?.read(downloaded)?;

        let (traces, lists) = (sweep.job().traces(), sweep.job().metric.lists()?);
        let tasks = batch.chunks_mut(ROWS_A_TASK).zip(downloaded.chunks(ROWS_A_TASK * columns.max(1)));
        parallel::share(&mut vec![Vec::new(); shared.threads], tasks, |lengths, (rows, lanes)| {
            // Routes need a whole row at once.
            let step = if traces { columns } else { 8 * CHUNK };
            for (row, lanes) in rows.iter_mut().zip(lanes.chunks(columns)) {
                for (first, lanes) in (0..).step_by(step).zip(lanes.chunks(step)) {
                    lengths.clear();
                    lengths.extend(lanes.iter().map(|lane| lane.widen()));
                    if traces {
                        sweep.finisher.put_from_all(row, lengths, Some(lists), true)?;
                    } else {
                        sweep.finisher.put(row, first, lengths)?;
                    }
                }
            }
            Ok(())
        })
    }
}

/// Writes `values` to the start of a buffer, which grows if it must.
fn upload<T: Element>(buffer: &mut Buffer<T>, values: &[T]) -> Result<()> {
    if buffer.len() < values.len() {
        let queue = buffer.queue();
        *buffer = Buffer::new(queue, values.len() + values.len() / 2).or_else(|_| Buffer::new(queue, values.len()))?;
    }
    Ok(buffer.view_mut(..values.len())?.write(values)?)
}
