//! Splitting text into rows of cells.
//!
//! The `csv` crate cannot do this: it knows no runs of blanks, one comment mark only and no blank before a quote, and
//! it lets an unclosed quote swallow the rest of the file without an error.

use std::borrow::Cow;

use anyhow::{Result, bail};

use crate::graph::options::Delimiter;
use crate::graph::text::{self, Lines};

const COMMENT_MARKS: [char; 2] = ['#', '%'];

#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    pub(super) line: usize,
    /// Trimmed and unquoted.
    pub(super) cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    /// A cell past the row's end is empty.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether an unquoted cell holds an end of a quoted one, which is a sign of the wrong delimiter.
    pub(super) fn hides_a_cell(&self) -> bool {
        let is_quote_at_an_edge = |pair: &[u8]| pair.contains(&b'"') && pair.iter().any(|byte| b",;|\t".contains(byte));
        let hides = |cell: &str| {
            cell.as_bytes().windows(2).any(is_quote_at_an_edge)
                || (cell.contains(" \"") && cell.matches('"').count() == 1)
        };
        self.cells.iter().any(|cell| matches!(cell, Cow::Borrowed(cell) if hides(cell)))
    }

    pub(super) fn leading_gap(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.is_empty()).count()
    }

    /// The number of cells up to the last that is filled.
    pub(super) fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The rows that are surely below any title and header.
pub(super) fn later_half<'r, 'a>(rows: &'r [Row<'a>]) -> &'r [Row<'a>] {
    &rows[rows.len() / 2..]
}

/// Whether text starts with what a spreadsheet puts in place of a value that it could not compute.
pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"].iter().any(|error| text.starts_with(error))
}

#[derive(Clone)]
pub(super) struct Rows<'a> {
    pub(super) lines: Lines<'a>,
    delimiter: Delimiter,
    /// The last comment passed: its line, and its text without the mark.
    pub(super) last_comment: Option<(usize, &'a str)>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(lines: Lines<'a>, delimiter: Delimiter) -> Self {
        Self { lines, delimiter, last_comment: None }
    }

    /// Reads the next row that has a filled cell into `row`; false at the end. An error leaves its line behind.
    pub(super) fn advance(&mut self, row: &mut Row<'a>) -> Result<bool> {
        while !self.lines.rest.is_empty() {
            let start = self.lines.rest.trim_start_matches([' ', '\t']);
            if start.starts_with(COMMENT_MARKS) && !is_spreadsheet_error(start) {
                let comment = self.lines.next();
                self.last_comment = comment.map(|(line, text)| (line, text.trim().trim_start_matches(COMMENT_MARKS)));

                continue;
            }
            row.line = self.lines.number;
            row.cells.clear();
            let split = self.split(&mut row.cells);
            self.lines.next();
            text::on_line(row.line, || split)?;
            if row.cells.iter().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Each row, or `None` for one that cannot be split.
    pub(super) fn attempts(mut self) -> impl Iterator<Item = Option<Row<'a>>> {
        std::iter::from_fn(move || {
            let mut row = Row::default();
            self.advance(&mut row).map_or(Some(None), |found| found.then_some(Some(row)))
        })
    }

    /// The rows, without those that cannot be split.
    pub(super) fn readable(self) -> impl Iterator<Item = Row<'a>> {
        self.attempts().flatten()
    }

    /// Takes cells up to the end of the line, or to a comment after them.
    fn split(&mut self, cells: &mut Vec<Cow<'a, str>>) -> Result<()> {
        let (separator, other_separator) = match self.delimiter {
            Delimiter::Comma => (b',', b','),
            Delimiter::Semicolon => (b';', b';'),
            Delimiter::Tab => (b'\t', b'\t'),
            Delimiter::Bar => (b'|', b'|'),
            Delimiter::Space => (b' ', b'\t'),
        };
        let spaced = self.delimiter == Delimiter::Space;
        let ends_cell = |byte| byte == separator || byte == other_separator || text::ends_line(byte);
        let at_end = |rest: &str| rest.bytes().next().is_none_or(text::ends_line);
        loop {
            self.take_until(|byte| byte != b' ' && (byte != b'\t' || separator == b'\t'));
            if spaced && (at_end(self.lines.rest) || (cells.len() >= 2 && self.lines.rest.starts_with(COMMENT_MARKS))) {
                return Ok(());
            }
            if self.lines.rest.starts_with('"') {
                cells.push(self.take_quoted()?);
                let after = text::trim(self.take_until(ends_cell));
                if !after.is_empty() {
                    bail!("{} follows a closing quote; write a quote inside a name as two", text::quoted(after));
                }
            } else {
                cells.push(Cow::Borrowed(text::trim(self.take_until(ends_cell))));
            }
            if at_end(self.lines.rest) {
                return Ok(());
            }
            self.lines.rest = &self.lines.rest[1..];
        }
    }

    /// `stop` must be true only where a character starts.
    fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.lines.rest;
        let (taken, rest) = rest.split_at(rest.bytes().position(stop).unwrap_or(rest.len()));
        self.lines.rest = rest;
        taken
    }

    /// A cell in double quotes. It may span lines, and two quotes in it stand for one.
    fn take_quoted(&mut self) -> Result<Cow<'a, str>> {
        let inside = &self.lines.rest[1..];
        let (mut end, mut doubled) = (0, false);
        loop {
            let Some(distance) = inside[end..].find('"') else {
                bail!("a quote is never closed, so it is a stray one or the file is truncated");
            };
            end += distance;
            if !inside[end + 1..].starts_with('"') {
                break;
            }
            (end, doubled) = (end + 2, true);
        }
        self.lines.number += Lines::new(&inside[..=end], 1).count();
        self.lines.rest = &inside[end + 1..];
        let cell = text::trim(&inside[..end]);
        Ok(if doubled { Cow::Owned(cell.replace("\"\"", "\"")) } else { Cow::Borrowed(cell) })
    }
}
