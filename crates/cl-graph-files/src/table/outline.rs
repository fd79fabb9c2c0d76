//! What is kept of a table's rows while its shape is judged, since all their cells take many times its text.

use std::borrow::Cow;

use crate::cells::numbers::is_number;
use crate::cells::rows::{COMMENT_MARKS, Row, Rows};
use crate::{Options, Result, vocabulary};

/// A table has no more columns of labels than this.
pub(super) const MAX_LABELS: usize = 3;

#[derive(Clone)]
pub(super) struct Outline<'a> {
    /// The text from this row on.
    start: Rows<'a>,
    pub(super) line: usize,
    pub(super) first_cells: [Cow<'a, str>; MAX_LABELS],
    pub(super) last_cell: Cow<'a, str>,
    /// How many of the first cells come up to the last that is text.
    pub(super) labels: usize,
    pub(super) has_numbers: bool,
    pub(super) filled: usize,
    pub(super) extent: usize,
    pub(super) width: usize,
}

impl<'a> Outline<'a> {
    /// The first `most` rows, without the footnotes below them.
    pub(super) fn of_rows(rows: Rows<'a>, most: usize, options: &Options) -> Result<Vec<Self>> {
        let (mut rows, mut row) = (rows.keeping_comments(), Row::default());
        let (mut outlines, mut start, mut without_footnotes) = (Vec::<Self>::new(), rows.clone(), 0);
        while outlines.len() < most && rows.advance(&mut row)? {
            let start = std::mem::replace(&mut start, rows.clone());
            // A row such as `#1,0,5` belongs to the table if it is as wide as the one above.
            let has_a_name =
                || row.cell(0).trim_start_matches(COMMENT_MARKS).starts_with(|first: char| !first.is_whitespace());
            let fits = || outlines.last().is_some_and(|above| above.width == row.width) && row.width > 1;
            if row.is_comment && !(options.comments != Some(true) && has_a_name() && fits()) {
                continue;
            }
            let first_cells = std::array::from_fn(|column| row.cells.get(column).cloned().unwrap_or_default());
            let labels =
                first_cells.iter().rposition(|cell: &Cow<str>| !is_cost(cell, options)).map_or(0, |last| last + 1);
            let has_numbers = row.cells.iter().any(|cell| is_number(cell));
            outlines.push(Self {
                start,
                line: row.line,
                first_cells,
                last_cell: row.cells.iter().rfind(|cell| !cell.is_empty()).cloned().unwrap_or_default(),
                labels,
                has_numbers,
                filled: row.filled(),
                extent: row.extent(),
                width: row.width,
            });
            if !row.is_footnote() {
                without_footnotes = outlines.len();
            }
            options.ensure_fits("this table's rows", [outlines.len() as u64, 4 * size_of::<Self>() as u64])?;
        }
        outlines.truncate(without_footnotes);
        Ok(outlines)
    }

    /// Splits the whole row again.
    pub(super) fn row(&self) -> Row<'a> {
        self.start.clone().readable().next().unwrap_or_default()
    }
}

/// Whether a cell may stand among the costs.
pub(super) fn is_cost(cell: &str, options: &Options) -> bool {
    cell.is_empty() || is_number(cell) || options.is_missing(cell) || vocabulary::suggests_no_value(cell)
}

/// Whether a cell says that there is nothing to travel, as those on a diagonal do.
pub(super) fn is_idle(cell: &str) -> bool {
    !is_number(cell) || cell.replace(',', ".").parse().is_ok_and(|cost: f64| cost == 0.0 || cost.is_infinite())
}
