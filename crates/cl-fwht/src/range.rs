//! Keeps the sums finite where a scale under 1 brings the result back into range. `range.cl` does so within a pass.

use crate::element::Format;
use crate::pass::ceil_log2;
use crate::problem::Problem;

/// Whether the sums can overflow although the result fits. Those of `f16` values are far from the end of `f32`'s range.
pub(crate) fn needs_guard(problem: &Problem) -> bool {
    problem.scale.abs() < 1.0 && matches!(problem.format, Format::Bf16 | Format::F32 | Format::F64)
}

/// What a pass multiplies its results by. The first of several takes the scale's power of two, which changes no bit
/// of a normal number. What it stores is then at most the largest result, and so are all later sums of butterflies.
pub(crate) fn scale_of_pass(problem: &Problem, first: bool, last: bool) -> f64 {
    let early = if needs_guard(problem) {
        // No sum grows by more than the length.
        let least_exponent = -f64::from(ceil_log2(problem.length()));
        0.5f64.powi(-problem.scale.abs().log2().floor().max(least_exponent) as i32)
    } else {
        1.0
    };
    match (first, last) {
        (true, true) => problem.scale,
        (true, false) => early,
        (false, true) => problem.scale / early,
        (false, false) => 1.0,
    }
}
