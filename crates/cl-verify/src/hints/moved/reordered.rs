//! The wrong elements hold the right values, in any other order.

use super::source::LEAST_EXPLAINED;
use crate::Value;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;

/// More mismatches than this take too long to sort.
const MOST_SORTED: usize = 1 << 22;
/// Sorting must shrink the error by this much. It shrinks that of mere noise too, but seldom so far.
const LEAST_GAIN: f64 = 32.0;
/// How many standard deviations a sum of rounding errors may reach.
const SIGMAS: f64 = 4.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.count < 2 || !evidence.has_gross_errors() {
        return None;
    }
    let found = match evidence.count {
        ..=MOST_SORTED => has_the_same_mean(evidence) && agree_once_sorted(evidence),
        _ => have_the_same_checksum(evidence),
    };
    found.then(|| Cause::Reordered.because("the wrong elements hold the right values in another order"))
}

/// Sums a hash of each value, rounded to the result's type, so that the order does not count.
fn have_the_same_checksum(evidence: &Evidence) -> bool {
    let float = evidence.scan.actual.format().float.as_ref();
    let hash = |value: f64| {
        let bits = float.map_or(value.to_bits(), |float| (float.steps_from_zero)(value) << 1 | u64::from(value < 0.0));
        let mixed = (bits ^ bits >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
    };
    let mut sum = 0u64;
    evidence.for_each_wrong(|pair| sum = sum.wrapping_add(hash(pair.actual)).wrapping_sub(hash(pair.expected)));
    sum == 0 && evidence.probed().any(|pair| pair.error() != 0.0)
}

fn agree_once_sorted(evidence: &Evidence) -> bool {
    let scan = evidence.scan;
    let [actual, expected] = [scan.actual, scan.expected].map(|array| {
        let mut order: Vec<_> = evidence.wrong().map(|index| (array.get(index).float, index)).collect();
        // Wide integers can share an f64.
        let pattern = |index: usize| array.get(index).pattern;
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| pattern(a.1).cmp(&pattern(b.1))));
        order
    });
    let pairs = || actual.iter().zip(&expected).map(|(a, e)| (scan.actual.get(a.1), scan.expected.get(e.1)));
    // Random flips among a few values, such as 0 and 1, often balance.
    let distinct = 1 + pairs().zip(pairs().skip(1)).filter(|(a, b)| a.1 != b.1).take(LEAST_EXPLAINED).count();
    distinct >= LEAST_EXPLAINED.min(evidence.count)
        && pairs().all(|(a, e)| scan.tolerance.accepts(a, e))
        && (pairs().all(|(a, e)| a == e || a.ulps_to(e) == Some(0)) || differ_by_rounding(evidence, pairs))
}

/// A cheap condition for a permutation, which spares most failures the sort.
fn has_the_same_mean(evidence: &Evidence) -> bool {
    let scan = evidence.scan;
    let (tolerance, format) = (&scan.tolerance, scan.actual.format());
    let epsilon = format.float.as_ref().map_or(0.0, |float| float.epsilon);
    let largest = evidence.probes.iter().map(|&index| scan.expected.get(index).float.abs()).filter(|e| e.is_finite());
    let unit = largest.fold(f64::MIN_POSITIVE, f64::max);
    let in_units = |value: Value| if value.float.is_finite() { value.float / unit } else { 0.0 };
    let (mut difference, mut magnitude, mut squares) = (0.0, 0.0, 0.0);
    for index in evidence.wrong() {
        let (a, e) = (in_units(scan.actual.get(index)), in_units(scan.expected.get(index)));
        let relative = tolerance.relative + epsilon * f64::from(tolerance.ulps.unwrap_or(0));
        difference += a - e;
        magnitude += e.abs();
        squares += (tolerance.absolute / unit + relative * e.abs()).powi(2);
    }
    // A kernel's errors mostly cancel. Those of rounding repeated values to another type, and of this sum, need not.
    let conversion = if format.name == scan.expected.format().name { 0.0 } else { epsilon };
    let bias = conversion + f64::EPSILON * (evidence.count as f64).sqrt() * SIGMAS;
    difference.abs() <= SIGMAS * squares.sqrt() + bias * magnitude
}

/// Tells a permutation with rounding errors from two unrelated samples of one distribution, which also look alike once
/// sorted. Rounding errors cancel in the sum of any power; the gaps between unrelated samples run one way for long.
fn differ_by_rounding<Pairs: Iterator<Item = (Value, Value)>>(evidence: &Evidence, pairs: impl Fn() -> Pairs) -> bool {
    let scan = evidence.scan;
    let finite = |(a, e): &(Value, Value)| a.float.is_finite() && e.float.is_finite();
    let unit = pairs().filter(finite).fold(0.0, |largest, (_, e)| e.float.abs().max(largest));
    let square = |(a, e): (Value, Value)| (a.distance(e) / unit).powi(2);
    let unsorted = evidence.wrong().map(|index| (scan.actual.get(index), scan.expected.get(index)));
    let (before, after): (f64, f64) =
        (unsorted.filter(finite).map(square).sum(), pairs().filter(finite).map(square).sum());
    before > LEAST_GAIN.powi(2) * after
        && (1..=3).all(|power| {
            let gaps = pairs().filter(finite).map(|(a, e)| (a.float / unit).powi(power) - (e.float / unit).powi(power));
            let (sum, squares) = gaps.fold((0.0, 0.0), |(sum, squares), gap| (sum + gap, squares + gap * gap));
            sum * sum <= SIGMAS * SIGMAS * squares
        })
}
