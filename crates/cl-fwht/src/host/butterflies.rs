//! All the butterflies of a tile, in as few sweeps as the registers allow.

use super::ahead::Ahead;
use super::kernels::Kernels;
use super::passes::SMALL_TILE_BYTES;
use super::real::Real;
use super::sweep::{MOST_STAGES, Sweep};
use super::vector::Rows;

/// Rows that lie this far apart share a few sets of the first cache, which cannot hold sixteen of them.
const CROWDED_BYTES: usize = 2048;

/// `stages` stages down the columns of `rows` rows, which are a multiple of 2^`stages`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Butterflies<'a, A> {
    pub kernels: &'a Kernels<A>,
    pub from: Rows<A>,
    /// Holds the values between sweeps. Its rows touch.
    pub scratch: Rows<A>,
    pub to: Rows<A>,
    pub rows: usize,
    pub width: usize,
    pub stages: u32,
    /// What multiplies each value before the first stage, and after the last.
    pub gains: [A; 2],
    /// What to fetch during the first sweep, and during the last but one, or the only one.
    pub ahead: [Ahead; 2],
}

impl<A: Real> Butterflies<'_, A> {
    /// # Safety
    ///
    /// All three places hold the rows, and any two are the same or apart. Nothing else uses `scratch` or `to`.
    pub(super) unsafe fn run(&self) {
        // The early sweeps are done a part at a time, while that part is in the first cache.
        let part_stages = (SMALL_TILE_BYTES / size_of::<A>() / self.width).max(1).ilog2().max(MOST_STAGES);
        let part_rows = if self.rows > 2 << part_stages { 1 << part_stages } else { self.rows };
        let mut done = 0;
        for first in (0..self.rows).step_by(part_rows) {
            // SAFETY: as the caller promises.
            done = unsafe { self.sweep_from(0, first, part_rows.min(self.rows - first), part_rows) };
        }
        if done < self.stages {
            // SAFETY: as the caller promises.
            unsafe { self.sweep_from(done, 0, self.rows, self.rows) };
        }
    }

    /// Goes on from stage `done` in some of the rows, while the pairs lie within `reach` rows. Returns the stages done.
    unsafe fn sweep_from(&self, mut done: u32, first: usize, rows: usize, reach: usize) -> u32 {
        loop {
            let (mut sweep, is_vectors, stages) = self.next_sweep(done);
            if 1 << (done + stages) > reach {
                return done;
            }
            // The sweep may see the same memory as rows of another width.
            let from = if done == 0 { self.from } else { self.scratch };
            let to = if done + stages == self.stages { self.to } else { self.scratch };
            (sweep.from.start, sweep.to.start) = (from.at(first, 0), to.at(first, 0));
            sweep.ahead = sweep.ahead.map(|ahead| ahead.after(first * self.width));
            sweep.rows = rows * self.width / sweep.width;
            let kernel = if is_vectors { self.kernels.sweep } else { self.kernels.sweep_singly };
            // SAFETY: `next_sweep` chose a width that suits the kernel, and the rows are whole groups.
            unsafe { kernel(&sweep) };
            done += stages;
            if done == self.stages {
                return done;
            }
        }
    }

    /// The sweep that follows `done` stages, whether it can use vectors, and how many stages it does.
    fn next_sweep(&self, done: u32) -> (Sweep<A>, bool, u32) {
        let (lanes, left, distance) = (self.kernels.lanes, self.stages - done, self.width << done);
        let from = if done == 0 { self.from } else { self.scratch };
        let rows_touch = from.pitch == self.width && self.to.pitch == self.width;
        let starts_within_vectors = rows_touch
            && left > 0
            && distance < lanes
            && distance.is_power_of_two()
            && (self.rows * self.width).is_multiple_of(lanes);

        let inside = if starts_within_vectors { left.min((lanes / distance).ilog2()) } else { 0 };
        let is_crowded = (from.pitch.max(self.to.pitch) << done) * size_of::<A>() >= CROWDED_BYTES;
        let between = if starts_within_vectors {
            (left - inside).min(MOST_STAGES - 1)
        } else {
            let most = MOST_STAGES - u32::from(is_crowded);
            left.div_ceil(left.div_ceil(most).max(1))
        };
        let is_last = inside + between == left;
        let fetches_output = if is_last { done == 0 } else { left - inside - between <= MOST_STAGES };
        let to = if is_last { self.to } else { self.scratch };

        let mut sweep = Sweep {
            from,
            to,
            rows: self.rows,
            width: self.width,
            step: 1 << done,
            stages: between,
            within: (distance << inside) - distance,
            gains: [if done == 0 { self.gains[0] } else { A::ONE }, if is_last { self.gains[1] } else { A::ONE }],
            ahead: [
                if done == 0 { self.ahead[0] } else { Ahead::NOTHING },
                if fetches_output { self.ahead[1] } else { Ahead::NOTHING },
            ],
        };
        if from.pitch == self.width && to.pitch == self.width {
            sweep.width = if starts_within_vectors { lanes } else { distance };
            (sweep.from.pitch, sweep.to.pitch, sweep.step) = (sweep.width, sweep.width, 1);
        }
        (sweep, sweep.width.is_multiple_of(lanes), inside + between)
    }
}
