//! Splitting text into rows of cells.
//!
//! The `csv` crate cannot do this: it knows no runs of blanks, one comment mark only and no blank before a quote, and
//! it lets an unclosed quote swallow the rest of the file without an error.

use std::borrow::Cow;

use super::attributes::are_attributes;
use super::numbers::is_number;
use crate::error::{bail, ensure};
use crate::text::{self, Lines};
use crate::{Delimiter, Result};

pub(crate) const COMMENT_MARKS: [char; 2] = ['#', '%'];
/// A layout is judged from this many rows, or from fewer that have this many cells.
const SAMPLE_ROWS: usize = 1000;
const SAMPLE_CELLS: usize = 1 << 18;
/// Empty cells at a row's end are not kept past this column. A spreadsheet may write 16,000 of them.
const MAX_PADDED_CELLS: usize = 256;
/// A square table this wide would not fit in any memory.
const MAX_CELLS: usize = 1 << 20;

#[derive(Clone, Default)]
pub(crate) struct Row<'a> {
    pub(crate) line: usize,
    /// Trimmed and unquoted.
    pub(crate) cells: Vec<Cow<'a, str>>,
    /// The number of cells, with the empty ones that were not kept.
    pub(crate) width: usize,
    pub(crate) starts_quoted: bool,
    /// It starts with a comment's mark.
    pub(crate) is_comment: bool,
}

impl<'a> Row<'a> {
    fn push(&mut self, cell: Cow<'a, str>) -> Result<()> {
        if !cell.is_empty() || self.width < MAX_PADDED_CELLS {
            ensure!(self.width < MAX_CELLS, "the row has more than {MAX_CELLS} cells, which is the limit");
            self.cells.resize(self.width, Cow::Borrowed(""));
            self.cells.push(cell);
        }
        self.width += 1;
        Ok(())
    }

    /// A cell past the row's end is empty.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub(crate) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether an unquoted cell holds an end of a quoted one or of attributes, which is a sign of the wrong delimiter.
    pub(crate) fn hides_a_cell(&self) -> bool {
        let is_quote_at_an_edge = |pair: &[u8]| pair.contains(&b'"') && pair.iter().any(|byte| b",;|\t".contains(byte));
        let hides = |cell: &str| {
            cell.as_bytes().windows(2).any(is_quote_at_an_edge)
                || (cell.contains(" \"") && cell.matches('"').count() == 1)
                || (!are_attributes(cell) && (cell.contains("{'") || cell.ends_with(" {}")))
        };
        self.cells.iter().any(|cell| matches!(cell, Cow::Borrowed(cell) if hides(cell)))
    }

    /// Whether it is one cell such as `Source: the council`.
    pub(crate) fn is_footnote(&self) -> bool {
        (self.filled() == 1 && self.cell(0).contains(": "))
            || (self.cell(0).ends_with(':')
                && !self.cell(1).is_empty()
                && !self.cells.iter().any(|cell| is_number(cell)))
    }

    pub(crate) fn leading_gap(&self) -> usize {
        self.cells.iter().take_while(|cell| cell.is_empty()).count()
    }

    /// The number of cells up to the last that is filled.
    pub(crate) fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The rows that are surely below any title and header.
pub(crate) fn later_half<'r, 'a>(rows: &'r [Row<'a>]) -> &'r [Row<'a>] {
    &rows[rows.len() / 2..]
}

/// Whether text starts with what a spreadsheet puts in place of a value that it could not compute.
pub(crate) fn is_spreadsheet_error(text: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"].iter().any(|error| text.starts_with(error))
}

