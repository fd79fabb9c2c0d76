//! The errors form a matrix of low rank. Each term of a matrix product's sums is a matrix of rank one, so the rank
//! counts the terms that are wrong.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// The most wrong terms that are looked for.
const HIGHEST_RANK: usize = 32;
/// The most rows and columns that the rank is guessed from.
const SIDE: usize = 80;
/// The last term must stand this far above what is left.
const GAP: f64 = 8.0;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (rows, columns) = evidence.matrix()?;
    // Errors in a few lines have a low rank whatever their cause.
    if evidence.count < evidence.len - evidence.len / 4 || evidence.scan.totals.non_finite > 0 {
        return None;
    }
    let mut matrices = (0..evidence.len).step_by(rows * columns).map(|start| Matrix { evidence, start, rows, columns });
    let rank = matrices.try_fold(0, |highest, matrix| Some(matrix.rank_of_errors()?.max(highest)))?;

    // A term that is missing runs against the reference, and one that is counted twice runs with it.
    let sum = |of: fn(&Pair) -> f64| evidence.sample.iter().map(of).sum::<f64>();
    let fault = match sum(|pair| pair.error() * pair.expected) / sum(|pair| pair.error().powi(2)) {
        ..-0.7 => "missing",
        0.7.. => "counted twice or extra",
        _ => "missing, extra or wrong",
    };
    let terms = if rank == 1 { "1 term of each sum is".to_owned() } else { format!("{rank} terms of each sum are") };
    Some(
        Cause::LowRank { rank }
            .because(format!("the errors form a matrix of rank {rank}: in a matrix product, {terms} {fault}")),
    )
}

struct Matrix<'a> {
    evidence: &'a Evidence<'a>,
    start: usize,
    rows: usize,
    columns: usize,
}

impl Matrix<'_> {
    fn pair(&self, row: usize, column: usize) -> Pair {
        self.evidence.pair(self.start + row * self.columns + column)
    }

    fn rank_of_errors(&self) -> Option<usize> {
        let spread = |size: usize| (0..SIDE.min(size)).map(|step| step * size / SIDE.min(size)).collect::<Vec<_>>();
        let (rows, columns) = (spread(self.rows), spread(self.columns));
        let sample: Vec<_> =
            rows.iter().flat_map(|&row| columns.iter().map(move |&column| self.pair(row, column))).collect();
        let noise = 2.0
            * sample
                .iter()
                .map(|pair| self.evidence.slack(pair.actual.abs().max(pair.expected.abs())))
                .fold(0.0, f64::max);
        let most = HIGHEST_RANK.min((rows.len().min(columns.len()) / 2).checked_sub(1)?);

        let pivots = eliminate(sample.iter().map(Pair::error).collect(), columns.len(), noise, most)?;
        // Any fault in a product with few terms, or in a smooth field, leaves errors of low rank.
        let expected = sample.iter().map(|pair| pair.expected).collect();
        if pivots.is_empty() || eliminate(expected, columns.len(), noise, pivots.len() + 2).is_some() {
            return None;
        }
        let pivots: Vec<_> = pivots.into_iter().map(|(row, column)| (rows[row], columns[column])).collect();
        self.is_spanned_by(&pivots, GAP * noise).then_some(pivots.len())
    }

    /// Whether every row of errors is a combination of the pivots' rows.
    fn is_spanned_by(&self, pivots: &[(usize, usize)], noise: f64) -> bool {
        let reduce = |row: usize, basis: &[(usize, Vec<f64>)]| {
            let mut errors: Vec<_> = (0..self.columns).map(|column| self.pair(row, column).error()).collect();
            basis.iter().for_each(|(column, pivot_row)| subtract(&mut errors, pivot_row, *column));
            errors
        };
        let mut basis = Vec::new();
        for &(row, column) in pivots {
            basis.push((column, reduce(row, &basis)));
        }
        (0..self.rows).all(|row| reduce(row, &basis).iter().all(|left| left.abs() <= noise))
    }
}

/// The pivots of Gaussian elimination, if at most `most` of them leave only noise, and clearly so.
fn eliminate(mut values: Vec<f64>, columns: usize, noise: f64, most: usize) -> Option<Vec<(usize, usize)>> {
    let (mut pivots, mut last) = (Vec::new(), f64::INFINITY);
    loop {
        let (at, largest) = values.iter().map(|value| value.abs()).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        if largest <= noise {
            return (last > GAP * largest).then_some(pivots);
        }
        if pivots.len() == most {
            return None;
        }
        let pivot_row = values[at - at % columns..][..columns].to_vec();
        values.chunks_mut(columns).for_each(|row| subtract(row, &pivot_row, at % columns));
        pivots.push((at / columns, at % columns));
        last = largest;
    }
}

/// Takes from a row the multiple of `pivot_row` that clears its `column`.
fn subtract(row: &mut [f64], pivot_row: &[f64], column: usize) {
    let multiple = row[column] / pivot_row[column];
    row.iter_mut().zip(pivot_row).for_each(|(value, pivot)| *value -= multiple * pivot);
}

#[test]
fn the_rank_counts_the_missing_terms() {
    use crate::hints::testing::{data, hints, says};
    let values = data(4000);
    let product = |terms: usize| {
        (0..900)
            .map(|at| (0..terms).map(|k| values[at / 30 * 35 + k] * values[2000 + k * 30 + at % 30]).sum())
            .collect::<Vec<f64>>()
    };
    says(hints(&product(32), &product(35), &[30, 30]), "rank 3: in a matrix product, 3 terms of each sum are missing");
}
