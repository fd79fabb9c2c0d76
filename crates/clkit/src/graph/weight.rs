//! A cost as the file states it, before a number type is chosen.

use std::fmt;
use std::num::IntErrorKind;
use std::ops::{Add, Neg};

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::text::quoted;

/// A cost. Whole numbers never pass through a float, so they are exact in all 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Weight {
    /// A whole number, however it was written.
    Integer(i64),
    /// Any other number.
    Real(f64),
}

impl Weight {
    /// From here on, `f64` skips whole numbers.
    pub const EXACT_F64_LIMIT: i64 = 1 << f64::MANTISSA_DIGITS;
    pub(super) const ZERO: Self = Self::Integer(0);
    pub(super) const ONE: Self = Self::Integer(1);

    /// A float's value, as an integer if it is certainly one.
    pub fn from_f64(value: f64) -> Self {
        let whole = value as i64;
        let exact = whole as f64 == value && whole.unsigned_abs() < Self::EXACT_F64_LIMIT as u64;
        if exact { Self::Integer(whole) } else { Self::Real(value) }
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Real(value) => value,
        }
    }

    /// Whether this is the lower cost. Two integers are compared exactly.
    pub(super) fn is_below(self, other: Self) -> bool {
        match (self, other) {
            (Self::Integer(this), Self::Integer(other)) => this < other,
            _ => self.to_f64() < other.to_f64(),
        }
    }

    /// Parses a number as programs write it. Infinity is allowed, since it means "no edge".
    pub(super) fn parse(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(value) => return Ok(Self::Integer(value)),
            Err(error) => {
                let overflow = matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow);
                ensure!(
                    !overflow || text.contains(['.', 'e', 'E']),
                    "the weight {} does not fit a 64-bit integer; write it with an exponent to have it rounded",
                    quoted(text)
                );
            }
        }
        let Some(value) = text.parse().ok().filter(|value: &f64| !value.is_nan()) else {
            bail!("the weight {} is not a number", quoted(text));
        };
        let spelt_infinity = || value > 0.0 && !text.contains(|character: char| character.is_ascii_digit());
        ensure!(value.is_finite() || spelt_infinity(), "the weight {} is outside the range of f64", quoted(text));
        Ok(Self::from_f64(value))
    }
}

impl Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let rounded = Self::Real(self.to_f64() + other.to_f64());
        match (self, other) {
            (Self::Integer(this), Self::Integer(other)) => this.checked_add(other).map_or(rounded, Self::Integer),
            _ => rounded,
        }
    }
}

impl Neg for Weight {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Integer(value) if value != i64::MIN => Self::Integer(-value),
            _ => Self::Real(-self.to_f64()),
        }
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(formatter),
            // Unlike `Display`, this uses an exponent for very large and very small numbers.
            Self::Real(value) => fmt::Debug::fmt(value, formatter),
        }
    }
}
