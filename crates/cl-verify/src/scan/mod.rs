//! The pass over the data. It finds the mismatches and the measures of error, which the report, the map and the hints
//! then work from.
//!
//! Each block goes to the first of four routes that can take it, the fastest first: `f32` results that pass, values
//! that are finite and of moderate size, sides with equal bits, and one element at a time.

pub(crate) mod array;
mod block;
mod cancellation;
mod complex;
pub(crate) mod lean;
pub(crate) mod limits;
mod norm;
mod screen;
pub(crate) mod totals;

use crate::index_set::IndexSet;
use crate::scalar::Native;
use crate::tolerance::Rule;
use crate::{Tolerance, Value};
use array::{Array, BLOCK};
use block::{Magnitudes, absolute_errors, any_above};
use cancellation::RowSpread;
use complex::ComplexPair;
use limits::{MOST_ABSOLUTE, relative_error};
use screen::Screen;
use totals::Totals;

/// Integers below this, and their differences, are exact as `f64`.
const EXACT_INTEGERS: f64 = (1u64 << 52) as f64;
/// How many times their root mean square the largest rounding errors may reach.
const TAIL: f64 = 12.0;

pub(crate) struct Scan<'a> {
    pub actual: Array<'a>,
    pub expected: Array<'a>,
    pub tolerance: Tolerance,
    pub totals: Totals,
    /// The mismatches; of a complex one, the parts that are to blame.
    pub wrong: IndexSet,
    /// The worst mismatch so far: the figures that rank it, and its index.
    worst_mismatch: Option<([f64; 3], usize)>,
    /// The start of the block with the largest absolute error.
    largest_error_block: usize,
    row_spread: RowSpread,
}

impl<'a> Scan<'a> {
    /// Judges every element by a resolved tolerance.
    pub(crate) fn run(actual: Array<'a>, expected: Array<'a>, tolerance: Tolerance) -> Self {
        let mut scan = Self {
            actual,
            expected,
            tolerance,
            totals: Totals::default(),
            wrong: IndexSet::default(),
            worst_mismatch: None,
            largest_error_block: 0,
            row_spread: RowSpread::default(),
        };
        let mut screen = Screen::new();
        let [actual_buffer, expected_buffer, error_buffer] = &mut [[0.0; BLOCK]; 3];
        for start in (0..actual.len).step_by(BLOCK) {
            if !tolerance.modulus && scan.take_uneventful(start, &mut screen) {
                continue;
            }
            let (a, e) = (actual.floats(start, actual_buffer), expected.floats(start, expected_buffer));
            if tolerance.modulus {
                if !complex::take_uneventful(a, e, actual.format(), &tolerance, &mut scan.totals) {
                    (start..start + a.len()).step_by(2).for_each(|index| scan.take_complex(index));
                }
                continue;
            }
            let largest_before = scan.totals.max_absolute;
            if !scan.take_ordinary(start, a, e, absolute_errors(a, e, error_buffer)) && !scan.take_identical(start, e) {
                (start..start + a.len()).for_each(|index| scan.take_element(index));
            }
            if scan.totals.max_absolute > largest_before {
                scan.largest_error_block = start;
            }
        }
        scan
    }

    /// The mismatch that is furthest outside the tolerance; failing that, the element with the largest error, if any.
    pub(crate) fn worst(&self) -> Option<usize> {
        self.worst_mismatch.map(|(_, index)| index).or_else(|| {
            let largest = Some(self.totals.max_absolute).filter(|&largest| largest > 0.0)?;
            (self.largest_error_block..self.actual.len).find(|&index| {
                let (actual, expected) = (self.actual.get(index), self.expected.get(index));
                if self.tolerance.modulus {
                    return ComplexPair::at(self.actual, self.expected, index & !1).worse_part() == (index, largest);
                }
                actual.distance(expected) == largest
            })
        })
    }

