//! An edge list's header and first rows, and what they show about each column.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::cells::attributes::{self, are_attributes};
use crate::cells::numbers::{self, is_amount, is_number, is_numeric};
use crate::cells::rows::Row;
use crate::error::ensure;
use crate::error::{counted, listed};
use crate::vocabulary::{self, same_name};
use crate::{Delimiter, Error, Result, Setting, quoted};

pub(super) struct Layout<'a> {
    pub(super) delimiter: Delimiter,
    pub(super) header: Option<Row<'a>>,
    /// The first edges; there is at least one.
    pub(super) sample: Vec<Row<'a>>,
    /// The rows above the header, or above the edges.
    pub(super) titles: usize,
    /// A row may have only a remark past this many cells.
    pub(super) width: usize,
    /// The error to give if no other edge has either node of the first.
    pub(super) doubt_about_first_edge: Option<Error>,
}

/// Where a row holds a value: in a column, or under a key in a column of networkx's attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Field {
    pub(super) column: usize,
    pub(super) key: Option<String>,
    /// What is written beside each number, such as `km` or `£`.
    pub(super) unit: Option<String>,
}

impl Field {
    pub(super) fn at(column: usize) -> Self {
        Self { column, key: None, unit: None }
    }

    #[inline]
    pub(super) fn in_row<'r>(&self, row: &'r Row) -> &'r str {
        let cell = row.cell(self.column);
        match (&self.key, &self.unit) {
            (None, None) => cell,
            (Some(key), _) => attributes::value(cell, key),
            (_, Some(unit)) => {
                numbers::split_unit(cell).filter(|(_, own)| own == unit).map_or(cell, |(number, _)| number)
            }
        }
    }
}

/// Where a row holds a node's name: in one column, or in several, as a point has.
pub(super) struct End {
    pub(super) column: usize,
    more: Vec<usize>,
}

impl End {
    pub(super) fn at(column: usize) -> Self {
        Self { column, more: Vec::new() }
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = usize> {
        [self.column].into_iter().chain(self.more.iter().copied())
    }

    #[inline]
    pub(super) fn in_row<'r>(&self, row: &'r Row) -> Cow<'r, str> {
        if self.more.is_empty() { row.cell(self.column).into() } else { self.joined(row).into() }
    }

    /// As [`in_row`](Self::in_row), for a row that is no longer needed.
    #[inline]
    pub(super) fn take<'a>(&self, row: &mut Row<'a>) -> Option<Cow<'a, str>> {
        if self.more.is_empty() {
            row.cells.get_mut(self.column).map(std::mem::take)
        } else {
            Some(self.joined(row).into())
        }
    }

    /// Empty if any part is. `52.10` and `52.1` are one latitude.
    fn joined(&self, row: &Row) -> String {
        let part = |column| {
            let cell = row.cell(column);
            let fraction = cell.contains(['.', ',']).then(|| cell.replace(',', ".").parse::<f64>().ok()).flatten();
            (!cell.is_empty()).then(|| fraction.map_or_else(|| cell.to_owned(), |number| number.to_string()))
        };
        self.columns().map(part).collect::<Option<Vec<_>>>().unwrap_or_default().join(" ")
    }
}

