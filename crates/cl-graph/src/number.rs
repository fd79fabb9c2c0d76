//! Numbers whose type is known only when the program runs.

use std::fmt;

/// A cost or a sum of costs, in a type wide enough for any route.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Total {
    /// A whole number, which is exact.
    Integer(i128),
    /// Any other.
    Float(f64),
}

impl Total {
    /// The nearest `f64`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(total) => total as f64,
            Self::Float(total) => total,
        }
    }

    /// The largest whole number that is not above it.
    #[inline]
    pub fn floor(self) -> i128 {
        match self {
            Self::Integer(total) => total,
            Self::Float(total) => total.floor() as i128,
        }
    }

    /// The sum, which is an integer if both are and it fits.
    #[must_use]
    #[inline]
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(one), Self::Integer(other)) if let Some(sum) = one.checked_add(other) => Self::Integer(sum),
            _ => Self::Float(self.to_f64() + other.to_f64()),
        }
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integer(total) => write!(f, "{total}"),
            Self::Float(total) if total == 0.0 || (1e-5..1e16).contains(&total.abs()) => write!(f, "{total}"),
            Self::Float(total) => write!(f, "{total:e}"),
        }
    }
}

/// A type of costs and distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NumberType {
    /// Whole numbers from 0 to 65,533.
    U16,
    /// Whole numbers from 0 to 2^32 - 3.
    U32,
    /// Whole numbers within ±(2^31 - 3).
    I32,
    /// Whole numbers within ±(2^63 - 3).
    I64,
    /// Floats with about 7 digits.
    F32,
    /// Floats with about 16 digits.
    F64,
}

impl NumberType {
    /// Whether it is `f32` or `f64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// The size of one number.
    pub const fn bytes(self) -> usize {
        match self {
            Self::U16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
