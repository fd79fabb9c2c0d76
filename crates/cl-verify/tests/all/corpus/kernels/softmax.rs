//! The softmax of each row, over a batch of heads.

use super::reduction::{largest, sum};
use super::{map, signed};
use crate::corpus::Bug;

pub(crate) const COLUMNS: usize = 100;
pub(crate) const SIZES: [usize; 3] = [4, 12, COLUMNS];

pub(crate) fn softmax(row: &[f32]) -> Vec<f32> {
    let largest = largest(row);
    divided(row, |x| (x - largest).exp(), sum)
}

pub(crate) fn divided(row: &[f32], power: impl Fn(f32) -> f32, divisor: impl Fn(&[f32]) -> f32) -> Vec<f32> {
    let powers = map(row, power);
    let divisor = divisor(&powers);
    map(&powers, |power| power / divisor)
}

pub(crate) struct Logits(pub Vec<f32>);

impl Logits {
    pub(crate) fn up_to(largest: f32, seed: u64) -> Self {
        Self(map(&signed(seed, SIZES.iter().product()), |x| largest * x))
    }

    pub(crate) fn each_row(&self, kernel: impl Fn(&[f32]) -> Vec<f32>) -> Vec<f32> {
        self.0.chunks(COLUMNS).flat_map(kernel).collect()
    }

    pub(crate) fn bug(&self, name: &'static str, kernel: impl Fn(&[f32]) -> Vec<f32>) -> Bug {
        self.giving(name, &self.each_row(kernel))
    }

    pub(crate) fn giving(&self, name: &'static str, actual: &[f32]) -> Bug {
        Bug::new(name, actual, &self.each_row(softmax), &SIZES)
    }
}
