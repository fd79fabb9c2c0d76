//! Finding the header and the columns of a table whose rows speak of a graph's nodes.
//!
//! The graph's names are the evidence. The first row that names enough nodes starts the body, and the row above it is
//! the header. The header says which columns hold the nodes; without such names, the leftmost that hold nodes do.

use super::is_aside;
use crate::cells::costs::CostParser;
use crate::cells::delimiter;
use crate::cells::numbers::{is_number, is_numeric};
use crate::cells::rows::{Row, Rows};
use crate::error::{bail, ensure, listed};
use crate::text::{self, Lines, Text};
use crate::{Delimiter, Names, Options, Result, Weight, quoted, vocabulary};

/// How alike a cell and a node's name must be, from 0 to 1, for the cell to be a misspelling and no column's name.
const MISSPELT: f64 = 0.8;
/// About what a row of a few cells takes in memory.
const BYTES_A_ROW: u64 = 160;

/// A table's rows, split at its header.
#[derive(Clone, Copy)]
pub(super) struct Sheet<'s, 'a> {
    text: &'s Text<'s>,
    pub(super) names: &'s Names,
    options: &'s Options,
    delimiter: Delimiter,
    pub(super) header: Option<&'s Row<'a>>,
    /// It is never empty.
    pub(super) body: &'s [Row<'a>],
    pub(super) width: usize,
}

/// A table's rows, without its comments, totals and units.
pub(super) struct Split<'a> {
    text: &'a Text<'a>,
    names: &'a Names,
    options: &'a Options,
    delimiter: Delimiter,
    rows: Vec<Row<'a>>,
}

impl<'a> Split<'a> {
    /// Splits a table whose rows each name at least `nodes_a_row` nodes.
    pub(super) fn new(text: &'a Text<'a>, names: &'a Names, nodes_a_row: usize, options: &'a Options) -> Result<Self> {
        let lines = Lines::new(&text.text, 0);
        options.ensure_fits("reading this table", [lines.clone().count() as u64, BYTES_A_ROW])?;
        let mut delimiter = delimiter::of_list(&lines);
        // A name with a blank in it is one cell, if it stands alone.
        let has_a_name_alone = || lines.clone().any(|(_, line)| names.position(line).is_some());
        if delimiter == Delimiter::Space && nodes_a_row == 1 && has_a_name_alone() {
            delimiter = Delimiter::Tab;
        }
        let mut rows = Rows::new(lines, delimiter).keeping_comments().all()?;
        rows.retain(|row| !is_aside(row, names) && !is_units(row, names));
        Ok(Self { text, names, options, delimiter, rows })
    }

    /// Finds the header and the body.
    pub(super) fn sheet(&self) -> Result<Sheet<'_, 'a>> {
        let &Self { text, names, options, delimiter, .. } = self;
        let (above, body) = self.rows.split_at(first_of_body(&self.rows, names));
        ensure!(!body.is_empty(), "no row names a node of the graph");
        let width = body.iter().map(Row::extent).max().unwrap_or(0);
        // A title has one cell.
        let header = above.last().filter(|row| row.filled() > 1 || row.extent() >= width);
        Ok(Sheet { text, names, options, delimiter, header, body, width })
    }
}

impl Sheet<'_, '_> {
    /// The same table with its first row as the header, if it has others.
    pub(super) fn under_first_row(self) -> Option<Self> {
        let (header, body) = self.body.split_first().filter(|(_, body)| !body.is_empty())?;
        Some(Self { header: Some(header), body, ..self })
    }

    pub(super) fn name(&self, column: usize) -> &str {
        self.header.map_or("", |header| header.cell(column))
    }

    pub(super) fn node(&self, row: &Row, column: usize) -> Result<usize> {
        text::on_line(row.line, || {
            self.text.ensure_is_whole(row.cell(column))?;
            Ok(self.names.find(row.cell(column))?)
        })
    }

    /// pandas writes its row numbers under an empty name.
    fn is_row_number(&self, column: usize) -> bool {
        let counts = |(index, row): (usize, &Row)| row.cell(column).parse() == Ok(index);
        column == 0 && self.header.is_some() && self.name(0).is_empty() && self.body.iter().enumerate().all(counts)
    }

    fn columns_of_nodes(&self) -> Vec<usize> {
        let is_mostly_nodes = |&column: &usize| {
            2 * self.body.iter().filter(|row| self.names.position(row.cell(column)).is_some()).count()
                >= self.body.len()
        };
        (0..self.width).filter(is_mostly_nodes).collect()
    }

    pub(super) fn node_column(&self) -> usize {
        let holds_nodes = self.columns_of_nodes();
        let given = |column: usize| {
            self.options.list_column.as_ref().is_some_and(|name| vocabulary::same_name(name, self.name(column)))
        };
        let named = (0..self.width).find(|&column| given(column));
        let named = named.or_else(|| {
            (0..self.width)
                .find(|&column| vocabulary::suggests_nodes(self.name(column)) && holds_nodes.contains(&column))
        });
        named.or(holds_nodes.first().copied()).unwrap_or(0)
    }

