//! The whole result, or each row, comes too early or too late.

use super::source::{FULL_CHECKS, holds, is_telling, shrinks_errors};
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;

/// The furthest shift that is looked for.
const FURTHEST_SHIFT: usize = 1 << 18;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let columns = evidence.shape.columns();
    if let Some(by) = shift_within(evidence, evidence.len) {
        let whole_rows = columns > 1 && by.unsigned_abs().is_multiple_of(columns);
        let rows = if whole_rows { format!(", or {} in rows", by / columns as isize) } else { String::new() };
        return Some(describe_shift(by, "actual", &rows));
    }
    let by = Some(columns).filter(|&columns| columns < evidence.len).and_then(|row| shift_within(evidence, row))?;
    Some(describe_shift(by, "each row", ""))
}

fn describe_shift(by: isize, what: &str, aside: &str) -> Hint {
    let (sign, distance) = (if by > 0 { '-' } else { '+' }, by.unsigned_abs());
    Cause::Shift { by }.because(format!("{what} is shifted by {by}{aside}: actual[i] is expected[i {sign} {distance}]"))
}

/// The shortest shift that fits every stretch of `period` elements. What was shifted in at the ends may be anything.
fn shift_within(evidence: &Evidence, period: usize) -> Option<isize> {
    let source = |by: isize| {
        move |index: usize| {
            let within = if index < period { index } else { index % period };
            within.checked_add_signed(-by).filter(|&within| within < period)?;
            index.checked_add_signed(-by)
        }
    };
    let shifts = (1..=FURTHEST_SHIFT.min(period / 2) as isize).flat_map(|distance| [distance, -distance]);
    let probes = || evidence.probes.iter().copied();
    let likely =
        shifts.filter(|&by| holds(evidence, probes(), source(by)) && probes().any(|at| source(by)(at).is_some()));
    let is_shown = |by: isize| is_telling(evidence, source(by)) && shrinks_errors(evidence, source(by));
    likely.take(FULL_CHECKS).find(|&by| is_shown(by) && holds(evidence, 0..evidence.len, source(by)))
}