#[derive(Clone)]
pub(crate) struct Rows<'a> {
    pub(crate) lines: Lines<'a>,
    delimiter: Delimiter,
    keeps_bare_rows: bool,
    keeps_comments: bool,
    /// The last comment passed: its line, and its text without the mark.
    pub(crate) last_comment: Option<(usize, &'a str)>,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(lines: Lines<'a>, delimiter: Delimiter) -> Self {
        Self { lines, delimiter, keeps_bare_rows: false, keeps_comments: false, last_comment: None }
    }

    /// Makes a line of bare delimiters a row too.
    pub(crate) fn keeping_bare_rows(self) -> Self {
        Self { keeps_bare_rows: true, ..self }
    }

    /// Makes a comment a row too, if it can be split, since a name may start as a comment does.
    pub(crate) fn keeping_comments(self) -> Self {
        Self { keeps_comments: true, ..self }
    }

    /// Reads the next row that has a filled cell into `row`; false at the end. An error leaves its line behind.
    #[inline]
    pub(crate) fn advance(&mut self, row: &mut Row<'a>) -> Result<bool> {
        if self.take_tidy(row).is_some() { Ok(true) } else { self.take_any(row) }
    }

    /// The fast way through a row as programs write it: one separator between cells, a name or a quote first, and
    /// quotes only round whole cells. It leaves any other row where it is.
    #[inline]
    fn take_tidy(&mut self, row: &mut Row<'a>) -> Option<()> {
        let (mut rest, (separator, other_separator)) = (self.lines.rest, self.separators());
        let spaced = self.delimiter == Delimiter::Space;
        row.cells.clear();
        row.is_comment = false;
        loop {
            let bytes = rest.as_bytes();
            let (cell, end) = match *bytes.first()? {
                b'"' => {
                    let len = find_stop(&bytes[1..], b'"').filter(|&len| bytes[len + 1] == b'"')?;
                    (&rest[1..=len], len + 2)
                }
                b' ' | b'\t' | b'#' | b'%' | b'{' | b'`' => return None,
                _ => find_stop(bytes, separator).map(|len| (&rest[..len], len))?,
            };
            let cell = text::trim(cell);
            if (cell.is_empty() && (spaced || row.cells.is_empty())) || row.cells.len() == MAX_PADDED_CELLS {
                return None;
            }
            row.cells.push(Cow::Borrowed(cell));
            let ending = match bytes[end..] {
                [b'\r', b'\n', ..] => 2,
                [b'\r' | b'\n', ..] => 1,
                [next, ..] if next == separator || next == other_separator => {
                    rest = &rest[end + 1..];
                    continue;
                }
                _ => return None,
            };
            (row.line, row.width, row.starts_quoted) =
                (self.lines.number, row.cells.len(), self.lines.rest.starts_with('"'));
            self.lines = Lines { rest: &rest[end + ending..], number: row.line + 1 };
            return Some(());
        }
    }

    fn take_any(&mut self, row: &mut Row<'a>) -> Result<bool> {
        while !self.lines.rest.is_empty() {
            let start = self.lines.rest.trim_start_matches([' ', '\t']);
            (row.line, row.width, row.starts_quoted) = (self.lines.number, 0, start.starts_with('"'));
            row.is_comment = start.starts_with(COMMENT_MARKS) && !is_spreadsheet_error(start);
            row.cells.clear();
            // The fence of a table that was copied from Markdown.
            if start.starts_with("```") {
                self.lines.next();
                continue;
            }
            if row.is_comment {
                let (number, rest) = self.lines.next().unwrap_or_default();
                self.last_comment = Some((number, rest.trim().trim_start_matches(COMMENT_MARKS)));
                if self.keeps_comments && Self::new(Lines { rest, number }, self.delimiter).split(row).is_ok() {
                    return Ok(true);
                }
                continue;
            }
            let split = self.split(row);
            self.lines.next();
            text::on_line(row.line, || split)?;
            if row.cells.iter().any(|cell| !cell.is_empty()) || (self.keeps_bare_rows && row.width > 1) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every row that is left.
    pub(crate) fn all(mut self) -> Result<Vec<Row<'a>>> {
        let (mut row, mut rows) = (Row::default(), Vec::new());
        while self.advance(&mut row)? {
            rows.push(row.clone());
        }
        Ok(rows)
    }

    /// Each row, or `None` for one that cannot be split.
    fn attempts(mut self) -> impl Iterator<Item = Option<Row<'a>>> {
        std::iter::from_fn(move || {
            let mut row = Row::default();
            self.advance(&mut row).map_or(Some(None), |found| found.then_some(Some(row)))
        })
    }

    /// The first of those.
    pub(crate) fn sample(self) -> impl Iterator<Item = Option<Row<'a>>> {
        let mut cells = 0;
        self.attempts().take(SAMPLE_ROWS).take_while(move |row| {
            let has_room = cells < SAMPLE_CELLS;
            cells += row.as_ref().map_or(0, |row| row.cells.len());
            has_room
        })
    }

    /// The rows, without those that cannot be split.
    pub(crate) fn readable(self) -> impl Iterator<Item = Row<'a>> {
        self.attempts().flatten()
    }

    fn separators(&self) -> (u8, u8) {
        match self.delimiter {
            Delimiter::Comma => (b',', b','),
            Delimiter::Semicolon => (b';', b';'),
            Delimiter::Tab => (b'\t', b'\t'),
            Delimiter::Bar => (b'|', b'|'),
            Delimiter::Space => (b' ', b'\t'),
        }
    }

    /// Takes cells up to the end of the line, or to a comment after them.
    fn split(&mut self, row: &mut Row<'a>) -> Result<()> {
        let (separator, other_separator) = self.separators();
        let spaced = self.delimiter == Delimiter::Space;
        let ends_cell = |byte| byte == separator || byte == other_separator || text::ends_line(byte);
        let at_end = |rest: &str| rest.bytes().next().is_none_or(text::ends_line);
        let mut has_brace = false;
        loop {
            self.take_until(|byte| byte != b' ' && (byte != b'\t' || separator == b'\t'));
            if spaced && (at_end(self.lines.rest) || (row.width >= 2 && self.lines.rest.starts_with(COMMENT_MARKS))) {
                return Ok(());
            }
            if self.lines.rest.starts_with('"') {
                row.push(self.take_quoted()?)?;
                let after = text::trim(self.take_until(ends_cell));
                if !after.is_empty() {
                    bail!("{} follows a closing quote; write a quote inside a name as two", crate::quoted(after));
                }
            } else {
                // networkx does not quote the attributes that end a row.
                let may_be_attributes = row.width >= 2 && !has_brace && self.lines.rest.starts_with('{');
                has_brace |= may_be_attributes;
                let are_last = may_be_attributes
                    && self.lines.clone().next().is_some_and(|(_, rest)| are_attributes(text::trim(rest)));
                let cell = if are_last { self.take_until(text::ends_line) } else { self.take_until(ends_cell) };
                row.push(Cow::Borrowed(text::trim(cell)))?;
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

/// The place of the first `stop` or control character, looking at eight bytes at once. It misses one in the last few.
#[inline]
fn find_stop(bytes: &[u8], stop: u8) -> Option<usize> {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    // The top bit of the first byte under `limit` is set, and none before it.
    let under = |word: u64, limit: u8| word.wrapping_sub(each(limit)) & !word & each(0x80);
    bytes.as_chunks().0.iter().enumerate().find_map(|(index, &word)| {
        let word = u64::from_le_bytes(word);
        let found = under(word ^ each(stop), 1) | under(word, b' ');
        (found != 0).then(|| 8 * index + found.trailing_zeros() as usize / 8)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_spreadsheets_trailing_commas_take_no_memory() {
        let text = format!("a,b,1{}\n", ",".repeat(16_381)).repeat(2);
        let row = Rows::new(Lines::new(&text, 0), Delimiter::Comma).readable().next().unwrap();
        assert_eq!((row.extent(), row.width), (3, 16_384));
        assert!(row.cells.capacity() <= 2 * MAX_PADDED_CELLS);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_tidy_row_is_split_as_any_other(
            text in "([aé1]{1,2}|\"[a, ]{0,2}\"|[,;\t |]|[\"#\r\n\u{A0}\u{1}]){0,9}\r?\n.{8}"
        ) {
            for &delimiter in <Delimiter as strum::VariantArray>::VARIANTS {
                let mut fast = Rows::new(Lines::new(&text, 0), delimiter);
                let (mut careful, mut row, mut expected) = (fast.clone(), Row::default(), Row::default());
                if fast.take_tidy(&mut row).is_some() {
                    prop_assert!(careful.take_any(&mut expected).unwrap() && careful.last_comment.is_none());
                    prop_assert_eq!((row.line, row.width, row.cells), (expected.line, expected.width, expected.cells));
                    prop_assert_eq!((fast.lines.number, fast.lines.rest), (careful.lines.number, careful.lines.rest));
                }
            }
        }
    }
}
