//! Transposition on the host's own cores.

use std::ops::Range;

use bytemuck::Pod;
use cl_core::Result;
use cl_core::host::Cores;

/// The side of the squares that move at once.
const TILE: usize = 64;
/// With fewer rows than this, the loop along a row of the output is too short to pay.
const FEW_ROWS: usize = 8;
/// About what a thread takes at a time: whole huge pages, so that threads do not wait for each other's faults.
const TASK_BYTES: usize = 2 << 20;

/// Transposes each of the matrices in `input`.
pub(super) fn transpose<T: Pod + Send + Sync>(
    cores: Cores,
    [rows, columns]: [usize; 2],
    input: &[T],
    output: &mut [T],
) -> Result<()> {
    if output.is_empty() {
        return Ok(());
    }
    // A task is a band of the output's rows, which may belong to several matrices.
    let band = (TASK_BYTES / size_of::<T>() / rows).max(1).next_multiple_of(TILE);
    cores.share(size_of_val(input), output.chunks_mut(band * rows).enumerate(), |(task, mut output)| {
        let (mut matrix, mut first) = (task * band / columns, task * band % columns);
        let mut tile = Vec::new();
        while !output.is_empty() {
            let wanted = first..columns.min(first + output.len() / rows);
            let own;
            (own, output) = output.split_at_mut(wanted.len() * rows);
            move_columns(&input[matrix * rows * columns..][..rows * columns], columns, wanted, own, &mut tile);
            (matrix, first) = (matrix + 1, 0);
        }
        Ok(())
    })
}

/// Makes the `wanted` columns of a matrix the rows of `output`.
fn move_columns<T: Copy>(matrix: &[T], columns: usize, wanted: Range<usize>, output: &mut [T], tile: &mut Vec<T>) {
    let rows = output.len() / wanted.len();
    for (strip, output) in output.chunks_mut(TILE * rows).enumerate() {
        let (left, width) = (wanted.start + strip * TILE, output.len() / rows);
        if rows < FEW_ROWS {
            for (row, source) in matrix.chunks(columns).enumerate() {
                output.chunks_exact_mut(rows).zip(&source[left..]).for_each(|(to, from)| to[row] = *from);
            }
            continue;
        }
        for (band, source) in matrix.chunks(TILE * columns).enumerate() {
            // The rows of a wide matrix can share a few sets of the cache, so their part is first copied together.
            let (source, pitch, left) = if columns > TILE {
                tile.clear();
                source.chunks(columns).for_each(|row| tile.extend_from_slice(&row[left..left + width]));
                (tile.as_slice(), width, 0)
            } else {
                (source, columns, left)
            };
            for (column, row) in (left..pitch).zip(output.chunks_mut(rows)) {
                let pairs = row[band * TILE..].iter_mut().zip(source.chunks_exact(pitch));
                pairs.for_each(|(to, from)| *to = from[column]);
            }
        }
    }
}
