//! Looks for a cause that fits a failed comparison. A guess may come from a few elements, but a hint is given only
//! after it has been held against all of them.

mod moved;
mod region;
mod values;

use std::fmt;

use crate::Shape;
use crate::compare::scan::Scan;
use crate::tolerance::Rule;

/// How many mismatches, evenly spread, are used to rule a guess out cheaply.
const PROBES: usize = 32;
/// An error is gross if it is this many times what the tolerance allows.
const GROSS: f64 = 4.0;
/// How many epsilons of the reference's typical size may be put down to rounding.
const ROUNDING: f64 = 16.0;

/// A likely cause of a failure, which the data bears out. `Display` gives it as a sentence.
///
/// ```
/// use cl_verify::{Cause, Tolerance, compare};
///
/// let comparison = compare(&[8.0f32, -16.0, 24.0, 4.0], &[1.0, -2.0, 3.0, 0.5], Tolerance::default());
/// assert_eq!(comparison.hints()[0].cause, Cause::Scale { factor: 8.0 });
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hint {
    /// The cause, with its figures.
    pub cause: Cause,
    message: String,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What a [`Hint`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// The result is the reference times a constant.
    Scale {
        /// The constant; -1 for a wrong sign.
        factor: f64,
    },
    /// The result is the transpose of the reference, when that is read as matrices of this size.
    Transposed {
        /// The rows of each of the reference's matrices.
        rows: usize,
        /// Their columns.
        columns: usize,
    },
    /// `actual[i]` is `expected[i - by]`, over all the data or within each row.
    Shift {
        /// How much too late each value comes; negative if too early.
        by: isize,
    },
    /// Only the end of the data, or of each row, is wrong.
    Tail {
        /// How many elements that end has.
        len: usize,
    },
    /// Only the partial tiles at the edges of a matrix are wrong. Where several sizes fit, this is the largest power
    /// of two among them.
    Tiles {
        /// A tile's height.
        rows: usize,
        /// A tile's width.
        columns: usize,
    },
    /// Elements still hold [poison](crate::guard::poison), zero or some other fill.
    Unwritten {
        /// How many do.
        count: usize,
    },
    /// The right values are there, in another order.
    Reordered,
}

impl Cause {
    /// A stable name: `scale`, `transposed`, `shift`, `tail`, `tiles`, `unwritten` or `reordered`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Scale { .. } => "scale",
            Self::Transposed { .. } => "transposed",
            Self::Shift { .. } => "shift",
            Self::Tail { .. } => "tail",
            Self::Tiles { .. } => "tiles",
            Self::Unwritten { .. } => "unwritten",
            Self::Reordered => "reordered",
        }
    }

    fn because(self, message: String) -> Hint {
        Hint { cause: self, message }
    }
}

/// A scan that found mismatches, and the shape of its data.
struct Evidence<'a> {
    scan: &'a Scan<'a>,
    shape: &'a Shape,
    len: usize,
    /// The number of mismatches.
    count: usize,
    /// Some of them, in order, beginning with the first.
    probes: Vec<usize>,
}

impl Evidence<'_> {
    fn wrong(&self) -> impl Iterator<Item = usize> {
        self.scan.wrong.iter()
    }

    /// Whether the result at one index would pass for the reference at another.
    fn matches(&self, actual: usize, expected: usize) -> bool {
        self.scan.tolerance.accepts(self.scan.actual.get(actual), self.scan.expected.get(expected))
    }

    /// Whether any of these mismatches is too far off to be rounding.
    fn any_is_gross(&self, indices: impl Iterator<Item = usize>) -> bool {
        let Scan { actual, expected, tolerance, .. } = self.scan;
        // Even under an exact comparison, a float that is one ULP off has only been rounded.
        let ulps = tolerance.ulps.unwrap_or(0).max(actual.format().float.is_some().into());
        indices.map(|index| (actual.get(index), expected.get(index))).any(|(a, e)| {
            let many_ulps = a.ulps_to(e).is_none_or(|count| count as f64 > GROSS * f64::from(ulps));
            !(a.float.is_finite() && e.float.is_finite())
                || (many_ulps && a.distance(e) > GROSS * tolerance.allowance(e.float))
        })
    }

    /// The last two dimensions, if there are two and neither is 1.
    fn matrix(&self) -> Option<(usize, usize)> {
        match self.shape.dimensions[..] {
            [.., rows, columns] if rows > 1 && columns > 1 => Some((rows, columns)),
            _ => None,
        }
    }
}

pub(crate) fn find(scan: Scan, shape: &Shape) -> Vec<Hint> {
    let scan = &overlook_rounding(scan);
    let count = scan.totals.mismatches;
    if count == 0 {
        return Vec::new();
    }
    let probes = scan.wrong.iter().step_by(count.div_ceil(PROBES)).collect();
    let evidence = Evidence { scan, shape, len: scan.actual.len, count, probes };

    let unwritten = values::unwritten(&evidence);
    if unwritten.as_ref().is_none_or(|hint| hint.cause != Cause::Unwritten { count }) {
        // Each of these accounts for all the data, and leaves nothing for another hint to say.
        let whole = [values::scale, moved::transposed, moved::shift].into_iter().find_map(|test| test(&evidence));
        if let Some(hint) = whole {
            return vec![hint];
        }
    }
    let contents = unwritten.or_else(|| moved::reordered(&evidence));
    contents.into_iter().chain(region::find(&evidence)).collect()
}

/// Loosens a tolerance that even a right result would miss, so that rounding does not mask a far larger fault.
fn overlook_rounding(mut scan: Scan) -> Scan {
    let (totals, own) = (&scan.totals, scan.tolerance);
    let Some(float) = &scan.actual.format().float else { return scan };
    if totals.mismatches == 0 || own.rule == Rule::Bitwise {
        return scan;
    }
    let per_element = 1.0 / (scan.actual.len as f64).sqrt();
    let rounding = totals.reference.times(ROUNDING * float.arithmetic_epsilon() * per_element);
    let negligible = if totals.non_finite > 0 { f64::INFINITY } else { totals.error.times(per_element / 100.0) };
    let absolute = rounding.min(negligible);
    if absolute <= own.absolute {
        return scan;
    }
    let looser = own.with_absolute(absolute).with_relative(own.relative.max(float.epsilon));
    if scan.wrong.iter().any(|index| looser.accepts(scan.actual.get(index), scan.expected.get(index))) {
        return Scan::run(scan.actual, scan.expected, looser);
    }
    scan.tolerance = looser;
    scan
}
