//! Telling an edge list's titles and header from its edges.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::numbers::{is_amount, is_number, is_numeric};
use super::rows::{Row, Rows, later_half};
use crate::names::canonical;
use crate::text::Lines;
use crate::{Delimiter, Options};

/// Titles and header must be among this many rows.
const MAX_TOP_ROWS: usize = 30;

/// Words that name an edge's two ends.
const END_NAMES: [(&str, &str); 5] =
    [("from", "to"), ("source", "target"), ("origin", "destination"), ("source", "destination"), ("src", "dst")];
/// Words that mark a row as a header, but say too little to choose columns by.
const OTHER_END_NAMES: [(&str, &str); 9] = [
    ("start", "end"),
    ("parent", "child"),
    ("tail", "head"),
    ("src", "dest"),
    ("origin", "dest"),
    ("fromnodeid", "tonodeid"),
    ("von", "nach"),
    ("origine", "destination"),
    ("origen", "destino"),
];

/// Words that mark a row as a header even if its other cells are nodes' names, as in `a,b,w`.
const WEIGHT_NAMES: [&str; 8] = ["w", "weight", "cost", "distance", "length", "time", "minutes", "km"];

/// A file's first rows, and what those that are surely edges look like.
pub(super) struct Opening<'r, 'a> {
    rows: &'r [Row<'a>],
    delimiter: Delimiter,
    /// The commonest number of cells.
    pub(super) width: usize,
    /// The first column in use.
    first_column: usize,
    /// The last column that is mostly numbers.
    numeric_column: Option<usize>,
}

