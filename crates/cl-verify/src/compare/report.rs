//! The text of a comparison.

use std::fmt;

use super::comparison::{Comparison, Difference};
use crate::figures::Brief;

/// Errors are widespread if they touch one element in this many.
const WIDESPREAD: usize = 8;

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(error) = &self.error {
            return write!(f, "cannot compare: {error}");
        }
        self.write_verdict(f)?;
        row(f, "tolerance", self.tolerance)?;
        self.lean.iter().try_for_each(|lean| row(f, "lean", lean))?;
        if self.excused > 0 {
            row(f, "rounding", format_args!("{} beyond that are within the noise of the rest", self.excused))?;
        }
        let Some(worst) = &self.worst else { return Ok(()) };
        row(f, "worst", worst)?;
        if self.totals.mismatches > 1 && self.lean.is_none() {
            for (position, mismatch) in self.first.iter().enumerate() {
                row(f, if position == 0 { "first" } else { "" }, mismatch)?;
            }
        }
        self.write_errors(f)?;
        let passing: Vec<_> = self.smallest_passing().iter().map(ToString::to_string).collect();
        if !self.passed() && !passing.is_empty() {
            row(f, "would pass", passing.join("; "))?;
        }
        self.write_precision(f)?;
        self.write_map(f)?;
        self.hints.iter().try_for_each(|hint| row(f, "hint", hint))
    }
}

impl Comparison {
    fn write_verdict(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wrong, all) = (self.totals.mismatches, self.compared);
        if self.passed() {
            write!(f, "{all} of {all} elements match")?;
        } else if self.lean.is_some() {
            write!(f, "{wrong} of {all} elements lean one way")?;
        } else if wrong == 0 {
            write!(f, "the relative L2 error of {all} elements is too large")?;
        } else {
            write!(f, "{wrong} of {all} elements differ ({}%)", Brief(100.0 * wrong as f64 / all as f64))?;
        }
        write!(f, ", {} against {}", self.formats[0].name, self.formats[1].name)
    }

    /// Rounding and noise look alike, so the size of an unexplained error is given, and no cause.
    fn write_precision(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((name, float)) = self.formats[0].coarser(self.formats[1]) else { return Ok(()) };
        let (agreeing, held) = (-self.relative_l2_error().log2(), float.significant_bits());
        let is_widespread = self.totals.mismatches >= self.compared.div_ceil(WIDESPREAD);
        if !(self.hints.is_empty() && is_widespread && (2.0..f64::INFINITY).contains(&agreeing)) {
            return Ok(());
        }
        let agreeing = agreeing.min(held.into());
        row(f, "precision", format_args!("about {agreeing:.0} bits agree, of the {held} that {name} holds"))
    }

    fn write_map(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(map) = self.map().filter(|_| self.totals.mismatches > self.first.len()) else { return Ok(()) };
        let text = map.to_string();
        text.lines().enumerate().try_for_each(|(number, line)| row(f, if number == 0 { "map" } else { "" }, line))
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
