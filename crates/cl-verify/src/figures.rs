//! How reports and hints write numbers.

use std::fmt;

/// Shows a measured figure to three significant digits.
pub(crate) struct Brief(pub f64);

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = three_digits(self.0);
        if rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs()) {
            write!(f, "{rounded}")
        } else {
            write!(f, "{rounded:e}")
        }
    }
}

/// Shows a constant that a program may hold: a whole number in full, and any other to six significant digits.
pub(crate) struct Figure(pub f64);

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_whole = self.0.fract() == 0.0 && self.0.abs() < 1e15;
        let rounded = if is_whole { self.0 } else { format!("{:.5e}", self.0).parse().unwrap_or(self.0) };
        if is_whole || (1e-3..1e9).contains(&rounded.abs()) { write!(f, "{rounded}") } else { write!(f, "{rounded:e}") }
    }
}

fn three_digits(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// The least number of three significant digits that is no less than `value`, so that it can be typed back in.
pub(crate) fn round_up(value: f64) -> f64 {
    let nearest = three_digits(value);
    if nearest >= value {
        return nearest;
    }
    three_digits(nearest + 10f64.powf(value.log10().floor() - 2.0)).max(value)
}

/// A fitted constant, which shows no more digits than its margin of error bears out.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub value: f64,
    pub margin: f64,
}

impl Estimate {
    pub(crate) fn admits(self, value: f64) -> bool {
        (value - self.value).abs() <= self.margin
    }

    /// The number of fewest digits within the margin.
    pub(crate) fn simplest(self) -> f64 {
        let rounded = (0..17).filter_map(|digits| format!("{:.digits$e}", self.value).parse().ok());
        [0.0].into_iter().chain(rounded).find(|&value| self.admits(value)).unwrap_or(self.value)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.simplest();
        if value == 0.0 || (1e-3..1e15).contains(&value.abs()) { write!(f, "{value}") } else { write!(f, "{value:e}") }
    }
}
