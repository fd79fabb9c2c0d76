//! The decision on whether a square table has names above it and beside it.
//!
//! | Names | Evidence |
//! |---|---|
//! | Above | The first row has text past its first cell; or there is one row more than there are columns; or its numbers are those of the first column, behind a corner that is no cost |
//! | Beside | The first column is text; or the rows are one cell longer than they are many, and names above or rising numbers show why |
//!
//! Where the corner and the diagonal are both empty, a symmetric table looks as if it had numbers for names. That is an
//! error unless those count up.

use std::borrow::Cow;

use crate::cells::numbers::is_number;
use crate::cells::rows::{Row, Rows};
use crate::error::ensure;
use crate::text::Lines;
use crate::{Delimiter, Error, Options, Result, Setting, vocabulary};

/// A name and its line.
type Name<'a> = (usize, Cow<'a, str>);

pub(super) struct Frame<'a> {
    pub(super) nodes: usize,
    pub(super) names_above: Option<Vec<Name<'a>>>,
    pub(super) names_beside: bool,
    /// The first cell of each row of costs.
    pub(super) first_cells: Vec<Name<'a>>,
    /// Those rows.
    pub(super) body: Rows<'a>,
}

/// All that is kept of a row, since a table's cells take many times its text.
struct Outline<'a> {
    /// The text from this row on.
    start: Rows<'a>,
    first: Name<'a>,
    extent: usize,
    width: usize,
}

impl<'a> Frame<'a> {
    pub(super) fn decide(lines: &Lines<'a>, delimiter: Delimiter, options: &Options) -> Result<Self> {
        let rows = Rows::new(lines.clone(), delimiter);
        let filled = outline(rows.clone(), options)?;
        let frame = Self::around(&filled, delimiter, options);
        if frame
            .as_ref()
            .is_ok_and(|frame| frame.names_beside && !frame.first_cells.iter().any(|(_, cell)| is_number(cell)))
        {
            return frame;
        }
        // Without names beside it, a row of bare delimiters may be a node that no edge leaves.
        let all = outline(rows.keeping_bare_rows(), options)?;
        let with_bare_rows = Self::around(&all, delimiter, options);
        let fills_the_width = |frame: &Self| !frame.names_beside && all.iter().all(|row| row.width == frame.nodes);
        if all.len() > filled.len() && with_bare_rows.as_ref().is_ok_and(fills_the_width) {
            with_bare_rows
        } else {
            frame
        }
    }

    fn around(mut rows: &[Outline<'a>], delimiter: Delimiter, options: &Options) -> Result<Self> {
        let extent = rows.iter().map(|row| row.extent).max().unwrap_or(0);
        let is_text = |cell: &str| !is_cost(cell, options);
        while let [title, rest @ ..] = rows
            && title.extent == 1
            && is_text(&title.first.1)
            && rest.len() >= extent.max(2) - 1
        {
            rows = rest;
        }
        let mut top = rows.first().into_iter().flat_map(|row| row.start.clone().readable());
        let (first, second) = (top.next().unwrap_or_default(), top.next().unwrap_or_default());
        let has_header = match options.header {
            Some(given) => given,
            None => has_names_above(&first, &second, rows, extent, options)?,
        };
        let body = rows.get(usize::from(has_header)..).unwrap_or_default();
        ensure!(!body.is_empty(), "the table has no rows of costs");

        let nodes = body.len();
        let first_cells: Vec<Name> = body.iter().map(|row| row.first.clone()).collect();
        let names_beside = 2 * first_cells.iter().filter(|(_, cell)| is_text(cell)).count() > nodes
            || (extent == nodes + 1 && (has_header || count_up(&first_cells)));
        let width = nodes + usize::from(names_beside);
        let has_corner = names_beside && (first.extent() > nodes || first.cell(0).is_empty());
        let columns = if has_header { first.extent().saturating_sub(has_corner.into()) } else { nodes };
        let widest = body.iter().map(|row| row.width).max().unwrap_or(0);
        if columns != nodes || extent > width || (widest < width && !has_header) {
            let columns = if columns == nodes { extent.saturating_sub(names_beside.into()) } else { columns };
            return Err(Error::invalid(format!(
                "not a square table: it has {nodes} rows of costs and {columns} columns"
            )));
        }
        ensure_whole_rows(body, width, delimiter)?;
        let name_at = |column: usize| (first.line, first.cells[column + usize::from(has_corner)].clone());
        let names_above = has_header.then(|| (0..nodes).map(name_at).collect());
        Ok(Self { nodes, names_above, names_beside, first_cells, body: body[0].start.clone() })
    }

    pub(super) fn describe(&self, delimiter: Delimiter) -> String {
        let names = match (self.names_above.is_some(), self.names_beside) {
            (true, true) => "names above and beside",
            (true, false) => "names above",
            (false, true) => "names beside",
            (false, false) => "no names",
        };
        format!("format: square table, {delimiter}-separated, {names}")
    }
}

fn outline<'a>(mut rows: Rows<'a>, options: &Options) -> Result<Vec<Outline<'a>>> {
    let (mut outlines, mut row) = (Vec::new(), Row::default());
    let mut start = rows.clone();
    while rows.advance(&mut row)? {
        let first = (row.line, row.cells.first().cloned().unwrap_or_default());
        outlines.push(Outline { start, first, extent: row.extent(), width: row.width });
        start = rows.clone();
        options.ensure_fits("this table's rows", [outlines.len() as u64, 4 * size_of::<Outline>() as u64])?;
    }
    Ok(outlines)
}

