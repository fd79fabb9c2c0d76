//! One element, whatever its type.

use std::fmt;

use crate::scalar::{Format, Scalar};

/// One element of any [`Scalar`] type, held without loss.
#[derive(Clone, Copy)]
pub struct Value {
    pub(crate) format: &'static Format,
    pub(crate) pattern: u128,
    pub(crate) float: f64,
}

impl Value {
    /// The nearest `f64`.
    pub fn as_f64(self) -> f64 {
        self.float
    }

    /// The exact value, if it is of an integer type and fits.
    pub fn as_i128(self) -> Option<i128> {
        let signed = self.pattern as i128;
        (self.is_integer() && (signed < 0) == (self.float < 0.0)).then_some(signed)
    }

    fn is_integer(self) -> bool {
        self.format.float.is_none()
    }

    /// `|self - other|`, which is zero only if the two are equal, however wide they are.
    pub(crate) fn distance(self, other: Self) -> f64 {
        if self.is_integer() && other.is_integer() && (self.float < 0.0) == (other.float < 0.0) {
            return self.pattern.abs_diff(other.pattern) as f64;
        }
        ((self.float - other.float) + (self.remainder() - other.remainder())).abs()
    }

    /// What an integer lost on its way to `f64`.
    fn remainder(self) -> f64 {
        if !self.is_integer() || self.float.abs() < 2f64.powi(53) {
            return 0.0;
        }
        // Halving keeps 2^128, to which the largest u128 values round, from saturating.
        let rounded = if self.float < 0.0 { self.float as i128 as u128 } else { ((self.float / 2.0) as u128) << 1 };
        self.pattern.wrapping_sub(rounded) as i128 as f64
    }

    /// The steps of this value's type from it to `expected`. As in `approx`, no count joins floats of opposite sign.
    pub(crate) fn ulps_to(self, expected: Self) -> Option<u64> {
        if !(self.float.is_finite() && expected.float.is_finite()) {
            return None;
        }
        match &self.format.float {
            Some(float) => (float.max_ulps)(&[self.float], &[expected.float]),
            None => Some(self.distance(expected).ceil() as u64),
        }
    }

    /// Whether this finite value is at most `ulps` steps of its type from `expected`.
    pub(crate) fn is_within_ulps(self, expected: Self, ulps: u32) -> bool {
        let Some(float) = &self.format.float else {
            return self.distance(expected) <= f64::from(ulps);
        };
        // approx knows neither 16-bit type, so each value becomes the f64 that is as many steps from zero.
        let [a, e] = [self.float, expected.float].map(|x| f64::from_bits((float.steps_from_zero)(x)).copysign(x));
        // It would also set -0 apart from the smallest positive values.
        let [a, e] = if a == 0.0 || e == 0.0 { [a.abs(), e.abs()] } else { [a, e] };
        self.ulps_to(expected).is_some() && approx::ulps_eq!(a, e, epsilon = 0.0, max_ulps = ulps)
    }
}

impl<T: Scalar> From<T> for Value {
    fn from(scalar: T) -> Self {
        Self { format: T::FORMAT, pattern: scalar.to_pattern(), float: scalar.as_f64() }
    }
}

/// Values are equal if they have the same type and the same bits.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.pattern == other.pattern && self.format.name == other.format.name
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.is_integer(), self.format.bits) {
            (true, _) if self.float < 0.0 => fmt::Display::fmt(&(self.pattern as i128), f),
            (true, _) => fmt::Display::fmt(&self.pattern, f),
            // Debug turns to an exponent where Display would print hundreds of digits.
            (false, 64) => fmt::Debug::fmt(&self.float, f),
            (false, _) => fmt::Debug::fmt(&(self.float as f32), f),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}_{}", self.format.name)
    }
}
