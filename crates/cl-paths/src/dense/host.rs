//! Floyd-Warshall on the host's cores, with the bits of the textbook loop.
//!
//! A round takes several pivots. It first finds each pivot's row as it stands at that pivot's step. Every row of the
//! matrix then finds its own lengths to the pivots at those steps, and takes all the round's detours at once. Each sum is
//! one that the textbook loop makes, and the order of taking minima does not matter.

use cl_graph::memory;

use crate::length::{Length, lower_all, lower_in_registers, vectorised};
use crate::machine::{self, Machine};
use crate::progress::Meter;
use crate::{Result, estimate, parallel};

const PIVOTS: usize = 64;
/// The block of cells that stays in registers has this many rows, of 128 bytes each.
const BLOCK_ROWS: usize = 2;
const WIDEST_BLOCK: usize = 64;
/// The rows that share each part of the pivots' rows while it is in the first-level cache.
const TASK_ROWS: usize = 12 * BLOCK_ROWS;
/// The strips of the pivots' rows that one task prepares.
const TASK_STRIPS: usize = 32;

/// A square matrix of lengths, padded to whole blocks.
#[derive(Debug)]
pub(crate) struct Square<L> {
    pub(crate) size: usize,
    pitch: usize,
    cells: Vec<L>,
}

impl<L: Length> Square<L> {
    /// Nodes with no edges between them.
    pub(crate) fn new(size: usize, machine: &Machine) -> Result<Self> {
        let (rows, pitch) = (size.next_multiple_of(BLOCK_ROWS), size.max(1).next_multiple_of(WIDEST_BLOCK));
        machine.require(rows as u128 * pitch as u128 * size_of::<L>() as u128, |allowed| {
            let fitting = (allowed / size_of::<L>() as u64).isqrt();
            (
                format!("a dense matrix of {size} nodes"),
                format!("at most {fitting} fit, and Dijkstra's method needs none"),
            )
        })?;
        let mut cells = memory::filled(rows * pitch, L::FAR)?;
        (0..size).for_each(|node| cells[node * pitch + node] = L::ZERO);
        Ok(Self { size, pitch, cells })
    }

    #[inline(always)]
    pub(crate) fn row(&self, from: usize) -> &[L] {
        &self.cells[from * self.pitch..][..self.size]
    }

    /// All the cells, and the distance between the starts of two rows.
    pub(crate) fn padded(&self) -> (&[L], usize) {
        (&self.cells, self.pitch)
    }

    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = (usize, &mut [L])> + Send {
        let size = self.size;
        self.cells.chunks_mut(self.pitch).take(size).map(move |row| &mut row[..size]).enumerate()
    }

    #[inline(always)]
    pub(crate) fn lower(&mut self, from: usize, to: usize, length: L) {
        let cell = &mut self.cells[from * self.pitch + to];
        *cell = cell.least(length);
    }

    /// Turns edges into distances, as one stage of the meter. Returns false if there is a negative cycle.
    pub(crate) fn solve(&mut self, machine: &Machine, meter: &Meter<'_>) -> Result<bool> {
        if const { size_of::<L>() == 2 } {
            self.solve_in_blocks::<WIDEST_BLOCK>(machine, meter)
        } else if const { size_of::<L>() == 4 } {
            self.solve_in_blocks::<32>(machine, meter)
        } else {
            self.solve_in_blocks::<16>(machine, meter)
        }
    }

    fn solve_in_blocks<const WIDTH: usize>(&mut self, machine: &Machine, meter: &Meter<'_>) -> Result<bool> {
        let Self { size, pitch, .. } = *self;
        let threads = machine.threads_for(estimate::dense_updates(size_of::<L>(), (PIVOTS * size * size) as f64));
        let mut strips = Vec::new();
        for first in (0..size).step_by(PIVOTS) {
            let pivots = PIVOTS.min(size - first);
            let rows = &self.cells[first * pitch..][..pivots * pitch];
            let mut among_pivots: Vec<[L; PIVOTS]> =
                rows.chunks(pitch).map(|row| row[first..].as_chunks().0[0]).collect();
            let Some(to_earlier) = solve_among_pivots(&mut among_pivots) else { return Ok(false) };
            strips.resize(size.div_ceil(WIDTH) * pivots, [L::FAR; WIDTH]);
            let tasks = strips.chunks_mut(TASK_STRIPS * pivots).zip((0..).step_by(TASK_STRIPS * WIDTH));
            parallel::each(threads, tasks, |(strips, column)| {
                bring_to_their_steps(strips, &rows[column..], pitch, &to_earlier);
                Ok(())
            })?;

            let round = Round { first, pitch, among_pivots: &among_pivots, strips: &strips };
            parallel::each(threads, self.cells.chunks_mut(TASK_ROWS * pitch), |rows| {
                take_detours(rows, &round);
                meter.advance((rows.len() / pitch * pivots) as f64 / (size * size) as f64)
            })?;
        }
        Ok((0..size).all(|node| self.row(node)[node] == L::ZERO))
    }
}

