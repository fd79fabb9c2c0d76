//! The default tolerance's allowance for results that are small because larger terms cancelled.
//!
//! Such a result keeps the rounding errors of its terms. Their size is unknown, but in a row that is spread around zero
//! it is about that of the row's other values.

use super::array::Array;
use crate::shape::Slicing;

/// Shorter rows show no spread, and the whole array stands in for them.
const SHORTEST_ROW: usize = 16;
/// The spread of fewer values is often far too small by chance, so the rows beside a short one count too.
const STEADY: usize = 128;
const SAMPLE: usize = 256;

/// The spread of the row that was last asked for. Only a row with an element outside the plain bound is measured.
#[derive(Default)]
pub(super) struct RowSpread {
    row: std::ops::Range<usize>,
    spread: f64,
}

impl RowSpread {
    /// About the standard deviation of the row around `index`; zero unless its values lie on both sides of zero.
    pub(super) fn around(&mut self, expected: Array, index: usize) -> f64 {
        if !self.row.contains(&index) {
            let len = if expected.columns < SHORTEST_ROW { expected.len } else { expected.columns };
            let of_stretch = |len: usize| {
                let start = index - index % len;
                let places = Slicing::whole(len.min(expected.len - start)).spread(0, SAMPLE);
                spread(places.map(|at| expected.float(start + at))).unwrap_or(0.0)
            };
            let beside = if len < STEADY { of_stretch(STEADY.next_multiple_of(len)) } else { 0.0 };
            let start = index - index % len;
            *self = Self { row: start..start + len, spread: of_stretch(len).max(beside) };
        }
        self.spread
    }
}

fn spread(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (mut positive, mut count) = ([0.0; SAMPLE], 0);
    let mut all = 0;
    for value in values.filter(|value| value.is_finite()) {
        positive[count] = value;
        (count, all) = (count + usize::from(value > 0.0), all + 1);
    }
    if all < SHORTEST_ROW || 5 * count.min(all - count) < all {
        return None;
    }
    positive[..count].sort_unstable_by(f64::total_cmp);
    // A huge constant that stands for a mask or for infinity counts once.
    let distinct = || positive[..count].chunk_by(|a, b| a == b).map(|copies| copies[0]);
    let count = Some(distinct().count()).filter(|&count| count >= 4)?;
    // The quartile keeps a row of two very different sizes from being judged by the larger.
    Some((1.5 * distinct().nth((count - 1) / 2)?).min(6.0 * distinct().nth(count / 4)?))
}