impl<'r, 'a> Opening<'r, 'a> {
    /// `None` if there are no rows.
    pub(super) fn new(rows: &'r [Row<'a>], delimiter: Delimiter) -> Option<Self> {
        let has_weight = |row: &Row| row.cells.len() > 2 && row.cells.last().is_some_and(|cell| is_number(cell));
        let edges = &rows[rows.iter().take(rows.len() / 2).take_while(|row| !has_weight(row)).count()..];
        let mut counts = HashMap::new();
        edges.iter().for_each(|row| *counts.entry(row.cells.len()).or_insert(0) += 1);
        let width = edges.iter().map(|row| row.cells.len()).min_by_key(|width| Reverse(counts[width]))?;
        let first_column = later_half(rows).iter().map(Row::leading_gap).min()?;
        let numeric_column = (0..width).rfind(|&column| is_numeric(edges, column));
        Some(Self { rows, delimiter, width, first_column, numeric_column })
    }

    /// The index of the first edge, and whether the row above it is a header.
    pub(super) fn first_edge(&self, options: &Options) -> (usize, bool) {
        let mut top = 0..self.rows.len().min(MAX_TOP_ROWS);
        if options.header.is_some() {
            let first = top.find(|&index| self.rows[index].filled() >= 2).unwrap_or(0);
            return (first + usize::from(options.header == Some(true)), options.header == Some(true));
        }
        match self.header_by_names(options).or_else(|| self.header_above_numbers()) {
            Some(header) => (header + 1, true),
            None => (top.find(|&index| !self.is_title(&self.rows[index])).unwrap_or(0), false),
        }
    }

    /// Whether the rows give no sign that the one at `index` is an edge and not a header.
    pub(super) fn is_doubtful(&self, index: usize) -> bool {
        self.numeric_column.is_none() && (self.rows.len() > index + 1 || self.width > 2) && !self.has_known_node(index)
    }

    /// A row with the names that the flags use, or with words such as `from` and `to`.
    fn header_by_names(&self, options: &Options) -> Option<usize> {
        for (index, row) in self.rows.iter().enumerate().take(MAX_TOP_ROWS).filter(|(_, row)| !self.is_title(row)) {
            let whole = row.cells.len() == self.width || self.delimiter != Delimiter::Space;
            if whole && has_flagged_names(row, options) {
                return Some(index);
            }
            // Whatever is above a header is dropped, so none is sought below an edge.
            if self.has_known_node(index) {
                break;
            }
            let is = |offset: usize, name: &str| row.cell(self.first_column + offset).eq_ignore_ascii_case(name);
            let starts_with_ends = END_NAMES.iter().any(|(source, target)| is(0, source) && is(1, target));
            if whole && (starts_with_ends || (row.cells.len() >= self.width && names_ends(row))) {
                return Some(index);
            }
        }
        None
    }

    /// The row above the first edge, if it has text where the edges have numbers.
    fn header_above_numbers(&self) -> Option<usize> {
        // Cells such as "3 min" will be refused, and the error should be theirs and not the header's.
        let has_amounts = |&column: &usize| later_half(self.rows).iter().all(|row| is_amount(row.cell(column)));
        let column = self.numeric_column.or_else(|| (self.first_column + 2..self.width).rfind(has_amounts))?;
        let is_cost = if self.numeric_column.is_some() { is_number } else { is_amount };
        let is_edge = |&index: &usize| {
            let cell = self.rows[index].cell(column);
            is_cost(cell)
                || (self.has_known_node(index) && !WEIGHT_NAMES.iter().any(|name| cell.eq_ignore_ascii_case(name)))
        };
        let mut candidates = (0..self.rows.len().min(MAX_TOP_ROWS)).filter(|&index| self.rows[index].filled() >= 2);
        let above = candidates.find(is_edge)?.checked_sub(1)?;
        (self.rows[above].filled() >= 2 && !self.rows[above].cell(column).is_empty()).then_some(above)
    }

    /// A header behind a comment mark, as NumPy and SNAP write it.
    pub(super) fn commented_header(&self, (line, text): (usize, &'a str)) -> Option<Row<'a>> {
        let row = Rows::new(Lines { rest: text, number: line }, self.delimiter).readable().next()?;
        let no_sentence = self.delimiter != Delimiter::Space || names_ends(&row);
        (no_sentence && row.filled() == self.width && !row.cells.iter().any(|cell| is_number(cell))).then_some(row)
    }

    /// One cell or, between blanks, a sentence.
    fn is_title(&self, row: &Row) -> bool {
        let has_no_number = || !row.cells.iter().any(|cell| is_number(cell));
        row.filled() < 2 || (self.delimiter == Delimiter::Space && row.cells.len() > self.width && has_no_number())
    }

    /// Whether either of a row's first two cells is also a node in a later row.
    fn has_known_node(&self, index: usize) -> bool {
        let (row, ends) = (&self.rows[index], [self.first_column, self.first_column + 1]);
        let is_own = |name: &str| !name.is_empty() && ends.iter().any(|&column| row.cell(column) == name);
        let mut later = self.rows[index + 1..].iter().filter(|later| later.cells != row.cells);
        // A table's corner is empty, and the names beside it are its nodes.
        !row.cell(self.first_column).is_empty()
            && later.any(|later| ends.iter().any(|&column| is_own(later.cell(column))))
    }
}

fn names_ends(row: &Row) -> bool {
    let has_pair = END_NAMES.iter().chain(&OTHER_END_NAMES).any(|&names| find_pair(row, names).is_some());
    has_pair && !row.cells.iter().any(|cell| is_number(cell))
}

/// The pairs of columns that a header's words call an edge's source and target.
pub(super) fn named_ends(header: &Row) -> Vec<(usize, usize)> {
    END_NAMES.iter().filter_map(|&names| find_pair(header, names)).collect()
}

/// The columns that have two words, alone or as in `from_stop_id`.
fn find_pair(row: &Row, (source, target): (&str, &str)) -> Option<(usize, usize)> {
    let has_word =
        |cell: &str, name| cell.split(|c: char| !c.is_alphanumeric()).any(|word| word.eq_ignore_ascii_case(name));
    let column = |name| row.cells.iter().position(|cell| has_word(cell, name));
    column(source).zip(column(target)).filter(|(source, target)| source != target)
}

/// Whether a row has every column that the flags call by name, and they call one.
fn has_flagged_names(row: &Row, options: &Options) -> bool {
    let flags = [&options.source, &options.target, &options.weight, &options.along].into_iter().flatten();
    let names: Vec<&String> = flags.filter(|name| name.parse::<usize>().is_err()).collect();
    !names.is_empty() && names.iter().all(|name| row.cells.iter().any(|cell| same_name(cell, name)))
}

/// Header names match whatever their case and spacing.
pub(super) fn same_name(a: &str, b: &str) -> bool {
    canonical(a).to_lowercase() == canonical(b).to_lowercase()
}
