//! The fastest route, for `f32` results. Nearly every block passes and sets no record, which `f32` arithmetic can show
//! with twice the lanes of `f64`. Such a block adds only its two sums of squares; any other is left to the exact
//! routes.

use super::array::BLOCK;
use super::block::{TINY, sum_of_squares};
use super::totals::Totals;
use crate::Tolerance;
use crate::scalar::Native;
use crate::tolerance::Rule;

/// The bits of floats of opposite sign differ by more than this, as wrapping integers.
const MOST_ULPS: u64 = 1 << 23;

pub(super) struct Screen {
    errors: [f32; BLOCK],
    narrowed: [f32; BLOCK],
}

impl Screen {
    pub(super) fn new() -> Self {
        Self { errors: [0.0; BLOCK], narrowed: [0.0; BLOCK] }
    }

    /// The squared norms of the error and of the reference, if the block has nothing else to add to `totals`.
    pub(super) fn squares(
        &mut self,
        actual: &[f32],
        expected: Native,
        tolerance: &Tolerance,
        totals: &Totals,
    ) -> Option<(f64, f64)> {
        let limits = Limits::new(tolerance, totals);
        let (errors, narrowed) = (&mut self.errors[..actual.len()], &mut self.narrowed[..actual.len()]);
        let expected = match expected {
            Native::Singles(expected) => {
                let pairs = errors.iter_mut().zip(actual.iter().zip(expected));
                let count = |beyond: u32, (error, (&a, &e)): (&mut f32, _)| {
                    *error = a - e;
                    beyond.wrapping_add(limits.is_beyond(a, e, *error).into())
                };
                (pairs.fold(0, count) == 0).then_some(expected)?
            }
            Native::Doubles(expected) => {
                narrow(actual, expected, errors, narrowed)?;
                let beyond =
                    actual.iter().zip(&*narrowed).zip(&*errors).map(|((&a, &e), &error)| limits.is_beyond(a, e, error));
                (beyond.map(u32::from).fold(0, u32::wrapping_add) == 0).then_some(&*narrowed)?
            }
        };
        Some((sum_of_squares(errors)?, sum_of_squares(expected)?))
    }
}

struct Limits {
    /// The tolerance, a little tighter so that `f32` rounding lets nothing through.
    absolute: f32,
    relative: f32,
    /// The largest errors so far.
    max_absolute: f32,
    max_relative: f32,
    max_ulps: i32,
}

impl Limits {
    fn new(tolerance: &Tolerance, totals: &Totals) -> Self {
        let max_ulps = match tolerance.rule {
            Rule::Bitwise => 0,
            _ if totals.ulps_uncountable => i32::MAX,
            _ => totals.max_ulps.min(MOST_ULPS) as i32,
        };
        let within_ulps = !totals.ulps_uncountable && tolerance.ulps.is_some_and(|ulps| max_ulps as u32 <= ulps);
        let moderate = |bound: f64| if bound < TINY { 0.0 } else { bound.min(1.0 / TINY) as f32 };
        let tighter = |bound: f64| moderate(bound * (1.0 - 1e-6));
        Self {
            absolute: if within_ulps || tolerance.rule == Rule::NormOnly {
                f32::INFINITY
            } else {
                tighter(tolerance.absolute)
            },
            relative: tighter(tolerance.relative),
            max_absolute: moderate(totals.max_absolute),
            // A little looser, or each tie with the record could round to a new one.
            max_relative: match totals.max_relative {
                f64::INFINITY => f32::INFINITY,
                record => moderate(record * (1.0 + 2e-7)),
            },
            max_ulps,
        }
    }

    /// Whether an error may fail or set a record. NaN does neither here: the sums of squares reveal it.
    #[inline(always)]
    fn is_beyond(&self, actual: f32, expected: f32, error: f32) -> bool {
        let lesser = |other: f32, limit: f32| if other < limit { other } else { limit };
        let allowance = self.absolute + self.relative * expected.abs();
        let limit = lesser(self.max_relative * expected.abs(), lesser(allowance, self.max_absolute));
        // Offset so that one signed comparison tests both ends of the range.
        let offset = self.max_ulps.wrapping_add(i32::MIN);
        let ulps = actual.to_bits().wrapping_sub(expected.to_bits()) as i32;
        (error.abs() > limit) | (ulps.wrapping_add(offset) > offset.wrapping_add(self.max_ulps))
    }
}

/// Rounds an `f64` reference and its errors to `f32`; `None` if the reference is too small for that.
#[inline(never)]
fn narrow(actual: &[f32], expected: &[f64], errors: &mut [f32], narrowed: &mut [f32]) -> Option<()> {
    let mut tiny = 0u64;
    for ((&a, &e), (error, narrow)) in actual.iter().zip(expected).zip(errors.iter_mut().zip(narrowed)) {
        (*error, *narrow) = ((f64::from(a) - e) as f32, e as f32);
        // An error can be as small as 2^-53 of the reference, and must not underflow in `f32`.
        tiny = tiny.wrapping_add(((e != 0.0) & (e.abs() < 1e-20)).into());
    }
    (tiny == 0).then_some(())
}