    /// The columns of the origins and of the destinations.
    pub(super) fn end_columns(&self) -> Result<[usize; 2]> {
        let named = self.header.map(|header| vocabulary::named_ends(&header.cells)).unwrap_or_default();
        if let Some(surest) = named.first() {
            return Ok(surest.columns.into());
        }
        let is_something_else = |&column: &usize| {
            let name = self.name(column);
            self.is_row_number(column) || vocabulary::suggests_cost(name) || vocabulary::suggests_id(name)
        };
        let mut columns = self.columns_of_nodes();
        columns.retain(|&column| !vocabulary::suggests_trips(self.name(column)));
        if columns.len() > 2 {
            columns.retain(|column| !is_something_else(column));
        }
        match *columns {
            [origins, destinations] => Ok([origins, destinations]),
            // An amount may be a node's number by chance, and it stands last.
            [0, 1, 2] if self.header.is_none() => Ok([0, 1]),
            [] | [_] if self.width == 2 || self.header.is_none() => Ok([0, 1]),
            [] | [_] => bail!("each row must name two nodes; head their columns \"from\" and \"to\""),
            _ => {
                let numbers = listed(columns.iter().map(|column| (column + 1).to_string()));
                bail!("columns {numbers} all hold nodes; head the two that are meant \"from\" and \"to\"")
            }
        }
    }

    /// The columns of numbers, but for ids and for those that are `taken`.
    pub(super) fn number_columns(&self, taken: &[usize]) -> Vec<usize> {
        let is_wanted = |&column: &usize| {
            let is_id = self.is_row_number(column) || vocabulary::suggests_id(self.name(column));
            !taken.contains(&column) && !is_id && is_numeric(self.body.iter().map(|row| row.cell(column)))
        };
        (0..self.width).filter(is_wanted).collect()
    }

    /// The numbers in some columns, row by row. `stands_for` gives those of the cells that have a meaning of their own.
    pub(super) fn numbers(
        &self,
        columns: &[usize],
        stands_for: &dyn Fn(&str) -> Option<Weight>,
    ) -> Result<Vec<Weight>> {
        // What means "no edge" in the graph's file means nothing here.
        let options = self.options.decimal.into_iter().fold(Options::new(), Options::with_decimal);
        let mut parser = CostParser::new(&options, self.delimiter);
        let places = || self.body.iter().flat_map(|row| columns.iter().map(move |&column| (row, column)));
        let cells = || places().map(|(row, column)| row.cell(column));
        if let Some(first) = cells().find(|cell| parser.needs_mark(cell)) {
            parser.decide_mark(first, cells().map(str::to_owned))?;
        }
        let number = |(row, column): (&Row, usize)| match row.cell(column) {
            cell if let Some(meant) = stands_for(cell) => Ok(meant),
            cell if is_number(cell) => text::on_line(row.line, || parser.parse_number(cell)),
            cell => bail!("line {}: {} in column {} is not a number", row.line, quoted(cell), column + 1),
        };
        places().map(number).collect()
    }

    /// The numbers in a column of amounts, where an empty cell could mean none or unknown.
    pub(super) fn amounts(&self, column: usize) -> Result<Vec<Weight>> {
        if let Some(row) = self.body.iter().find(|row| row.cell(column).is_empty()) {
            bail!("line {}: column {} is empty; if that means none, write 0", row.line, column + 1);
        }
        self.numbers(&[column], &|_| None)
    }

    /// Refuses a number that stands past the header's last column, as half of an unquoted `1,5` does.
    pub(super) fn ensure_numbers_are_headed(&self) -> Result<()> {
        let Some(headed) = self.header.map(Row::extent).filter(|&headed| headed > 1) else { return Ok(()) };
        let Some(row) = self.body.iter().find(|row| is_number(row.cell(headed))) else { return Ok(()) };
        bail!(
            "line {}: there are {} cells, and the header has {headed}; a number with a separator in it needs quotes",
            row.line,
            row.extent()
        )
    }
}

/// A row such as `,km` or `(name),(people)` under the header.
fn is_units(row: &Row, names: &Names) -> bool {
    let is_marked = |cell: &str| cell.is_empty() || cell == "-" || cell.starts_with(['(', '[']);
    let is_unit = |cell: &str| (is_marked(cell) || vocabulary::is_unit(cell)) && names.position(cell).is_none();
    is_marked(row.cell(0)) && row.cells.iter().all(|cell| is_unit(cell))
}

/// The first row that has a node, a misspelt one, or a number beside other cells. Those above are titles and a header.
fn first_of_body(rows: &[Row], names: &Names) -> usize {
    let is_node = |cell: &str| names.position(cell).is_some();
    let is_header = |row: &Row| {
        let has_named_ends = !vocabulary::named_ends(&row.cells).is_empty();
        let is_all_nodes = row.cells.iter().all(|cell| cell.is_empty() || is_node(cell) || is_number(cell));
        has_named_ends && !is_all_nodes
    };
    let is_misspelt =
        |cell: &str| !vocabulary::is_column_name(cell) && !names.similar(cell, 0..names.count(), MISSPELT).is_empty();
    let is_of_body = |row: &Row| {
        let has_number = row.filled() > 1 && row.cells.iter().any(|cell| is_number(cell));
        !is_header(row) && (has_number || row.cells.iter().any(|cell| is_node(cell)))
    };
    let first = rows.iter().position(is_of_body).unwrap_or(rows.len());
    // A second row of several cells, unless the last sounds like a header, is a row whose names are all wrong.
    let wide_rows: Vec<usize> = (0..first).filter(|&index| rows[index].filled() > 1).collect();
    match wide_rows.as_slice() {
        [_, second, ..] if !rows[first - 1].cells.iter().any(|cell| vocabulary::is_column_name(cell)) => *second,
        _ if first > 0 && rows[first - 1].cells.iter().any(|cell| is_misspelt(cell)) => first - 1,
        _ => first,
    }
}
