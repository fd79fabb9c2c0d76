//! The errors lie between two diagonals of each matrix, or to one side of one.

use super::spots::{Region, Spots, cost_of_number};
use crate::hints::cause::Cause;

pub(super) fn find(spots: &Spots) -> Option<Region> {
    let (rows, columns) = spots.matrix().filter(|&(rows, columns)| rows.min(columns) > 2)?;
    // A diagonal is numbered by its columns less its rows.
    let (bottom, top) = (1 - rows as isize, columns as isize - 1);
    let (mut low, mut high, mut on_main) = (top, bottom, false);
    let (mut current_row, mut row_of_matrix) = (0, 0);
    for (row, column) in spots.places() {
        if row != current_row {
            (current_row, row_of_matrix) = (row, row % rows);
        }
        let diagonal = column as isize - row_of_matrix as isize;
        (low, high, on_main) = (low.min(diagonal), high.max(diagonal), on_main || diagonal == 0);
    }
    let length = |diagonal: isize| (diagonal - bottom).min(top - diagonal).min(top).min(-bottom) as usize + 1;
    let size = |low: isize, high: isize| (low..=high).map(length).sum::<usize>() * (spots.len / (rows * columns));
    let cost = |diagonal: isize| 2.0 + cost_of_number(diagonal.unsigned_abs());

    let upper = match low {
        0 => "the upper triangle, with the diagonal".to_owned(),
        1 => "the upper triangle, without the diagonal".to_owned(),
        _ => format!("the triangle where column - row is {low} or more"),
    };
    let lower = match high {
        0 => "the lower triangle, with the diagonal".to_owned(),
        -1 => "the lower triangle, without the diagonal".to_owned(),
        _ => format!("the triangle where column - row is {high} or less"),
    };
    let band = match (low, high) {
        (0, 0) => "the diagonal".to_owned(),
        _ if low == high => format!("the diagonal where column - row is {low}"),
        _ => format!("the band where column - row is {low} to {high}"),
    };
    let mut regions = vec![
        (Cause::Triangle, upper, size(low, top), cost(low)),
        (Cause::Triangle, lower, size(bottom, high), cost(high)),
        (Cause::Diagonal, band, size(low, high), cost(low) + cost_of_number(high.abs_diff(low))),
    ];
    if !on_main {
        regions.push((
            Cause::Triangle,
            "the two triangles off the diagonal".to_owned(),
            spots.len - size(0, 0),
            cost(0),
        ));
    }
    // Any cluster lies between some diagonals, so they must be well filled.
    let filled = regions.into_iter().filter(|&(_, _, size, _)| 2 * spots.count > size);
    let regions = filled.map(|(cause, place, size, cost)| spots.only(cause, place, "", size, cost));
    regions.max_by(|a, b| a.gain.total_cmp(&b.gain))
}

#[test]
fn triangles_and_diagonals() {
    use crate::hints::testing::{says, spoiled};
    says(spoiled(&[30, 40], |row, column| column > row), "the upper triangle, without the diagonal");
    says(spoiled(&[2, 30, 30], |row, column| column <= row % 30), "the lower triangle, with the diagonal");
    says(spoiled(&[30, 30], |row, column| column == row + 1), "the diagonal where column - row is 1");
}
