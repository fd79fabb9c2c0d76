//! A matrix product with a bias for each column.

use std::ops::Range;

use super::{launch, signed};
use crate::corpus::Bug;

pub(crate) struct Product {
    pub sizes: [usize; 2],
    pub depth: usize,
    pub a: Vec<f32>,
    pub b: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Product {
    /// Sizes that leave partial tiles.
    pub(crate) fn ragged(seed: u64) -> Self {
        Self::new(seed, [45, 70], 70, signed)
    }

    /// Sizes that tiles divide, and no bias.
    pub(crate) fn even(seed: u64, draw: fn(u64, usize) -> Vec<f32>) -> Self {
        Self { bias: vec![0.0; 64], ..Self::new(seed, [64, 64], 96, draw) }
    }

    fn new(seed: u64, sizes @ [rows, columns]: [usize; 2], depth: usize, draw: fn(u64, usize) -> Vec<f32>) -> Self {
        Self {
            sizes,
            depth,
            a: draw(seed, rows * depth),
            b: draw(seed + 1, depth * columns),
            bias: draw(seed + 2, columns),
        }
    }

    pub(crate) fn term(&self, row: usize, column: usize, k: usize) -> f32 {
        self.a[row * self.depth + k] * self.b[k * self.sizes[1] + column]
    }

    pub(crate) fn part(&self, row: usize, column: usize, terms: Range<usize>) -> f32 {
        terms.map(|k| self.term(row, column, k)).sum()
    }

    pub(crate) fn right(&self, row: usize, column: usize) -> f32 {
        self.part(row, column, 0..self.depth) + self.bias[column]
    }

    pub(crate) fn bug(&self, name: &'static str, kernel: impl Fn(usize, usize) -> f32) -> Bug {
        Bug::new(name, &launch(self.sizes, kernel), &launch(self.sizes, |r, c| self.right(r, c)), &self.sizes)
    }
}
