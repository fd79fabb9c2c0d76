//! The type that a graph is solved in, and how it is chosen.

use std::fmt;
use std::ops::RangeInclusive;

use crate::input::Link;
use crate::survey::Survey;
use crate::{Cost, Weight};

/// The type that a [`Network`](crate::Network) is solved in. It bounds the distances, and a float type rounds them.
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

/// Evaluates `$body` with `$type` standing for the Rust type of a [`NumberType`].
macro_rules! with_type {
    ($number_type:expr, $type:ident => $body:expr) => {
        with_type!(@ $number_type, $type, $body, U16 u16, U32 u32, I32 i32, I64 i64, F32 f32, F64 f64)
    };
    (@ $number_type:expr, $type:ident, $body:expr, $($variant:ident $rust:ident),*) => {
        match $number_type {
            $($crate::NumberType::$variant => {
                type $type = $rust;
                $body
            })*
        }
    };
}
pub(crate) use with_type;

impl NumberType {
    /// Whether it is `f32` or `f64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub(crate) fn bytes(self) -> usize {
        with_type!(self, T => size_of::<T>())
    }

    /// The fastest type that is certainly exact for distances up to `bound`; `f64` if a cost is no whole number.
    pub(crate) fn fastest(survey: &Survey, bound: f64) -> Self {
        match (survey.fractional, survey.negative()) {
            (true, _) => Self::F64,
            (false, false) if bound < u16::FULL_SPEED_BELOW.into() => Self::U16,
            (false, false) if bound < u32::FULL_SPEED_BELOW.into() => Self::U32,
            (false, true) if bound < i32::FULL_SPEED_BELOW.into() => Self::I32,
            (false, _) => Self::I64,
        }
    }

    /// The distances that it can report.
    pub(crate) fn range(self) -> RangeInclusive<f64> {
        fn of<T: Cost>() -> RangeInclusive<f64> {
            T::RANGE.start().to_float()..=T::RANGE.end().to_float()
        }
        with_type!(self, T => of::<T>())
    }

    /// Whether it can report this whole distance, exactly unless it is a float type.
    pub(crate) fn reports(self, distance: i128) -> bool {
        match self {
            Self::I64 => i64::try_from(distance).is_ok_and(|distance| i64::RANGE.contains(&distance)),
            _ => self.range().contains(&(distance as f64)),
        }
    }

    /// Whether it holds an edge's cost: exactly or, in a float type, as a finite number that is zero only if that is.
    pub(crate) fn holds(self, link: Link) -> bool {
        fn whole<T: Cost>(link: Link) -> bool {
            let narrowed = T::from_whole(link.whole.into());
            link.whole as f64 == link.cost && narrowed.to_whole() == link.whole && narrowed != T::NO_EDGE
        }
        match self {
            Self::F64 => true,
            Self::F32 => (link.cost as f32).is_finite() && (link.cost as f32 == 0.0) == (link.cost == 0.0),
            _ => with_type!(self, T => whole::<T>(link)),
        }
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(with_type!(self, T => <T as cl_core::Number>::NAME))
    }
}
