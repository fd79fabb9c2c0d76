//! Numbers of routes. A grid of 520 x 520 equal costs has more than `f64` can count, so there are two types.

use bytemuck::{Pod, Zeroable};

/// Up to this many routes, a count in `f64` leaves room for any likely demand to be divided by it.
pub(crate) const MOST_PLAIN: f64 = 1e200;

pub(crate) trait Count: Pod + Send + Sync {
    const ZERO: Self;
    const ONE: Self;

    fn of(count: Scaled) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// The same number, ready for many more products.
    fn tidied(self) -> Self;
    /// The part of `flow` that each of these routes takes. It is NaN if they are too many for the type.
    fn share_of(self, flow: f64) -> Self;
    fn value(self) -> f64;
}

impl Count for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn of(count: Scaled) -> Self {
        count.value()
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn tidied(self) -> Self {
        self
    }

    #[inline(always)]
    fn share_of(self, flow: f64) -> Self {
        flow / if self <= MOST_PLAIN { self } else { f64::NAN }
    }

    #[inline(always)]
    fn value(self) -> f64 {
        self
    }
}

/// `fraction` times two to the `power`, which is a whole number. The kernels take it as a `double2`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scaled {
    fraction: f64,
    power: f64,
}

const BIAS: f64 = (f64::MAX_EXP - 1) as f64;
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// A float from here up to twice this has a whole number in its last bits. Unlike a cast, that vectorises on AVX2.
const WHOLE_IN_LAST_BITS: f64 = (1u64 << FRACTION_BITS) as f64;

/// It is zero below the normal floats, and infinite above them.
#[inline(always)]
fn two_to_the(power: f64) -> f64 {
    let biased = if power > -BIAS { power + BIAS } else { 0.0 };
    let biased = if power <= BIAS { biased } else { 2.0 * BIAS + 1.0 };
    f64::from_bits((biased + WHOLE_IN_LAST_BITS).to_bits() << FRACTION_BITS)
}

impl Count for Scaled {
    /// Its power is below any other, so that it drops out of a sum.
    const ZERO: Self = Self { fraction: 0.0, power: -1e15 };
    const ONE: Self = Self { fraction: 1.0, power: 0.0 };

    fn of(count: Scaled) -> Self {
        count
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let power = if self.power > other.power { self.power } else { other.power };
        let aligned = |term: Self| term.fraction * two_to_the(term.power - power);
        Self { fraction: aligned(self) + aligned(other), power }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self { fraction: self.fraction * other.fraction, power: self.power + other.power }
    }

    #[inline(always)]
    fn tidied(self) -> Self {
        let biased = f64::from_bits(WHOLE_IN_LAST_BITS.to_bits() | self.fraction.to_bits() >> FRACTION_BITS);
        let excess = biased - WHOLE_IN_LAST_BITS - BIAS;
        Self { fraction: self.fraction * two_to_the(-excess), power: self.power + excess }
    }

    #[inline(always)]
    fn share_of(self, flow: f64) -> Self {
        Self { fraction: flow / self.fraction, power: -self.power }
    }

    #[inline(always)]
    fn value(self) -> f64 {
        self.fraction * two_to_the(self.power)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaled_counts_go_far_past_the_largest_float() {
        let three = Scaled::ONE.plus(Scaled::ONE).plus(Scaled::ZERO).plus(Scaled::ONE);
        let power_of_three = |power| (0..power).fold(Scaled::ONE, |product, _| product.times(three).tidied());
        assert_eq!(power_of_three(5).value(), 243.0);
        assert_eq!(power_of_three(5000).value(), f64::INFINITY);
        let share = power_of_three(5002).share_of(18.0).times(power_of_three(5000)).value();
        assert!((share - 2.0).abs() < 1e-14, "{share}");
        assert_eq!(Scaled::ZERO.tidied().times(power_of_three(5000)).value(), 0.0);
    }
}
