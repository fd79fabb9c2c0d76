//! Reading column-major elements into a row-major array, a piece at a time, so that there is no second copy.

use std::io::{self, Read};

use bytemuck::Pod;
use rayon::prelude::*;

use crate::array::Array;

/// A piece is this share of the array: it bounds both the extra memory and the passes over a tall array.
const PIECES: usize = 16;
const MIN_PIECE_ELEMENTS: usize = 1 << 12;
const MAX_PIECE_COLUMNS: usize = 1 << 14;
/// Rows filled together, so that each cache line of a column is read once.
const TILE_ROWS: usize = 16;

pub(super) fn read(reader: &mut dyn Read, array: &mut Array) -> io::Result<()> {
    // Axes of length 1 make no difference to either order.
    let shape: Vec<usize> = array.shape().iter().copied().filter(|&length| length != 1).collect();
    if shape.len() < 2 || shape.contains(&0) {
        return reader.read_exact(array.values_mut());
    }
    match array.dtype().size() {
        1 => read_columns::<u8>(reader, &shape, array.values_mut()),
        2 => read_columns::<u16>(reader, &shape, array.values_mut()),
        4 => read_columns::<u32>(reader, &shape, array.values_mut()),
        8 => read_columns::<u64>(reader, &shape, array.values_mut()),
        _ => read_columns::<u128>(reader, &shape, array.values_mut()),
    }
}

/// Sees the array as a matrix of its first axis by all the others. A piece is whole columns, or part of one.
fn read_columns<T: Pod + Send + Sync>(reader: &mut dyn Read, shape: &[usize], values: &mut [T]) -> io::Result<()> {
    let (rows, columns) = (shape[0], values.len() / shape[0]);
    let budget = (values.len() / PIECES).max(MIN_PIECE_ELEMENTS);
    let (piece_rows, piece_columns) = (rows.min(budget), (budget / rows).clamp(1, MAX_PIECE_COLUMNS));
    let mut buffer = vec![T::zeroed(); piece_rows * piece_columns];

    for first in (0..columns).step_by(piece_columns) {
        let last = columns.min(first + piece_columns);
        let places: Vec<usize> = (first..last).map(|column| row_major_position(column, &shape[1..])).collect();
        for band in values.chunks_mut(piece_rows * columns) {
            let height = band.len() / columns;
            let piece = &mut buffer[..height * places.len()];
            reader.read_exact(bytemuck::cast_slice_mut(piece))?;
            band.par_chunks_mut(TILE_ROWS * columns).enumerate().for_each(|(index, tile)| {
                for (column, &place) in piece.chunks(height).zip(&places) {
                    let cells = tile[place..].iter_mut().step_by(columns);
                    cells.zip(&column[index * TILE_ROWS..]).for_each(|(cell, value)| *cell = *value);
                }
            });
        }
    }
    Ok(())
}

fn row_major_position(mut column_major: usize, shape: &[usize]) -> usize {
    shape.iter().fold(0, |position, &length| {
        let index = column_major % length;
        column_major /= length;
        position * length + index
    })
}
