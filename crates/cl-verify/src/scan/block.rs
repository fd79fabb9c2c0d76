//! The loops over one block that set the comparator's speed. Each is shaped so that the compiler vectorises it for a
//! baseline CPU: tests are counted, never branched on, and float sums and maxima keep independent lanes.

use super::array::BLOCK;
use super::norm::Norm;

/// Below this, `f32` products underflow, and lose precision and speed.
pub(super) const TINY: f64 = 1e-30;

/// The size of one block's values.
pub(super) struct Magnitudes {
    pub largest: f64,
    /// NaN or infinite if any value is.
    pub squares: f64,
}

impl Magnitudes {
    pub(super) fn of(values: &[f64]) -> Self {
        let largest = in_lanes::<_, 8>(values, |largest, value| larger(largest, value.abs()));
        let squares = in_lanes::<_, 8>(values, |sum, value| sum + value * value);
        Self { largest: largest.into_iter().fold(0.0, larger), squares: squares.iter().sum() }
    }

    pub(super) fn is_plain(&self) -> bool {
        self.squares.is_finite() && Norm::is_plain(self.largest)
    }

    /// Adds the finite values to `norm`, and returns the largest of their magnitudes.
    pub(super) fn add_finite(values: &[f64], norm: &mut Norm) -> f64 {
        let block = Self::of(values);
        if block.is_plain() {
            norm.add_squares(block.squares);
            return block.largest;
        }
        values.iter().filter(|value| value.is_finite()).fold(0.0, |largest, &value| {
            norm.add(value);
            value.abs().max(largest)
        })
    }
}

pub(super) fn absolute_errors<'a>(actual: &[f64], expected: &[f64], buffer: &'a mut [f64; BLOCK]) -> &'a [f64] {
    buffer.iter_mut().zip(actual.iter().zip(expected)).for_each(|(error, (a, e))| *error = (a - e).abs());
    &buffer[..actual.len()]
}

/// Whether any error is above `absolute + relative * |expected|`.
pub(super) fn any_above(errors: &[f64], expected: &[f64], absolute: f64, relative: f64) -> bool {
    // An infinite factor times an expected zero would be NaN, which nothing is above.
    let relative = relative.min(f64::MAX);
    let is_above = |(&error, e): (&f64, &f64)| u64::from(error > absolute + relative * e.abs());
    errors.iter().zip(expected).map(is_above).fold(0, u64::wrapping_add) != 0
}

/// One instruction, where `max` takes several to treat NaN in a way that is not needed here.
#[inline(always)]
pub(super) fn larger<T: PartialOrd>(so_far: T, value: T) -> T {
    if so_far > value { so_far } else { value }
}

/// Folds values into several totals at once, since the compiler may not reorder a single chain of float operations.
#[inline(never)]
pub(super) fn in_lanes<T: Copy + Default, const LANES: usize>(values: &[T], step: impl Fn(T, T) -> T) -> [T; LANES] {
    let mut totals = [T::default(); LANES];
    let (groups, rest) = values.as_chunks::<LANES>();
    for group in groups {
        totals = std::array::from_fn(|lane| step(totals[lane], group[lane]));
    }
    totals.iter_mut().zip(rest).for_each(|(total, &value)| *total = step(*total, value));
    totals
}

/// `None` if a value is not finite, a square overflowed, or enough of them underflowed to matter.
pub(super) fn sum_of_squares(values: &[f32]) -> Option<f64> {
    let lanes = in_lanes::<_, 16>(values, |sum, value| sum + value * value);
    let quarter = |lane: usize| f64::from((lanes[lane] + lanes[lane + 4]) + (lanes[lane + 8] + lanes[lane + 12]));
    let sum = (0..4).map(quarter).sum();
    let all_zero = || values.iter().fold(0, |bits, value| bits | value.to_bits()) << 1 == 0;
    ((TINY..f64::INFINITY).contains(&sum) || all_zero()).then_some(sum)
}
