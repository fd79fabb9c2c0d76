//! The decision on where a table has its names.
//!
//! | Evidence, in order | Names |
//! |---|---|
//! | One of the first rows ends in the names that one of the first three columns, or the last, has below it | The same above and beside |
//! | The first row has text, or numbers behind a corner that is no cost, and the first column is no cost | Origins beside, destinations above |
//! | The first row has text, or there is one row more than there are columns | Above |
//! | The first column is text; or the rows are one cell longer than they are many, and rising numbers or the diagonal show why | Beside |
//!
//! Where the corner and the diagonal are both empty, a symmetric table looks as if it had numbers for names. That is an
//! error unless those count up. Titles, a row of units, and totals below and to the right are left out.

use std::borrow::Cow;
use std::collections::HashMap;

use super::outline::{MAX_LABELS, Outline, is_cost, is_idle};
use crate::cells::numbers::is_number;
use crate::cells::rows::{Row, Rows};
use crate::error::{bail, ensure};
use crate::text::Lines;
use crate::{Delimiter, Error, Options, Result, Setting, vocabulary};

/// The names above must be among this many rows.
const MAX_TOP_ROWS: usize = 30;

pub(super) struct Frame<'a> {
    /// The rows of costs.
    pub(super) body: Vec<Outline<'a>>,
    /// The first column of costs, and how many there are.
    pub(super) first_cost: usize,
    pub(super) columns: usize,
    /// The column that has the rows' names.
    pub(super) label: Option<usize>,
    pub(super) above: Option<Above<'a>>,
}

pub(super) struct Above<'a> {
    pub(super) line: usize,
    pub(super) corner: Cow<'a, str>,
    pub(super) names: Vec<Cow<'a, str>>,
    /// For each column, the row of the same name, if all have one and no row is left over.
    pub(super) rows: Option<Vec<usize>>,
    /// A column of totals or remarks follows.
    pub(super) has_spare_column: bool,
}

impl<'a> Frame<'a> {
    /// Looks at no more than `most` rows.
    pub(super) fn decide(lines: &Lines<'a>, delimiter: Delimiter, most: usize, options: &Options) -> Result<Self> {
        let rows = Rows::new(lines.clone(), delimiter);
        let filled = Outline::of_rows(rows.clone(), most, options)?;
        let frame = Self::around(&filled, options);
        if frame.as_ref().is_ok_and(|frame| frame.label.is_some() && !frame.beside().any(is_number)) {
            return frame;
        }
        // Without names beside it, a row of bare delimiters may be a node that no edge leaves.
        let all = Outline::of_rows(rows.keeping_bare_rows(), most, options)?;
        let fills_the_width = |frame: &Self| frame.label.is_none() && all.iter().all(|row| row.width == frame.columns);
        let with_bare_rows = (all.len() > filled.len()).then(|| Self::around(&all, options).ok()).flatten();
        with_bare_rows.filter(fills_the_width).map_or(frame, Ok)
    }

