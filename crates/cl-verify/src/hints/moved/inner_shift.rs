//! A shift by a few rows and columns that holds only away from the borders, as in a stencil that is off centre.

use super::source::explains;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;

/// The furthest shift along an axis, and the widest border.
const REACH: isize = 4;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let (rows, columns) = evidence.matrix().unwrap_or((1, evidence.len));
    let steps = |size: usize| (-REACH..=REACH).filter(move |step| 2 * step.unsigned_abs() < size);
    let mut shifts = steps(rows).flat_map(|down| steps(columns).map(move |across| (down, across)));
    let (down, across) = shifts.find(|&(down, across)| {
        let source = |index: usize| {
            let row = index / columns;
            let inside = stays_inside(row % rows, down, rows) && stays_inside(index - row * columns, across, columns);
            inside.then(|| index.wrapping_add_signed(-down * columns as isize - across))
        };
        (down, across) != (0, 0) && explains(evidence, source)
    })?;
    let term = |name: char, by: isize| match by {
        0 => name.to_string(),
        _ => format!("{name} {} {}", if by > 0 { '-' } else { '+' }, by.abs()),
    };
    let relation = match rows {
        1 => format!("actual[i] is expected[{}]", term('i', across)),
        _ => format!("actual[r, c] is expected[{}, {}]", term('r', down), term('c', across)),
    };
    let by = down * columns as isize + across;
    Some(Cause::Shift { by }.because(format!("away from the borders, actual is shifted: {relation}")))
}

/// Whether a position, and the one that it was shifted from, both keep clear of the border.
fn stays_inside(position: usize, by: isize, size: usize) -> bool {
    let border = (size / 8).min(REACH as usize);
    let inside = border..size - border;
    inside.contains(&position) && inside.contains(&position.wrapping_add_signed(-by))
}

#[test]
fn a_diagonal_shift_with_clamped_edges() {
    use crate::hints::testing::{moved, says};
    let source = |index: usize| (index / 30 + 1).min(19) * 30 + (index % 30).saturating_sub(1);
    says(moved(&[20, 30], source), "actual[r, c] is expected[r + 1, c - 1]");
}