/// The pivots' rows, each as it stands at its own step.
struct Round<'a, L, const WIDTH: usize> {
    first: usize,
    pitch: usize,
    among_pivots: &'a [[L; PIVOTS]],
    /// For each strip of `WIDTH` columns, every pivot's part of it.
    strips: &'a [[L; WIDTH]],
}

vectorised! {
    /// Brings each pivot's lengths to the other pivots to its own step. Returns its lengths to the earlier ones at their
    /// steps, or `None` if a pivot is on a negative cycle.
    fn solve_among_pivots<L: Length>(rows: &mut [[L; PIVOTS]]) -> Option<Vec<[L; PIVOTS]>> {
        let mut to_earlier = vec![[L::FAR; PIVOTS]; rows.len()];
        for step in 0..rows.len() {
            let (earlier, later) = rows.split_at_mut(step + 1);
            if earlier[step][step] < L::ZERO {
                return None;
            }
            for (row, to_earlier) in later.iter_mut().zip(&mut to_earlier[step + 1..]) {
                to_earlier[step] = row[step];
                lower_all(row, to_earlier[step], &earlier[step]);
            }
        }
        Some(to_earlier)
    }
}

vectorised! {
    /// Copies some strips of the pivots' rows, and applies the round's earlier steps to each row.
    fn bring_to_their_steps<L: Length, const WIDTH: usize>(
        strips: &mut [[L; WIDTH]],
        rows: &[L],
        pitch: usize,
        to_earlier: &[[L; PIVOTS]],
    ) {
        for (index, strip) in strips.chunks_mut(to_earlier.len()).enumerate() {
            for (pivot, to_earlier) in to_earlier.iter().enumerate() {
                let mut lengths = rows[pivot * pitch..].as_chunks().0[index];
                for (&to_pivot, onward) in to_earlier.iter().zip(&strip[..pivot]) {
                    lower_in_registers(&mut lengths, to_pivot, onward);
                }
                strip[pivot] = lengths;
            }
        }
    }
}

vectorised! {
    fn take_detours<L: Length, const WIDTH: usize>(rows: &mut [L], round: &Round<'_, L, WIDTH>) {
        let (pitch, pivots) = (round.pitch, round.among_pivots.len());
        let mut to_pivots = [[[L::FAR; BLOCK_ROWS]; PIVOTS]; TASK_ROWS / BLOCK_ROWS];
        let mut reaches_a_pivot = [false; TASK_ROWS / BLOCK_ROWS];
        let mut lengths = [[L::FAR; PIVOTS]; TASK_ROWS];
        lengths.iter_mut().zip(rows.chunks(pitch)).for_each(|(lengths, row)| *lengths = row[round.first..].as_chunks().0[0]);
        // Each step needs the one before it, so the rows take turns.
        for (step, onward) in round.among_pivots.iter().enumerate() {
            for (index, lengths) in lengths[..rows.len() / pitch].iter_mut().enumerate() {
                let to_pivot = lengths[step];
                to_pivots[index / BLOCK_ROWS][step][index % BLOCK_ROWS] = to_pivot;
                reaches_a_pivot[index / BLOCK_ROWS] |= to_pivot < L::FAR;
                // With its length in sight, this loop is unrolled, which takes the compiler ten seconds in all.
                lower_all(std::hint::black_box(&mut lengths[..]), to_pivot, onward);
            }
        }
        for (strip, onward) in round.strips.chunks(pivots).enumerate() {
            for (block, rows) in rows.chunks_mut(BLOCK_ROWS * pitch).enumerate() {
                if reaches_a_pivot[block] {
                    lower_block(&mut rows[strip * WIDTH..], pitch, &to_pivots[block], onward);
                }
            }
        }
    }
}

#[inline(always)]
fn lower_block<L: Length, const WIDTH: usize>(
    cells: &mut [L],
    pitch: usize,
    to_pivots: &[[L; BLOCK_ROWS]],
    onward: &[[L; WIDTH]],
) {
    let load = |row: usize| cells[row * pitch..].as_chunks::<WIDTH>().0[0];
    // The block that these rows have two strips later.
    for row in 0..BLOCK_ROWS {
        machine::prefetch(cells.as_ptr().wrapping_add(row * pitch + 2 * WIDTH).cast::<[L; WIDTH]>());
    }
    let (mut top, mut bottom) = (load(0), load(1));
    for (to_pivot, onward) in to_pivots.iter().zip(onward) {
        lower_in_registers(&mut top, to_pivot[0], onward);
        lower_in_registers(&mut bottom, to_pivot[1], onward);
    }
    cells[..WIDTH].copy_from_slice(&top);
    cells[pitch..][..WIDTH].copy_from_slice(&bottom);
}
