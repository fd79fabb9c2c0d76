//! A group's matrix, and the one loop that does nearly all the arithmetic on it.
//!
//! The matrix is stored as *strips* of a few columns, each row by row. So the loop reads and writes consecutive vectors,
//! and threads can take a strip each. The loop works on whole rows of a strip: cells that mean nothing, such as those
//! past the last column, hold stale lengths, which only ever affect each other.

use cl_graph::memory;

use super::cell::Cell;
use crate::length::{Length, lower_in_registers, vectorised};
use crate::topology::forest::triangle;
use crate::{Result, parallel};

/// The most columns that a strip has.
pub(super) const WIDEST: usize = 32;
const CACHE_LINE: usize = 64;
/// Detours are shared among threads from this many on, which take several times as long as starting one.
const SHARED_FROM: usize = 1 << 21;

pub(super) struct Front<C> {
    pub(super) group: usize,
    /// Its rows, and its columns.
    pub(super) len: usize,
    /// The cells begin at `first`, on a line of the cache.
    memory: Vec<C>,
    first: usize,
}

impl<C: Cell> Front<C> {
    /// Its cells are stale. It takes the memory of `spare`, if that suffices.
    #[inline]
    pub(super) fn new(group: usize, len: usize, spare: Option<Self>) -> Result<Self> {
        let needed = len * len.next_multiple_of(C::WIDTH) + C::WIDTH;
        if let Some(spare) = spare.filter(|spare| spare.memory.len() >= needed) {
            return Ok(Self { group, len, ..spare });
        }
        let memory = memory::filled(needed, C::FAR)?;
        let first = memory.as_ptr().align_offset(CACHE_LINE).min(C::WIDTH);
        Ok(Self { group, len, memory, first })
    }

    /// A cell's place in `cells` is that of its column plus that of its row.
    #[inline(always)]
    pub(super) fn column_at(&self, column: usize) -> usize {
        column / C::WIDTH * C::WIDTH * self.len + column % C::WIDTH
    }

    /// `column_at` for up to a strip's number of columns.
    #[inline(always)]
    pub(super) fn columns_at<'a>(&self, columns: &[u32], room: &'a mut [usize; WIDEST]) -> &'a [usize] {
        room.iter_mut().zip(columns).for_each(|(at, &column)| *at = self.column_at(column as usize));
        &room[..columns.len()]
    }

    #[inline(always)]
    pub(super) fn at(&self, row: usize, column: usize) -> usize {
        self.column_at(column) + row * C::WIDTH
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> &[C] {
        &self.memory[self.first..]
    }

    #[inline(always)]
    pub(super) fn cells_mut(&mut self) -> &mut [C] {
        &mut self.memory[self.first..]
    }

    /// The strip that begins at `column`.
    #[inline(always)]
    pub(super) fn strip(&mut self, column: usize) -> &mut [C] {
        &mut self.memory[self.first + column * self.len..][..C::WIDTH * self.len]
    }

    /// Calls `work` with the first column and the cells of each strip that begins before `end`. Together they take about
    /// this many `detours`.
    #[inline(always)]
    pub(super) fn each_strip(
        &mut self,
        end: usize,
        (detours, threads): (usize, usize),
        work: impl Fn(usize, &mut [C]) + Sync,
    ) -> Result<()> {
        let columns = (0..end.div_ceil(C::WIDTH)).map(|strip| strip * C::WIDTH);
        let threads = threads.min(1 + detours * C::WAYS / SHARED_FROM);
        if threads == 1 {
            columns.for_each(|column| work(column, self.strip(column)));
            return Ok(());
        }
        let strip_len = C::WIDTH * self.len;
        parallel::each(threads, columns.zip(self.cells_mut().chunks_mut(strip_len)), |(column, strip)| {
            work(column, strip);
            Ok(())
        })
    }
}

/// For each of some rows, its lengths to the nodes that its detours go through.
#[derive(Clone, Copy)]
pub(super) struct FirstLegs<'a, C> {
    pub(super) cells: &'a [C],
    /// From the start of the first row's to that of the second's. In a triangle, each row is one longer.
    pub(super) pitch: usize,
    pub(super) is_triangle: bool,
}

impl<'a, C> FirstLegs<'a, C> {
    #[inline(always)]
    pub(super) fn of_one_row(cells: &'a [C]) -> Self {
        Self { cells, pitch: 0, is_triangle: false }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &'a [C] {
        &self.cells[row * self.pitch + if self.is_triangle { triangle(row) } else { 0 }..]
    }
}

vectorised! {
    /// Lowers some `rows` of a strip by their detours through the nodes whose rows of that strip are `onward`.
    pub(super) fn take_detours<C: Cell>(rows: &mut [C], first_legs: &FirstLegs<'_, C>, onward: &[C]) {
        if const { C::WIDTH == 32 } {
            lower_rows::<C, 32>(rows, first_legs, onward);
        } else if const { C::WIDTH == 16 } {
            lower_rows::<C, 16>(rows, first_legs, onward);
        } else if const { C::WIDTH == 8 } {
            lower_rows::<C, 8>(rows, first_legs, onward);
        } else {
            lower_rows::<C, 4>(rows, first_legs, onward);
        }
    }
}

/// Two rows at a time stay in registers, as in the dense solver.
#[inline(always)]
fn lower_rows<C: Length, const WIDTH: usize>(rows: &mut [C], first_legs: &FirstLegs<'_, C>, onward: &[C]) {
    let onward = onward.as_chunks::<WIDTH>().0;
    let (pairs, last) = rows.as_chunks_mut::<WIDTH>().0.as_chunks_mut::<2>();
    for (index, pair) in pairs.iter_mut().enumerate() {
        let (mut top, mut bottom) = (pair[0], pair[1]);
        let legs = first_legs.row(2 * index).iter().zip(first_legs.row(2 * index + 1));
        for ((&from_top, &from_bottom), onward) in legs.zip(onward) {
            lower_in_registers(&mut top, from_top, onward);
            lower_in_registers(&mut bottom, from_bottom, onward);
        }
        (pair[0], pair[1]) = (top, bottom);
    }
    if let [last] = last {
        let mut row = *last;
        for (&leg, onward) in first_legs.row(2 * pairs.len()).iter().zip(onward) {
            lower_in_registers(&mut row, leg, onward);
        }
        *last = row;
    }
}
