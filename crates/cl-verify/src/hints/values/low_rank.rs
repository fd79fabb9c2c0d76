//! The errors form a matrix of low rank. Each term of a matrix product's sums is a matrix of rank one, so the rank
//! counts the terms that are wrong. Where each row is then divided by a sum of its own, it is off by a factor as well.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::statistics::median;
use crate::shape::Slicing;

/// The most wrong terms that are looked for: in a product, and beside a factor for each row.
const HIGHEST_RANK: usize = 32;
const HIGHEST_SCALED_RANK: usize = 6;
/// Errors that fill a matrix leave more mismatches than this.
const LEAST: usize = 8;
/// The most rows that the terms are found from; and the most matrices, rows and columns that they are tested on.
const FITTED_ROWS: usize = 128;
const MATRICES: usize = 8;
const SIDE: usize = 1024;
/// The last term must stand this far above the next in its squares.
const GAP: f64 = 9.0;
/// The most times that the factors and the terms are fitted in turn.
const ROUNDS: usize = 48;

type Vectors = Vec<Vec<f64>>;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (rows, columns) =
        evidence.matrix().filter(|_| evidence.count >= LEAST && evidence.scan.totals.non_finite == 0)?;
    let mut starts: Vec<_> =
        evidence.scan.wrong.spread(MATRICES).iter().map(|index| index - index % (rows * columns)).collect();
    starts.dedup();
    let matrices: Vec<_> = starts.iter().map(|&start| Matrix::at(evidence, start, rows)).collect();
    let rank_of_all =
        |scaled: bool| matrices.iter().try_fold(0, |most, matrix| Some(matrix.rank(evidence, scaled)?.max(most)));
    let terms = |rank: usize| {
        if rank == 1 { "1 term of each sum is".to_owned() } else { format!("{rank} terms of each sum are") }
    };

    if let Some(rank) = rank_of_all(false) {
        let pairs: Vec<_> = matrices.iter().flat_map(|matrix| matrix.0.concat()).collect();
        let message = format!(
            "the errors form a matrix of rank {rank}: in a matrix product, {} {}",
            terms(rank),
            fault(&pairs, rank)
        );
        return Some(Cause::LowRank { rank }.because(message));
    }
    let rank_of_result = |matrix: &Matrix| matrix.with_results_as_errors().rank(evidence, false);
    if let Some(rank) = matrices.iter().try_fold(0, |most, matrix| Some(rank_of_result(matrix)?.max(most))) {
        let message =
            format!("actual has rank {rank}, and expected more: in a matrix product, only {} added", terms(rank));
        return Some(Cause::LowRank { rank }.because(message));
    }
    let rank = rank_of_all(true)?;
    Some(Cause::LowRank { rank }.because(format!(
        "actual is expected times a factor for each row, plus errors of rank {rank}: in a weighted mean, such as \
         attention, {} missing or extra{}",
        terms(rank),
        if rank <= 2 { "; in a norm with a weight and a bias, the divisor or the mean is wrong" } else { "" }
    )))
}

/// The reference's slope against the errors is -1 for a missing term, 1 for a doubled one, and -1/2 or 0 for others.
fn fault(pairs: &[Pair], rank: usize) -> &'static str {
    let sum = |of: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|pair| of(pair.error(), pair.expected)).sum::<f64>();
    let squares = sum(&|error, _| error * error);
    let slope = sum(&|error, expected| error * expected) / squares;
    let margin = 3.0 * sum(&|error, expected| (error * (expected - slope * error)).powi(2)).sqrt() / squares;
    let is_only =
        |value: f64, rival: f64| (slope - value).abs() <= margin + 0.1 && (slope - rival).abs() > margin + 0.1;
    match () {
        () if is_only(-1.0, -0.5) => "missing",
        () if is_only(1.0, 0.0) => "counted twice",
        () if rank.is_multiple_of(2) => "missing or extra, or half as many are misread",
        () => "missing, extra or wrong",
    }
}