/// Whether a cell may stand among the costs.
pub(super) fn is_cost(cell: &str, options: &Options) -> bool {
    cell.is_empty() || is_number(cell) || options.is_missing(cell) || vocabulary::suggests_no_value(cell)
}

fn has_names_above(first: &Row, second: &Row, rows: &[Outline], extent: usize, options: &Options) -> Result<bool> {
    let has_text = |row: &Row| row.cells.iter().skip(1).any(|cell| !is_cost(cell, options));
    let texts = first.cells.iter().skip(1).filter(|cell| !is_cost(cell, options)).count();
    if 2 * texts >= first.extent().max(2) - 1 || (texts > 0 && !has_text(second) && first.cell(0).is_empty()) {
        return Ok(true);
    }
    let later: Vec<Name> = rows.iter().skip(1).map(|row| row.first.clone()).collect();
    let mut above: Vec<&str> = first.cells[..first.extent()].iter().map(|cell| &**cell).collect();
    if rows.len() == extent + 1 && first.filled() == extent && rows.iter().all(|row| row.width <= extent) {
        return Ok(true);
    }
    let corner = if above.len() > later.len() { above.remove(0) } else { "" };
    let mut beside: Vec<&str> = later.iter().map(|(_, cell)| &**cell).collect();
    above.sort_unstable();
    beside.sort_unstable();
    if above != beside || is_number(corner) || above.array_windows().any(|[a, b]| a == b) || above.contains(&"") {
        return Ok(false);
    }
    if !is_cost(corner, options) || second.cell(1) != corner || count_up(&later) {
        return Ok(true);
    }
    Err(Error::ambiguous("the first row and column have the same numbers, which could be names or costs")
        .remedy("for names", [Setting::Header])
        .remedy("for costs", [Setting::NoHeader]))
}

/// Whether names are 0, 1, 2 or 1, 2, 3 and so on.
fn count_up(names: &[Name]) -> bool {
    (0..2).any(|first| names.iter().zip(first..).all(|((_, name), number)| name.parse::<usize>() == Ok(number)))
}

/// A triangle's rows may stop at the diagonal. Any other short row has lost a cell, which shifts those after it.
fn ensure_whole_rows(body: &[Outline], width: usize, delimiter: Delimiter) -> Result<()> {
    let is_lower_triangle = body.array_windows().all(|[row, next]| row.width + 1 == next.width);
    let Some(short) = body.iter().find(|row| row.width < width).filter(|_| !is_lower_triangle) else { return Ok(()) };
    let advice = if delimiter == Delimiter::Space { "write inf for no edge" } else { "keep an empty cell's delimiter" };
    Err(Error::invalid(format!("{} cells where the table has {width}; {advice}", short.width)).on_line(short.first.0))
}
