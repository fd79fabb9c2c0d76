//! Batches of origins that share vectors, and their way back into rows.

use cl_graph::memory;

use super::finish::{CHUNK, Finisher};
use super::row::Row;
use crate::Result;
use crate::length::{Lane, Length, vectorised};

/// The origins of a batch. Each node costs about one mispredicted branch, and this many lanes outweigh that.
pub(crate) const WIDTH: usize = 32;
/// The lanes that are turned at a time where a row has every node.
const WHOLE_ROWS: usize = 8;

/// One length for each origin of a batch.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Vector<L>(pub(crate) [L; WIDTH]);

impl<L: Length> Vector<L> {
    pub(crate) const FAR: Self = Self([L::FAR; WIDTH]);
}

/// Turns a batch's vectors into its rows.
pub(crate) struct Turner<L: Lane> {
    turned: Vec<L::Exact>,
}

impl<L: Lane> Turner<L> {
    pub(crate) fn new() -> Self {
        Self { turned: Vec::new() }
    }

    /// `places` has the place in `vectors` of each destination or, where routes are traced, of every node.
    pub(crate) fn complete(
        &mut self,
        batch: &mut [Row<'_>],
        vectors: &[Vector<L>],
        places: &[u32],
        finisher: &Finisher<'_>,
    ) -> Result<()> {
        if finisher.job.traces() {
            let lists = finisher.job.metric.lists()?;
            if self.turned.is_empty() {
                self.turned = memory::filled(WHOLE_ROWS * places.len(), L::Exact::FAR)?;
            }
            for (first_lane, rows) in (0..).step_by(WHOLE_ROWS).zip(batch.chunks_mut(WHOLE_ROWS)) {
                turn(vectors, places, first_lane, &mut self.turned, places.len());
                for (row, lengths) in rows.iter_mut().zip(self.turned.chunks(places.len())) {
                    finisher.put_from_all(row, lengths, Some(lists), true)?;
                }
            }
            return Ok(());
        }
        // The pitch keeps the lanes' rows out of each other's cache sets.
        const PITCH: usize = CHUNK + 8;
        self.turned.resize(WIDTH * PITCH, L::Exact::FAR);
        for (first, places) in (0..).step_by(CHUNK).zip(places.chunks(CHUNK)) {
            turn(vectors, places, 0, &mut self.turned, PITCH);
            for (row, lengths) in batch.iter_mut().zip(self.turned.chunks(PITCH)) {
                finisher.put(row, first, &lengths[..places.len()])?;
            }
        }
        Ok(())
    }
}

vectorised! {
    /// Copies the vectors at `places` into as many rows as `rows` has, one for each lane from `first_lane` on.
    pub(crate) fn turn<L: Lane>(vectors: &[Vector<L>], places: &[u32], first_lane: usize, rows: &mut [L::Exact], pitch: usize) {
        const BLOCK: usize = 8;
        let (blocks, rest) = places.as_chunks::<BLOCK>();
        for (block, places) in blocks.iter().enumerate() {
            let mut columns = [&vectors[0].0; BLOCK];
            columns.iter_mut().zip(places).for_each(|(column, &place)| *column = &vectors[place as usize].0);
            for (lane, row) in (first_lane..WIDTH).zip(rows.chunks_mut(pitch)) {
                let cells = &mut row.as_chunks_mut::<BLOCK>().0[block];
                cells.iter_mut().zip(columns).for_each(|(cell, column)| *cell = column[lane].widen());
            }
        }
        for (column, &place) in (blocks.len() * BLOCK..).zip(rest) {
            for (lane, row) in (first_lane..WIDTH).zip(rows.chunks_mut(pitch)) {
                row[column] = vectors[place as usize].0[lane].widen();
            }
        }
    }
}
