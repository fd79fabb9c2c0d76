//! The results lie on a coarse binary grid and are a few of its steps off, as differences of large values are.

use crate::figures::Brief;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// Fewer results than this can end in zero bits by accident.
const LEAST: usize = 8;
/// How many low bits of the largest result must be lost, and how many steps a result may be off.
const LEAST_LOST: i32 = 6;
const MOST_STEPS: f64 = 256.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let format = evidence.scan.actual.format();
    let float = format.float.as_ref().filter(|_| evidence.count >= LEAST && evidence.scan.totals.non_finite == 0)?;
    let results = || evidence.sample.iter().map(|pair| pair.actual.abs()).filter(|result| result.is_normal());
    let (step, largest) = (results().map(lowest_bit).reduce(f64::min)?, results().fold(0.0, f64::max));
    let is_on_grid = |value: f64| (value / step).fract() == 0.0;
    let convincing = step >= largest * float.epsilon * 2f64.powi(LEAST_LOST)
        && results().any(|result| result != largest)
        && evidence.sample.iter().filter(|pair| !is_on_grid(pair.expected)).count()
            >= LEAST.max(evidence.sample.len() * 3 / 4)
        && evidence.all_wrong(|pair: Pair| is_on_grid(pair.actual) && pair.error().abs() <= MOST_STEPS * step);
    let bits = (largest / step).log2() as u32 + 1;
    convincing.then(|| {
        let (step, size, name) = (Brief(step), Brief(step / float.epsilon), format.name);
        let reading = format!("{name} values near {size} cancel, or the terms are rounded to that step");
        Cause::Precision { bits }.because(format!("every wrong result is a multiple of {step}: {reading}"))
    })
}

/// The value of the lowest bit that is set in a positive, normal number.
fn lowest_bit(value: f64) -> f64 {
    let bits = value.to_bits();
    f64::from_bits(bits >> 52 << 52) * 2f64.powi(bits.trailing_zeros().min(52) as i32 - 52)
}

#[test]
fn a_difference_of_squares() {
    use crate::hints::testing::{data, hints, says};
    let values: Vec<f32> = data(100).iter().map(|value| *value as f32 / 1e4).collect();
    let actual: Vec<_> = values.iter().map(|x| (3000.0 + x) * (3000.0 + x) - 9e6).collect();
    let expected: Vec<_> = values.iter().map(|x| x * (6000.0 + x)).collect();
    says(hints(&actual, &expected, &[100]), "f32 values near 8.39e6 cancel");
}
