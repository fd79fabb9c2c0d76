//! Scaling so that no sum overflows unless a result does.
//!
//! The scale comes last, so that tiny values keep their bits. The sums of huge values would overflow before it, so such
//! input is first shrunk by a power of two, which the scale undoes. The bits are otherwise the same either way.

use super::real::Real;
use crate::element::Format;
use crate::problem::Problem;

/// What multiplies the values before the sums, and after them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scaling<A> {
    pub gains: [A; 2],
    /// Where there is a choice: the magnitude from which an input is huge, and the gains of a tile that has none.
    pub unless_small: Option<(A, [A; 2])>,
}

impl<A: Real> Scaling<A> {
    /// Only a pass that is both the first and the last has a choice, since a later one cannot know what was chosen.
    pub(super) fn of_pass(problem: &Problem, is_first: bool, is_last: bool) -> Self {
        let (shrink, scale) = (shrink(problem), problem.scale);
        let gains = [if is_first { shrink } else { 1.0 }, if is_last { scale / shrink } else { 1.0 }];
        let huge = A::nearest(A::LARGEST / 2.0 / problem.length() as f64);
        let has_a_choice = is_first && is_last && shrink < 1.0;
        Self { gains: gains.map(A::nearest), unless_small: has_a_choice.then(|| (huge, [A::ONE, A::nearest(scale)])) }
    }
}

/// No butterfly's sum is larger than the largest unscaled result. A factor's partial sums can be, by the root of its
/// order. And none overflows once the input is divided by the length.
fn shrink(problem: &Problem) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    if matches!(problem.format, Format::F16 | Format::I32) {
        return 1.0;
    }
    let wanted = problem.scale.abs() / (problem.factor.order() as f64).sqrt();
    let power_below = f64::from_bits(wanted.to_bits() & EXPONENT);
    power_below.clamp((problem.length().next_power_of_two() as f64).recip(), 1.0)
}

/// Whether any value is `huge` or more. It does not stop early, so that it becomes vector code.
#[inline(always)]
pub(super) fn any_from<A: Real>(huge: A, values: &[A]) -> bool {
    let (runs, rest) = values.as_chunks::<32>();
    let mut largest = [A::ZERO; 32];
    for run in runs {
        for (largest, value) in largest.iter_mut().zip(run) {
            *largest = if value.magnitude() > *largest { value.magnitude() } else { *largest };
        }
    }
    largest.iter().chain(rest).fold(false, |any, value| any | (value.magnitude() >= huge))
}
