//! Turns a tolerance into plain numbers for the data at hand, and judges one element by them.

use super::array::{Array, BLOCK};
use super::block::{Magnitudes, in_lanes, larger, sum_of_squares};
use super::norm::Norm;
use crate::error::require;
use crate::guard::is_poison;
use crate::scalar::{Native, Sealed};
use crate::tolerance::Rule;
use crate::{Error, Tolerance, Value};

/// How many elements the median magnitude is taken from.
const MEDIAN_SAMPLE: usize = 1023;
/// The default's absolute part is at most this, which is that of `bf16`: no kernel keeps its terms in fp8.
pub(super) const MOST_ABSOLUTE: f64 = 1.6e-2;

impl Tolerance {
    /// The same tolerance with every part that depends on the data worked out. The default needs `typical`, the
    /// reference's [`median_magnitude`].
    pub(crate) fn resolve(self, actual: Array, expected: Array, typical: f64) -> Result<Self, Error> {
        for bound in [self.absolute, self.relative, self.relative_l2.unwrap_or(0.0)] {
            require!(bound >= 0.0, "a tolerance must be zero or more, not {bound}");
        }
        let (actual_type, expected_type) = (actual.format(), expected.format());
        match self.rule {
            Rule::Bounds | Rule::ByRow { .. } | Rule::NormOnly => Ok(self),
            Rule::Bitwise => {
                let (a, e) = (actual_type.name, expected_type.name);
                require!(a == e, "a bitwise comparison needs one type, but actual is {a} and expected is {e}");
                Ok(self)
            }
            Rule::ByType => {
                let Some((_, coarser)) = actual_type.coarser(expected_type) else { return Ok(self.with_absolute(0.0)) };
                let relative = coarser.default_tolerance;
                let absolute = (relative.min(MOST_ABSOLUTE) * typical.min(1.0)).max(coarser.min_positive());
                let arithmetic = f32::FORMAT.float.as_ref().map_or(relative, |f32| f32.default_tolerance.min(relative));
                Ok(Self { rule: Rule::ByRow { arithmetic }, absolute, relative, ..self })
            }
            Rule::Butterfly { length, growth, underflow } => {
                let (norm, largest) = norm_and_largest(expected);
                let spread = norm.times(growth).min(growth * largest * (length as f64).sqrt());
                // Subnormal results keep an absolute precision, not a relative one.
                let subnormal = underflow * (expected.len as f64).sqrt() / norm.times(1.0);
                let relative_l2 = self.relative_l2.map(|bound| if largest > 0.0 { bound + subnormal } else { bound });
                Ok(Self { rule: Rule::Bounds, absolute: self.absolute + underflow + spread, relative_l2, ..self })
            }
        }
    }

    /// The error that the absolute and relative parts allow beside a finite `expected`.
    pub(crate) fn allowance(&self, expected: f64) -> f64 {
        if expected == 0.0 { self.absolute } else { self.absolute + self.relative * expected.abs() }
    }

    /// Whether the absolute and relative parts allow a finite error.
    pub(crate) fn allows(&self, error: f64, expected: f64) -> bool {
        // The allowance can round below an error whose reported ratio is the bound itself.
        error <= self.allowance(expected) || (self.relative > 0.0 && error / expected.abs() <= self.relative)
    }

    /// Whether one element passes. The tolerance must be resolved.
    pub(crate) fn accepts(&self, actual: Value, expected: Value) -> bool {
        let (a, e) = (actual.float, expected.float);
        if self.nan_equal && a.is_nan() && e.is_nan() {
            return !is_poison(actual) || is_poison(expected);
        }
        if self.rule == Rule::Bitwise {
            return actual.pattern == expected.pattern;
        }
        if !(a.is_finite() && e.is_finite()) {
            return a == e;
        }
        let error = actual.distance(expected);
        // An error that overflows is halved, lest it pass because its allowance overflows too.
        let halved = || Self { absolute: self.absolute / 2.0, ..*self }.allows((a / 2.0 - e / 2.0).abs(), e / 2.0);
        self.rule == Rule::NormOnly
            || if error.is_finite() { self.allows(error, e) } else { halved() }
            || self.ulps.is_some_and(|ulps| actual.is_within_ulps(expected, ulps))
    }
}

/// The relative error of two finite values: zero if they are equal, and otherwise infinite if `expected` is zero.
pub(crate) fn relative_error(actual: Value, expected: Value) -> f64 {
    match actual.distance(expected) {
        0.0 => 0.0,
        f64::INFINITY => (actual.float / expected.float - 1.0).abs(),
        distance => distance / expected.float.abs(),
    }
}

/// The median of the first finite nonzero magnitude in each of many equal stretches; zero if there is none.
pub(crate) fn median_magnitude(array: Array) -> f64 {
    let stretch = array.len.div_ceil(MEDIAN_SAMPLE).max(1);
    let mut buffer = [0.0; BLOCK];
    let mut sample = Vec::with_capacity(MEDIAN_SAMPLE);
    for start in (0..array.len).step_by(stretch) {
        let end = array.len.min(start + stretch);
        let usable = |value: &f64| value.is_finite() && *value != 0.0;
        let first = Some(array.float(start)).filter(usable).or_else(|| {
            let mut blocks = (start..end).step_by(BLOCK);
            blocks.find_map(|at| array.floats(at, &mut buffer).iter().take(end - at).copied().find(usable))
        });
        sample.extend(first.map(f64::abs));
    }
    let middle = sample.len().checked_sub(1).map(|last| last / 2);
    middle.map_or(0.0, |middle| *sample.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// The L2 norm and the largest magnitude of the finite elements.
fn norm_and_largest(array: Array) -> (Norm, f64) {
    let (mut norm, mut largest) = (Norm::default(), 0.0f64);
    let mut buffer = [0.0; BLOCK];
    for start in (0..array.len).step_by(BLOCK) {
        if let Some(Native::Singles(block)) = array.native(start)
            && let Some(squares) = sum_of_squares(block)
        {
            norm.add_squares(squares);
            let lanes = in_lanes::<_, 16>(block, |largest, value| larger(largest, value.abs()));
            largest = largest.max(lanes.into_iter().fold(0.0, larger).into());
        } else {
            largest = largest.max(Magnitudes::add_finite(array.floats(start, &mut buffer), &mut norm));
        }
    }
    (norm, largest)
}
