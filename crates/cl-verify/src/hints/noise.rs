//! How large the errors of a right result are. Every hint is judged against this.

use super::statistics::distinct;
use crate::scalar::{FloatFormat, Format, Sealed};
use crate::scan::Scan;
use crate::scan::limits::median_magnitude;
use crate::shape::Slicing;
use crate::{bf16, f8e4m3, f8e5m2, f16};

/// The types that values pass through, the least precise first.
pub(super) const NARROW_TYPES: [&Format; 5] = [f8e5m2::FORMAT, f8e4m3::FORMAT, bf16::FORMAT, f16::FORMAT, f32::FORMAT];
/// How many epsilons of the arithmetic a long sum may be off, in units of the data's size.
const LONG_SUM: f64 = 32.0;
/// This many different fractions do not all fit 16 bits by chance.
const LEAST_FRACTIONS: usize = 64;

pub(super) fn narrow_type(format: &&'static Format) -> (&'static str, &'static FloatFormat) {
    format.coarser(format).expect("the narrow types are floats")
}

#[derive(Clone, Copy)]
pub(crate) struct Noise {
    /// The epsilon of the least precise type that either side was held in; that of `f64` for integers.
    pub epsilon: f64,
    /// The relative error that rounding may leave in a value.
    pub relative: f64,
    /// The error that it may leave in a value near zero, where larger terms cancelled.
    pub floor: f64,
    /// The reference's median nonzero magnitude, or 1 if it has none.
    pub typical: f64,
}

impl Noise {
    pub(super) fn of(scan: &Scan) -> Self {
        let typical = Some(median_magnitude(scan.expected)).filter(|&typical| typical > 0.0).unwrap_or(1.0);
        let Some((_, float)) = scan.actual.format().coarser(scan.expected.format()) else {
            return Self { epsilon: f64::EPSILON, relative: f64::EPSILON, floor: 0.0, typical };
        };
        let float = if float.is_narrow() { float } else { widened_from(scan).unwrap_or(float) };
        let (epsilon, arithmetic) = (float.epsilon, float.arithmetic_epsilon());
        let ulps = f64::from(scan.tolerance.ulps.unwrap_or(0));
        let size = scan.totals.reference.times(1.0 / (scan.actual.len as f64).sqrt());
        // Steps on the way are held in 16 bits at the least, even where the result is fp8.
        let floor = (LONG_SUM * arithmetic * size).max(epsilon.min(bf16::EPSILON.into()) * size.min(1.5 * typical));
        Self { epsilon, relative: (1.0 + ulps) * epsilon + 4.0 * arithmetic, floor, typical }
    }

    pub(super) fn is_narrow(&self) -> bool {
        self.epsilon > f32::EPSILON.into()
    }
}

/// The 16-bit type of a result that was widened before it was compared.
fn widened_from(scan: &Scan) -> Option<&'static FloatFormat> {
    let results = || Slicing::whole(scan.actual.len).spread(0, 1024).map(|index| scan.actual.float(index));
    let mut halves = [bf16::FORMAT, f16::FORMAT].into_iter().filter_map(|format| format.float.as_ref());
    let float = halves.find(|float| results().all(|result| (float.nearest)(result) == result || result.is_nan()))?;
    (distinct(results().filter(|result| result.fract() != 0.0)) >= LEAST_FRACTIONS).then_some(float)
}
