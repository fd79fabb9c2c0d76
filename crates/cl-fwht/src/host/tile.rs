//! One tile's way through a pass: read, signs, butterflies, factor, order, signs, write.
//!
//! Where a side is packed and of the arithmetic's type, the kernels read or write it themselves, with no copy.

use std::slice;

use cl_core::Result;

use super::ahead::Ahead;
use super::butterflies::Butterflies;
use super::codes::Codes;
use super::kernels::Kernels;
use super::multiplication::{self, Multiplication};
use super::passes::{Pass, Tile};
use super::real::Real;
use super::reorder::Reordering;
use super::scaling::Scaling;
use super::side::Side;
use super::signs::Signs;
use super::vector::Rows;

/// Parts of the scratch memory start on multiples of this many elements, which keeps every vector aligned.
const ALIGNMENT: usize = 16;

/// All that one pass does to its tiles.
#[derive(Debug)]
pub(super) struct Work<'a, A> {
    pub kernels: &'a Kernels<A>,
    pub pass: Pass,
    pub columns: usize,
    pub from: Side,
    pub to: Side,
    pub input_signs: Option<Signs<'a>>,
    pub output_signs: Option<Signs<'a>>,
    pub scaling: Scaling<A>,
    pub factor: Option<&'a Codes>,
    pub reordering: Option<Reordering>,
    /// Whether the batch is too large for the cache.
    pub fetches_ahead: bool,
}

impl<A: Real> Work<'_, A> {
    /// The scratch elements that tiles of up to `len` need.
    pub(super) fn scratch_len(&self, len: usize) -> usize {
        let for_factor = self.factor.map_or(0, |codes| multiplication::scratch_bytes(codes.order) / size_of::<A>());
        len.next_multiple_of(ALIGNMENT) + for_factor + if self.reordering.is_some() { len } else { 0 }
    }

    /// # Safety
    ///
    /// The sides hold their regions, and the tile is one of this pass. Nothing else is writing to its elements of
    /// `from`, or using the elements of `to` that it becomes.
    pub(super) unsafe fn run(&self, tile: Tile, scratch: &mut [A]) -> Result<()> {
        let &Self { kernels, pass, .. } = self;
        let (values, spare) = scratch.split_at_mut((tile.rows * tile.width).next_multiple_of(ALIGNMENT));
        let values = &mut values[..tile.rows * tile.width];
        let direct = |side: &Side| side.direct(tile.first).map(|start| Rows { start, pitch: pass.inner });
        let source = direct(&self.from).filter(|_| self.input_signs.is_none());
        let needs_a_step_after = self.output_signs.is_some()
            || self.reordering.is_some()
            || (self.factor.is_some() && tile.width != pass.inner);
        let target = direct(&self.to).filter(|_| !needs_a_step_after);

        // SAFETY: every step keeps to the tile's elements, in the sides and in the scratch memory.
        unsafe {
            if source.is_none() {
                self.read(tile, values);
            }
            let held = Rows { start: values.as_mut_ptr(), pitch: tile.width };
            let (from, to) = (source.unwrap_or(held), target.unwrap_or(held));
            let ahead = self.ahead(tile);
            let gains @ [before, after] = self.gains(tile, from);
            let (rows, width, stages) = (tile.rows, tile.width, pass.stages);
            let butterflies = Butterflies { kernels, from, scratch: held, to, rows, width, stages, gains, ahead };
            if let Some(codes) = self.factor {
                Butterflies { to: held, gains: [before, A::ONE], ..butterflies }.run();
                let (from, to, blocks, width) = (held.start, to.start, rows / pass.rows, width << stages);
                Multiplication { kernels, codes, from, to, blocks, width, gain: after }.run(spare);
            } else {
                butterflies.run();
            }
            match &self.reordering {
                Some(reordering) => self.write_reordered(reordering, tile, values, spare),
                None if target.is_none() => self.write(tile.first, values, tile.width, pass.inner),
                None => Ok(()),
            }
        }
    }

    /// What the tile's butterflies fetch: the next tile's input, and its own output.
    fn ahead(&self, tile: Tile) -> [Ahead; 2] {
        if !self.fetches_ahead || tile.width != self.pass.inner {
            return [Ahead::NOTHING; 2];
        }
        [self.from.ahead(tile.first + tile.rows * tile.width), self.to.ahead(tile.first)]
    }

    unsafe fn gains(&self, tile: Tile, input: Rows<A>) -> [A; 2] {
        let Some((huge, if_small)) = self.scaling.unless_small else { return self.scaling.gains };
        let (rows, width) =
            if input.pitch == tile.width { (1, tile.rows * tile.width) } else { (tile.rows, tile.width) };
        // SAFETY: the input holds the tile's rows.
        let has_huge = |row| unsafe { (self.kernels.any_from)(huge, slice::from_raw_parts(input.at(row, 0), width)) };
        if (0..rows).any(has_huge) { self.scaling.gains } else { if_small }
    }

    unsafe fn read(&self, tile: Tile, values: &mut [A]) {
        for (first, run) in runs(tile.first, values, tile.width, self.pass.inner) {
            // SAFETY: these are the tile's elements.
            unsafe {
                self.from.read(self.kernels, first, run);
                if let Some(signs) = &self.input_signs {
                    (self.kernels.apply_signs)(signs, first, run);
                }
            }
        }
    }

    /// Stores rows of `width` values, `pitch` apart from the index `first` on.
    unsafe fn write(&self, first: usize, values: &mut [A], width: usize, pitch: usize) -> Result<()> {
        for (first, run) in runs(first, values, width, pitch) {
            // SAFETY: these are the elements that the tile becomes.
            unsafe {
                if let Some(signs) = &self.output_signs {
                    (self.kernels.apply_signs)(signs, first, run);
                }
                self.to.write(self.kernels, first, run)?;
            }
        }
        Ok(())
    }

    /// In the last pass a block is a whole transform. The tile's columns may belong to several of its positions.
    unsafe fn write_reordered(&self, reordering: &Reordering, tile: Tile, values: &[A], spare: &mut [A]) -> Result<()> {
        let (Pass { rows, inner, .. }, columns) = (self.pass, self.columns);
        let offset = tile.first % inner;
        let start = (offset / columns, offset % columns);
        for (number, block) in values.chunks(rows * tile.width).enumerate() {
            let transform = tile.first - offset + number * rows * inner;
            let ((mut natural, mut column), mut done) = (start, 0);
            while done < tile.width {
                let width = (columns - column).min(tile.width - done);
                let arranged = &mut spare[..rows * width];
                let position = reordering.arrange(natural, &block[done..], tile.width, width, arranged);
                // SAFETY: an order gives each element a place of its own.
                unsafe { self.write(transform + position * columns + column, arranged, width, columns)? };
                (natural, column, done) = (natural + 1, 0, done + width);
            }
        }
        Ok(())
    }
}

/// Rows of `width` values, each with its index, or all at once where they touch.
fn runs<A>(first: usize, values: &mut [A], width: usize, pitch: usize) -> impl Iterator<Item = (usize, &mut [A])> {
    let len = if width == pitch { values.len() } else { width };
    values.chunks_mut(len).enumerate().map(move |(row, run)| (first + row * pitch, run))
}
