//! The outcome of a comparison, and the steps that lead to it.

use crate::error::require;
use crate::figures::round_up;
use crate::scalar::Format;
use crate::scan::array::{Array, Elements};
use crate::scan::limits::{median_magnitude, relative_error};
use crate::scan::totals::Totals;
use crate::scan::{Scan, lean};
use crate::tolerance::Rule;
use crate::{Error, ErrorMap, Hint, Shape, Tolerance, Value, hints};

/// How many of the first mismatches are kept.
const LISTED: usize = 3;

/// The outcome of [`compare`](crate::compare). `Display` gives a report of a few lines, whatever the size of the data.
///
/// Each measure of error is good to at least six digits. It is infinite if the slices could not be compared, or if a
/// NaN or an infinity did not match.
#[derive(Clone, Debug)]
#[must_use = "a comparison asserts nothing until `passed` is checked"]
pub struct Comparison {
    pub(super) formats: [&'static Format; 2],
    pub(super) tolerance: Tolerance,
    pub(super) error: Option<Error>,
    pub(super) compared: usize,
    pub(super) totals: Totals,
    pub(super) worst: Option<Difference>,
    pub(super) first: Vec<Difference>,
    /// How the errors lean, if that alone fails the comparison.
    pub(super) lean: Option<String>,
    /// The elements beyond the default's bound that pass as rounding.
    pub(super) excused: usize,
    pub(super) hints: Vec<Hint>,
    map: Option<Box<ErrorMap>>,
}

/// One element of a result, beside its reference.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The element's position in row-major order, padding not counted.
    pub index: usize,
    /// Its position along each dimension of the shape; `[index]` if none was given.
    pub coordinates: Vec<usize>,
    /// The result.
    pub actual: Value,
    /// The reference.
    pub expected: Value,
    /// `|actual - expected|`; infinite unless both are finite.
    pub absolute_error: f64,
    /// The absolute error over `|expected|`.
    pub relative_error: f64,
    /// The steps of the result's type between the two; `None` for NaN, infinity, floats of opposite sign, and a
    /// reference beyond the type's range.
    pub ulps: Option<u64>,
}

impl Difference {
    fn at(index: usize, scan: &Scan, shape: &Shape) -> Self {
        let (actual, expected) = (scan.actual.get(index), scan.expected.get(index));
        let finite = actual.float.is_finite() && expected.float.is_finite();
        Self {
            index,
            coordinates: shape.coordinates(index),
            actual,
            expected,
            absolute_error: if finite { actual.distance(expected) } else { f64::INFINITY },
            relative_error: if finite { relative_error(actual, expected) } else { f64::INFINITY },
            ulps: actual.ulps_to(expected),
        }
    }
}

impl Comparison {
    pub(super) fn new(
        actual: &dyn Elements,
        expected: &dyn Elements,
        shape: Option<&Shape>,
        tolerance: Tolerance,
    ) -> Self {
        let mut comparison = Self {
            formats: [actual.format(), expected.format()],
            tolerance,
            error: None,
            compared: 0,
            totals: Totals::default(),
            worst: None,
            first: Vec::new(),
            lean: None,
            excused: 0,
            hints: Vec::new(),
            map: None,
        };
        comparison.error = comparison.measure(actual, expected, shape).err();
        comparison
    }

    fn measure(&mut self, actual: &dyn Elements, expected: &dyn Elements, shape: Option<&Shape>) -> Result<(), Error> {
        let (actual_len, expected_len) = (actual.count(), expected.count());
        require!(
            shape.is_some() || actual_len == expected_len,
            "the lengths differ: actual has {actual_len} elements and expected has {expected_len}"
        );
        let flat = Shape::new(&[actual_len]);
        let shape = shape.unwrap_or(&flat);
        let (len, columns) = (shape.checked_len(actual_len, expected_len)?, shape.columns());
        let actual = Array { elements: actual, len, columns, stride: shape.actual_stride };
        let expected = Array { elements: expected, len, columns, stride: shape.expected_stride };

        let typical = if self.tolerance.rule == Rule::ByType { median_magnitude(expected) } else { 0.0 };
        self.tolerance = self.tolerance.resolve(actual, expected, typical)?;
        let parts = if self.tolerance.modulus { 2 } else { 1 };
        require!(columns.is_multiple_of(parts), "a row of {columns} elements cannot hold complex numbers");
        self.compared = len / parts;
        let mut scan = Scan::run(actual, expected, self.tolerance);
        self.totals = scan.totals.clone();
        let is_default = matches!(self.tolerance, Tolerance { rule: Rule::ByRow { .. }, ulps: None, .. });
        let norm_only = self.tolerance.rule == Rule::NormOnly;
        if !self.norm_passed() && (norm_only || self.totals.mismatches == 0) {
            scan = Scan::run(actual, expected, self.share_of_norm());
            self.totals.mismatches = scan.totals.mismatches;
        } else if norm_only {
            // A bound on the norm judges no single element, and the hints need to know which ones are wrong.
            scan.tolerance = self.share_of_norm();
        } else if is_default
            && self.totals.mismatches == 0
            && let Some(lean) = lean::find(&scan, shape, typical)
        {
            self.totals.mismatches = lean.elements.count().div_ceil(parts);
            (scan.wrong, self.lean) = (lean.elements, Some(lean.description));
        }
        self.worst = scan.worst().map(|index| Difference::at(index, &scan, shape));
        self.first = scan.wrong.iter().take(LISTED).map(|index| Difference::at(index, &scan, shape)).collect();
        self.map = (self.totals.mismatches > 0).then(|| Box::new(ErrorMap::new(&scan, shape)));
        let may_be_rounding = is_default && self.lean.is_none() && self.norm_passed() && scan.is_tail_of_rounding();
        self.hints = hints::find(scan, shape);
        if may_be_rounding && self.hints.is_empty() {
            self.excused = std::mem::take(&mut self.totals.mismatches);
            (self.first, self.map) = (Vec::new(), None);
        }
        Ok(())
    }

