//! The numbers that the methods add and compare.
//!
//! A network has one [`Exact`] type, which holds any of its distances. The loops that work on vectors use a narrower
//! [`Lane`] where a bound on the distances allows it.

use std::fmt::Debug;

/// From here on, `f64` skips whole numbers.
pub(crate) const EXACT_IN_F64: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// The length of a route.
pub(crate) trait Length: Copy + PartialOrd + Debug + Send + Sync + 'static {
    const ZERO: Self;
    /// No route. A sum with it is not below it.
    const FAR: Self;

    /// The sum of two lengths that are at most `FAR`. It may be more, so it is only kept through `least`.
    fn plus(self, other: Self) -> Self;

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    /// The same length, to be stored over one that it was compared with. Without this, LLVM makes a masked store of a
    /// minimum of floats, which is several times slower on AMD's processors.
    #[inline(always)]
    fn stored(self) -> Self {
        self.plus(Self::ZERO)
    }
}

macro_rules! lengths {
    ($($type:ident: $far:expr, $plus:path;)*) => {$(
        impl Length for $type {
            const ZERO: Self = 0 as Self;
            const FAR: Self = $far;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }
        }
    )*};
}

// An unsigned type's `FAR` is half its range, so that a sum needs no check.
lengths! {
    u16: u16::MAX / 2, u16::wrapping_add;
    u32: u32::MAX / 2, u32::wrapping_add;
    i128: i128::MAX, add_unless_far;
    f32: f32::INFINITY, std::ops::Add::add;
    f64: f64::INFINITY, std::ops::Add::add;
}

#[inline(always)]
fn add_unless_far(a: i128, b: i128) -> i128 {
    if a == i128::MAX || b == i128::MAX { i128::MAX } else { a + b }
}

/// A cost with the column that is summed along it, which decides ties.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Pair {
    first: f64,
    second: f64,
}

impl Length for Pair {
    const ZERO: Self = Self { first: 0.0, second: 0.0 };
    const FAR: Self = Self { first: f64::FAR, second: 0.0 };

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { first: self.first + other.first, second: self.second + other.second }
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // No branches, so that it vectorises.
        let lower = (other.first < self.first) | ((other.first == self.first) & (other.second < self.second));
        let first = if lower { other.first } else { self.first };
        Self { first, second: if lower { other.second } else { self.second } }
    }
}

/// A type that holds any length of a network: `f64`, a [`Pair`], or `i128` for whole numbers that `f64` would round.
pub(crate) trait Exact: Lane<Exact = Self> {
    const IS_WIDE: bool = matches!(Self::LANE, LaneType::Wide);
    /// Orders lengths that are not negative.
    type Key: Ord + Copy + Send;

    /// Takes the cost from `float` or from `whole`, as suits the type. An infinite `float` is `FAR`.
    fn new(float: f64, whole: i128, second: f64) -> Self;
    fn float(self) -> f64;
    fn key(self) -> Self::Key;

    #[inline(always)]
    fn whole(self) -> i128 {
        self.float() as i128
    }

    #[inline(always)]
    fn second(self) -> f64 {
        0.0
    }

    /// The lengths as they lie, if they are plain floats.
    fn as_floats(_: &[Self]) -> Option<&[f64]> {
        None
    }
}

impl Exact for f64 {
    type Key = u64;

    #[inline(always)]
    fn new(float: f64, _: i128, _: f64) -> Self {
        float
    }

    #[inline(always)]
    fn float(self) -> f64 {
        self
    }

    #[inline(always)]
    fn key(self) -> u64 {
        self.to_bits()
    }

    fn as_floats(lengths: &[Self]) -> Option<&[f64]> {
        Some(lengths)
    }
}

impl Exact for Pair {
    type Key = (u64, u64);

    #[inline(always)]
    fn new(first: f64, _: i128, second: f64) -> Self {
        if first < f64::FAR { Self { first, second } } else { Self::FAR }
    }

    #[inline(always)]
    fn float(self) -> f64 {
        self.first
    }

    #[inline(always)]
    fn key(self) -> Self::Key {
        (self.first.to_bits(), self.second.to_bits())
    }

    #[inline(always)]
    fn second(self) -> f64 {
        self.second
    }
}

