//! Guesses the rows of a matrix that was compared without its shape.

use super::spots::Spots;
use crate::Shape;

/// The fewest rows and columns that are guessed.
const SMALLEST: usize = 4;
/// How many runs of mismatches the guess is made from.
const RUNS: usize = 512;

/// The shape under which runs of mismatches most often start or end just below another's start or end.
pub(super) fn guess(spots: &Spots) -> Option<Shape> {
    let (len, set) = (spots.len, spots.set);
    if spots.matrix().is_some() {
        return None;
    }
    let runs: Vec<_> = set.runs().take(RUNS).collect();
    let changes_at = |index: usize| index < len && set.contains(index - 1) != set.contains(index);
    let aligned = |columns: usize| {
        runs.iter().flat_map(|run| [run.start, run.end]).filter(|edge| changes_at(edge + columns)).count()
    };
    let divisors = (SMALLEST..=len.isqrt()).filter(|&divisor| len.is_multiple_of(divisor));
    let widths = divisors.flat_map(|divisor| [divisor, len / divisor]);
    let columns = widths.max_by_key(|&columns| (aligned(columns), std::cmp::Reverse(columns)))?;
    (runs.len() >= SMALLEST && aligned(columns) >= runs.len()).then(|| Shape::new(&[len / columns, columns]))
}

#[test]
fn a_border_without_a_shape() {
    use crate::hints::testing::{says, spoiled};
    let hints = spoiled(&[40 * 50], |_, at| at / 50 % 39 == 0 || at % 50 % 49 == 0);
    says(hints, "read as a matrix of 40 x 50, the errors lie only in the border");
}
