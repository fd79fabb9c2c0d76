//! Multiplying the blocks of a tile by the factor.

use super::codes::Codes;
use super::kernels::Kernels;
use super::product::{self, Product, STRIP_BYTES};
use super::real::Real;
use super::vector::Rows;

/// Blocks that follow each other, each of as many rows as the factor has.
#[derive(Debug, Clone, Copy)]
pub(super) struct Multiplication<'a, A> {
    pub kernels: &'a Kernels<A>,
    pub codes: &'a Codes,
    pub from: *mut A,
    pub to: *mut A,
    pub blocks: usize,
    pub width: usize,
    pub gain: A,
}

/// The kernel's scratch memory, and a strip of gathered columns.
pub(super) fn scratch_bytes(order: usize) -> usize {
    product::scratch_bytes(order) + order * STRIP_BYTES
}

impl<A: Real> Multiplication<'_, A> {
    /// # Safety
    ///
    /// Both sides hold the blocks, and are the same or apart. Nothing else uses `to`.
    pub(super) unsafe fn run(&self, scratch: &mut [A]) {
        let &Self { kernels, codes, width, gain, .. } = self;
        let (own, strip) = scratch.split_at_mut(product::scratch_bytes(codes.order) / size_of::<A>());
        let scratch = own.as_mut_ptr();
        let product = |from, to, width| {
            let [from, to] = [from, to].map(|start| Rows { start, pitch: width });
            Product { codes, from, to, width, gain, scratch }
        };
        if width.is_multiple_of(kernels.lanes) {
            for first in (0..self.blocks).map(|block| block * codes.order * width) {
                // SAFETY: both sides hold this block, whose rows are whole vectors.
                unsafe { (kernels.multiply)(&product(self.from.add(first), self.to.add(first), width)) };
            }
            return;
        }

        // Otherwise the columns of several blocks are gathered side by side.
        let (columns, most) = (self.blocks * width, STRIP_BYTES / size_of::<A>());
        for first in (0..columns).step_by(most) {
            let count = most.min(columns - first);
            let pitch = count.next_multiple_of(kernels.lanes);
            let strip = &mut strip[..codes.order * pitch];
            if count < pitch {
                strip.fill(A::ZERO);
            }
            let tops = || self.column_tops(first).take(count).enumerate();
            // SAFETY: both sides hold each of these columns, and the strip's rows are whole vectors.
            unsafe {
                let strip = strip.as_mut_ptr();
                for (lane, top) in tops() {
                    (0..codes.order).for_each(|row| *strip.add(row * pitch + lane) = *self.from.add(top + row * width));
                }
                (kernels.multiply)(&product(strip, strip, pitch));
                for (lane, top) in tops() {
                    (0..codes.order).for_each(|row| *self.to.add(top + row * width) = *strip.add(row * pitch + lane));
                }
            }
        }
    }

    /// Where each column starts, from the one with this number on.
    fn column_tops(&self, first: usize) -> impl Iterator<Item = usize> {
        let (width, block_len) = (self.width, self.codes.order * self.width);
        let all = (first / width..self.blocks).flat_map(move |block| block * block_len..block * block_len + width);
        all.skip(first % width)
    }
}