    /// Visits the mismatches in order, with each one's index, result and reference, until `visit` returns false.
    pub(crate) fn visit_wrong(&self, mut visit: impl FnMut(usize, f64, f64) -> bool) -> bool {
        let [actual_buffer, expected_buffer] = &mut [[0.0; BLOCK]; 2];
        for start in (0..self.actual.len).step_by(BLOCK) {
            let mut wrong = self.wrong.within(start..start + BLOCK).peekable();
            if wrong.peek().is_some() {
                let (a, e) = (self.actual.floats(start, actual_buffer), self.expected.floats(start, expected_buffer));
                if !wrong.all(|index| visit(index, a[index - start], e[index - start])) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether the default's mismatches are just the tail of errors that, taken together, have the size of rounding.
    pub(crate) fn is_tail_of_rounding(&self) -> bool {
        let (Tolerance { relative, .. }, len) = (self.tolerance, self.actual.len as f64);
        let overall = self.totals.error.over(self.totals.reference);
        // Among few elements, one that is wrong would set the overall error by itself.
        let (reach, mut rows) = (overall * TAIL.min(len.sqrt() / 3.0), RowSpread::default());
        self.totals.non_finite == 0
            && overall <= relative.min(MOST_ABSOLUTE) / 2.0
            && self.visit_wrong(|index, a, e| (a - e).abs() <= reach * e.abs().max(rows.around(self.expected, index)))
    }

    /// Takes a block of `f32` results that passes and sets no record.
    fn take_uneventful(&mut self, start: usize, screen: &mut Screen) -> bool {
        let squares = match (self.actual.native(start), self.expected.native(start)) {
            (Some(Native::Singles(actual)), Some(expected)) => {
                screen.squares(actual, expected, &self.tolerance, &self.totals)
            }
            _ => None,
        };
        let Some((error, reference)) = squares else { return false };
        self.totals.error.add_squares(error);
        self.totals.reference.add_squares(reference);
        true
    }

    /// Takes a block in which everything is finite, of moderate size and exact as `f64`.
    fn take_ordinary(&mut self, start: usize, actual: &[f64], expected: &[f64], errors: &[f64]) -> bool {
        let (error, reference) = (Magnitudes::of(errors), Magnitudes::of(expected));
        let is_exact =
            |array: Array| array.format().float.is_some() || reference.largest + error.largest < EXACT_INTEGERS;
        if !(error.is_plain() && reference.is_plain() && is_exact(self.actual) && is_exact(self.expected)) {
            return false;
        }
        let ulps = match &self.actual.format().float {
            Some(_) if self.totals.ulps_uncountable && self.tolerance.ulps.is_none() => None,
            Some(float) if error.largest > 0.0 => (float.max_ulps)(actual, expected),
            _ => Some(error.largest.ceil() as u64),
        };
        let mut relative = 0.0;
        // The margin keeps the product's rounding from hiding a new record.
        if error.largest > 0.0 && any_above(errors, expected, 0.0, self.totals.max_relative * (1.0 - 1e-15)) {
            relative = errors.iter().zip(expected).map(|(error, e)| error / e.abs()).fold(0.0, f64::max);
        }
        self.totals.add_errors(error.largest, relative, ulps);
        self.totals.error.add_squares(error.squares);
        self.totals.reference.add_squares(reference.squares);

        let tolerance = self.tolerance;
        let all_pass = match tolerance.rule {
            Rule::NormOnly => true,
            Rule::Bitwise => {
                actual.iter().zip(expected).fold(0, |bits, (a, e)| bits | (a.to_bits() ^ e.to_bits())) == 0
            }
            _ => {
                error.largest <= tolerance.absolute
                    || ulps.zip(tolerance.ulps).is_some_and(|(ulps, most)| ulps <= most.into())
                    || !any_above(errors, expected, tolerance.absolute, tolerance.relative)
            }
        };
        if !all_pass {
            self.find_mismatches(start, expected, errors);
        }
        true
    }

    fn find_mismatches(&mut self, start: usize, expected: &[f64], errors: &[f64]) {
        let needs_bits = self.tolerance.rule == Rule::Bitwise || self.tolerance.ulps.is_some();
        for (index, (&error, &e)) in (start..).zip(errors.iter().zip(expected)) {
            if needs_bits {
                self.judge(index, self.actual.get(index), self.expected.get(index));
            } else if !self.tolerance.allows(error, e) && !self.has_cancelled(index, error, e) {
                self.add_mismatch(index, [error / self.tolerance.allowance(e), 0.0, error]);
            }
        }
    }

    /// Takes a block whose two sides have the same bits, which is how infinities and wide integers usually pass.
    fn take_identical(&mut self, start: usize, expected: &[f64]) -> bool {
        let nan_passes = self.tolerance.nan_equal || self.tolerance.rule == Rule::Bitwise;
        let has_nan = expected.iter().fold(false, |found, value| found | value.is_nan());
        let passes = self.actual.format().name == self.expected.format().name
            && self.actual.patterns(start, &mut [0; BLOCK]) == self.expected.patterns(start, &mut [0; BLOCK])
            && (nan_passes || !has_nan);
        if passes {
            self.totals.matched_nan |= has_nan;
            Magnitudes::add_finite(expected, &mut self.totals.reference);
        }
        passes
    }

    fn take_element(&mut self, index: usize) {
        let (actual, expected) = (self.actual.get(index), self.expected.get(index));
        let accepted = self.judge(index, actual, expected);
        if actual.float.is_finite() && expected.float.is_finite() {
            let error = actual.distance(expected);
            self.totals.add_errors(error, relative_error(actual, expected), actual.ulps_to(expected));
            self.totals.add_to_norms(actual, expected);
        } else if accepted {
            self.totals.matched_nan |= actual.float.is_nan();
        } else {
            self.totals.non_finite += 1;
        }
    }

    /// Takes the complex number whose real part is at `index`.
    fn take_complex(&mut self, index: usize) {
        let pair = ComplexPair::at(self.actual, self.expected, index);
        let largest_before = self.totals.max_absolute;
        pair.add_to(&mut self.totals);
        if self.totals.max_absolute > largest_before {
            self.largest_error_block = index;
        }
        let (worse, error) = pair.worse_part();
        if pair.passes(&self.tolerance) || (pair.is_finite() && self.has_cancelled(index, error, pair.size())) {
            self.totals.matched_nan |= pair.has_nan();
            return;
        }
        self.totals.non_finite += usize::from(!pair.is_finite());
        let allowance = self.tolerance.allowance(pair.size());
        self.add_mismatch(worse, if pair.is_finite() { [error / allowance, 0.0, error] } else { [f64::INFINITY; 3] });
        if pair.part_error(worse ^ 1) > allowance {
            self.wrong.insert(worse ^ 1);
        }
    }

    /// Whether one element passes. It is recorded as a mismatch if not.
    fn judge(&mut self, index: usize, actual: Value, expected: Value) -> bool {
        if self.tolerance.accepts(actual, expected) {
            return true;
        }
        let mut rank = [f64::INFINITY; 3];
        if actual.float.is_finite() && expected.float.is_finite() {
            let error = actual.distance(expected);
            if self.has_cancelled(index, error, expected.float) {
                return true;
            }
            let allowances = if error > 0.0 { error / self.tolerance.allowance(expected.float) } else { 0.0 };
            let ulps = self.tolerance.ulps.map_or(0, |_| actual.ulps_to(expected).unwrap_or(u64::MAX));
            rank = [allowances, ulps as f64, error];
        }
        self.add_mismatch(index, rank);
        false
    }

    /// Whether the default tolerance puts a finite error down to the larger terms of its row.
    fn has_cancelled(&mut self, index: usize, error: f64, expected: f64) -> bool {
        let Tolerance { rule: Rule::ByRow { arithmetic }, relative, .. } = self.tolerance else { return false };
        let spread = self.row_spread.around(self.expected, index);
        error - relative * expected.abs() <= (relative.min(MOST_ABSOLUTE) * spread.min(1.0)).max(arithmetic * spread)
    }

    /// `rank` orders mismatches: by the error over its allowance, then by ULPs if they count, then by the error.
    fn add_mismatch(&mut self, index: usize, rank: [f64; 3]) {
        self.totals.mismatches += 1;
        self.wrong.insert(index);
        if self.worst_mismatch.is_none_or(|(worst, _)| rank > worst) {
            self.worst_mismatch = Some((rank, index));
        }
    }
}