/// The columns' names.
impl Layout<'_> {
    pub(super) fn has_names(&self) -> bool {
        self.header.as_ref().is_some_and(|header| !header.cells.is_empty())
    }

    pub(super) fn name<'s>(&'s self, field: &'s Field) -> &'s str {
        field.key.as_deref().unwrap_or(self.column_name(field.column))
    }

    pub(super) fn column_name(&self, column: usize) -> &str {
        self.header.as_ref().map_or("", |header| header.cell(column))
    }

    /// A field for a message: `"time" (column 4)`, or `column 4`.
    pub(super) fn label(&self, field: &Field) -> String {
        match self.name(field) {
            "" => format!("column {}", field.column + 1),
            name => format!("{} (column {})", quoted(name), field.column + 1),
        }
    }

    pub(super) fn labels<'f>(&self, fields: impl IntoIterator<Item = &'f Field>) -> String {
        listed(fields.into_iter().map(|field| self.label(field)))
    }

    pub(super) fn end_label(&self, end: &End) -> String {
        end.columns().map(|column| self.label(&Field::at(column))).collect::<Vec<_>>().join(" with ")
    }

    /// What a setting calls a field: its name where that is short and finds it, and otherwise its position.
    pub(super) fn selector(&self, field: &Field) -> String {
        let name = self.name(field);
        let is_handy = name.len() <= 40 && name.starts_with(char::is_alphanumeric) && !name.contains(char::is_control);
        if field.key.is_some()
            || (is_handy && self.find(Setting::Weight, name).is_ok_and(|found| found.column == field.column))
        {
            name.to_owned()
        } else {
            (field.column + 1).to_string()
        }
    }

    /// The field that a setting names.
    pub(super) fn find(&self, setting: fn(String) -> Setting, name: &str) -> Result<Field> {
        let all: Vec<Field> = (0..self.width).map(Field::at).chain(self.attributes()).collect();
        let mut named: Vec<&Field> =
            all.iter().filter(|field| !self.name(field).is_empty() && same_name(self.name(field), name)).collect();
        // A column of attributes may have a header that is also one of its keys.
        if named.iter().any(|field| field.key.is_some()) {
            named.retain(|field| field.key.is_some());
        }
        let cause = match (named.as_slice(), name.parse::<usize>()) {
            (&[field], _) => return Ok(if field.key.is_some() { field.clone() } else { self.field(field.column) }),
            (_, Ok(position)) if (1..=self.width).contains(&position) => return Ok(self.field(position - 1)),
            ([], Ok(_)) => format!("the columns are numbered from 1 to {}", self.width),
            ([], _) if all.iter().all(|field| self.name(field).is_empty()) => {
                format!("no header names the columns, so give a position from 1 to {}", self.width)
            }
            ([], _) => format!("no such column; there are {}", self.labels(&all)),
            _ => format!("that could be {}; give a position", self.labels(named)),
        };
        Err(Error::in_setting(setting(name.to_owned()), cause))
    }

    /// The column that a setting names, or the several that it joins with `+`.
    pub(super) fn find_end(&self, setting: fn(String) -> Setting, name: &str) -> Result<End> {
        let column = |name: &str| self.find(setting, name).map(|field| field.column);
        column(name).map(End::at).or_else(|error| {
            let mut more: Vec<usize> = name.split('+').map(column).collect::<Result<_>>().map_err(|_| error)?;
            Ok(End { column: more.remove(0), more })
        })
    }
}

