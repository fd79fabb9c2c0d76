//! Running a whole batch: its passes in turn, and their tiles on all cores.

use std::cell::Cell;

use bytemuck::Pod;
use cl_core::Result;
use cl_core::host::{Cores, Region, zeroed};

use super::ahead::CACHE_LINE;
use super::kernels::Kernels;
use super::passes::{Pass, Tiling, passes};
use super::real::Real;
use super::reorder::Reordering;
use super::scaling::Scaling;
use super::side::Side;
use super::signs::Signs;
use super::tile::Work;
use crate::Order;
use crate::layout::Piece;
use crate::problem::Problem;

/// The most that a thread takes at once. Threads that write within one huge page would wait for each other's faults.
const TASK_BYTES: usize = 4 << 20;
/// Transforms of several passes are done this much at a time, so that the later passes find them in the cache.
const PIECE_BYTES: usize = 1 << 20;
/// Up to this size a thread may have a piece to itself. All threads share each pass of a larger one.
const LARGEST_OWN_PIECE_BYTES: usize = 8 << 20;
/// A factor costs about as much again as the butterflies for each this much of its order.
const ORDER_A_PASS: usize = 24;
/// A batch up to this size is probably in a cache already.
const CACHED_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Copy)]
pub(super) struct Job<'a, A> {
    pub problem: &'a Problem,
    pub kernels: &'a Kernels<A>,
    pub cores: Cores<'a>,
}

impl<A: Real> Job<'_, A> {
    /// # Safety
    ///
    /// The sides hold the problem's regions. Nothing else writes to the input or uses the output. They are apart, or
    /// they start at the same place with the same strides.
    pub(super) unsafe fn run(&self, input: Side, output: Side) -> Result<()> {
        let whole = &self.problem.whole;
        if let Some(only) = self.passes(whole).next().filter(|first| first.is_last) {
            // SAFETY: as the caller promises.
            return unsafe { self.run_pass(only, whole, input, output) };
        }

        let column_bytes = self.problem.length() * size_of::<A>();
        let capacity = PIECE_BYTES / column_bytes;
        let pieces = || match self.output_holds_sums() {
            true => whole.split(capacity.max(whole.columns.len()), 1),
            false => whole.split(capacity, (LARGEST_OWN_PIECE_BYTES / column_bytes).clamp(4, 64).next_power_of_two()),
        };
        let bytes = |piece: &Piece| piece.transforms.len() * piece.columns.len() * column_bytes;
        let (total, largest) = (bytes(whole), pieces().next().map_or(0, |first| bytes(&first)));
        // SAFETY: as the caller promises, and no two pieces have an element in common.
        let run = |job: &Self, piece: Piece| unsafe { job.run_passes(&piece, input.part(&piece), output.part(&piece)) };
        if largest <= LARGEST_OWN_PIECE_BYTES && total / largest >= self.cores.threads_for(total) {
            let alone = Self { cores: self.cores.with_threads(1), ..*self };
            self.cores.share(total, pieces(), |piece| run(&alone, piece))
        } else {
            pieces().try_for_each(|piece| run(self, piece))
        }
    }

    fn passes(&self, piece: &Piece) -> impl Iterator<Item = Pass> {
        passes(self.problem.factor.order(), self.problem.power_bits, piece.columns.len(), size_of::<A>())
    }

    /// Whether the output can hold the values between passes.
    fn output_holds_sums(&self) -> bool {
        self.problem.format == A::FORMAT && self.problem.order == Order::Natural
    }

    unsafe fn run_passes(&self, piece: &Piece, input: Side, output: Side) -> Result<()> {
        let (length, columns) = (self.problem.length(), piece.columns.len());
        let mut scratch;
        let between = if self.output_holds_sums() {
            output
        } else {
            let region = Region::contiguous(0, columns).with_rows(length, columns);
            let region = region.with_planes(piece.transforms.len(), length * columns);
            scratch = zeroed::<u64>((region.span().len() * size_of::<A>()).div_ceil(size_of::<u64>()))?;
            Side::new(scratch.as_mut_ptr().cast(), A::FORMAT, region, length)
        };
        self.passes(piece).try_for_each(|pass| {
            let (from, to) = (if pass.is_first { input } else { between }, if pass.is_last { output } else { between });
            // SAFETY: the last of several passes reorders only out of the scratch memory, so tiles stay apart.
            unsafe { self.run_pass(pass, piece, from, to) }
        })
    }

    unsafe fn run_pass(&self, pass: Pass, piece: &Piece, from: Side, to: Side) -> Result<()> {
        let work = self.work(pass, piece.columns.len(), from, to);
        let elements = piece.transforms.len() * self.problem.length() * piece.columns.len();
        let tiling = Tiling::new(pass, elements, size_of::<A>());
        let weight = 1 + work.factor.map_or(0, |codes| codes.order / ORDER_A_PASS);
        let cost = (elements * size_of::<A>()).saturating_mul(weight);

        // Several tasks a thread, in case one thread is slower.
        let (count, threads) = (tiling.count(), self.cores.threads_for(cost));
        let even_share = if threads == 1 { count } else { count / (4 * threads) };
        let tiles_a_task = even_share.min(TASK_BYTES / (tiling.largest() * size_of::<A>())).max(1);
        self.cores.share(cost, (0..count).step_by(tiles_a_task), |first| {
            with_scratch(work.scratch_len(tiling.largest()), |scratch| {
                // SAFETY: each tile is run once, and no two have an element in common.
                let run = |number| unsafe { work.run(tiling.tile(number), scratch) };
                (first..count.min(first + tiles_a_task)).try_for_each(run)
            })
        })
    }

    fn work(&self, pass: Pass, columns: usize, from: Side, to: Side) -> Work<'_, A> {
        let Problem { factor, order, transposed, signs, .. } = self.problem;
        let length = self.problem.length();
        let signs = (!signs.is_empty()).then_some(Signs { bits: signs, length, columns });
        Work {
            kernels: self.kernels,
            pass,
            columns,
            fetches_ahead: self.problem.elements() * size_of::<A>() > CACHED_BYTES,
            from,
            to,
            input_signs: signs.filter(|_| pass.is_first && !transposed),
            output_signs: signs.filter(|_| pass.is_last && *transposed),
            scaling: Scaling::of_pass(self.problem, pass.is_first, pass.is_last),
            factor: (pass.is_last && !factor.is_identity()).then(|| factor.codes()),
            // The matrices of both other orders are symmetric, so a transposed transform reorders its output too.
            reordering: (pass.is_last && *order != Order::Natural).then(|| Reordering::new(*order, length, pass.rows)),
        }
    }
}

/// Lends `len` aligned elements. A thread keeps them, since allocating would take much of a small call's time.
fn with_scratch<A: Pod>(len: usize, use_it: impl FnOnce(&mut [A]) -> Result<()>) -> Result<()> {
    thread_local!(static KEPT: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let (mut bytes, needed) = (KEPT.try_with(Cell::take).unwrap_or_default(), len * size_of::<A>());
    if bytes.len() < needed + CACHE_LINE {
        bytes = zeroed(needed + CACHE_LINE)?;
    }
    let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
    let result = use_it(bytemuck::cast_slice_mut(&mut bytes[start..start + needed]));
    _ = KEPT.try_with(|kept| kept.set(bytes));
    result
}
