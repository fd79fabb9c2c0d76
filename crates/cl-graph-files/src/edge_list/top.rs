//! The decision on which rows are titles, which is the header, and where the edges start.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | The first row is one cell short, above rising row names, as R writes | A header, without a name for those |
//! | A row has the names that the options use, or words such as `from` and `to` | A header; an error if they may be names, as `West End` is |
//! | The first row is `0,1,2`, as pandas writes | A header above row names or named nodes; otherwise an error |
//! | A row has text where the edges have numbers | An edge if that is `n/a` or the like, or if its nodes come again; otherwise a header, or an error if its cells look like the edges' |
//! | A row has a word such as `cost`, and its nodes never come again | A header |
//! | The comment above the first edge names each column | A header |
//! | None of these | No header; an error if the first edge's nodes never come again and it is unlike the others |
//!
//! Rows above are titles, or an error if one could be an edge. A row of units under the header is skipped.

use super::layout::Layout;
use super::opening::{MAX_TOP_ROWS, Opening};
use crate::cells::numbers::{is_amount, is_number};
use crate::cells::rows::{COMMENT_MARKS, Row, Rows};
use crate::text::Lines;
use crate::{Delimiter, Error, Options, Result, vocabulary};

pub(super) fn decide<'a>(lines: &Lines<'a>, delimiter: Delimiter, options: &Options) -> Result<Layout<'a>> {
    let reader = Rows::new(lines.clone(), delimiter);
    let rows: Vec<Row> = reader.clone().sample().flatten().collect();
    // Every edge's source may start as a comment does.
    let is_only_a_header = rows.len() <= 1 && rows.iter().all(|row| !row.cells.iter().any(|cell| is_number(cell)));
    let is_name = |cell: &str| cell.trim_start_matches(COMMENT_MARKS).starts_with(|first: char| !first.is_whitespace());
    let marked = reader.clone().keeping_comments().sample().flatten().filter(|row| {
        !row.is_comment
            || (is_name(row.cell(0)) && row.filled() > 1 && rows.iter().all(|header| header.line < row.line))
    });
    let with_marked: Vec<Row> =
        if is_only_a_header && options.comments != Some(true) { marked.collect() } else { Vec::new() };
    lay_out(if with_marked.len() > rows.len() { with_marked } else { rows }, reader, delimiter, options)
}

/// `rows` are the first that `reader` gives.
fn lay_out<'a>(
    mut rows: Vec<Row<'a>>,
    mut reader: Rows<'a>,
    delimiter: Delimiter,
    options: &Options,
) -> Result<Layout<'a>> {
    drop_units_and_totals(&mut rows);
    if options.header != Some(false) {
        make_room_for_row_names(&mut rows);
    }
    let Some(opening) = Opening::new(&rows, delimiter, options) else { return Err(no_edges(reader, "no edges")) };
    let (start, has_header) = opening.first_edge();
    if start == rows.len() {
        return Err(no_edges(reader, "a header and no edges"));
    }

    let mut header = has_header.then(|| rows[start - 1].clone());
    let width = match &header {
        Some(header) if delimiter != Delimiter::Space => header.cells.len(),
        _ => opening.width,
    };
    // Between blanks, a name of two words cannot be told from two names.
    if let Some(header) = header.as_mut().filter(|header| header.cells.len() != width) {
        header.cells.clear();
    }
    if start == 0 && options.header != Some(false) && !rows[0].is_comment && reader.advance(&mut Row::default())? {
        header = reader.last_comment.and_then(|comment| opening.commented_header(comment));
    }
    let titles = start - usize::from(has_header);
    let mut doubt_about_first_edge = None;
    if options.header.is_none() {
        opening.ensure_are_titles(titles)?;
        match header {
            Some(_) if has_header => opening.ensure_is_header(start - 1)?,
            Some(_) => {}
            None => doubt_about_first_edge = opening.doubt_about_first_edge(start)?,
        }
    }
    rows.drain(..start);
    Ok(Layout { delimiter, header, sample: rows, titles, width, doubt_about_first_edge })
}

/// Takes out the rows that would give a wrong picture of the columns. The reader skips those below the edges itself.
fn drop_units_and_totals(rows: &mut Vec<Row>) {
    let has_numbers = |row: &Row| row.cells.iter().any(|cell| is_number(cell));
    let is_unit = |cell: &str| cell == "-" || cell.starts_with(['(', '[']) || vocabulary::is_unit(cell);
    let is_under_header = |[header, row, edge]: &[Row; 3]| {
        let mut over_numbers = (0..row.extent()).filter(|&column| !row.cell(column).is_empty());
        let is_in_brackets =
            row.cells.iter().all(|cell| cell.is_empty() || (is_unit(cell) && !cell.starts_with(char::is_uppercase)));
        let lacks_ends = row.filled() + 2 <= header.filled()
            && over_numbers.all(|column| is_amount(edge.cell(column)) || is_number(edge.cell(column)));
        !has_numbers(header)
            && !has_numbers(row)
            && header.filled() > 2
            && has_numbers(edge)
            && (lacks_ends || is_in_brackets)
    };
    if let Some(header) = rows.array_windows().take(MAX_TOP_ROWS).position(is_under_header) {
        rows.remove(header + 1);
    }
    let width = rows.iter().map(Row::filled).max().unwrap_or(0);
    let is_total = |row: &Row| row.filled() < width && row.cells.iter().any(|cell| vocabulary::suggests_total(cell));
    while rows.len() > 1 && rows.last().is_some_and(|last| last.is_footnote() || is_total(last)) {
        rows.pop();
    }
}

/// A row that cannot be split is the better explanation.
fn no_edges(mut rows: Rows, what: &str) -> Error {
    loop {
        match rows.advance(&mut Row::default()) {
            Ok(true) => {}
            Ok(false) => return Error::invalid(format!("the file has {what}")),
            Err(error) => return error,
        }
    }
}

/// R's `write.table` gives the column of row names no cell in the header.
fn make_room_for_row_names(rows: &mut [Row]) {
    let Some(index) = rows.iter().position(|row| row.filled() >= 2) else { return };
    let [header, edges @ ..] = &mut rows[index..] else { return };
    let numbers: Option<Vec<u64>> = edges.iter().map(|row| row.cell(0).parse().ok()).collect();
    let rise = numbers.is_some_and(|numbers| !numbers.is_empty() && numbers.is_sorted_by(|a, b| a < b));
    // Without quotes, `1,2,3,5` under `from,to,km` may as well have a decimal comma.
    let stands_out = |row: &Row| (header.starts_quoted && row.starts_quoted) || !is_number(row.cell(1));
    let is_one_longer = |row: &Row| row.cells.len() == header.cells.len() + 1;
    let ends_in_a_name = !header.cells.last().is_some_and(|cell| is_number(cell));
    // `from to` above `1 A 5` lacks a name for the costs instead.
    let has_names_for_all =
        header.cells.len() > 2 || edges.iter().all(|row| is_number(row.cell(1)) == is_number(row.cell(2)));
    // `from,to,km` above `1,B,5,closed` lacks one for a remark.
    let ends_in_a_remark = |row: &Row| {
        !row.starts_quoted && matches!(&row.cells[..], [.., cost, last] if is_number(cost) && !is_number(last))
    };
    if rise
        && !edges.iter().all(ends_in_a_remark)
        && ends_in_a_name
        && has_names_for_all
        && edges.iter().all(|row| is_one_longer(row) && stands_out(row))
    {
        header.cells.insert(0, "".into());
    }
}
