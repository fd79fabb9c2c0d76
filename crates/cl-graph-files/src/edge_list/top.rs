//! The decision on which rows are titles, which is the header, and where the edges start.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | The first row is one cell short, above rising row names, as R writes | A header, without a name for those |
//! | A row has the names that the options use, or words such as `from` and `to` | A header; a warning if they may be names, as `West End` is |
//! | The first row is `0,1,2`, as pandas writes | A header above row names or named nodes; otherwise an edge, with a warning |
//! | A row has text where the edges have numbers | An edge if that is `n/a` or the like, or if its nodes come again; otherwise a header, with a warning if its cells look like the edges' |
//! | A row has a word such as `cost`, and its nodes never come again | A header |
//! | The comment above the first edge names each column | A header |
//! | None of these | No header; a warning if the first edge's nodes never come again and it is unlike the others, or if it counts the others |
//!
//! Rows above are titles. One that fills every column, or would with another delimiter, gets a warning.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::layout::Layout;
use crate::cells::attributes::are_attributes;
use crate::cells::numbers::{is_amount, is_number, is_numeric};
use crate::cells::rows::{Row, Rows, later_half};
use crate::text::Lines;
use crate::vocabulary::{self, Strength, named_ends, same_name};
use crate::{Delimiter, Error, Names, Options, Result, Setting, Warning, WarningKind, quoted};

/// Titles and header must be among this many rows.
const MAX_TOP_ROWS: usize = 30;

pub(super) fn decide<'a>(
    lines: &Lines<'a>,
    delimiter: Delimiter,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Layout<'a>> {
    let mut reader = Rows::new(lines.clone(), delimiter);
    let mut rows: Vec<Row> = reader.clone().sample().flatten().collect();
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
    if start == 0 && options.header != Some(false) && reader.advance(&mut Row::default())? {
        header = reader.last_comment.and_then(|comment| opening.commented_header(comment));
    }
    let titles = start - usize::from(has_header);
    if options.header.is_none() {
        warnings.extend(opening.doubt_about_titles(titles));
        match header {
            Some(_) if has_header => warnings.extend(opening.doubt_about_header(start - 1)),
            Some(_) => {}
            None => warnings.extend(opening.doubt_about_first_edge(start)),
        }
    }
    rows.drain(..start);
    Ok(Layout { delimiter, header, sample: rows, titles, width })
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
    if rise && ends_in_a_name && has_names_for_all && edges.iter().all(|row| is_one_longer(row) && stands_out(row)) {
        header.cells.insert(0, "".into());
    }
}

/// A file's first rows, and what those that are surely edges look like.
struct Opening<'r, 'a> {
    rows: &'r [Row<'a>],
    delimiter: Delimiter,
    options: &'r Options,
    /// The commonest number of cells.
    width: usize,
    /// The first column in use.
    first_column: usize,
    /// The last column that is mostly numbers.
    numeric_column: Option<usize>,
}

