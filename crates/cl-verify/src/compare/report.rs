//! The text of a comparison.

use std::fmt;
use std::ops::Range;

use super::comparison::{Comparison, Difference};
use crate::figures::Brief;

/// The types that kernels compute in: their significant bits, and how many bits of a result then tend to agree.
const ARITHMETIC: [(&str, u32, Range<f64>); 4] =
    [("bf16", 8, 7.5..10.5), ("f16 or tf32", 11, 10.5..16.0), ("f32", 24, 19.0..27.0), ("f64", 53, 48.0..56.0)];
/// How many bits a long sum can lose in the result's own type.
const LOST_IN_SUMS: f64 = 4.0;
/// Errors are widespread if they touch one element in this many.
const WIDESPREAD: usize = 8;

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
        } else if wrong == 0 {
            write!(f, "the relative L2 error of {all} elements is too large")?;
        } else {
            write!(f, "{wrong} of {all} elements differ ({}%)", Brief(100.0 * wrong as f64 / all as f64))?;
        }
        write!(f, ", {} against {}", self.formats[0].name, self.formats[1].name)
    }

    /// Rounding and noise look alike, so the types that fit the size of an unexplained error are no hint.
    fn write_precision(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(own) = &self.formats[0].float else { return Ok(()) };
        if !self.hints.is_empty() || self.totals.mismatches < self.compared.div_ceil(WIDESPREAD) {
            return Ok(());
        }
        let agreeing = -self.relative_l2_error().log2();
        let mut types = ARITHMETIC.iter().rev().filter(|(_, bits, _)| *bits <= own.significant_bits());
        let found = types.find(|(_, bits, usual)| {
            let lost = if *bits == own.significant_bits() { LOST_IN_SUMS } else { 0.0 };
            (usual.start.min(f64::from(*bits) - lost)..usual.end).contains(&agreeing)
        });
        let Some((name, ..)) = found else { return Ok(()) };
        row(
            f,
            "precision",
            format_args!("about {agreeing:.0} bits agree, as when inputs or sums are rounded to {name}"),
        )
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
