//! A cost or a sum as a report gives it.

use cl_paths::Total;
use serde::{Serialize, Serializer};

/// Whole numbers stay exact in JSON, however large.
#[derive(Clone, Copy)]
pub(super) struct Figure(pub(super) Total);

impl Figure {
    /// A float, as a whole number if it is certainly one.
    pub(super) fn from_f64(value: f64) -> Self {
        let is_whole = value.fract() == 0.0 && value.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64;
        Self(if is_whole { Total::Integer(value as i128) } else { Total::Float(value) })
    }

    /// For people: an integer in full, and any other number to so many significant digits.
    pub(super) fn readable(self, digits: usize) -> String {
        match self.0 {
            Total::Float(real) => Total::Float(format!("{real:.*e}", digits - 1).parse().unwrap_or(real)).to_string(),
            whole => whole.to_string(),
        }
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Total::Integer(whole) => serializer.serialize_i128(whole),
            other => serializer.serialize_f64(other.to_f64()),
        }
    }
}
