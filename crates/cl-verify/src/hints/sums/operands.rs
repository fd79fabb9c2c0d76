//! Finds which operands of a matrix product are at fault.
//!
//! Two rows of `A B` are alike to the extent that the same rows of `A` are, whatever `B` is. So a result whose rows
//! resemble each other as the reference's do was made from the right `A`, and likewise for columns and `B`. Errors from
//! rounded operands are products too, and inherit the same likenesses. Noise has none.

use super::neighbour::correlation;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// The most lines that are compared, and the most elements of each.
const LINES: usize = 128;
const LENGTH: usize = 512;
const SMALLEST: usize = 16;
/// How many standard deviations show a likeness, and how few its absence.
const SHOWN: f64 = 5.0;
const ABSENT: f64 = 3.0;
/// A kurtosis that sums of many terms stay below. That of a normal distribution is 3.
const HEAVY_TAILED: f64 = 6.0;
/// Rounding leaves no error this many times the typical one.
const OUTLIER: f64 = 16.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (rows, columns) = evidence.matrix().filter(|&(rows, columns)| rows.min(columns) >= SMALLEST)?;
    let totals = &evidence.scan.totals;
    if totals.non_finite > 0 || 8 * evidence.count < evidence.len {
        return None;
    }
    // The last matrix of a batch, since the first is right under more faults.
    let corner = evidence.len - rows * columns;
    let [by_row, by_column] =
        [(rows, columns, columns, 1), (columns, rows, 1, columns)].map(|(lines, length, across, along)| {
            let line = |line: usize| {
                (0..length.min(LENGTH)).map(|step| evidence.pair(corner + line * across + step * along)).collect()
            };
            Lines((0..lines.min(LINES)).map(line).collect())
        });

    // Centring spreads a few huge values over their whole lines, in errors and reference alike.
    let centred = by_row.centred(|pair| pair.expected).concat();
    let moment = |power: i32| centred.iter().map(|value| value.powi(power)).sum::<f64>() / centred.len() as f64;
    if moment(4) > HEAVY_TAILED * moment(2).powi(2) {
        return None;
    }
    let norm =
        |of: fn(&Pair) -> f64| by_row.centred(of).iter().flatten().map(|value| value * value).sum::<f64>().sqrt();
    let agreeing = (norm(|pair| pair.expected) / norm(Pair::error)).log2();
    let (bits, name) = match agreeing {
        ..0.0 if 2 * evidence.count >= evidence.len => return wrong_operand(&by_row, &by_column),
        6.7..9.8 => (8, "bf16"),
        9.8..13.5 => (11, "f16 or tf32"),
        _ => return None,
    };
    let is_even = totals.max_absolute <= totals.error.times(OUTLIER / (evidence.len as f64).sqrt());
    (is_even && by_row.likeness(Pair::error) + by_column.likeness(Pair::error) > SHOWN * 2f64.sqrt()).then(|| {
        let message = format!("about {agreeing:.0} bits agree, and the errors are patterned as the values are: the inputs were rounded to {name}");
        Cause::Precision { bits }.because(message)
    })
}

fn wrong_operand(by_row: &Lines, by_column: &Lines) -> Option<Hint> {
    let (lines, right, wrong) = match [by_row, by_column].map(|lines| lines.likeness(|pair| pair.actual)) {
        [rows, columns] if rows > SHOWN && columns < ABSENT => ("rows", 'A', 'B'),
        [rows, columns] if columns > SHOWN && rows < ABSENT => ("columns", 'B', 'A'),
        _ => return None,
    };
    Some(Cause::Operand.because(format!(
        "only the {lines} of actual resemble each other as those of expected do: in a product A B, {right} is right, and {wrong} is transposed, misindexed or other data"
    )))
}

/// Some rows, or some columns.
struct Lines(Vec<Vec<Pair>>);

impl Lines {
    /// A signal, less the mean of its row and of its column.
    fn centred(&self, signal: fn(&Pair) -> f64) -> Vec<Vec<f64>> {
        let mut lines: Vec<Vec<f64>> = self.0.iter().map(|line| line.iter().map(signal).collect()).collect();
        let means: Vec<_> = (0..lines[0].len())
            .map(|step| lines.iter().map(|line| line[step]).sum::<f64>() / lines.len() as f64)
            .collect();
        for line in &mut lines {
            let own = (line.iter().sum::<f64>() - means.iter().sum::<f64>()) / line.len() as f64;
            line.iter_mut().zip(&means).for_each(|(value, mean)| *value -= mean + own);
        }
        lines
    }

    /// The cosine between each two lines.
    fn cosines(&self, signal: fn(&Pair) -> f64) -> Vec<f64> {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let lines = self.centred(signal);
        let norms: Vec<_> = lines.iter().map(|line| dot(line, line).sqrt().max(f64::MIN_POSITIVE)).collect();
        let pairs = (0..lines.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        pairs.map(|(one, other)| dot(&lines[one], &lines[other]) / norms[one] / norms[other]).collect()
    }

    /// By how many standard deviations a signal's cosines follow the reference's.
    fn likeness(&self, signal: fn(&Pair) -> f64) -> f64 {
        let pairs: Vec<_> = self.cosines(signal).into_iter().zip(self.cosines(|pair| pair.expected)).collect();
        let sum = |of: fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>();
        // Lines that are all much alike, as in a smooth field, give chance correlations.
        if sum(|pair| pair.1 * pair.1) > 0.25 * pairs.len() as f64 {
            return 0.0;
        }
        correlation(&pairs) * (pairs.len() as f64).sqrt()
    }
}

#[test]
fn a_transposed_or_rounded_operand() {
    use crate::hints::testing::{data, hints, says};
    let values = data(2 * 64 * 64);
    let (a, b) = values.split_at(64 * 64);
    let product = |term: &dyn Fn(usize, usize, usize) -> f64| {
        (0..64 * 64).map(|at| (0..64).map(|k| term(at / 64, at % 64, k)).sum()).collect::<Vec<f64>>()
    };
    let right = product(&|r, c, k| a[r * 64 + k] * b[k * 64 + c]);
    says(
        hints(&product(&|r, c, k| a[r * 64 + k] * b[c * 64 + k]), &right, &[64, 64]),
        "A is right, and B is transposed",
    );
    let narrow = |value: f64| crate::bf16::from_f64(value).to_f64();
    says(
        hints(&product(&|r, c, k| narrow(a[r * 64 + k]) * narrow(b[k * 64 + c])), &right, &[64, 64]),
        "rounded to bf16",
    );
}
