//! The errors have a pattern in memory order, whatever the shape.

use super::grid::{BORDER_ADVICE, PERIOD_ADVICE};
use super::lines::{Form, Lines};
use super::spots::{Region, Spots};
use crate::hints::cause::Cause;

/// More runs than this are no description, unless they are whole blocks.
const MOST_RUNS: usize = 6;
/// How many elements a region must leave out.
const LEAST_CLEAR: usize = 8;
/// The nats that it costs to ignore a shape, so that rows and columns are preferred.
const SHAPELESS: f64 = 8.0;

pub(super) fn find(spots: &Spots) -> Option<Region> {
    let mut candidates = Lines::candidates(spots.set, spots.len);
    candidates.retain(|lines| match lines.form {
        Form::All => false,
        // Where nearly everything is wrong, a few elements may be right by chance.
        _ if spots.len - lines.size < LEAST_CLEAR.max(spots.matrix().map_or(0, |_| spots.len / 8)) => false,
        // A period of one row describes columns, which `grid` names better.
        Form::Periodic { period, .. } => period != spots.evidence.columns(),
        Form::Runs { count, block, .. } => count <= MOST_RUNS || block >= 4,
        // A few lines of a matrix also lie in some stretch, but fill little of it.
        Form::Range(_) | Form::Ends(..) if spots.matrix().is_some() => 10 * spots.count > 9 * lines.size,
        _ => true,
    });
    let lines = Lines::cheapest(candidates, |size| spots.cost_within(size))?;
    let (cause, advice) = match lines.form {
        Form::Periodic { period, .. } => (Cause::Period { period }, PERIOD_ADVICE),
        Form::Ends(..) if lines.border().is_some() => (Cause::Border, BORDER_ADVICE),
        Form::Range(ref range) if range.start == 0 => (Cause::Head { len: range.end }, ""),
        _ => (Cause::Block, ""),
    };
    let cost = lines.cost + if spots.matrix().is_some() { SHAPELESS } else { 0.0 };
    Some(spots.only(cause, lines.name("element"), advice, lines.size, cost))
}

#[test]
fn stretches_and_periods() {
    use crate::hints::testing::{says, spoiled};
    says(spoiled(&[630], |_, at| (500..560).contains(&at)), "block: the errors lie only in elements 500 to 559");
    says(spoiled(&[630], |_, at| at % 629 == 0), "border: the errors lie only in the first and last element");
    says(spoiled(&[5000], |_, at| at % 100 == 7), "element 7 of every 100");
    says(spoiled(&[5000], |_, at| at % 8 != 0), "the last 7 elements of every 8");
    says(spoiled(&[5000], |_, at| [1, 7, 9].contains(&(at / 256))), "in whole blocks of 256");
}
