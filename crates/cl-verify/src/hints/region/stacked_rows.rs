//! The errors lie in certain rows of a batch, which differ from one matrix to the next.

use super::lines::Lines;
use super::spots::{Region, Spots};
use crate::hints::cause::Cause;
use crate::index_set::IndexSet;

/// The nats that it costs to ignore the batch, so that rows that every matrix shares are preferred.
const UNBATCHED: f64 = 4.0;

pub(super) fn find(spots: &Spots) -> Option<Region> {
    let &[_, .., _, columns] = &spots.evidence.sizes[..] else { return None };
    let hit: IndexSet = spots.places().map(|(row, _)| row).collect();
    let lines =
        Lines::cheapest(Lines::candidates(&hit, spots.len / columns), |rows| spots.cost_within(rows * columns))?;
    let place = format!("{}, counted through the batch", lines.name("row"));
    // Among many wrong rows, a few are right by chance.
    (8 * lines.size <= 7 * lines.of)
        .then(|| spots.only(Cause::Rows, place, "", lines.size * columns, lines.cost + UNBATCHED))
}

#[test]
fn rows_of_a_batch() {
    use crate::hints::testing::{says, spoiled};
    says(spoiled(&[4, 10, 30], |row, _| [3, 17, 38].contains(&row)), "rows 3, 17, 38, counted through the batch");
}
