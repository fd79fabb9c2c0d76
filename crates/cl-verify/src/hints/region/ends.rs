//! Only the start or the end of the data is wrong, or the end of each row.

use super::spots::{Region, Spots};
use crate::hints::cause::Cause;

/// A looser [`Spots::COINCIDENCE`] for the commonest faults: a few elements at an end, or what whole blocks leave over.
const EXPECTED_COINCIDENCE: f64 = 0.02;
/// The narrowest block that is worth naming.
const LEAST_BLOCK: usize = 4;

pub(super) fn head(spots: &Spots) -> Option<Region> {
    let (span, columns) = (spots.set.span(), spots.evidence.columns());
    let len = span.end;
    let coincidence = if len < LEAST_BLOCK { EXPECTED_COINCIDENCE } else { Spots::COINCIDENCE };
    // Whole rows are left to `grid`, which names them as rows.
    if span.start > len / 4 || len.is_multiple_of(columns) || !spots.fill(len, coincidence) {
        return None;
    }
    let message = format!("only the start is wrong, the first {len} of {} elements", spots.len);
    Some(spots.region(Cause::Head { len }.because(message), len, 0.0))
}

pub(super) fn tail(spots: &Spots) -> Option<Region> {
    let in_each_row = || {
        let in_column = spots.counts.last()?;
        let wrong = in_column.iter().position(|&count| count > 0)?..in_column.iter().rposition(|&count| count > 0)? + 1;
        tail_of_each(spots, in_column.len(), wrong)
    };
    tail_of_each(spots, spots.len, spots.set.span()).or_else(in_each_row)
}

/// `wrong` spans the spots' positions within each stretch of `period` elements.
fn tail_of_each(spots: &Spots, period: usize, wrong: std::ops::Range<usize>) -> Option<Region> {
    // Where nearly everything is wrong, the first few elements may be right by chance.
    let least = if period == spots.len { LEAST_BLOCK.min(spots.evidence.columns()) } else { 1 };
    let start = Some(wrong.start).filter(|&start| start >= least)?;
    let (len, columns) = (period - start, spots.evidence.columns());
    let size = len * (spots.len / period);
    let block = Some(1usize << start.trailing_zeros()).filter(|&block| block > len && block >= LEAST_BLOCK);
    let coincidence = if block.is_some() || len < LEAST_BLOCK { EXPECTED_COINCIDENCE } else { Spots::COINCIDENCE };
    if period - wrong.end >= len.div_ceil(4) || !spots.fill(size, coincidence) {
        return None;
    }
    let of = if period == spots.len { "" } else { " of each row" };
    let outermost = spots.evidence.stride(0);
    let aside = match (block, len / columns) {
        _ if start == outermost && period == spots.len && spots.evidence.sizes.len() > 2 => {
            format!(": only index 0 of axis {} is right, so check what changes along it", spots.evidence.axis_number(0))
        }
        _ if start == columns && len > columns => {
            ": only the first row is right, so check what changes between rows, such as a stride or a position"
                .to_owned()
        }
        (_, 1) if len == columns => ": the last row".to_owned(),
        (_, rows) if len.is_multiple_of(columns) => format!(": the last {rows} rows, from row {} on", start / columns),
        _ if len == 1 && columns == 2 => ": the second column, or the imaginary parts".to_owned(),
        (None, _) if len == 1 && period < spots.len => ": the last column".to_owned(),
        (Some(block), _) => format!(": what whole blocks of {block} leave over"),
        (None, _) => String::new(),
    };
    let message = format!("only the tail{of} is wrong, {len} of {period} elements from index {start} on{aside}");
    Some(spots.region(Cause::Tail { len }.because(message), size, 0.0))
}

#[test]
fn the_start_and_the_last_rows() {
    use crate::hints::testing::{says, spoiled};
    says(spoiled(&[500], |_, column| column == 0), "head: only the start is wrong, the first 1 of 500");
    says(spoiled(&[30, 20], |row, _| row >= 27), "the last 3 rows, from row 27 on");
}
