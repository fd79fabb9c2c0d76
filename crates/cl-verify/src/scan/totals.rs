//! The counts and measures of error that a pass adds up.

use super::norm::Norm;
use crate::Value;

/// What a pass found. The errors are those of the pairs in which both values are finite.
#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    pub mismatches: usize,
    /// The mismatches in which either value is NaN or infinite.
    pub non_finite: usize,
    pub max_absolute: f64,
    pub max_relative: f64,
    pub max_ulps: u64,
    /// Some pair is no number of ULPs apart.
    pub ulps_uncountable: bool,
    /// Some NaN passed against another.
    pub matched_nan: bool,
    pub error: Norm,
    pub reference: Norm,
}

impl Totals {
    /// Both values must be finite.
    pub(super) fn add_to_norms(&mut self, actual: Value, expected: Value) {
        self.reference.add(expected.float);
        match actual.distance(expected) {
            f64::INFINITY => self.error.add_huge_difference(actual.float, expected.float),
            error => self.error.add(error),
        }
    }

    pub(super) fn add_errors(&mut self, absolute: f64, relative: f64, ulps: Option<u64>) {
        self.max_absolute = self.max_absolute.max(absolute);
        self.max_relative = self.max_relative.max(relative);
        self.max_ulps = self.max_ulps.max(ulps.unwrap_or(0));
        self.ulps_uncountable |= ulps.is_none();
    }
}
