//! A complex result beside its reference, for tolerances that bound the modulus.

use super::array::{Array, BLOCK};
use super::block::{Magnitudes, absolute_errors};
use super::totals::Totals;
use crate::scalar::Format;
use crate::tolerance::Rule;
use crate::{Tolerance, Value};

/// Takes a block of floats of moderate size that passes and sets no record, as nearly all do.
pub(super) fn take_uneventful(
    actual: &[f64],
    expected: &[f64],
    format: &Format,
    tolerance: &Tolerance,
    totals: &mut Totals,
) -> bool {
    let mut buffer = [0.0; BLOCK];
    let errors = absolute_errors(actual, expected, &mut buffer);
    let (error, reference) = (Magnitudes::of(errors), Magnitudes::of(expected));
    // Beyond 2^53, an integer reference may have been rounded on its way here.
    let is_plain = error.is_plain() && reference.is_plain() && reference.largest < 1e15;
    let Some(float) = format.float.as_ref().filter(|_| is_plain) else { return false };

    // The margins keep the rounding of this arithmetic from passing an error, or from breaking a tie with a record.
    let (tighter, looser) = (1.0 - 1e-12, 1.0 + 1e-12);
    let absolute = if tolerance.rule == Rule::NormOnly { f64::INFINITY } else { tolerance.absolute * tighter };
    let (relative, max_relative) = (tolerance.relative.min(f64::MAX) * tighter, totals.max_relative.min(f64::MAX));
    let is_beyond = |([real, imaginary], [x, y]): (&[f64; 2], &[f64; 2])| {
        let (square, size) = (real * real + imaginary * imaginary, (x * x + y * y).sqrt());
        let limit = (absolute + relative * size).min(totals.max_absolute.min(max_relative * size) * looser);
        let has_underflowed = (square < f64::MIN_POSITIVE) & (real + imaginary > 0.0);
        u64::from((square > limit * limit) | has_underflowed)
    };
    if errors.as_chunks().0.iter().zip(expected.as_chunks().0).map(is_beyond).fold(0, u64::wrapping_add) != 0 {
        return false;
    }
    if error.largest > 0.0 && !totals.ulps_uncountable {
        totals.add_errors(0.0, 0.0, (float.max_ulps)(actual, expected));
    }
    totals.error.add_squares(error.squares);
    totals.reference.add_squares(reference.squares);
    true
}

pub(super) struct ComplexPair {
    /// Where the real part lies.
    index: usize,
    /// The result and the reference: their real parts, then their imaginary ones.
    parts: [(Value, Value); 2],
}

impl ComplexPair {
    pub(super) fn at(actual: Array, expected: Array, index: usize) -> Self {
        Self { index, parts: [index, index + 1].map(|at| (actual.get(at), expected.get(at))) }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.parts.iter().all(|(a, e)| a.float.is_finite() && e.float.is_finite())
    }

    pub(super) fn has_nan(&self) -> bool {
        self.parts.iter().any(|(a, _)| a.float.is_nan())
    }

    /// The modulus of the reference, kept finite so that no allowance becomes infinite.
    pub(super) fn size(&self) -> f64 {
        self.parts[0].1.float.hypot(self.parts[1].1.float).min(f64::MAX)
    }

    /// The error of the part at `index`; infinite for a NaN or an infinity that differs.
    pub(super) fn part_error(&self, index: usize) -> f64 {
        let (a, e) = self.parts[index - self.index];
        if a.float.is_finite() && e.float.is_finite() {
            a.distance(e)
        } else if a.float == e.float {
            0.0
        } else {
            f64::INFINITY
        }
    }

    /// The index of the part that is further off, and the modulus of the whole error.
    pub(super) fn worse_part(&self) -> (usize, f64) {
        let (real, imaginary) = (self.part_error(self.index), self.part_error(self.index + 1));
        (self.index + usize::from(imaginary > real), real.hypot(imaginary))
    }

    pub(super) fn passes(&self, tolerance: &Tolerance) -> bool {
        let error = self.worse_part().1;
        if !self.is_finite() {
            // As in NumPy, a number with NaN in either part is NaN.
            let expects_nan = self.parts.iter().any(|(_, e)| e.float.is_nan());
            let is_nan = |&(a, _): &(Value, Value)| a.float.is_nan() && tolerance.accepts(a, f64::NAN.into());
            return error == 0.0 || (expects_nan && self.parts.iter().any(is_nan));
        }
        tolerance.rule == Rule::NormOnly
            || (error.is_finite() && tolerance.allows(error, self.size()))
            || tolerance.ulps.is_some_and(|ulps| self.parts.iter().all(|&(a, e)| a.is_within_ulps(e, ulps)))
    }

    pub(super) fn add_to(&self, totals: &mut Totals) {
        if !self.is_finite() {
            return;
        }
        let error = self.worse_part().1;
        let relative = if error == 0.0 { 0.0 } else { error / self.size() };
        for (a, e) in self.parts {
            totals.add_errors(error, relative, a.ulps_to(e));
            totals.add_to_norms(a, e);
        }
    }
}
