//! A cost as the file states it, before a number type is chosen.

use std::fmt;
use std::num::IntErrorKind;

use crate::error::{bail, ensure};
use crate::{Result, quoted};

/// A cost. Whole numbers never pass through a float, so they are exact in all 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(unreachable_pub, reason = "a sealed trait names it")]
pub enum Weight {
    /// A whole number, however it was written.
    Integer(i64),
    /// Any other number.
    Real(f64),
}

impl Weight {
    /// From here on, `f64` skips whole numbers.
    pub(crate) const EXACT_F64_LIMIT: i64 = 1 << f64::MANTISSA_DIGITS;
    pub(crate) const ZERO: Self = Self::Integer(0);
    pub(crate) const ONE: Self = Self::Integer(1);
    pub(crate) const NO_EDGE: Self = Self::Real(f64::INFINITY);

    /// A float's value, as an integer if it is certainly one.
    #[inline]
    pub(crate) fn from_f64(value: f64) -> Self {
        let whole = value as i64;
        let exact = whole as f64 == value && whole.unsigned_abs() < Self::EXACT_F64_LIMIT as u64;
        if exact { Self::Integer(whole) } else { Self::Real(value) }
    }

    /// The nearest `f64`.
    #[inline]
    pub(crate) fn to_f64(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Real(value) => value,
        }
    }

    /// Whether it is below zero.
    #[inline]
    pub(crate) fn is_negative(self) -> bool {
        self.to_f64() < 0.0
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Integer(value) if value != i64::MIN => Self::Integer(-value),
            _ => Self::Real(-self.to_f64()),
        }
    }

    /// An integer, if this float's value is one that fits.
    pub(crate) fn whole_if_possible(self) -> Self {
        match self {
            Self::Real(value) if value.fract() == 0.0 && value.abs() < i64::MAX as f64 => Self::Integer(value as i64),
            other => other,
        }
    }

    /// The integer that a text such as `1.5e18` stands for exactly, if there is one that fits.
    pub(crate) fn parse_whole(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        let significant = digits.trim_end_matches('0');
        if significant.trim_start_matches(['+', '-']).is_empty() {
            return Some(Self::ZERO);
        }
        let shift = (digits.len() - significant.len()) as i64 - fraction.len() as i64;
        let zeros = exponent.parse::<i64>().ok()?.checked_add(shift)?;
        significant.parse::<i64>().ok()?.checked_mul(10i64.checked_pow(zeros.try_into().ok()?)?).map(Self::Integer)
    }

    /// Parses a number as programs write it. Infinity is allowed, since it means "no edge".
    pub(crate) fn parse(text: &str) -> Result<Self> {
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

impl fmt::Display for Weight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(formatter),
            // Unlike `Display`, this uses an exponent for very large and very small numbers.
            Self::Real(value) => fmt::Debug::fmt(value, formatter),
        }
    }
}
