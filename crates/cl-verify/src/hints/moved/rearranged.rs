//! The right values in an order that has a name: reversed, swapped, or with axes or tiles transposed.

use super::source::explains;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;

/// The sides of the tiles, and the distances of the swaps, that are tried.
const BLOCKS: [usize; 8] = [2, 4, 8, 16, 32, 64, 128, 256];

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let how = [reversed, swapped, swapped_axes, transposed_tiles].into_iter().find_map(|test| test(evidence))?;
    Some(Cause::Reordered.because(format!("the right values are in another order: {how}")))
}

fn reversed(evidence: &Evidence) -> Option<String> {
    if explains(evidence, |index| Some(evidence.len - 1 - index)) {
        return Some("the data is reversed".to_owned());
    }
    let is_reversed = |&axis: &usize| {
        let (size, stride) = (evidence.sizes[axis], evidence.stride(axis));
        explains(evidence, |index| Some(index + (size - 1) * stride - 2 * (index / stride % size) * stride))
    };
    (0..evidence.sizes.len()).find(is_reversed).map(|axis| format!("each {} is reversed", evidence.line_along(axis)))
}

fn swapped(evidence: &Evidence) -> Option<String> {
    let flips = |bits: usize| explains(evidence, |index| Some(index ^ bits).filter(|&source| source < evidence.len));
    BLOCKS.into_iter().find_map(|block| match block {
        _ if flips(block / 2) => Some(format!("the two halves of each group of {block} are swapped")),
        _ => flips(block - 1).then(|| format!("each group of {block} is reversed")),
    })
}

/// Two neighbouring axes changed places in memory.
fn swapped_axes(evidence: &Evidence) -> Option<String> {
    let is_swapped = |&axis: &usize| {
        let (first, second, stride) = (evidence.sizes[axis - 1], evidence.sizes[axis], evidence.stride(axis));
        [(first, second), (second, first)].into_iter().any(|(outer, inner)| {
            explains(evidence, |index| {
                let place = index / stride % (outer * inner);
                Some(index - place * stride + (place % outer * inner + place / outer) * stride)
            })
        })
    };
    let axis = (1..evidence.sizes.len()).find(is_swapped)?;
    Some(format!("axes {} and {} are swapped", evidence.axis_number(axis - 1), evidence.axis_number(axis)))
}

fn transposed_tiles(evidence: &Evidence) -> Option<String> {
    let (rows, columns) = evidence.matrix()?;
    let fits = |place: &dyn Fn(usize, usize) -> (usize, usize)| {
        explains(evidence, |index| {
            let (row, column) = place(index / columns % rows, index % columns);
            (row < rows && column < columns).then(|| index - index % (rows * columns) + row * columns + column)
        })
    };
    BLOCKS.into_iter().find_map(|side| {
        let within =
            |row: usize, column: usize| (row - row % side + column % side, column - column % side + row % side);
        if fits(&within) {
            return Some(format!("each tile of {side} x {side} is transposed in its place"));
        }
        fits(&|row, column| within(column, row))
            .then(|| format!("tiles of {side} x {side} lie where their rows and columns are swapped"))
    })
}

#[test]
fn each_order_is_named() {
    use crate::hints::testing::{moved, says};
    says(moved(&[6, 50], |index| index / 50 * 50 + 49 - index % 50), "each row is reversed");
    says(moved(&[64], |index| index ^ 1), "the two halves of each group of 2");
    says(moved(&[3, 5, 7], |at| (at / 7 % 3 * 5 + at / 21) * 7 + at % 7), "axes 0 and 1");
    says(
        moved(&[16, 16], |at| (at / 16 / 8 * 8 + at % 8) * 16 + at % 16 / 8 * 8 + at / 16 % 8),
        "tile of 8 x 8 is transposed",
    );
}
