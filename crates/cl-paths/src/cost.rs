//! The types that users give costs in, and get distances in.

use crate::{NumberType, Total, Weight};

/// A type of costs and distances: `u16`, `u32`, `i32`, `i64`, `f32` or `f64`. The trait is sealed.
///
/// [`Weight::NO_EDGE`], the largest integer or infinity, means "no edge" among costs and "unreachable" among distances.
pub trait Cost: Weight + sealed::Sealed {}

/// A dense graph stays a matrix, since a list of its edges would be several times its size.
#[doc(hidden)]
#[derive(Debug)]
pub enum Matrix {
    U16(Vec<u16>),
    U32(Vec<u32>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Part of a table, in the type that the user asked for.
#[doc(hidden)]
#[derive(Debug)]
pub enum Cells<'a> {
    U16(&'a mut [u16]),
    U32(&'a mut [u32]),
    I32(&'a mut [i32]),
    I64(&'a mut [i64]),
    F32(&'a mut [f32]),
    F64(&'a mut [f64]),
}

pub(crate) mod sealed {
    use super::{Cells, Matrix, NumberType};

    #[doc(hidden)]
    pub trait Sealed: Sized {
        const TYPE: NumberType;

        fn to_float(self) -> f64;
        /// Of a float, its whole part.
        fn to_whole(self) -> i64;
        /// Infinity becomes "no edge".
        fn from_float(value: f64) -> Self;
        fn from_whole(value: i128) -> Self;
        fn cells(values: &mut [Self]) -> Cells<'_>;
        fn into_matrix(values: Vec<Self>) -> Matrix;
        fn in_matrix(matrix: &Matrix) -> Option<&[Self]>;
    }
}

macro_rules! costs {
    ($($type:ident $variant:ident),*) => {$(
        impl Cost for $type {}

        #[allow(clippy::unnecessary_cast, reason = "each cast is needed for some of the types")]
        impl sealed::Sealed for $type {
            const TYPE: NumberType = NumberType::$variant;

            #[inline(always)]
            fn to_float(self) -> f64 {
                self as f64
            }

            #[inline(always)]
            fn to_whole(self) -> i64 {
                self as i64
            }

            #[inline(always)]
            fn from_float(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn from_whole(value: i128) -> Self {
                value as Self
            }

            fn cells(values: &mut [Self]) -> Cells<'_> {
                Cells::$variant(values)
            }

            fn into_matrix(values: Vec<Self>) -> Matrix {
                Matrix::$variant(values)
            }

            fn in_matrix(matrix: &Matrix) -> Option<&[Self]> {
                if let Matrix::$variant(values) = matrix { Some(values) } else { None }
            }
        }
    )*};
}

costs!(u16 U16, u32 U32, i32 I32, i64 I64, f32 F32, f64 F64);

/// Evaluates `$body` with `$inner` bound to what an enum with one variant for each cost type holds.
macro_rules! for_each_variant {
    ($enum:ident, $value:expr, $inner:ident => $body:expr) => {
        match $value {
            $enum::U16($inner) => $body,
            $enum::U32($inner) => $body,
            $enum::I32($inner) => $body,
            $enum::I64($inner) => $body,
            $enum::F32($inner) => $body,
            $enum::F64($inner) => $body,
        }
    };
}
pub(crate) use for_each_variant;

pub(crate) fn total_of<T: Cost>(value: T) -> Total {
    if T::TYPE.is_float() { Total::Float(value.to_float()) } else { Total::Integer(value.to_whole().into()) }
}

/// The largest whole number that is not above `total`.
pub(crate) fn floor(total: Total) -> i128 {
    if let Total::Integer(whole) = total { whole } else { total.to_f64().floor() as i128 }
}
