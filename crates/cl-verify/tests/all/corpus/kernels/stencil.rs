//! A five-point blur with clamped edges, heat diffusion, and 3 x 3 filters.

use super::launch;
use crate::corpus::Bug;

pub(crate) const SIZES: [usize; 2] = [50, 70];
pub(crate) const LEN: usize = SIZES[0] * SIZES[1];
pub(crate) const TAPS: [(isize, isize); 5] = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)];
pub(crate) const GAUSS: [i32; 9] = [1, 2, 1, 2, 4, 2, 1, 2, 1];

pub(crate) struct Image(pub Vec<f32>);

impl Image {
    pub(crate) fn clamped(&self, row: isize, column: isize) -> f32 {
        self.0[clamp(row, SIZES[0]) * SIZES[1] + clamp(column, SIZES[1])]
    }

    pub(crate) fn blurred(&self, taps: &[(isize, isize)]) -> Vec<f32> {
        blur(taps, |_, row, column| self.clamped(row, column))
    }

    pub(crate) fn bug(&self, name: &'static str, actual: Vec<f32>) -> Bug {
        Bug::new(name, &actual, &self.blurred(&TAPS), &SIZES)
    }
}

/// `load` is given the centre, then the position to read.
pub(crate) fn blur(taps: &[(isize, isize)], load: impl Fn((isize, isize), isize, isize) -> f32) -> Vec<f32> {
    launch(SIZES, |row, column| {
        let (row, column) = (row as isize, column as isize);
        taps.iter().map(|(down, across)| 0.2 * load((row, column), row + down, column + across)).sum()
    })
}

pub(crate) fn clamp(at: isize, size: usize) -> usize {
    at.clamp(0, size as isize - 1) as usize
}

pub(crate) fn is_border(row: usize, column: usize) -> bool {
    row.is_multiple_of(SIZES[0] - 1) || column.is_multiple_of(SIZES[1] - 1)
}

/// One step of diffusion with fixed edges, and rates down and across.
pub(crate) fn heat(field: &[f32], down: f32, across: f32) -> Vec<f32> {
    launch(SIZES, |row, column| {
        let at = row * SIZES[1] + column;
        let curve = |step: usize| field[at - step] + field[at + step] - 2.0 * field[at];
        field[at] + if is_border(row, column) { 0.0 } else { down * curve(SIZES[1]) + across * curve(1) }
    })
}

/// `edge` brings a coordinate into range.
pub(crate) fn filter(image: &[u8], weights: [i32; 9], edge: fn(isize, usize) -> usize) -> Vec<i32> {
    let pixel = |row: usize, column: usize| {
        image[edge(row as isize - 1, SIZES[0]) * SIZES[1] + edge(column as isize - 1, SIZES[1])]
    };
    launch(SIZES, |r, c| (0..9).map(|tap| weights[tap] * i32::from(pixel(r + tap / 3, c + tap % 3))).sum())
}
