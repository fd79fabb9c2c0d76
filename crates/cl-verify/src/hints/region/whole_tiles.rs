//! The errors fill some square tiles, wherever those lie.

use super::spots::{Region, Spots, cost_of_choosing, cost_of_number, is_mostly};
use crate::hints::cause::Cause;
use crate::index_set::IndexSet;

/// The side of the smallest tile that is tried.
const SMALLEST: usize = 4;
const LISTED: usize = 4;

pub(super) fn find(spots: &Spots) -> Option<Region> {
    let (rows, columns) = spots.matrix()?;
    let matrices = spots.len / (rows * columns);
    let mut side = SMALLEST;
    let mut hit = Tiling { rows, columns, side }.tiles_of(spots.places());
    let mut best: Option<Region> = None;
    while side < rows.min(columns) {
        let tiling = Tiling { rows, columns, side };
        let corners = || hit.iter().map(|tile| tiling.corner(tile));
        let size = corners().map(|(row, column)| side.min(rows - row % rows) * side.min(columns - column)).sum();
        let is_filled = |(row, column): (usize, usize)| {
            let diagonal = 0..side.min(rows - row % rows).min(columns - column);
            2 * diagonal.clone().filter(|step| spots.set.contains((row + step) * columns + column + step)).count()
                >= diagonal.len()
        };
        if !(is_mostly(spots.count, size) && corners().all(is_filled)) {
            break;
        }
        let (count, all) = (hit.count(), matrices * rows.div_ceil(side) * columns.div_ceil(side));
        let listed: Vec<_> = corners()
            .take(LISTED)
            .map(|(row, column)| format!("{:?}", spots.evidence.shape.coordinates(row * columns + column)))
            .collect();
        let more = if count > LISTED { " and more" } else { "" };
        let place = format!("{count} of the {all} tiles of {side} x {side}, at {}{more}", listed.join(", "));
        let region =
            spots.only(Cause::Block, place, "", size, 8.0 + cost_of_number(count) + cost_of_choosing(all, count));
        best = best.filter(|best| best.gain > region.gain).or(Some(region));
        side *= 2;
        hit = Tiling { rows, columns, side }.tiles_of(corners());
    }
    best
}

/// Tiles over each matrix of a batch. Rows are counted through the whole batch.
struct Tiling {
    rows: usize,
    columns: usize,
    /// A tile's height and width, a power of two.
    side: usize,
}

impl Tiling {
    fn tiles_of(&self, places: impl Iterator<Item = (usize, usize)>) -> IndexSet {
        let (down, across) = (self.rows.div_ceil(self.side), self.columns.div_ceil(self.side));
        let (mut current_row, mut first_tile) = (0, 0);
        let tile = |(row, column): (usize, usize)| {
            if row != current_row {
                (current_row, first_tile) = (row, (row / self.rows * down + row % self.rows / self.side) * across);
            }
            first_tile + (column >> self.side.trailing_zeros())
        };
        places.map(tile).collect()
    }

    fn corner(&self, tile: usize) -> (usize, usize) {
        let (down, across) = (self.rows.div_ceil(self.side), self.columns.div_ceil(self.side));
        (tile / across / down * self.rows + tile / across % down * self.side, tile % across * self.side)
    }
}

#[test]
fn scattered_tiles() {
    use crate::hints::testing::{says, spoiled};
    let hints = spoiled(&[64, 60], |row, column| [(0, 3), (2, 1), (3, 2)].contains(&(row / 16, column / 16)));
    says(hints, "3 of the 16 tiles of 16 x 16, at [0, 48], [32, 16], [48, 32]");
}
