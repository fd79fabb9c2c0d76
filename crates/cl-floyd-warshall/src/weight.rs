//! The types that distances are computed in.

use std::ops::RangeInclusive;

use cl_core::Number;

use crate::Total;

/// The type of weights and distances. The trait is sealed.
///
/// | Type | [`RANGE`](Self::RANGE) | [`FULL_SPEED_BELOW`](Self::FULL_SPEED_BELOW) |
/// |---|---|---|
/// | `u16` | 0 to 65,533 | 2^14 |
/// | `u32` | 0 to 2^32 - 3 | 2^30 |
/// | `i32` | ±(2^31 - 3) | 2^28 |
/// | `i64` | ±(2^63 - 3) | 2^60 |
/// | `f32` | Below `f32::MAX` in magnitude | 2^126 |
/// | `f64` | Below `f64::MAX` in magnitude | 2^1022 |
pub trait Weight: Number + sealed::Sealed {
    /// "No edge" among weights and "unreachable" among distances: the largest integer, or infinity.
    const NO_EDGE: Self;
    /// The distances that it can report. Any other is an [`Error::Overflow`](crate::Error::Overflow).
    const RANGE: RangeInclusive<Self>;
    /// Tiles that hold a weight or a path of this magnitude or more need saturating arithmetic, which is several
    /// times slower. For such graphs a wider type is usually faster.
    const FULL_SPEED_BELOW: Self;
}

pub(crate) mod sealed {
    /// What the untyped parts of the crate need to know of a weight type.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Format {
        pub name: &'static str,
        pub cl_type: &'static str,
        pub bytes: usize,
        pub signed: bool,
        /// `None` for an integer.
        pub epsilon: Option<f64>,
        /// [`FULL_SPEED_BELOW`](super::Weight::FULL_SPEED_BELOW) is 2 to this power.
        pub full_speed_bits: i32,
    }

    #[doc(hidden)]
    pub trait Sealed {
        const FORMAT: Format;

        fn to_total(self) -> crate::Total;
    }
}

pub(crate) use sealed::Format;

impl Format {
    const fn of<T: Number>(signed: bool, epsilon: Option<f64>, full_speed_bits: i32) -> Self {
        Self { name: T::NAME, cl_type: T::CL_TYPE, bytes: size_of::<T>(), signed, epsilon, full_speed_bits }
    }

    pub(crate) fn is_float(&self) -> bool {
        self.epsilon.is_some()
    }

    /// How many tolerances a search for routes may try. Those of floats double from epsilon to an eighth.
    pub(crate) fn tolerances(&self) -> u32 {
        self.epsilon.map_or(1, |epsilon| ((0.25 / epsilon) as u64).ilog2())
    }
}

macro_rules! integers {
    ($($type:ident: $lowest:expr, $full_speed_bits:literal;)*) => {$(
        impl Weight for $type {
            const NO_EDGE: Self = Self::MAX;
            const RANGE: RangeInclusive<Self> = $lowest..=Self::MAX - 2;
            const FULL_SPEED_BELOW: Self = 1 << $full_speed_bits;
        }

        impl sealed::Sealed for $type {
            const FORMAT: Format = Format::of::<Self>(Self::MIN != 0, None, $full_speed_bits);

            fn to_total(self) -> Total {
                Total::Integer(self.into())
            }
        }
    )*};
}

integers! {
    u16: 0, 14;
    u32: 0, 30;
    i32: 2 - Self::MAX, 28;
    i64: 2 - Self::MAX, 60;
}

macro_rules! floats {
    ($($type:ident),*) => {$(
        impl Weight for $type {
            const NO_EDGE: Self = Self::INFINITY;
            const RANGE: RangeInclusive<Self> = Self::MIN.next_up()..=Self::MAX.next_down();
            const FULL_SPEED_BELOW: Self = 1.0 / Self::MIN_POSITIVE;
        }

        impl sealed::Sealed for $type {
            const FORMAT: Format = Format::of::<Self>(true, Some(Self::EPSILON as f64), 1 - Self::MIN_EXP);

            fn to_total(self) -> Total {
                Total::Float(self.into())
            }
        }
    )*};
}

floats!(f32, f64);
