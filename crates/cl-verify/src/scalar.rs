//! The element types, and the facts about each that the rest of the crate works from.

use std::fmt::Debug;

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};

use crate::fp8::{f8e4m3, f8e5m2};

/// An element type: `f8e4m3`, `f8e5m2`, `f16`, `bf16`, `f32`, `f64` or any primitive integer. Sealed.
pub trait Scalar: Sealed + Copy + Default + PartialOrd + Debug + Send + Sync + 'static {
    /// The nearest `f64`, which is exact for all but integers beyond 2^53.
    fn as_f64(self) -> f64;

    /// The value of this type that is nearest to `value`, rounded once with ties to even. Integers saturate.
    /// Floats overflow to infinity, or to NaN where they have none.
    fn nearest(value: f64) -> Self;
}

/// Converts each element to the nearest value of another type: exactly between integer types, and otherwise by way of
/// `f64`. Integers saturate.
///
/// ```
/// use cl_verify::{convert, f16};
///
/// let halves: Vec<f16> = convert(&[1, 2049]);
/// assert_eq!(convert::<_, f64>(&halves), [1.0, 2048.0]);
/// assert_eq!(convert::<i64, u64>(&[-1, (1 << 53) + 1]), [0, (1 << 53) + 1]);
/// ```
pub fn convert<From: Scalar, To: Scalar>(values: &[From]) -> Vec<To> {
    let integers = From::FORMAT.float.is_none() && To::FORMAT.float.is_none();
    let nearest = |&value: &From| {
        let same_bits = To::from_pattern(value.to_pattern());
        let same_sign = (same_bits < To::default()) == (value < From::default());
        let fits = integers && same_sign && same_bits.to_pattern() == value.to_pattern();
        if fits { same_bits } else { To::nearest(value.as_f64()) }
    };
    values.iter().map(nearest).collect()
}

pub(crate) use sealed::{FloatFormat, Format, Native, Sealed};

mod sealed {
    /// An element type described as data, so that the comparator is compiled once for all pairs of types.
    #[derive(Debug)]
    pub struct Format {
        pub name: &'static str,
        pub bits: u32,
        /// `None` for integers.
        pub float: Option<FloatFormat>,
    }

    #[derive(Debug)]
    pub struct FloatFormat {
        /// The gap between 1 and the next value.
        pub epsilon: f64,
        pub min_normal: f64,
        pub max: f64,
        /// The relative error that `Tolerance::default` allows.
        pub default_tolerance: f64,
        /// The nearest value of the type.
        pub nearest: fn(f64) -> f64,
        /// How many representable steps lie between zero and the nearest value.
        pub steps_from_zero: fn(f64) -> u64,
        /// The most ULPs between a pair of finite elements; `None` if some pair has no such count.
        pub max_ulps: fn(&[f64], &[f64]) -> Option<u64>,
    }

    pub enum Native<'a> {
        Singles(&'a [f32]),
        Doubles(&'a [f64]),
    }

    #[doc(hidden)]
    pub trait Sealed: Sized {
        const FORMAT: &'static Format;

        /// The bit pattern; signed integers are sign-extended.
        fn to_pattern(self) -> u128;
        /// The value with the low bits of `pattern`.
        fn from_pattern(pattern: u128) -> Self;
        /// The sum: wrapped for integers, correctly rounded for floats.
        fn reference_sum(self, other: Self) -> Self;
        /// Converts a run of elements, of the same length as `floats`.
        fn widen(values: &[Self], floats: &mut [f64]);
        /// The slice itself, if the CPU has vector arithmetic for this float type.
        fn as_native(_: &[Self]) -> Option<Native<'_>> {
            None
        }
    }
}

impl Format {
    /// The name and the facts of the less precise of a result's type and its reference's; `None` for an integer result.
    pub(crate) fn coarser(&'static self, reference: &'static Self) -> Option<(&'static str, &'static FloatFormat)> {
        let own = self.float.as_ref()?;
        let other = reference.float.as_ref().filter(|other| other.epsilon > own.epsilon);
        Some(other.map_or((self.name, own), |other| (reference.name, other)))
    }
}

impl FloatFormat {
    /// Whether kernels only store this type, and compute in `f32`.
    pub(crate) fn is_narrow(&self) -> bool {
        self.epsilon > self.arithmetic_epsilon()
    }

    /// The step from a value's magnitude to the next larger one.
    pub(crate) fn gap_at(&self, value: f64) -> f64 {
        f64::from_bits(value.abs().to_bits() >> 52 << 52).max(self.min_normal) * self.epsilon
    }

    /// The epsilon of what kernels compute in.
    pub(crate) fn arithmetic_epsilon(&self) -> f64 {
        self.epsilon.min(f32::EPSILON.into())
    }

    /// The bits of a normal value's significand, the implicit one included.
    pub(crate) fn significant_bits(&self) -> u32 {
        1 + (1.0 / self.epsilon).log2() as u32
    }

