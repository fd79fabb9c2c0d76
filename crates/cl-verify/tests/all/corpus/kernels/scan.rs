//! Inclusive scans.

use std::ops::Add;

pub(crate) fn scan<T: Copy>(values: &[T], join: impl Fn(T, T) -> T) -> Vec<T> {
    let mut totals = values.to_vec();
    (1..values.len()).for_each(|at| totals[at] = join(totals[at - 1], values[at]));
    totals
}

pub(crate) fn sums<T: Copy + Add<Output = T>>(values: &[T]) -> Vec<T> {
    scan(values, T::add)
}

/// Scans each block of 256, then adds what `carry` makes of the blocks' totals and the block's number.
pub(crate) fn blocked(values: &[f32], carry: impl Fn(&[f32], usize) -> f32) -> Vec<f32> {
    let blocks: Vec<_> = values.chunks(256).map(sums).collect();
    let totals: Vec<_> = blocks.iter().map(|block| block[block.len() - 1]).collect();
    (0..values.len()).map(|at| blocks[at / 256][at % 256] + carry(&totals, at / 256)).collect()
}

/// Scans rows of 128 by doubling the distance, up to `last`. With no barrier, a warp reads what the one before has written.
pub(crate) fn doubling(counts: &[i32], last: usize, has_barrier: bool) -> Vec<i32> {
    let row = |values: &[i32]| {
        let mut totals = values.to_vec();
        for distance in (0..=last.ilog2()).map(|power| 1 << power) {
            let before = totals.clone();
            for at in distance..values.len() {
                totals[at] +=
                    if !has_barrier && at % 32 < distance { totals[at - distance] } else { before[at - distance] };
            }
        }
        totals
    };
    counts.chunks(128).flat_map(row).collect()
}
