//! Hints that the right values are in the wrong places.

use super::{Cause, Evidence, Hint};
use crate::Value;

/// A guess at a layout that the shape does not suggest must put this many mismatches right.
const LEAST_EXPLAINED: usize = 4;
/// The furthest shift that is looked for.
const FURTHEST_SHIFT: usize = 1 << 18;
/// How many guesses that pass the probes are held against all the data. Repetitive data offers any number.
const FULL_CHECKS: usize = 16;
/// Sorting must shrink the error by this much. It shrinks that of mere noise too, but seldom so far.
const LEAST_GAIN: f64 = 32.0;
/// How many standard deviations a sum of rounding errors may reach.
const SIGMAS: f64 = 4.0;

/// Whether the result matches the reference wherever `source` says that it came from.
fn holds(
    evidence: &Evidence,
    mut indices: impl Iterator<Item = usize>,
    source: impl Fn(usize) -> Option<usize>,
) -> bool {
    indices.all(|index| source(index).is_none_or(|source| evidence.matches(index, source)))
}

pub(super) fn transposed(evidence: &Evidence) -> Option<Hint> {
    let both_ways = |(rows, columns)| [(rows, columns), (columns, rows)];
    let len = evidence.len;
    let divisors = (2..=len.isqrt()).filter(|&rows| evidence.count >= LEAST_EXPLAINED && len.is_multiple_of(rows));
    let sizes = evidence.matrix().into_iter().chain(divisors.map(|rows| (rows, len / rows))).flat_map(both_ways);
    let source = |(rows, columns): (usize, usize)| {
        move |index: usize| {
            let within = index % (rows * columns);
            Some(index - within + within % rows * columns + within / rows)
        }
    };
    let likely = sizes.filter(|&size| holds(evidence, evidence.probes.iter().copied(), source(size)));
    let (rows, columns) = likely.take(FULL_CHECKS).find(|&size| holds(evidence, 0..len, source(size)))?;
    let matrices = if rows * columns == len { "a matrix" } else { "matrices" };
    let message = format!("actual is the transpose of expected, read as {matrices} of {rows} x {columns}");
    Some(Cause::Transposed { rows, columns }.because(message))
}

pub(super) fn shift(evidence: &Evidence) -> Option<Hint> {
    let columns = evidence.shape.columns();
    if let Some(by) = shift_within(evidence, evidence.len) {
        let whole_rows = columns > 1 && by.unsigned_abs().is_multiple_of(columns);
        let rows = if whole_rows { format!(", or {} in rows", by / columns as isize) } else { String::new() };
        return Some(describe_shift(by, "actual", &rows));
    }
    let by = Some(columns).filter(|&columns| columns < evidence.len).and_then(|row| shift_within(evidence, row))?;
    Some(describe_shift(by, "each row", ""))
}

fn describe_shift(by: isize, what: &str, aside: &str) -> Hint {
    let (sign, distance) = (if by > 0 { '-' } else { '+' }, by.unsigned_abs());
    Cause::Shift { by }.because(format!("{what} is shifted by {by}{aside}: actual[i] is expected[i {sign} {distance}]"))
}

/// The shortest shift that fits every stretch of `period` elements. What was shifted in at the ends may be anything.
fn shift_within(evidence: &Evidence, period: usize) -> Option<isize> {
    let source = |by: isize| {
        move |index: usize| {
            (index % period).checked_add_signed(-by).filter(|&within| within < period)?;
            index.checked_add_signed(-by)
        }
    };
    // Moving a constant stretch, such as the zeros of a sparse result, shows nothing.
    let is_telling = |by: isize| {
        let moved = || evidence.wrong().filter(|&index| source(by)(index).is_some());
        let values = || moved().map(|index| evidence.scan.actual.get(index));
        let changes = values().zip(values().skip(1)).filter(|(a, b)| a != b).take(LEAST_EXPLAINED).count();
        changes + 1 >= LEAST_EXPLAINED && 2 * moved().count() >= evidence.count
    };
    let shifts = (1..=FURTHEST_SHIFT.min(period / 2) as isize).flat_map(|distance| [distance, -distance]);
    let probes = || evidence.probes.iter().copied();
    let likely =
        shifts.filter(|&by| holds(evidence, probes(), source(by)) && probes().any(|at| source(by)(at).is_some()));
    likely.take(FULL_CHECKS).find(|&by| holds(evidence, 0..evidence.len, source(by)) && is_telling(by))
}

pub(super) fn reordered(evidence: &Evidence) -> Option<Hint> {
    let scan = evidence.scan;
    if evidence.count < 2 || !evidence.any_is_gross(evidence.probes.iter().copied()) || !has_the_same_mean(evidence) {
        return None;
    }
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
    let convincing = distinct >= LEAST_EXPLAINED.min(evidence.count)
        && pairs().all(|(a, e)| scan.tolerance.accepts(a, e))
        && (pairs().all(|(a, e)| a == e || a.ulps_to(e) == Some(0)) || differ_by_rounding(evidence, pairs));
    convincing.then(|| Cause::Reordered.because("the wrong elements hold the right values in another order".to_owned()))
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
