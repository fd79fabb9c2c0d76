//! The error is an offset for each row plus one for each column, as when a bias is added along the wrong axis.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};

/// The fewest rows and columns that show this.
const SMALLEST: usize = 4;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (rows, columns) = evidence.matrix().filter(|&(rows, columns)| rows.min(columns) >= SMALLEST)?;
    let left_and_slack = |pair: Pair| {
        let (corner, column) = (pair.index - pair.index % (rows * columns), pair.index % columns);
        let [in_row, in_column, first] =
            [pair.index - column, corner + column, corner].map(|index| evidence.pair(index));
        let slack: f64 = [pair, in_row, in_column, first]
            .iter()
            .map(|pair| evidence.slack(pair.actual.abs().max(pair.expected.abs())))
            .sum();
        ((pair.error() - in_row.error() - in_column.error() + first.error()).abs(), slack)
    };
    let is_large = evidence.probed().filter(|&pair| pair.error().abs() > 4.0 * left_and_slack(pair).1).count()
        > evidence.probes.len() / 2;
    let fits = |pair: Pair| matches!(left_and_slack(pair), (left, slack) if left <= slack && pair.is_finite());
    (2 * evidence.count > evidence.len && is_large && evidence.all_wrong(fits)).then(|| {
        Cause::Offsets.because("actual is expected plus an offset for each row and another for each column: a bias runs along the wrong axis")
    })
}

#[test]
fn a_bias_along_the_wrong_axis() {
    use crate::hints::testing::{data, planted, says};
    let bias = data(20);
    says(planted(&[20, 20], |at, value| value + bias[at / 20] - bias[at % 20]), "along the wrong axis");
}
