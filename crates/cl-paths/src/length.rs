//! The numbers that the methods add and compare.
//!
//! A network has one [`Exact`] type, which holds any of its distances. The loops that work on vectors use a narrower
//! [`Lane`] where a bound on the distances allows it.

use std::fmt::Debug;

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

/// A cost with its second cost, which decides ties.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Pair<C> {
    first: C,
    second: f64,
}

/// Integers too large for `f64`. No route's sum overflows it.
pub(crate) type Wide = Pair<i128>;

impl<C: Length> Length for Pair<C> {
    const ZERO: Self = Self { first: C::ZERO, second: 0.0 };
    const FAR: Self = Self { first: C::FAR, second: 0.0 };

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { first: self.first.plus(other.first), second: self.second + other.second }
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        // No branches, so that it vectorises.
        let lower = (other.first < self.first) | ((other.first == self.first) & (other.second < self.second));
        let first = if lower { other.first } else { self.first };
        Self { first, second: if lower { other.second } else { self.second } }
    }
}

/// A type that holds any distance of a network: `f64`, with or without a second cost, or [`Wide`].
pub(crate) trait Exact: Lane<Exact = Self> {
    const IS_WIDE: bool = false;
    /// Orders lengths that are not negative.
    type Key: Ord + Copy + Send;

    /// Takes the cost from `float` or from `whole`, as suits the type.
    fn new(float: f64, whole: i128, second: f64) -> Self;
    fn float(self) -> f64;
    fn whole(self) -> i128;
    fn second(self) -> f64;
    fn key(self) -> Self::Key;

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
    fn whole(self) -> i128 {
        self as i128
    }

    #[inline(always)]
    fn second(self) -> f64 {
        0.0
    }

    #[inline(always)]
    fn key(self) -> u64 {
        self.to_bits()
    }

    fn as_floats(lengths: &[Self]) -> Option<&[f64]> {
        Some(lengths)
    }
}

impl Exact for Pair<f64> {
    type Key = (u64, u64);

    #[inline(always)]
    fn new(first: f64, _: i128, second: f64) -> Self {
        Self { first, second }
    }

    #[inline(always)]
    fn float(self) -> f64 {
        self.first
    }

    #[inline(always)]
    fn whole(self) -> i128 {
        self.first as i128
    }

    #[inline(always)]
    fn second(self) -> f64 {
        self.second
    }

    #[inline(always)]
    fn key(self) -> Self::Key {
        (self.first.to_bits(), self.second.to_bits())
    }
}

impl Exact for Wide {
    const IS_WIDE: bool = true;
    type Key = (i128, u64);

    fn new(_: f64, first: i128, second: f64) -> Self {
        Self { first, second }
    }

    fn float(self) -> f64 {
        if self.first == i128::FAR { f64::FAR } else { self.first as f64 }
    }

    fn whole(self) -> i128 {
        self.first
    }

    fn second(self) -> f64 {
        self.second
    }

    fn key(self) -> Self::Key {
        (self.first, self.second.to_bits())
    }
}

/// What one lane of a vector holds.
pub(crate) trait Lane: Length {
    type Exact: Exact;

    /// A length that is too large for the lane becomes `FAR`.
    fn narrow(length: Self::Exact) -> Self;
    fn widen(self) -> Self::Exact;
}

macro_rules! lanes {
    (narrow: $($narrow:ident),*; exact: $($exact:ty),*) => {
        $(impl Lane for $narrow {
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

lanes!(narrow: u16, u32, f32; exact: f64, Pair<f64>, Wide);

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
    if const { size_of::<L>() > size_of::<[f64; 2]>() } {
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