impl<'r, 'a> Opening<'r, 'a> {
    /// `None` if there are no rows.
    fn new(rows: &'r [Row<'a>], delimiter: Delimiter, options: &'r Options) -> Option<Self> {
        let has_weight = |row: &Row| row.cells.len() > 2 && row.cells.last().is_some_and(|cell| is_cost(cell));
        let edges = &rows[rows.iter().take(rows.len() / 2).take_while(|row| !has_weight(row)).count()..];
        let mut counts = HashMap::new();
        edges.iter().for_each(|row| *counts.entry(row.cells.len()).or_insert(0) += 1);
        let width = edges.iter().map(|row| row.cells.len()).min_by_key(|width| Reverse(counts[width]))?;
        let first_column = later_half(rows).iter().map(Row::leading_gap).min()?;
        let numeric_column = (0..width).rfind(|&column| {
            is_numeric(edges.iter().map(|row| row.cell(column))) || are_attributes(edges[0].cell(column))
        });
        Some(Self { rows, delimiter, options, width, first_column, numeric_column })
    }

    /// The index of the first edge, and whether the row above it is a header.
    fn first_edge(&self) -> (usize, bool) {
        if let Some(has_header) = self.options.header {
            let first = self.top().find(|&index| self.rows[index].filled() >= 2).unwrap_or(0);
            return (first + usize::from(has_header), has_header);
        }
        let first = self.top().find(|&index| !self.is_title(&self.rows[index])).unwrap_or(0);
        let header = self
            .header_by_names()
            .or_else(|| self.is_numbered_header(first).then_some(first))
            .or_else(|| self.header_above_numbers())
            .or_else(|| self.names_a_cost(first).then_some(first));
        header.map_or((first, false), |header| (header + 1, true))
    }

    fn top(&self) -> std::ops::Range<usize> {
        0..self.rows.len().min(MAX_TOP_ROWS)
    }

    /// A row with the names that the options use, or with words such as `from` and `to`.
    fn header_by_names(&self) -> Option<usize> {
        for index in self.top().filter(|&index| !self.is_title(&self.rows[index])) {
            let row = &self.rows[index];
            let whole = row.cells.len() == self.width || self.delimiter != Delimiter::Space;
            if whole && self.has_names_of_options(row) {
                return Some(index);
            }
            // Whatever is above a header is dropped, so none is sought below an edge.
            if self.has_known_node(index) {
                break;
            }
            let [first, second] = self.ends(row);
            if whole && (vocabulary::are_ends(first, second) || (row.cells.len() >= self.width && names_ends(row))) {
                return Some(index);
            }
        }
        None
    }

    /// Whether a row has every column that the options call by name, and they call one.
    fn has_names_of_options(&self, row: &Row) -> bool {
        let names: Vec<&String> = self.options.columns().filter(|name| name.parse::<usize>().is_err()).collect();
        !names.is_empty() && names.iter().all(|name| row.cells.iter().any(|cell| same_name(cell, name)))
    }

    /// A data frame without names has its columns' positions.
    fn is_numbered_header(&self, index: usize) -> bool {
        let (row, later) = (&self.rows[index], &self.rows[index + 1..]);
        let above_row_names = row.leading_gap() > self.first_column;
        let above_named_nodes = later.iter().all(|row| !self.ends(row).into_iter().any(is_number));
        !later.is_empty() && counts_columns(row) && (above_row_names || above_named_nodes)
    }

    /// The row above the first edge, if it has text where the edges have numbers.
    fn header_above_numbers(&self) -> Option<usize> {
        // Cells such as "3 min" will be refused, and the error should be theirs and not the header's.
        let has_amounts = |&column: &usize| later_half(self.rows).iter().all(|row| is_amount(row.cell(column)));
        let column = self.numeric_column.or_else(|| (self.first_column + 2..self.width).rfind(has_amounts))?;
        let is_cost = if self.numeric_column.is_some() { is_cost } else { is_amount };
        let is_edge = |&index: &usize| {
            let cell = self.rows[index].cell(column);
            let stands_for_a_cost = vocabulary::suggests_no_value(cell) || self.options.is_missing(cell);
            is_cost(cell)
                || (stands_for_a_cost && !cell.is_empty())
                || (self.has_known_node(index) && !vocabulary::is_cost_word(cell))
        };
        let above = self.top().filter(|&index| self.rows[index].filled() >= 2).find(is_edge)?.checked_sub(1)?;
        (self.rows[above].filled() >= 2 && !self.rows[above].cell(column).is_empty()).then_some(above)
    }

    fn names_a_cost(&self, index: usize) -> bool {
        let (row, later) = (&self.rows[index], &self.rows[index + 1..]);
        let heads_costs = |column: usize| {
            let (name, mut below) = (row.cell(column), later.iter().map(|row| row.cell(column)));
            let has_digits = |cell: &str| cell.contains(char::is_numeric);
            (name.len() > 1 && vocabulary::is_cost_word(name) && below.clone().all(|cell| cell != name))
                || (vocabulary::suggests_cost(name) && !has_digits(name) && below.any(has_digits))
        };
        !later.is_empty()
            && !row.cells.iter().any(|cell| is_number(cell))
            && (self.first_column + 2..row.cells.len()).any(heads_costs)
            && !self.has_known_node(index)
    }

    /// A header behind a comment mark, as NumPy and SNAP write it.
    fn commented_header(&self, (line, text): (usize, &'a str)) -> Option<Row<'a>> {
        let row = Rows::new(Lines { rest: text, number: line }, self.delimiter).readable().next()?;
        let no_sentence = self.delimiter != Delimiter::Space || names_ends(&row) || self.has_names_of_options(&row);
        (no_sentence && row.filled() == self.width && !row.cells.iter().any(|cell| is_number(cell))).then_some(row)
    }

    /// One cell or, between blanks, a sentence.
    fn is_title(&self, row: &Row) -> bool {
        let has_no_number = || !row.cells.iter().any(|cell| is_number(cell));
        row.filled() < 2 || (self.delimiter == Delimiter::Space && row.cells.len() > self.width && has_no_number())
    }

    /// A row's first two cells in use.
    fn ends<'c>(&self, row: &'c Row) -> [&'c str; 2] {
        [row.cell(self.first_column), row.cell(self.first_column + 1)]
    }

    /// Whether either of a row's first two cells is also a node in a later row.
    fn has_known_node(&self, index: usize) -> bool {
        let row = &self.rows[index];
        let is_own = |name: &str| !name.is_empty() && self.ends(row).contains(&name);
        let mut later = self.rows[index + 1..].iter().filter(|later| later.cells != row.cells);
        // A data frame's corner is empty, and the numbers beside it are no nodes.
        !row.cell(self.first_column).is_empty() && later.any(|later| self.ends(later).into_iter().any(is_own))
    }
}