    fn around(mut rows: &[Outline<'a>], options: &Options) -> Result<Self> {
        let may_have_names_above = options.header != Some(false);
        for header in (0..rows.len().min(MAX_TOP_ROWS)).filter(|_| may_have_names_above) {
            if let Some(frame) = Self::with_same_names(&rows[header..], options)? {
                return Ok(frame);
            }
        }
        let is_title = |row: &Outline, next: &Outline| {
            let is_above_header = !next.has_numbers && next.filled >= row.filled && next.labels > 1;
            !row.has_numbers
                && row.labels > 0
                && (row.extent == 1 || is_above_header)
                && (row.width < next.width || row.extent < next.extent || is_above_header)
        };
        while let [title, next, ..] = rows
            && is_title(title, next)
        {
            rows = &rows[1..];
        }
        ensure!(!rows.is_empty(), "the table has no rows of costs");
        let (first, extent) = (rows[0].row(), rows.iter().map(|row| row.extent).max().unwrap_or(0));
        if options.header.unwrap_or_else(|| has_names_above(&first, rows, extent, options)) {
            return Self::with_names_above(first, body_of(&rows[1..]));
        }
        let is_one_longer = extent == rows.len() + 1;
        let numbers_the_rows = || {
            count_up(rows.iter().map(|row| &*row.first_cells[0]))
                || rows.iter().take(MAX_TOP_ROWS).enumerate().all(|(index, row)| is_idle(row.row().cell(index + 1)))
        };
        let first_cost = labels(rows).max(usize::from(is_one_longer && numbers_the_rows()));
        let (columns, widest) = (rows.len(), rows.iter().map(|row| row.width).max().unwrap_or(0));
        if extent > first_cost + columns || widest < first_cost + columns {
            bail!(
                "not a square table: it has {columns} rows of costs and {} columns",
                extent.saturating_sub(first_cost)
            );
        }
        Ok(Self { body: rows.to_vec(), first_cost, columns, label: first_cost.checked_sub(1), above: None })
    }

    /// The table under the first of `rows`, if that ends in the names that are beside the others.
    fn with_same_names(rows: &[Outline<'a>], options: &Options) -> Result<Option<Self>> {
        let body = body_of(&rows[1..]);
        if body.is_empty() || !(body.len()..=body.len() + MAX_LABELS + 1).contains(&rows[0].extent) {
            return Ok(None);
        }
        let mut cells = header_cells(rows[0].row());
        let has_spare_column = cells.len() < rows[0].extent;
        let Some(in_corner) = cells.len().checked_sub(body.len()).filter(|&count| count <= MAX_LABELS) else {
            return Ok(None);
        };
        let names = cells.split_off(in_corner);
        // R writes no cell for the corner.
        let first_cost = in_corner.max(1);
        let matching = |label: usize| Some((label, rows_of(&names, body.iter().map(|row| &*row.first_cells[label]))?));
        let Some((label, same)) = (0..first_cost).find_map(matching) else {
            return Ok(Self::with_names_last(&rows[0], body));
        };
        let corner = cells.into_iter().nth(label).unwrap_or_default();
        if options.header.is_none() && names.iter().all(|name| is_number(name)) {
            if is_number(&corner) || (in_corner == 0 && body.iter().all(|row| row.width <= body.len())) {
                return Ok(None);
            }
            if is_cost(&corner, options)
                && body[0].first_cells[1] == corner
                && !count_up(names.iter().map(|name| &**name))
            {
                return Err(Error::ambiguous(
                    "the first row and column have the same numbers, which could be names or costs",
                )
                .remedy("for names", [Setting::Header])
                .remedy("for costs", [Setting::NoHeader]));
            }
        }
        let (columns, above) =
            (names.len(), Above { line: rows[0].line, corner, names, rows: Some(same), has_spare_column });
        Ok(Some(Self { body: body.to_vec(), first_cost, columns, label: Some(label), above: Some(above) }))
    }

    fn with_names_last(header: &Outline<'a>, body: &[Outline<'a>]) -> Option<Self> {
        let (mut names, columns) = (header.row().cells, body.len());
        let corner = names.drain(columns.min(names.len())..).next().unwrap_or_default();
        let are_words = body.iter().all(|row| row.extent == columns + 1 && !is_number(&row.last_cell));
        let same =
            rows_of(&names, body.iter().map(|row| &*row.last_cell)).filter(|_| are_words && names.len() == columns)?;
        let above = Above { line: header.line, corner, names, rows: Some(same), has_spare_column: true };
        Some(Self { body: body.to_vec(), first_cost: 0, columns, label: Some(columns), above: Some(above) })
    }

    fn with_names_above(header: Row<'a>, body: &[Outline<'a>]) -> Result<Self> {
        ensure!(!body.is_empty(), "the table has no rows of costs");
        let (line, gap, extent) = (header.line, header.leading_gap(), header.extent());
        let has_numbers_beside_text = is_number(header.cell(1)) && !is_number(header.cell(0));
        let mut names = header_cells(header);
        let has_spare_column = names.len() < extent;
        let is_square = names.len() == body.len() && body.iter().all(|row| row.extent <= extent);
        let first_cost = labels(body).max(gap.min(MAX_LABELS)).max(usize::from(!is_square || has_numbers_beside_text));
        let lacks_corner = gap == 0
            && body.iter().all(|row| row.width == extent + first_cost)
            && body.iter().any(|row| row.extent > extent);
        let corners: Vec<Cow<str>> =
            names.drain(..if lacks_corner { 0 } else { first_cost.min(names.len()) }).collect();
        ensure!(!names.is_empty(), "the table has no columns of costs");
        // Of an id and a name, the destinations may be called by either.
        let known = |&label: &usize| {
            body.iter().filter(|row| names.contains(&row.first_cells[label])).take(MAX_TOP_ROWS).count()
        };
        let label = (0..first_cost).max_by_key(|label| if first_cost > 1 { known(label) } else { 0 });
        let corner = label.and_then(|label| corners.into_iter().nth(label)).unwrap_or_default();
        let (columns, above) = (names.len(), Above { line, corner, names, rows: None, has_spare_column });
        Ok(Self { body: body.to_vec(), first_cost, columns, label, above: Some(above) })
    }

    /// The rows' names, if they have any.
    pub(super) fn beside(&self) -> impl Iterator<Item = &str> + Clone {
        let is_first = |&label: &usize| label < self.first_cost;
        let label = self.label.filter(is_first);
        self.body
            .iter()
            .filter(|_| self.label.is_some())
            .map(move |row| &**label.map_or(&row.last_cell, |at| &row.first_cells[at]))
    }

