//! The two 8-bit floats of the Open Compute Project's specification, as types to hold results in.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg};

const SIGN: u8 = 0x80;
const NAN: u8 = 0x7F;

/// How a type uses the seven bits after its sign.
struct Layout {
    fraction_bits: u32,
    min_positive: f64,
    /// The code of the largest finite value. The next one is what overflow gives, and any after that are NaN.
    largest: u8,
}

impl Layout {
    const fn values(&self) -> [f64; 256] {
        let (mut values, mut bits) = ([0.0; 256], 0);
        while bits < values.len() {
            values[bits] = self.decode(bits as u8);
            bits += 1;
        }
        values
    }

    #[inline]
    const fn decode(&self, bits: u8) -> f64 {
        let code = bits & !SIGN;
        let binade = (code >> self.fraction_bits).saturating_sub(1);
        let magnitude = if code <= self.largest {
            (((code - (binade << self.fraction_bits)) as u64) << binade) as f64 * self.min_positive
        } else if code == self.largest + 1 && code != NAN {
            f64::INFINITY
        } else {
            f64::NAN
        };
        if bits & SIGN == 0 { magnitude } else { -magnitude }
    }

    #[inline]
    fn encode(&self, value: f64) -> u8 {
        let sign = if value.is_sign_negative() { SIGN } else { 0 };
        if value.is_nan() {
            return sign | NAN;
        }
        let units = value.abs().min(2.0 * self.decode(self.largest)) / self.min_positive;
        let binade = (units as u64 >> self.fraction_bits).checked_ilog2().unwrap_or(0);
        let code = (binade << self.fraction_bits) + (units / (1u64 << binade) as f64).round_ties_even() as u32;
        sign | code.min(u32::from(self.largest) + 1) as u8
    }
}

macro_rules! fp8 {
    ($(#[$doc:meta])* $type:ident, $layout:expr) => {
        $(#[$doc])*
        #[allow(non_camel_case_types, reason = "it stands beside f16 and bf16")]
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub struct $type(u8);

        impl $type {
            const LAYOUT: Layout = $layout;
            const VALUES: &[f64; 256] = &Self::LAYOUT.values();
            /// The gap between 1 and the next value.
            pub const EPSILON: Self = Self(0x40 - ((1 + Self::LAYOUT.fraction_bits as u8) << Self::LAYOUT.fraction_bits));
            /// The smallest positive normal value.
            pub const MIN_POSITIVE: Self = Self(1 << Self::LAYOUT.fraction_bits);
            /// The largest finite value.
            pub const MAX: Self = Self(Self::LAYOUT.largest);

            /// The value that a byte stands for.
            pub const fn from_bits(bits: u8) -> Self {
                Self(bits)
            }

            /// The byte that stands for this value.
            pub const fn to_bits(self) -> u8 {
                self.0
            }

            /// The nearest value, with ties to even. It does not saturate.
            #[inline]
            pub fn from_f64(value: f64) -> Self {
                Self(Self::LAYOUT.encode(value))
            }

            /// The same value.
            #[inline]
            pub const fn to_f64(self) -> f64 {
                Self::VALUES[self.0 as usize]
            }
        }

        impl From<$type> for f64 {
            #[inline]
            fn from(value: $type) -> Self {
                value.to_f64()
            }
        }

        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.to_f64() == other.to_f64()
            }
        }

        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                self.to_f64().partial_cmp(&other.to_f64())
            }
        }

        impl Add for $type {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self::from_f64(self.to_f64() + other.to_f64())
            }
        }

        impl Neg for $type {
            type Output = Self;

            fn neg(self) -> Self {
                Self(self.0 ^ SIGN)
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&self.to_f64(), f)
            }
        }
    };
}

fp8!(
    /// fp8 with 4 bits of exponent and 3 of fraction, which PyTorch calls `float8_e4m3fn`. It reaches 448 and has no
    /// infinity, so what overflows is NaN.
    ///
    /// ```
    /// use cl_verify::{Tolerance, assert_close, f8e4m3};
    ///
    /// let downloaded = [0x38, 0xC4, 0x7E].map(f8e4m3::from_bits);
    /// assert_close(&downloaded, &[1.03, -3.1, 440.0], Tolerance::ulps(0));
    /// ```
    f8e4m3,
    Layout { fraction_bits: 3, min_positive: 1.0 / 512.0, largest: 0x7E }
);

fp8!(
    /// fp8 with 5 bits of exponent and 2 of fraction, which PyTorch calls `float8_e5m2`. It is the high byte of an
    /// `f16`, and reaches 57344.
    f8e5m2,
    Layout { fraction_bits: 2, min_positive: 1.0 / 65536.0, largest: 0x7B }
);