/// The doubts.
impl Opening<'_, '_> {
    fn doubt_about_titles(&self, titles: usize) -> Option<Warning> {
        let could_be_an_edge = |row: &&Row| {
            let has_words_for_cells = self.delimiter == Delimiter::Space && !self.has_names_like_the_last(row);
            (row.cells.len() == self.width && row.filled() == self.width && !has_words_for_cells)
                || self.is_an_edge_with_another_delimiter(row)
        };
        let row = self.rows[..titles].iter().find(could_be_an_edge)?;
        let last_title = self.rows[titles - 1].line;
        let cause = format!("line {} is skipped as a title, though it could be an edge", row.line);
        Some(Warning::new(WarningKind::Row, cause).remedy("to confirm", [Setting::SkipRows(last_title)]))
    }

    fn is_an_edge_with_another_delimiter(&self, row: &Row) -> bool {
        let parts: Vec<&str> = row.cell(0).split([',', ';', '|', '\t', ' ']).filter(|part| !part.is_empty()).collect();
        let is_a_node = |name: &&str| self.rows.iter().any(|row| self.ends(row).contains(name));
        row.filled() == 1
            && parts.len() == self.width
            && self.numeric_column.is_none_or(|column| is_number(parts[column]))
            && parts.iter().take(2).any(is_a_node)
    }

    fn doubt_about_header(&self, index: usize) -> Option<Warning> {
        let row = &self.rows[index];
        let has_sure_words =
            named_ends(&row.cells).iter().any(|ends| ends.are_twins && ends.strength != Strength::Faint)
                || row.cells.iter().any(|cell| vocabulary::suggests_cost(cell) && !is_amount(cell));
        if has_sure_words || self.has_names_of_options(row) || counts_columns(row) {
            return None;
        }
        let cost = self.numeric_column.map(|column| row.cell(column));
        let looks_like_an_edge = match cost {
            Some(cost) => is_amount(cost) || self.has_names_like_the_last(row),
            None => row.cells.len() == 2,
        };
        let cause = format!("line {} is read as a header, though it looks like an edge", row.line);
        let doubt = Warning::new(WarningKind::Row, cause);
        let doubt = match cost.filter(|cost| !is_number(cost)) {
            Some(cost) => doubt.remedy(
                format!("if it is one, and {} means \"no edge\"", quoted(cost)),
                [Setting::NoHeader, Setting::Missing(cost.to_owned())],
            ),
            None => doubt.remedy("if it is one", [Setting::NoHeader]),
        };
        looks_like_an_edge.then(|| doubt.remedy("to confirm", self.as_header(index)))
    }