/// What the first edges show.
impl Layout<'_> {
    /// A column, with the unit that all its numbers have beside them, if they have one.
    pub(super) fn field(&self, column: usize) -> Field {
        let field = Field::at(column);
        let with_digits = self.values(&field).filter(|cell| cell.contains(char::is_numeric));
        let mut units = with_digits.map(|cell| numbers::split_unit(cell).map(|(_, unit)| unit));
        let unit =
            units.next().flatten().filter(|&first| vocabulary::is_unit(first) && units.all(|unit| unit == Some(first)));
        Field { unit: unit.map(str::to_owned), ..field.clone() }
    }

    /// The columns with anything in them, after a data frame's row names.
    pub(super) fn columns_in_use(&self) -> Vec<usize> {
        let has_name = |column: usize| !self.column_name(column).is_empty();
        let is_index = |column: usize| !has_name(column) || self.column_name(column).starts_with("Unnamed: ");
        let first = (0..self.width).find(|&column| !is_index(column)).unwrap_or(0);
        let is_filled = |column| self.sample.iter().any(|row| !row.cell(column).is_empty());
        (first..self.width).filter(|&column| has_name(column) || is_filled(column)).collect()
    }

    /// Those columns, with the keys of any column of attributes in its place.
    pub(super) fn fields_in_use(&self) -> Vec<Field> {
        let plain = self.columns_in_use().into_iter().filter(|&column| !self.holds_attributes(column));
        plain.map(|column| self.field(column)).chain(self.attributes()).collect()
    }

    pub(super) fn holds_attributes(&self, column: usize) -> bool {
        are_attributes(self.sample[0].cell(column))
    }

    fn attributes(&self) -> Vec<Field> {
        let Some(column) = (0..self.width).find(|&column| self.holds_attributes(column)) else { return Vec::new() };
        let mut seen = HashSet::new();
        let keys = self.sample.iter().flat_map(|row| attributes::entries(row.cell(column))).map(|(key, _)| key);
        // Each is looked for in every row, so their number must be bounded.
        keys.filter(|key| seen.insert(*key))
            .take(100)
            .map(|key| Field { column, key: Some(key.to_owned()), unit: None })
            .collect()
    }

    /// A field's filled cells.
    pub(super) fn values<'s>(&'s self, field: &'s Field) -> impl Iterator<Item = &'s str> + Clone {
        self.sample.iter().map(|row| field.in_row(row)).filter(|cell| !cell.is_empty())
    }

    pub(super) fn is_numeric(&self, field: &Field) -> bool {
        is_numeric(self.values(field))
    }

    /// Whether no two rows have the same value.
    pub(super) fn is_unique(&self, field: &Field) -> bool {
        self.values(field).collect::<HashSet<_>>().len() == self.sample.len()
    }

    /// Whether a column numbers the rows from 0 or 1.
    pub(super) fn counts_rows(&self, column: usize) -> bool {
        let counts_from =
            |first| self.sample.iter().zip(first..).all(|(row, number)| row.cell(column).parse() == Ok(number));
        self.sample.len() > 1 && (counts_from(0usize) || counts_from(1))
    }

    /// Whether a name is in both columns, as it is in the ends of nearly any graph.
    pub(super) fn share_a_node(&self, (source, target): (usize, usize)) -> bool {
        let sources: HashSet<&str> = self.sample.iter().map(|row| row.cell(source)).collect();
        self.sample.iter().any(|row| sources.contains(row.cell(target)))
    }
}

/// What every row must be like.
impl Layout<'_> {
    /// Files that were joined end to end repeat their header. One of numbers could be an edge.
    #[inline]
    pub(super) fn is_header(&self, row: &Row) -> bool {
        self.header.as_ref().is_some_and(|header| header.cells == row.cells && header.cell(0) != "0")
    }

    /// Refuses a row that has another shape than the table. Words after a last column of numbers are a remark, and after
    /// any other if `ends_are_given`; otherwise a name may have been split.
    pub(super) fn ensure_fits(&self, row: &Row, ends_are_given: bool) -> Result<()> {
        ensure!(
            row.filled() > 1 || row.cell(0).is_empty(),
            "{} is no edge; if it is a note, start the line with #",
            quoted(row.cell(0))
        );
        let Layout { width, delimiter, .. } = *self;
        // Between blanks, a missing cell shifts the others.
        let fits = if delimiter == Delimiter::Space { row.cells.len() == width } else { row.extent() <= width };
        let ends_in_a_remark = || {
            // In `1,5`, the 5 may be decimals.
            row.extent() > width
                && !is_amount(row.cell(width))
                && !is_number(row.cell(width))
                && (ends_are_given || (width > 2 && is_number(row.cell(width - 1))))
        };
        ensure!(
            fits || ends_in_a_remark(),
            "{} where the table has {width}: {}{}",
            counted(row.extent(), "cell"),
            listed(row.cells[..row.extent()].iter().map(|cell| quoted(cell))),
            if row.cells.len() > width { "; a cell that holds the delimiter needs double quotes" } else { "" }
        );
        Ok(())
    }
}
