//! A complex result beside its reference, for tolerances that bound the modulus.

use super::array::Array;
use super::totals::Totals;
use crate::tolerance::Rule;
use crate::{Tolerance, Value};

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