impl Exact for i128 {
    type Key = i128;

    fn new(float: f64, whole: i128, _: f64) -> Self {
        if float < f64::FAR { whole } else { Self::FAR }
    }

    fn float(self) -> f64 {
        if self == Self::FAR { f64::FAR } else { self as f64 }
    }

    fn key(self) -> i128 {
        self
    }

    fn whole(self) -> i128 {
        self
    }
}

/// A [`Lane`], as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LaneType {
    U16,
    U32,
    F32,
    F64,
    Pair,
    Wide,
}

impl LaneType {
    pub(crate) const COUNT: usize = Self::Wide as usize + 1;

    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
            Self::F64 => 8,
            Self::Pair | Self::Wide => 16,
        }
    }

    /// Whether it is a plain number, which vectors can sum and kernels take.
    pub(crate) fn is_plain(self) -> bool {
        !matches!(self, Self::Pair | Self::Wide)
    }
}

/// Evaluates `$body` with `$type` standing for the [`Exact`] type that a [`LaneType`] widens to.
macro_rules! with_exact {
    ($lane:expr, $type:ident => $body:expr) => {
        match $lane {
            $crate::length::LaneType::Pair => {
                type $type = $crate::length::Pair;
                $body
            }
            $crate::length::LaneType::Wide => {
                type $type = i128;
                $body
            }
            _ => {
                type $type = f64;
                $body
            }
        }
    };
}
pub(crate) use with_exact;

/// What one lane of a vector holds.
pub(crate) trait Lane: Length {
    const LANE: LaneType;
    type Exact: Exact;

    /// A length that is too large for the lane becomes `FAR`.
    fn narrow(length: Self::Exact) -> Self;
    fn widen(self) -> Self::Exact;
}

macro_rules! lanes {
    (narrow: $($narrow:ident $narrow_name:ident),*; exact: $($exact:ident $exact_name:ident),*) => {
        $(impl Lane for $narrow {
            const LANE: LaneType = LaneType::$narrow_name;
            type Exact = f64;

            #[inline(always)]
            fn narrow(length: f64) -> Self {
                Self::FAR.least(length as Self)
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                if self == Self::FAR { f64::FAR } else { self.into() }
            }
        })*
        $(impl Lane for $exact {
            const LANE: LaneType = LaneType::$exact_name;
            type Exact = Self;

            #[inline(always)]
            fn narrow(length: Self) -> Self {
                length
            }

            #[inline(always)]
            fn widen(self) -> Self {
                self
            }
        })*
    };
}

lanes!(narrow: u16 U16, u32 U32, f32 F32; exact: f64 F64, Pair Pair, i128 Wide);

/// Lowers each of `lengths` to its partner in `onward`, plus `first`.
#[inline(always)]
pub(crate) fn lower_all<L: Length>(lengths: &mut [L], first: L, onward: &[L]) {
    for (length, &onward) in lengths.iter_mut().zip(onward) {
        *length = length.least(first.plus(onward)).stored();
    }
}

/// As [`lower_all`], for lengths that stay in registers.
#[inline(always)]
pub(crate) fn lower_in_registers<L: Length, const N: usize>(lengths: &mut [L; N], first: L, onward: &[L; N]) {
    if const { align_of::<L>() > align_of::<f64>() } {
        // Wide lengths fit in no registers, and unrolling their loops would only slow the build.
        return lower_all(std::hint::black_box(&mut lengths[..]), first, onward);
    }
    vectorise_inside();
    for (length, &onward) in lengths.iter_mut().zip(onward) {
        *length = length.least(first.plus(onward));
    }
}

/// Keeps LLVM from vectorising across the turns of the enclosing loop, which for integers it prefers to vectorising within
/// a turn, and which is several times slower. It emits no instruction.
#[inline(always)]
pub(crate) fn vectorise_inside() {
    std::hint::black_box(());
}

/// Compiles a function for each width of vector, and has each call take the widest that the processor has.
macro_rules! vectorised {
    ($(#[$attribute:meta])* $visibility:vis fn $($rest:tt)*) => {
        $(#[$attribute])*
        #[multiversion::multiversion(targets("x86_64+avx2+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
        $visibility fn $($rest)*
    };
}
pub(crate) use vectorised;
