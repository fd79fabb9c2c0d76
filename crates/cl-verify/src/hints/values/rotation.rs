//! Pairs of columns, or whole rows, have the right length and another direction, as in a wrong rotary embedding.

use std::f64::consts::{PI, TAU};

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::statistics::median;
use crate::shape::scatter;

/// Fewer mismatches, or rows, can keep their lengths by accident.
const LEAST: usize = 16;
/// The lengths must agree this many times better than errors in any direction would leave them.
const LEAST_GAIN: f64 = 5.0;
/// The furthest apart that paired columns are looked for.
const FURTHEST: usize = 1024;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (_, columns) = evidence.matrix().filter(|_| evidence.count >= LEAST && evidence.scan.totals.non_finite == 0)?;
    // Only if no pairs keep their length is the pairing to blame.
    let message = match (1..=FURTHEST.min(columns / 2)).find(|&apart| keep_their_length(evidence, apart)) {
        Some(apart) => in_pairs(evidence, apart),
        None => in_rows(evidence),
    };
    Some(Cause::Rotation.because(message?))
}

/// An element and its partner, in the order of their columns.
fn couple(evidence: &Evidence, apart: usize, index: usize) -> Option<[Pair; 2]> {
    let columns = evidence.columns();
    let first = if (index % columns / apart).is_multiple_of(2) { index } else { index - apart };
    (first % columns + apart < columns).then(|| [first, first + apart].map(|index| evidence.pair(index)))
}

fn length([x, y]: [Pair; 2]) -> f64 {
    x.expected.hypot(y.expected)
}

fn stretch([x, y]: [Pair; 2]) -> f64 {
    (x.actual.hypot(y.actual) - length([x, y])).abs()
}

fn keep_their_length(evidence: &Evidence, apart: usize) -> bool {
    let is_kept = |both: [Pair; 2]| stretch(both) <= 2.0 * evidence.slack(length(both));
    evidence.all_wrong(|pair| couple(evidence, apart, pair.index).is_some_and(is_kept))
}

fn in_pairs(evidence: &Evidence, apart: usize) -> Option<String> {
    let (columns, couple) = (evidence.columns(), |index: usize| couple(evidence, apart, index));
    let sample = || evidence.sample.iter().filter_map(|pair| couple(pair.index));
    // A turn changes both magnitudes. A wrong sign or a swap keeps the length too, but does not.
    let change = |from: Pair, to: Pair| (to.actual.abs() - from.expected.abs()).abs();
    let turn = |[x, y]: [Pair; 2]| change(x, x).min(change(y, y)).min(change(x, y));
    if sample().map(turn).sum::<f64>() <= LEAST_GAIN * sample().map(stretch).sum::<f64>() {
        return None;
    }

    let angle = |[x, y]: [Pair; 2]| y.actual.atan2(x.actual) - y.expected.atan2(x.expected);
    let size = |angle: f64| ((angle + PI).rem_euclid(TAU) - PI).abs();
    let in_another_row = |both: [Pair; 2]| {
        let other = couple(scatter(both[0].index, evidence.len / columns) * columns + both[0].index % columns)?;
        Some(size(angle(both) - angle(other)))
    };
    let blur = median(sample().map(|both| stretch(both) / length(both))).max(evidence.noise.epsilon / 8.0);
    let is_constant = median(sample().filter_map(in_another_row)) <= LEAST_GAIN * blur
        && 8.0 * sample().filter_map(in_another_row).sum::<f64>() < sample().map(|both| size(angle(both))).sum();
    let (angles, advice) = match is_constant {
        true => ("the same angle in every row", "check the offset of the positions"),
        false => ("an angle that varies with the row", "check the positions, the frequencies and the sine's sign"),
    };
    let pairs = if apart == 1 { "neighbouring columns".to_owned() } else { format!("columns {apart} apart") };
    Some(format!(
        "each pair of {pairs} has the right length, but is turned by {angles}: in a rotary embedding, {advice}"
    ))
}

fn in_rows(evidence: &Evidence) -> Option<String> {
    let columns = evidence.columns();
    let (mut lengths, mut squares, mut errors) = (Vec::new(), [0.0; 2], 0.0);
    let keep_lengths = evidence.all(|pair| {
        squares = [squares[0] + pair.actual.powi(2), squares[1] + pair.expected.powi(2)];
        errors += pair.error().powi(2);
        if !(pair.index + 1).is_multiple_of(columns) {
            return true;
        }
        let [actual, expected] = std::mem::take(&mut squares).map(f64::sqrt);
        lengths.push((actual, expected));
        (actual - expected).abs() <= evidence.slack(expected)
    });
    let sum =
        |of: &dyn Fn(f64, f64) -> f64| lengths.iter().map(|&(actual, expected)| of(actual, expected)).sum::<f64>();
    let (stretch, mean) = (sum(&|a, e| (a - e).powi(2)), sum(&|_, e| e) / lengths.len() as f64);
    // Rows that were normalised have one length whatever they hold.
    let room = (errors / columns as f64).min(sum(&|_, e| (e - mean).powi(2)) / LEAST_GAIN.powi(2));
    let varies = sum(&|_, e| (e - mean).abs()) > lengths.len() as f64 * evidence.slack(mean);
    (keep_lengths && lengths.len() >= LEAST && varies && room > LEAST_GAIN.powi(2) * stretch).then(|| {
        "each row has the right length and another direction, so it was rotated or reflected another way: in a rotary \
         embedding, check which columns are paired"
            .to_owned()
    })
}

#[test]
fn turned_pairs_and_rows() {
    use crate::hints::testing::{data, hints, says};
    let values = data(40 * 16);
    let turned = |apart: usize, angle: fn(f64) -> f64| {
        let element = |at: usize| {
            let (sin, cos) = angle((at / 16) as f64).sin_cos();
            values[at] * cos + values[at ^ apart] * if at & apart == 0 { -sin } else { sin }
        };
        (0..values.len()).map(element).collect::<Vec<_>>()
    };
    let right = turned(8, |row| row);
    says(
        hints(&turned(8, |row| row + 1.0), &right, &[40, 16]),
        "8 apart has the right length, but is turned by the same",
    );
    says(hints(&turned(8, |row| 0.9 * row), &right, &[40, 16]), "an angle that varies with the row");
    says(hints(&turned(1, |row| row), &right, &[40, 16]), "check which columns are paired");
}
