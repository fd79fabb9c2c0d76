//! Refusing a title or a header that could be an edge, and a first edge that could be neither.

use super::opening::{Opening, counts_columns};
use crate::cells::numbers::{is_amount, is_number};
use crate::cells::rows::Row;
use crate::vocabulary::{self, Strength, named_ends};
use crate::{Delimiter, Error, Result, Setting, quoted};

impl Opening<'_, '_> {
    pub(super) fn ensure_are_titles(&self, titles: usize) -> Result<()> {
        let could_be_an_edge = |&index: &usize| {
            let row = &self.rows[index];
            let has_a_cost = self.numeric_column.is_some_and(|column| is_number(row.cell(column)));
            let is_like_one = self.has_known_node(index)
                || self.has_names_like_the_last(row)
                || (has_a_cost && self.delimiter != Delimiter::Space);
            (row.cells.len() == self.width && row.filled() == self.width && is_like_one)
                || self.is_an_edge_with_another_delimiter(row)
        };
        let Some(index) = (0..titles).find(could_be_an_edge) else { return Ok(()) };
        Err(Error::ambiguous("this could be a title, or an edge that is out of place or has another delimiter")
            .on_line(self.rows[index].line)
            .remedy("if it is a title", [Setting::SkipRows(self.rows[titles - 1].line)]))
    }

    fn is_an_edge_with_another_delimiter(&self, row: &Row) -> bool {
        let parts: Vec<&str> = row.cell(0).split([',', ';', '|', '\t', ' ']).filter(|part| !part.is_empty()).collect();
        let is_a_node = |name: &&str| self.rows.iter().any(|row| self.ends(row).contains(name));
        row.filled() == 1
            && parts.len() == self.width
            && self.numeric_column.is_none_or(|column| is_number(parts[column]))
            && parts.iter().take(2).any(is_a_node)
    }

    pub(super) fn ensure_is_header(&self, index: usize) -> Result<()> {
        let row = &self.rows[index];
        let has_sure_words =
            named_ends(&row.cells).iter().any(|ends| ends.are_twins && ends.strength != Strength::Faint)
                || row.cells.iter().any(|cell| {
                    vocabulary::is_column_name(cell) || (vocabulary::suggests_cost(cell) && !is_amount(cell))
                });
        let cost = self.numeric_column.map(|column| row.cell(column));
        // `Halt,Ziel` is spelt as `Bonn,Köln` is by mere chance.
        let are_codes = self.ends(row).iter().all(|name| name.len() <= 3 || name.contains(char::is_numeric));
        let looks_like_an_edge = match cost {
            Some(cost) => is_amount(cost) || (self.has_names_like_the_last(row) && are_codes && cost.len() > 1),
            None => row.cells.len() == 2,
        };
        if has_sure_words || !looks_like_an_edge || self.has_names_of_options(row) || counts_columns(row) {
            return Ok(());
        }
        let error = Error::ambiguous("this could be a header or an edge").on_line(row.line);
        let error = match cost.filter(|cost| !is_number(cost)) {
            Some(cost) => error.remedy(
                format!("if it is an edge, and {} means \"no edge\"", quoted(cost)),
                [Setting::NoHeader, Setting::Missing(cost.to_owned())],
            ),
            None => error.remedy("if it is an edge", [Setting::NoHeader]),
        };
        Err(error.remedy("if it is a header", self.as_header(index)))
    }

    /// The error to give if the first edge's nodes never come again, or at once if that would prove nothing.
    pub(super) fn doubt_about_first_edge(&self, index: usize) -> Result<Option<Error>> {
        let row = &self.rows[index];
        let [from, to] = self.ends(row).map(quoted);
        let error = Error::ambiguous(format!("this could be an edge from {from} to {to}, or stand above the edges"))
            .on_line(row.line);
        let is_text = |row: &Row| !row.cells.iter().any(|cell| is_number(cell));
        let error = if self.numeric_column.is_some() && self.rows.get(index + 1).is_some_and(is_text) {
            error.remedy("if it is a title", [Setting::SkipRows(row.line)])
        } else {
            error.remedy("if it is a header", self.as_header(index))
        };
        let error = error.remedy("if it is an edge", [Setting::NoHeader]);

        let has_others = self.rows.len() > index + 1;
        // pandas writes no blanks between its cells unless it is asked to.
        if has_others && counts_columns(row) && row.filled() > 2 && self.delimiter != Delimiter::Space {
            return Err(error);
        }
        let has_numbered_names = self.ends(row).iter().all(|name| name.contains(char::is_numeric));
        let is_like_the_rest =
            has_numbered_names && self.has_names_like_the_last(row) && named_ends(&self.ends(row)).is_empty();
        let is_doubtful = match self.numeric_column {
            None => (has_others || self.width > 2) && !is_like_the_rest,
            Some(column) => has_others && self.is_unlike_the_others(index, column),
        };
        Ok(is_doubtful.then_some(error))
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