/// Some rows and columns of one matrix.
struct Matrix(Vec<Vec<Pair>>);

impl Matrix {
    fn at(evidence: &Evidence, start: usize, rows: usize) -> Self {
        let columns = evidence.columns();
        let row = |row: usize| {
            Slicing::whole(columns).spread(0, SIDE).map(|at| evidence.pair(start + row * columns + at)).collect()
        };
        let all: Vec<Vec<Pair>> = Slicing::whole(rows).spread(0, SIDE).map(row).collect();
        let (wrong, right): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|row| row.iter().any(|pair| evidence.is_wrong(pair.index)));
        Self(if wrong.len() >= 16 { wrong } else { [wrong, right].concat() })
    }

    fn with_results_as_errors(&self) -> Self {
        let raised = |pair: &Pair| Pair { actual: pair.actual + pair.expected, ..*pair };
        Self(self.0.iter().map(|row| row.iter().map(raised).collect()).collect())
    }

    /// The rows that the terms are found from.
    fn fitted(&self) -> impl Iterator<Item = &Vec<Pair>> {
        self.0.iter().step_by(self.0.len().div_ceil(FITTED_ROWS))
    }

    /// The rank of the errors; if `scaled`, of what is left of them once each row has a factor.
    fn rank(&self, evidence: &Evidence, scaled: bool) -> Option<usize> {
        let unit = evidence.noise.typical;
        let unscaled = |row: &[Pair], basis: &Vectors| match scaled {
            true => errors_without_factor(row, basis, unit),
            false => in_units(row, Pair::error, unit),
        };
        let errors = |basis: &Vectors| self.fitted().map(|row| unscaled(row, basis)).collect::<Vectors>();

        let most = HIGHEST_RANK.min(self.fitted().count().min(self.0[0].len()) / 3);
        let (axes, squares) = principal_axes(errors(&Vec::new()), most + 1);
        let basis = match scaled {
            false => axes[..gaps(&squares).last()?].to_vec(),
            // The first factors are too rough to show a gap, so each rank is tried.
            true => (1..=most.min(HIGHEST_SCALED_RANK)).find_map(|rank| refined(axes[..rank].to_vec(), errors))?,
        };
        let rank = basis.len();
        // Any fault in a product of few terms, or in a smooth field, leaves errors of low rank.
        let references = self.fitted().map(|row| in_units(row, |pair| pair.expected, unit)).collect();
        let (_, squares_of_references) = principal_axes(references, rank + 3);
        let beyond = squares_of_references[rank + 2];

        let left: Vectors = self.0.iter().map(|row| without(unscaled(row, &basis), &basis)).collect();
        let left = || left.iter().flatten().map(|left| left.abs() * unit);
        let error = median(self.0.iter().flatten().map(|pair| pair.error().abs()));
        let slack = |pair: &Pair| {
            evidence.slack(pair.actual.abs().max(pair.expected.abs())) + evidence.slack(0.0) + error / 100.0
        };
        let predicts = left().zip(self.0.iter().flatten()).all(|(left, pair)| left <= slack(pair));
        // Errors in a few lines have a low rank whatever their cause, but then most elements have none.
        let is_widespread = error > 2.0 * median(left()) && error > evidence.noise.floor / 4.0;
        let noise = left().map(|left| (left / unit).powi(2)).sum::<f64>() / self.0.len() as f64;
        (predicts && is_widespread && beyond > GAP * GAP * noise.max(1e-20)).then_some(rank)
    }
}

fn in_units(row: &[Pair], value: fn(&Pair) -> f64, unit: f64) -> Vec<f64> {
    row.iter().map(|pair| value(pair) / unit).collect()
}

