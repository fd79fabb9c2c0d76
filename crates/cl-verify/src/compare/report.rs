//! The text of a comparison.

use std::fmt;

use super::{Comparison, Difference};
use crate::value::Brief;

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(error) = &self.error {
            return write!(f, "cannot compare: {error}");
        }
        self.write_verdict(f)?;
        row(f, "tolerance", self.tolerance)?;
        let Some(worst) = &self.worst else { return Ok(()) };
        row(f, "worst", worst)?;
        if self.totals.mismatches > 1 {
            for (position, mismatch) in self.first.iter().enumerate() {
                row(f, if position == 0 { "first" } else { "" }, mismatch)?;
            }
        }
        self.write_errors(f)?;
        let passing: Vec<_> = self.smallest_passing().iter().map(ToString::to_string).collect();
        if !self.passed() && !passing.is_empty() {
            row(f, "would pass", passing.join("; "))?;
        }
        self.hints.iter().try_for_each(|hint| row(f, "hint", hint))
    }
}

impl Comparison {
    fn write_verdict(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wrong, all) = (self.totals.mismatches, self.compared);
        if self.passed() {
            write!(f, "{all} of {all} elements match")?;
        } else if wrong == 0 {
            write!(f, "the relative L2 error of {all} elements is too large")?;
        } else {
            write!(f, "{wrong} of {all} elements differ ({}%)", Brief(100.0 * wrong as f64 / all as f64))?;
        }
        write!(f, ", {} against {}", self.types[0], self.types[1])
    }

    fn write_errors(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let totals = &self.totals;
        let errors = format!(
            "max absolute {}, max relative {}, relative L2 {}",
            Brief(totals.max_absolute),
            Brief(totals.max_relative),
            Brief(self.finite_relative_l2())
        );
        if totals.non_finite == 0 {
            return row(f, "errors", errors);
        }
        row(f, "not finite", format_args!("NaN or infinity in {} of the mismatches", totals.non_finite))?;
        if totals.max_absolute > 0.0 { row(f, "the rest", errors) } else { Ok(()) }
    }
}

fn row(f: &mut fmt::Formatter<'_>, label: &str, text: impl fmt::Display) -> fmt::Result {
    write!(f, "\n  {label:<10}  {text}")
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { coordinates, actual, expected, .. } = self;
        write!(f, "{coordinates:?} is {actual}, expected {expected}")?;
        if actual.float.is_nan() && expected.float.is_nan() {
            return write!(f, " (bits {:#x} and {:#x}; NaN matches only on request)", actual.pattern, expected.pattern);
        }
        if !(actual.float.is_finite() && expected.float.is_finite()) {
            return Ok(());
        }
        write!(f, " (off by {}", Brief(self.absolute_error))?;
        if let Some(ulps) = self.ulps.filter(|_| actual.format.float.is_some()) {
            write!(f, ", {ulps} ULP")?;
        }
        f.write_str(")")
    }
}