    /// A bound on each element under which the norm would pass, so that the elements outside it are the ones to blame.
    fn share_of_norm(&self) -> Tolerance {
        let half = self.tolerance.relative_l2.unwrap_or(0.0) / 2.0;
        // Beside a gross error, the rounding of the other elements is not worth blaming.
        let share = half.max(self.finite_relative_l2().min(1.0) / 100.0);
        let absolute = self.totals.reference.times(share / (self.compared as f64).sqrt());
        let Tolerance { nan_equal, modulus, .. } = self.tolerance;
        Tolerance { nan_equal, modulus, ..Tolerance::absolute(absolute).with_relative(half) }
    }

    /// Whether the result is within the tolerance.
    #[must_use]
    pub fn passed(&self) -> bool {
        self.error.is_none() && self.totals.mismatches == 0 && self.norm_passed()
    }

    /// Why nothing was compared: the lengths differ, the shape does not fit, or the tolerance makes no sense.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// The number of elements compared.
    pub fn compared(&self) -> usize {
        self.compared
    }

    /// The number of elements outside the tolerance. When only a bound on the norm or on the errors' lean fails, these
    /// are the elements that account for it. Slices that cannot be compared have none, so only
    /// [`passed`](Self::passed) is a verdict.
    pub fn mismatches(&self) -> usize {
        self.totals.mismatches
    }

    /// How many of the mismatches have a NaN or an infinity on either side.
    pub fn non_finite_mismatches(&self) -> usize {
        self.totals.non_finite
    }

    /// The mismatch that is furthest outside the tolerance or, if there is none, the element with the largest absolute
    /// error. `None` if nothing differs.
    pub fn worst(&self) -> Option<&Difference> {
        self.worst.as_ref()
    }

    /// The mismatch with the lowest index.
    pub fn first_mismatch(&self) -> Option<&Difference> {
        self.first.first()
    }

    /// The likely causes of a failure; empty if the data shows no pattern. A [`Shape`] allows more to be found.
    pub fn hints(&self) -> &[Hint] {
        &self.hints
    }

    /// Where the mismatches lie; `None` if there is none.
    pub fn map(&self) -> Option<&ErrorMap> {
        self.map.as_deref()
    }

    /// The largest `|actual - expected|`.
    pub fn max_absolute_error(&self) -> f64 {
        self.or_infinite(self.totals.max_absolute)
    }

    /// The largest `|actual - expected| / |expected|`, which is infinite if an expected zero was missed.
    pub fn max_relative_error(&self) -> f64 {
        self.or_infinite(self.totals.max_relative)
    }

    /// The most ULPs between a pair; `None` if some pair has no such count (see [`Difference::ulps`]).
    pub fn max_ulps(&self) -> Option<u64> {
        (self.is_measurable() && !self.totals.ulps_uncountable).then_some(self.totals.max_ulps)
    }

    /// `‖actual - expected‖₂`.
    pub fn l2_error(&self) -> f64 {
        self.or_infinite(self.totals.error.times(1.0))
    }

    /// `‖actual - expected‖₂ / ‖expected‖₂`. Against an all-zero reference it is either zero or infinite.
    pub fn relative_l2_error(&self) -> f64 {
        self.or_infinite(self.finite_relative_l2())
    }

    /// The smallest tolerance of each kind that would pass alone, rounded up to three digits: absolute, relative, ULPs
    /// and relative L2, less the kinds that cannot. Only [`Tolerance::exact`] if that would pass.
    ///
    /// ```
    /// use cl_verify::{Tolerance, compare};
    ///
    /// let comparison = compare(&[0.0f32, 4.0], &[0.0, 5.0], Tolerance::exact());
    /// assert_eq!(comparison.smallest_passing()[..2], [Tolerance::absolute(1.0), Tolerance::relative(0.2)]);
    /// ```
    pub fn smallest_passing(&self) -> Vec<Tolerance> {
        let bound = |error: f64| Some(round_up(error)).filter(|bound| bound.is_finite());
        let kinds = if self.max_absolute_error() == 0.0 {
            vec![Some(Tolerance::exact())]
        } else {
            vec![
                bound(self.max_absolute_error()).map(Tolerance::absolute),
                bound(self.max_relative_error()).map(Tolerance::relative),
                self.max_ulps().and_then(|ulps| ulps.try_into().ok()).map(Tolerance::ulps),
                bound(self.relative_l2_error()).map(Tolerance::relative_l2),
            ]
        };
        let nan_equal = self.tolerance.nan_equal || self.totals.matched_nan;
        let modulus = self.tolerance.modulus;
        kinds.into_iter().flatten().map(|tolerance| Tolerance { nan_equal, modulus, ..tolerance }).collect()
    }

    #[track_caller]
    pub(super) fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }

    fn norm_passed(&self) -> bool {
        self.tolerance.relative_l2.is_none_or(|bound| self.finite_relative_l2() <= bound)
    }

    pub(super) fn finite_relative_l2(&self) -> f64 {
        self.totals.error.over(self.totals.reference)
    }

    fn is_measurable(&self) -> bool {
        self.error.is_none() && self.totals.non_finite == 0
    }

    fn or_infinite(&self, error: f64) -> f64 {
        if self.is_measurable() { error } else { f64::INFINITY }
    }
}