    /// The smallest positive value, which is also the spacing of the subnormals.
    pub(crate) fn min_positive(&self) -> f64 {
        self.min_normal * self.epsilon
    }
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        impl Scalar for $type {
            #[inline]
            fn as_f64(self) -> f64 {
                self as f64
            }

            #[inline]
            fn nearest(value: f64) -> Self {
                value.round_ties_even() as Self
            }
        }

        impl Sealed for $type {
            const FORMAT: &'static Format = &Format { name: stringify!($type), bits: Self::BITS, float: None };

            #[inline]
            fn to_pattern(self) -> u128 {
                self as u128
            }

            #[inline]
            fn from_pattern(pattern: u128) -> Self {
                pattern as Self
            }

            #[inline]
            fn reference_sum(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            fn widen(values: &[Self], floats: &mut [f64]) {
                widen_each(values, floats);
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! float {
    (
        $type:ident, $bits:ident, $signed:ident, $nearest:expr, $widen_const:expr, $widen_run:expr,
        $default_tolerance:expr $(, $native:ident)?
    ) => {
        impl Scalar for $type {
            #[inline]
            fn as_f64(self) -> f64 {
                self.into()
            }

            #[inline]
            fn nearest(value: f64) -> Self {
                $nearest(value)
            }
        }

        impl Sealed for $type {
            const FORMAT: &'static Format = &Format {
                name: stringify!($type),
                bits: $bits::BITS,
                float: Some(FloatFormat {
                    epsilon: $widen_const(Self::EPSILON),
                    min_normal: $widen_const(Self::MIN_POSITIVE),
                    max: $widen_const(Self::MAX),
                    default_tolerance: $default_tolerance,
                    nearest: |value| Self::nearest(value).into(),
                    steps_from_zero: |value| Self::nearest(value.abs()).to_bits().into(),
                    max_ulps: |actual, expected| {
                        // Signed lanes of the type's own width, and no branches, so that this vectorises.
                        let (mut most, mut uncountable): ($signed, $signed) = (0, 0);
                        let finite_steps = Self::MAX.to_bits() as $signed;
                        for (&a, &e) in actual.iter().zip(expected) {
                            let [a, e] = [a, e].map(|value| Self::nearest(value).to_bits() as $signed);
                            let [a_steps, e_steps] = [a & $signed::MAX, e & $signed::MAX];
                            most = most.max(a_steps.wrapping_sub(e_steps).wrapping_abs());
                            // Each of these sets the sign bit: opposite signs, and a reference that rounds to infinity.
                            uncountable |= (a ^ e) & a_steps.wrapping_neg() & e_steps.wrapping_neg();
                            uncountable |= finite_steps.wrapping_sub(e_steps);
                        }
                        (uncountable >= 0).then_some(most as u64)
                    },
                }),
            };

            #[inline]
            fn to_pattern(self) -> u128 {
                self.to_bits().into()
            }

            #[inline]
            fn from_pattern(pattern: u128) -> Self {
                Self::from_bits(pattern as $bits)
            }

            #[inline]
            fn reference_sum(self, other: Self) -> Self {
                self + other
            }

            fn widen(values: &[Self], floats: &mut [f64]) {
                $widen_run(values, floats);
            }

            $(fn as_native(values: &[Self]) -> Option<Native<'_>> {
                Some(Native::$native(values))
            })?
        }
    };
}

float!(f8e4m3, u8, i8, f8e4m3::from_f64, f8e4m3::to_f64, widen_each, 0.125);
float!(f8e5m2, u8, i8, f8e5m2::from_f64, f8e5m2::to_f64, widen_each, 0.25);
float!(f16, u16, i16, nearest_f16, f16::to_f64_const, <[f16]>::convert_to_f64_slice, 2e-3);
float!(bf16, u16, i16, nearest_bf16, bf16::to_f64_const, widen_bf16, 1.6e-2);
float!(f32, u32, i32, |value| value as f32, widen_f32, widen_each, 1e-5, Singles);
float!(f64, u64, i64, std::convert::identity, std::convert::identity, widen_each, 1e-12, Doubles);

fn widen_each<T: Scalar>(values: &[T], floats: &mut [f64]) {
    floats.iter_mut().zip(values).for_each(|(float, value)| *float = value.as_f64());
}

/// A shift, which vectorises as `half`'s own conversion does not.
fn widen_bf16(values: &[bf16], floats: &mut [f64]) {
    for (float, value) in floats.iter_mut().zip(values) {
        *float = f32::from_bits(u32::from(value.to_bits()) << 16).into();
    }
}

#[inline]
fn nearest_f16(value: f64) -> f16 {
    f16::from_f32(round_to_odd(value))
}

#[inline]
fn nearest_bf16(value: f64) -> bf16 {
    bf16::from_f32(round_to_odd(value))
}

const fn widen_f32(value: f32) -> f64 {
    value as f64
}

/// Narrows so that a second rounding, to 16 bits, gives what a single one would. `half`'s own `from_f64` drops the
/// low bits first, and so misrounds values just past a tie.
#[inline]
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f32::from_bits(toward_zero | u32::from(f64::from(nearest) != value))
}
