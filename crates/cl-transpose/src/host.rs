//! Transposing host slices, in pieces that fit on the device.

use cl_core::host::{Region, Staging, zeroed};
use cl_core::{Element, Result, View, ViewMut};

use crate::launch::Launcher;
use crate::layout::{Extent, Layout};

/// A piece is cut down to fit in place only while its sides stay this long. A thinner one is worth a copy.
const SHORTEST_SIDE: usize = 256;
/// The most host memory that swapping two pieces of a square takes.
const SWAP_BYTES: usize = 64 << 20;

pub(crate) fn run<T: Element>(launcher: &Launcher, input: &[T], output: &mut [T]) -> Result<()> {
    let (layout, mut staging) = (&launcher.task().layout, Staging::new(&launcher.queue));
    let piece = piece_extent(layout, staging.piece_len::<T>(), launcher.queue.limits().shares_host_memory);
    for (start, extent) in pieces(layout.extent(), piece) {
        let (from, to) = (layout.input.part(start, extent), layout.output.part(mirror(start), mirror(extent)));
        transpose_piece(launcher, &mut staging, (input, from), (output, to))?;
    }
    Ok(())
}

pub(crate) fn run_in_place<T: Element>(launcher: &Launcher, data: &mut [T]) -> Result<()> {
    let (layout, mut staging) = (&launcher.task().layout, Staging::new(&launcher.queue));
    let (side, limit) = (&layout.input, staging.piece_len::<T>());
    let mut piece = piece_extent(layout, limit, launcher.queue.limits().shares_host_memory);
    let mut spare = Vec::new();
    if piece[1..] != side.extent()[1..] {
        let size = limit.min(SWAP_BYTES / size_of::<T>()).isqrt();
        (piece, spare) = ([1, size, size], zeroed(size * size)?);
    }
    for (start @ [_, row, column], extent @ [_, height, width]) in pieces(side.extent(), piece) {
        let (upper, mut lower) = (side.part(start, extent), side.part(mirror(start), mirror(extent)));
        if row == column {
            staging.run_in_place([], (data, upper), |[], staged| {
                launch(launcher, Layout::new(staged.layout, staged.layout), None, &staged.view)
            })?;
        } else if row < column {
            // The upper piece waits in `spare` while the lower one takes its place.
            let (front, back) = data.split_at_mut(std::mem::take(&mut lower.offset));
            for (waiting, row) in
                spare.chunks_mut(width).zip(front[upper.offset..].chunks(side.row_stride)).take(height)
            {
                waiting.copy_from_slice(&row[..width]);
            }
            let waiting = Region::contiguous(0, width).with_rows(height, width);
            transpose_piece(launcher, &mut staging, (back, lower), (front, upper))?;
            transpose_piece(launcher, &mut staging, (&spare, waiting), (back, lower))?;
        }
    }
    Ok(())
}

fn transpose_piece<T: Element>(
    launcher: &Launcher,
    staging: &mut Staging,
    input: (&[T], Region),
    output: (&mut [T], Region),
) -> Result<()> {
    staging.run([input], output, |[input], output| {
        launch(launcher, Layout::new(input.layout, output.layout), Some(input.view), &output.view)
    })
}

/// Launches on a staged piece, which may be smaller than the whole, or packed. With no `input`, it works in place.
fn launch<T: Element>(
    whole: &Launcher,
    layout: Layout,
    input: Option<View<'_, T>>,
    output: &ViewMut<'_, T>,
) -> Result<()> {
    let (in_place, input) = (input.is_none(), input.unwrap_or(output.as_view()));
    if (layout, in_place) == (whole.task().layout, whole.task().in_place) {
        return whole.launch(input, output).map(drop);
    }
    whole.for_layout(layout, in_place)?.launch(input, output).map(drop)
}

fn mirror([batch, rows, columns]: Extent) -> Extent {
    [batch, columns, rows]
}

/// The start and the extent of each piece.
fn pieces(whole: Extent, piece: Extent) -> impl Iterator<Item = (Extent, Extent)> {
    let starts = move |axis: usize| (0..whole[axis]).step_by(piece[axis]);
    starts(0)
        .flat_map(move |matrix| starts(1).flat_map(move |row| starts(2).map(move |column| [matrix, row, column])))
        .map(move |start| (start, std::array::from_fn(|axis| piece[axis].min(whole[axis] - start[axis]))))
}

/// The extent of a piece of at most `limit` elements. A device that `shares` the host's memory needs no copy of one
/// that also spans no more than that.
fn piece_extent(layout: &Layout, limit: usize, shares: bool) -> Extent {
    let [batch, rows, columns] = layout.extent();
    if shares {
        let fitting = |stride: usize, len: usize| limit.checked_sub(len).map_or(0, |rest| rest / stride + 1);
        let [matrices, others] =
            [layout.input, layout.output].map(|side| fitting(side.plane_stride, side.plane_span()));
        let height = fitting(layout.input.row_stride, columns).min(rows);
        let width = fitting(layout.output.row_stride, rows).min(columns);
        if height >= rows.min(SHORTEST_SIDE) && width >= columns.min(SHORTEST_SIDE) {
            return [matrices.min(others).clamp(1, batch), height, width];
        }
    }
    // As square as the matrix allows, so that the copies of both sides move long runs.
    let width = columns.min(limit.isqrt().max(limit / rows));
    let height = rows.min(limit / width);
    [if [height, width] == [rows, columns] { batch.min(limit / (rows * columns)) } else { 1 }, height, width]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Spec;

    fn piece(spec: Spec, shares: bool) -> Extent {
        piece_extent(&spec.layout().unwrap(), 1 << 20, shares)
    }

    #[test]
    fn copied_pieces_fill_the_limit() {
        assert_eq!(piece(Spec::new(2048, 2048), false), [1, 1024, 1024]);
        assert_eq!(piece(Spec::new(1 << 24, 4), false), [1, 1 << 18, 4]);
        assert_eq!(piece(Spec::new(4, 1 << 24), false), [1, 4, 1 << 18]);
        assert_eq!(piece(Spec::new(16, 16).with_batch(10_000), false), [4096, 16, 16]);
    }

    #[test]
    fn shared_pieces_span_no_more_than_the_limit_unless_they_would_be_slivers() {
        assert_eq!(piece(Spec::new(2048, 2048), true), [1, 512, 512]);
        assert_eq!(piece(Spec::new(16, 16).with_batch(10_000).with_row_strides(32, 16), true), [2048, 16, 16]);
        assert_eq!(piece(Spec::new(1 << 24, 4), true), [1, 1 << 18, 4]);
    }
}
