//! Weights as whole numbers of units, so that the search adds without rounding.
//!
//! Rounded sums would make some cycles negative that are not: 0.1 + 100 - 100 is less than 0.1.

use crate::{Graph, Total, Weight};

/// The bits of the most negative weight. A path of 2^32 such weights still fits in an `i128`, even with a discount.
const BITS: i32 = 92;
/// A negative weight that is this many bits smaller than those of a scale gets a finer one.
const BITS_OF_A_SCALE: i32 = 24;
/// A weight with more bits than this outweighs any path, and so lies on no negative cycle.
const MOST_BITS: i32 = 126;

const FRACTION_BITS: i32 = f64::MANTISSA_DIGITS as i32 - 1;
const EXPONENTS: usize = 1 << 11;

/// The size of a unit. It does not matter to integers.
pub(super) struct Scale {
    /// The exponent field of the most negative weights that it takes.
    top: i32,
}

impl Scale {
    /// The scales to search at, coarsest first: one, unless negative floats differ greatly in size, and none if no
    /// weight is negative.
    pub(super) fn all_for<T: Weight>(graph: Graph<'_, T>) -> Vec<Self> {
        let mut occurs = [false; EXPONENTS];
        let mut note = |weight: T| {
            if weight < T::default() {
                let exponent = if T::FORMAT.is_float() { split(weight.to_total().to_f64()).1 } else { 0 };
                occurs[exponent as usize] = true;
            }
        };
        match graph {
            Graph::Matrix(weights) => weights.iter().for_each(|&weight| note(weight)),
            Graph::Edges(edges) => edges.iter().for_each(|edge| note(edge.weight)),
        }
        let mut scales = Vec::<Self>::new();
        for top in (0..EXPONENTS as i32).rev().filter(|&exponent| occurs[exponent as usize]) {
            if scales.last().is_none_or(|coarser| coarser.top - top > BITS_OF_A_SCALE) {
                scales.push(Self { top });
            }
        }
        scales
    }

    /// What a sum of units stands for.
    pub(super) fn total<T: Weight>(&self, units: i128) -> Total {
        if !T::FORMAT.is_float() {
            return Total::Integer(units);
        }
        // In two factors, since a unit of the finest scales is itself too small for `f64`.
        let largest_weight = f64::from_bits((self.top as u64) << FRACTION_BITS);
        Total::Float(units as f64 / (1u128 << (BITS - 1)) as f64 * largest_weight)
    }

    /// A finite weight in units, rounded up. `None` leaves out an edge that is too large for this scale.
    #[inline]
    pub(super) fn units<T: Weight>(&self, weight: T) -> Option<i128> {
        let (mantissa, exponent) = match weight.to_total() {
            Total::Integer(weight) => return Some(weight),
            weight => split(weight.to_f64()),
        };
        let bits = BITS + exponent - self.top;
        let most_bits = if mantissa < 0 { BITS } else { MOST_BITS };
        if bits > most_bits {
            return None;
        }
        let shift = bits - (FRACTION_BITS + 1);
        if shift >= 0 {
            return Some(i128::from(mantissa) << shift);
        }
        // Shifting right rounds down, so doing it to the negated mantissa rounds up.
        let dropped_bits = (-shift).min(i64::BITS as i32 - 1);
        Some((-(-mantissa >> dropped_bits)).into())
    }
}

/// The signed mantissa and the exponent field, which is 1 for a subnormal.
#[inline]
fn split(weight: f64) -> (i64, i32) {
    let magnitude = weight.abs().to_bits() as i64;
    let exponent = (magnitude >> FRACTION_BITS).max(1);
    let mantissa = magnitude - ((exponent - 1) << FRACTION_BITS);
    (if weight < 0.0 { -mantissa } else { mantissa }, exponent as i32)
}

/// Growing discounts, each as the `k` of a share 2^-k: from a quarter of `epsilon`, by factors of four, to the first
/// that covers the error of a sum of `terms` terms in any order.
pub(super) fn discounts(epsilon: f64, terms: usize) -> Vec<u32> {
    let worst_error = epsilon / 2.0 * terms.max(1) as f64;
    let first = -(epsilon / 4.0).log2().round() as i32;
    let last = (-worst_error.log2()).floor().max(1.0) as i32;
    (last + 1..=first).rev().step_by(2).chain([last]).map(|bits| bits as u32).collect()
}

#[inline]
pub(super) fn discounted(units: i128, discount: Option<u32>) -> i128 {
    discount.map_or(units, |bits| units - (units.abs() >> bits))
}