    fn doubt_about_first_edge(&self, index: usize) -> Option<Warning> {
        let row = &self.rows[index];
        let has_others = self.rows.len() > index + 1;
        let is_doubtful = match self.numeric_column {
            _ if counts_columns(row) && row.filled() > 2 => has_others,
            _ if self.has_known_node(index) => false,
            None => has_others || self.width > 2,
            Some(column) => has_others && self.is_unlike_the_others(index, column),
        };
        let [from, to] = self.ends(row).map(quoted);
        let cause = format!("line {} is read as an edge from {from} to {to}", row.line);
        let doubt = Warning::new(WarningKind::Row, cause);
        let is_text = |row: &Row| !row.cells.iter().any(|cell| is_number(cell));
        let doubt = if self.numeric_column.is_some() && self.rows.get(index + 1).is_some_and(is_text) {
            doubt.remedy("if it is a title", [Setting::SkipRows(row.line)])
        } else {
            doubt.remedy("if it is a header", self.as_header(index))
        };
        is_doubtful.then(|| doubt.remedy("to confirm", [Setting::NoHeader]))
    }

    /// Whether a row with a number in `column` has other kinds of names than the rest, or a year among smaller costs.
    fn is_unlike_the_others(&self, index: usize, column: usize) -> bool {
        let (row, later) = (&self.rows[index], &self.rows[index + 1..]);
        let is_year = |row: &Row| row.cell(column).parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
        let has_numbered_nodes = |row: &Row| self.ends(row).into_iter().all(is_number);
        if has_numbered_nodes(row) {
            return !later.iter().any(has_numbered_nodes);
        }
        let has_header_words = named_ends(&self.ends(row)).iter().any(|ends| ends.are_twins);
        later.iter().all(has_numbered_nodes)
            || (has_header_words && !self.has_names_like_the_last(row))
            || (is_year(row) && later.len() < 50 && !later.iter().any(is_year))
    }

    /// Whether a row's ends are spelt as the last sampled edge's are, as `A,B` and `X,Y`, or `n7,n12` and `n3,n4`.
    fn has_names_like_the_last(&self, row: &Row) -> bool {
        let spelling = |name: &str| {
            let kind = |c: char| {
                if c.is_uppercase() {
                    'A'
                } else if c.is_alphabetic() {
                    'a'
                } else {
                    c
                }
            };
            let letters: String = name.chars().filter(|c| !c.is_numeric()).map(kind).collect();
            (letters, name.contains(char::is_numeric))
        };
        self.rows.last().is_some_and(|last| self.ends(row).map(spelling) == self.ends(last).map(spelling))
    }

    /// The settings that make a row the header.
    fn as_header(&self, index: usize) -> Vec<Setting> {
        let is_first = self.rows[..index].iter().all(|row| row.filled() < 2);
        let skip = (!is_first).then(|| Setting::SkipRows(self.rows[index].line - 1));
        skip.into_iter().chain([Setting::Header]).collect()
    }
}

/// A warning for a first "edge" that may be the number of nodes and of edges, now that those are known.
pub(super) fn suspect_counts(layout: &Layout, rows: usize, names: &Names, options: &Options) -> Option<Warning> {
    let first = layout.sample.first().filter(|_| layout.header.is_none() && options.header.is_none())?;
    let counts: Vec<usize> =
        first.cells[..first.extent()].iter().map(|cell| cell.parse().ok()).collect::<Option<_>>()?;
    let (nodes, edges) = match *counts {
        [nodes, edges] | [nodes, edges, 0 | 1] if edges + 1 == rows => (nodes, edges),
        [nodes, columns, edges] if columns == nodes => (nodes, edges),
        _ => return None,
    };
    let is_a_node = |node| names.get(node).parse().is_ok_and(|number: usize| number <= nodes || number == edges);
    (edges > 1 && edges == rows - 1 && (0..names.count()).all(is_a_node)).then(|| {
        let cause =
            format!("line {} is read as an edge, though it could count {nodes} nodes and {edges} edges", first.line);
        Warning::new(WarningKind::Row, cause)
            .remedy("if it does", [Setting::SkipRows(first.line)])
            .remedy("to confirm", [Setting::NoHeader])
    })
}

fn is_cost(cell: &str) -> bool {
    is_number(cell) || are_attributes(cell)
}

/// Whether a row's filled cells are 0, 1, 2 and so on.
fn counts_columns(row: &Row) -> bool {
    let cells = row.cells.get(row.leading_gap()..row.extent()).unwrap_or_default();
    cells.len() >= 2 && cells.iter().enumerate().all(|(position, cell)| *cell == position.to_string())
}

fn names_ends(row: &Row) -> bool {
    let has_pair = named_ends(&row.cells).iter().any(|ends| ends.strength != Strength::Faint);
    has_pair && !row.cells.iter().any(|cell| is_number(cell))
}