/// A row's errors, less the multiple of its reference that leaves the least outside the basis.
fn errors_without_factor(row: &[Pair], basis: &Vectors, unit: f64) -> Vec<f64> {
    let (mut errors, expected) = (in_units(row, Pair::error, unit), in_units(row, |pair| pair.expected, unit));
    let outside = without(expected.clone(), basis);
    if dot(&outside, &outside) > 0.0 {
        let factor = dot(&errors, &outside) / dot(&outside, &outside);
        subtract(&mut errors, factor, &expected);
    }
    errors
}

/// Fits the rows' factors and the basis in turn, for as long as that helps. `None` unless the errors then have its rank.
fn refined(mut basis: Vectors, errors: impl Fn(&Vectors) -> Vectors) -> Option<Vectors> {
    let (rank, mut left) = (basis.len(), f64::INFINITY);
    for _ in 0..ROUNDS {
        let rows = errors(&basis);
        let outside = rows.iter().map(|row| without(row.clone(), &basis)).map(|row| dot(&row, &row)).sum();
        if outside > 0.9 * std::mem::replace(&mut left, outside) {
            break;
        }
        (basis, _) = principal_axes(rows, rank);
    }
    let (_, squares) = principal_axes(errors(&basis), rank + 2);
    let last = gaps(&squares).take_while(|&at| squares[at - 1] > 1e-5 * squares[0]).last();
    (last == Some(rank)).then_some(basis)
}

/// The numbers of axes after which the squares drop sharply, until only the rounding of `f64` is left.
fn gaps(squares: &[f64]) -> impl Iterator<Item = usize> {
    (1..squares.len()).filter(|&at| squares[at - 1] > (GAP * squares[at]).max(1e-20 * squares[0]))
}

/// The `count` directions that hold most of the rows, by power iteration, and the squares that each holds.
fn principal_axes(mut rows: Vectors, count: usize) -> (Vectors, Vec<f64>) {
    let next = |_| {
        let longest = rows.iter().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
        let mut axis = longest.cloned().unwrap_or_default();
        for _ in 0..3 {
            let mut sum = vec![0.0; axis.len()];
            rows.iter().for_each(|row| subtract(&mut sum, -dot(row, &axis), row));
            let length = dot(&sum, &sum).sqrt().max(f64::MIN_POSITIVE);
            axis = sum.into_iter().map(|value| value / length).collect();
        }
        let mut squares = 0.0;
        for row in &mut rows {
            let share = dot(row, &axis);
            subtract(row, share, &axis);
            squares += share * share;
        }
        (axis, squares)
    };
    (0..count).map(next).unzip()
}

fn without(mut vector: Vec<f64>, basis: &Vectors) -> Vec<f64> {
    for axis in basis {
        let share = dot(&vector, axis);
        subtract(&mut vector, share, axis);
    }
    vector
}

fn subtract(vector: &mut [f64], multiple: f64, other: &[f64]) {
    vector.iter_mut().zip(other).for_each(|(value, other)| *value -= multiple * other);
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn the_rank_counts_the_missing_terms() {
    use crate::hints::testing::{data, hints, says};
    let values = data(8000);
    let weight = |row: usize, k: usize| values[row * 35 + k];
    let sum = |at: usize, terms: usize, of: fn(f64) -> f64| {
        (0..terms).map(|k| of(weight(at / 50, k)) * values[2000 + k * 50 + at % 50]).sum::<f64>()
    };
    let product = |terms: usize| (0..2500).map(|at| sum(at, terms, |weight| weight)).collect::<Vec<_>>();
    says(
        hints(&product(32), &product(35), &[50, 50]),
        "rank 3: in a matrix product, 3 terms of each sum are missing\n",
    );
    let total = |row: usize, terms: usize| (0..terms).map(|k| weight(row, k).powi(2)).sum::<f64>();
    let mean = |terms: usize| (0..2500).map(|at| sum(at, terms, |w| w * w) / total(at / 50, terms)).collect::<Vec<_>>();
    says(hints(&mean(33), &mean(35), &[50, 50]), "a factor for each row, plus errors of rank 2");
}
