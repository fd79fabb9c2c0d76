//! Finding the header and the first edge among a file's first rows. [`super::top`] has the evidence.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::cells::attributes::are_attributes;
use crate::cells::numbers::{is_amount, is_number, is_numeric};
use crate::cells::rows::{Row, Rows, later_half};
use crate::text::Lines;
use crate::vocabulary::{self, Strength, named_ends, same_name};
use crate::{Delimiter, Options};

/// Titles and header must be among this many rows.
pub(super) const MAX_TOP_ROWS: usize = 30;

/// A file's first rows, and what those that are surely edges look like.
pub(super) struct Opening<'r, 'a> {
    pub(super) rows: &'r [Row<'a>],
    pub(super) delimiter: Delimiter,
    options: &'r Options,
    /// The commonest number of cells.
    pub(super) width: usize,
    /// The first column in use.
    first_column: usize,
    /// The last column that is mostly numbers.
    pub(super) numeric_column: Option<usize>,
}

impl<'r, 'a> Opening<'r, 'a> {
    /// `None` if there are no rows.
    pub(super) fn new(rows: &'r [Row<'a>], delimiter: Delimiter, options: &'r Options) -> Option<Self> {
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
    pub(super) fn first_edge(&self) -> (usize, bool) {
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
    pub(super) fn has_names_of_options(&self, row: &Row) -> bool {
        let is_position = |name: &str| name.split('+').all(|part| part.parse::<usize>().is_ok());
        let names: Vec<&String> = self.options.columns().filter(|name| !is_position(name)).collect();
        let has = |name: &str| row.cells.iter().any(|cell| same_name(cell, name));
        !names.is_empty() && names.iter().all(|name| has(name) || name.split('+').all(has))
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
    pub(super) fn commented_header(&self, (line, text): (usize, &'a str)) -> Option<Row<'a>> {
        let row = Rows::new(Lines { rest: text, number: line }, self.delimiter).readable().next()?;
        let no_sentence = self.delimiter != Delimiter::Space || names_ends(&row) || self.has_names_of_options(&row);
        (no_sentence && row.filled() == self.width && !row.cells.iter().any(|cell| is_number(cell)))
            .then_some(Row { is_comment: true, ..row })
    }

    /// One cell or, between blanks, a sentence.
    fn is_title(&self, row: &Row) -> bool {
        let has_no_number = || !row.cells.iter().any(|cell| is_number(cell));
        row.filled() < 2 || (self.delimiter == Delimiter::Space && row.cells.len() > self.width && has_no_number())
    }

    /// A row's first two cells in use.
    pub(super) fn ends<'c>(&self, row: &'c Row) -> [&'c str; 2] {
        [row.cell(self.first_column), row.cell(self.first_column + 1)]
    }

    /// Whether either of a row's first two cells is also a node in a later row.
    pub(super) fn has_known_node(&self, index: usize) -> bool {
        let row = &self.rows[index];
        let is_own = |name: &str| !name.is_empty() && self.ends(row).contains(&name);
        let mut later = self.rows[index + 1..].iter().filter(|later| later.cells != row.cells);
        // A data frame's corner is empty, and the numbers beside it are no nodes.
        !row.cell(self.first_column).is_empty() && later.any(|later| self.ends(later).into_iter().any(is_own))
    }
}

fn is_cost(cell: &str) -> bool {
    is_number(cell) || are_attributes(cell)
}

/// Whether a row's filled cells are 0, 1, 2 and so on.
pub(super) fn counts_columns(row: &Row) -> bool {
    let cells = row.cells.get(row.leading_gap()..row.extent()).unwrap_or_default();
    cells.len() >= 2 && cells.iter().enumerate().all(|(position, cell)| *cell == position.to_string())
}

fn names_ends(row: &Row) -> bool {
    let has_pair = named_ends(&row.cells).iter().any(|ends| ends.strength != Strength::Faint);
    has_pair && !row.cells.iter().any(|cell| is_number(cell))
}