    /// The names above, if the rows have other names.
    pub(super) fn destinations(&self) -> Option<&Above<'a>> {
        self.above.as_ref().filter(|above| self.label.is_some() && above.rows.is_none())
    }

    /// A triangle's rows may stop at the diagonal. Any other short row has lost a cell, which shifts those after it.
    pub(super) fn ensure_whole_rows(&self, delimiter: Delimiter) -> Result<()> {
        let width = self.first_cost + self.columns;
        let is_lower_triangle =
            self.body.len() > 1 && self.body.array_windows().all(|[row, next]| row.width + 1 == next.width);
        let Some(short) = self.body.iter().find(|row| row.width < width).filter(|_| !is_lower_triangle) else {
            return Ok(());
        };
        let advice =
            if delimiter == Delimiter::Space { "write inf for no edge" } else { "keep an empty cell's delimiter" };
        Err(Error::invalid(format!("{} cells where the table has {width}; {advice}", short.width)).on_line(short.line))
    }

    pub(super) fn describe(&self, delimiter: Delimiter) -> String {
        let (shape, names) = match (&self.above, self.label) {
            _ if self.destinations().is_some() => ("table", "origins beside and destinations above"),
            (Some(_), Some(_)) => ("square table", "names above and beside"),
            (Some(_), None) => ("square table", "names above"),
            (None, Some(_)) => ("square table", "names beside"),
            (None, None) => ("square table", "no names"),
        };
        let column =
            self.label.filter(|_| self.first_cost > 1).map(|label| format!(", the rows' in column {}", label + 1));
        format!("format: {shape}, {delimiter}-separated, {names}{}", column.unwrap_or_default())
    }
}

/// The rows under a header, without one of units and one of totals.
fn body_of<'r, 'a>(mut rows: &'r [Outline<'a>]) -> &'r [Outline<'a>] {
    if let [units, later @ ..] = rows
        && units.first_cells[0].is_empty()
        && !units.has_numbers
        && units.extent > 0
        && later.first().is_some_and(|next| !next.first_cells[0].is_empty())
    {
        rows = later;
    }
    match rows {
        [earlier @ .., last] if earlier.len() > 1 && vocabulary::is_total(&last.first_cells[0]) => earlier,
        _ => rows,
    }
}

/// A header's cells, without a last one for totals or remarks.
fn header_cells(header: Row) -> Vec<Cow<str>> {
    let (extent, mut cells) = (header.extent(), header.cells);
    cells.truncate(extent);
    cells.pop_if(|last| extent > 2 && (vocabulary::is_total(last) || vocabulary::is_remark(last)));
    cells
}

/// How many columns of text most rows start with.
fn labels(rows: &[Outline]) -> usize {
    let mut counts: Vec<usize> = rows.iter().map(|row| row.labels).collect();
    counts.sort_unstable();
    counts.get(counts.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}

/// For each name above, the row that has it, if they pair up. R writes `Mill Lane` as `Mill.Lane` there, and `1` as `X1`.
fn rows_of<'n>(above: &[Cow<str>], beside: impl Iterator<Item = &'n str> + Clone) -> Option<Vec<usize>> {
    let rough = |name: &str| {
        let name = name.strip_prefix('X').filter(|rest| is_number(rest)).unwrap_or(name);
        if is_number(name) { name.trim_end_matches(".0").to_owned() } else { vocabulary::words(name).concat() }
    };
    let pair_up = |key: &dyn Fn(&str) -> String| {
        let mut rows: HashMap<String, usize> = beside.clone().map(key).zip(0..).collect();
        above.iter().map(|name| rows.remove(&key(name)).filter(|_| !name.is_empty())).collect::<Option<Vec<_>>>()
    };
    pair_up(&str::to_owned).or_else(|| pair_up(&rough))
}

fn has_names_above(first: &Row, rows: &[Outline], extent: usize, options: &Options) -> bool {
    let later = &rows[1..];
    let skipped = labels(later).max(1);
    let texts = first.cells.iter().skip(skipped).filter(|cell| !is_cost(cell, options)).count();
    if texts > 0 && (2 * texts + skipped >= first.extent() || first.cell(0).is_empty()) {
        return true;
    }
    let is_filled =
        first.extent() > skipped && first.cells[skipped..first.extent()].iter().all(|cell| !cell.is_empty());
    let has_an_idle_diagonal = |offset: usize| {
        extent <= rows.len() + offset
            && rows.iter().take(MAX_TOP_ROWS).enumerate().all(|(index, row)| is_idle(row.row().cell(index + offset)))
    };
    match first.cell(0) {
        _ if !is_filled || later.is_empty() => false,
        corner if is_number(corner) => rows.len() == extent + 1 && rows.iter().all(|row| row.width <= extent),
        "" => later.iter().all(|row| !row.first_cells[skipped - 1].is_empty()) && !has_an_idle_diagonal(0),
        corner if is_cost(corner, options) => false,
        _ => labels(later) == 0 || extent != rows.len() + skipped,
    }
}

/// Whether names are 0, 1, 2 or 1, 2, 3 and so on.
pub(super) fn count_up<'n>(names: impl Iterator<Item = &'n str> + Clone) -> bool {
    (0..2).any(|first| names.clone().zip(first..).all(|(name, number)| name.parse::<usize>() == Ok(number)))
}
