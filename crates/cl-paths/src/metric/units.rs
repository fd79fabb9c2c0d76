//! How costs become the *lengths* that the methods add, and how lengths become distances again.
//!
//! Short decimals are counted in their last place, so that their sums are exact and no order of summing can decide a
//! tie. Other floats stay as they are, unless they are so large that a sum might overflow.

use super::survey::{MOST_PLACES, Printed, Survey, is_decimal, power_of_ten};
use crate::length::{EXACT_IN_F64, vectorised};
use crate::{NumberType, Total};

/// Two reweighted routes are added, and each can be twice the bound.
pub(super) const HEADROOM: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Units {
    /// A cost times this is its length. It is a power of ten if sums are exact, and otherwise a power of two.
    pub(crate) factor: f64,
    /// Whether lengths are whole numbers.
    pub(crate) is_exact: bool,
    /// Whether distances are reported as integers.
    pub(crate) is_whole: bool,
    /// Whether the user asked for sums in `f32`.
    pub(crate) is_f32: bool,
    printed: Printed,
}

/// The longest distance that counts, in the forms that lengths are compared with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    /// Infinity if there is no limit.
    pub(crate) length: f64,
    pub(crate) whole: i128,
    /// No distance is reported as more.
    pub(crate) distance: f64,
}

impl Limit {
    pub(crate) fn is_set(&self) -> bool {
        self.length < f64::INFINITY
    }
}

impl Units {
    pub(super) fn new(survey: &Survey, printed: Printed, nodes: usize, forced: Option<NumberType>) -> Self {
        let is_whole = forced.map_or(!survey.is_fractional(), |forced| !forced.is_float());
        let is_f32 = forced == Some(NumberType::F32);
        let factor = power_of_ten(survey.places);
        let is_decimal = survey.places <= MOST_PLACES && survey.path_bound * factor * HEADROOM < EXACT_IN_F64;
        let units = |factor, is_exact| Self { factor, is_exact, is_whole, is_f32, printed };
        match (is_whole, is_decimal && !is_f32) {
            (true, _) => units(1.0, true),
            (false, true) => units(factor, true),
            (false, false) => units(scale_against_overflow(survey, nodes, is_f32), false),
        }
    }

    /// Those of a column that is summed along routes. `values` are those of the open edges.
    pub(super) fn of_along(values: &[f64], nodes: usize) -> Self {
        let survey = Survey::of_column(values, Printed::AsF64);
        let survey = Survey { path_bound: survey.heaviest * nodes as f64, ..survey };
        Self::new(&survey, Printed::AsF64, nodes, Some(NumberType::F64))
    }

    /// Whether lengths are just the costs.
    pub(crate) fn is_as_given(&self) -> bool {
        self.factor == 1.0 && !self.is_f32
    }

    /// Infinity stays infinity.
    #[inline(always)]
    pub(crate) fn length(&self, cost: f64) -> f64 {
        if !self.is_exact || self.factor == 1.0 {
            return if self.is_f32 { f64::from(cost as f32) } else { cost } * self.factor;
        }
        let cost = if self.printed == Printed::AsF32 { shortest_decimal(cost) } else { cost };
        (cost * self.factor).round_ties_even()
    }

    pub(super) fn make_lengths(&self, costs: &mut [f64]) {
        if !self.is_as_given() {
            make_lengths(*self, costs);
        }
    }

    /// The float that is nearest to what a length stands for. It is infinite if that overflows `f64`.
    #[inline(always)]
    pub(crate) fn distance(&self, length: f64) -> f64 {
        let distance = length / self.factor;
        if self.is_f32 && (distance as f32).is_finite() { (distance as f32).into() } else { distance }
    }

    /// A sum of lengths, as the kind of number that the network reports.
    pub(crate) fn total(&self, lengths: Total) -> Total {
        if self.is_whole { Total::Integer(lengths.floor()) } else { Total::Float(lengths.to_f64() / self.factor) }
    }

    /// How far two sums of the same lengths may lie apart, relatively, for each edge.
    pub(crate) fn epsilon(&self) -> f64 {
        match (self.is_exact, self.is_f32) {
            (true, _) => 0.0,
            (false, true) => f32::EPSILON.into(),
            (false, false) => f64::EPSILON,
        }
    }

    pub(crate) fn limit(&self, limit: Option<Total>, nodes: usize) -> Limit {
        let given = limit.map_or(f64::INFINITY, Total::to_f64);
        let whole = limit.map_or(i128::MAX, Total::floor).clamp(i128::MIN / 4, i128::MAX / 4);
        if !self.is_exact {
            // Another method may have summed the same route in another order, and given the limit.
            let roundings = nodes.min(if self.is_f32 { 16 } else { 4096 }) as f64;
            let distance = self.distance(given * self.factor);
            let slack = if distance.is_finite() { distance.abs() * roundings * self.epsilon() } else { 0.0 };
            return Limit { length: distance * self.factor + slack * self.factor, whole, distance };
        }
        // A limit that was read from a table of `f32` stands for the decimal that it prints as.
        let is_from_f32 = self.printed == Printed::AsF32 && f64::from(given as f32) == given && self.factor > 1.0;
        let is_within = |length: f64| match is_from_f32 {
            true => (length / self.factor) as f32 <= given as f32,
            false => length / self.factor <= given,
        };
        let nearest = (if is_from_f32 { shortest_decimal(given).max(given) } else { given } * self.factor).round();
        Limit { length: if is_within(nearest) { nearest } else { nearest - 1.0 }, whole, distance: f64::INFINITY }
    }
}

vectorised! {
    fn make_lengths(units: Units, costs: &mut [f64]) {
        costs.iter_mut().for_each(|cost| *cost = units.length(*cost));
    }
}

/// The decimal that an `f32` prints as, if that is a short one.
#[inline(always)]
fn shortest_decimal(cost: f64) -> f64 {
    (0..=MOST_PLACES).rev().map(power_of_ten).fold(cost, |shortest, factor| {
        if is_decimal(cost, factor, Printed::AsF32) { (cost * factor).round_ties_even() / factor } else { shortest }
    })
}

/// A power of two that keeps every sum finite. It is 1 unless costs are enormous.
fn scale_against_overflow(survey: &Survey, nodes: usize, is_f32: bool) -> f64 {
    let room = if is_f32 { f32::MAX.into() } else { f64::MAX } / (2.0 * HEADROOM);
    if survey.path_bound < room {
        return 1.0;
    }
    let excess = (survey.path_bound / room).min(survey.heaviest / room * nodes as f64);
    (-excess.log2().ceil()).exp2()
}
