//! Tables whose rows speak of a graph's nodes: pairs of them, or values at them.
//!
//! The graph's names are the evidence. The first row that names enough nodes starts the body, and the row above it is
//! the header. The header says which columns hold the nodes; without such names, the leftmost that hold nodes do.

use std::io::Read;

use crate::cells::costs::CostParser;
use crate::cells::delimiter;
use crate::cells::numbers::{is_number, is_numeric, split_unit};
use crate::cells::rows::{Row, Rows};
use crate::error::{bail, ensure, listed};
use crate::node_list::is_aside;
use crate::text::{self, Lines, Text};
use crate::{Delimiter, Names, Options, Result, Weight, quoted, vocabulary};

/// How alike a cell and a node's name must be, from 0 to 1, for the cell to be a misspelling and no column's name.
const MISSPELT: f64 = 0.8;

/// Values at a graph's nodes, such as the jobs and the shops at each.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeValues {
    columns: Vec<String>,
    values: Vec<f64>,
}

impl NodeValues {
    /// What the file calls each column.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// A row for each of the graph's nodes, with a value for each column.
    pub fn values(&self) -> &[f64] {
        &self.values
    }
}

/// The origin and the destination of each row of a table. It may have a header and further columns.
///
/// # Errors
/// If a name is no node, or if it is not clear which two columns are meant.
pub fn read_pairs(reader: impl Read, names: &Names, options: &Options) -> Result<Vec<[usize; 2]>> {
    Sheet::read(reader, names, 2, options, |sheet| {
        let ends = sheet.end_columns()?;
        sheet.body.iter().map(|row| Ok([sheet.node(row, ends[0])?, sheet.node(row, ends[1])?])).collect()
    })
}

/// Reads rows of a node and its values, which are all the other columns of numbers but for ids.
///
/// Rows of one node add up, and a node with no row has zeros. A list of nodes alone gives each of them a 1.
///
/// # Errors
/// If a name is no node, or a value is no finite number.
pub fn read_values(reader: impl Read, names: &Names, options: &Options) -> Result<NodeValues> {
    Sheet::read(reader, names, 1, options, |sheet| {
        let node_column = sheet.node_column();
        let nodes = sheet.body.iter().map(|row| sheet.node(row, node_column)).collect::<Result<Vec<_>>>()?;
        let mut columns = Vec::new();
        for column in sheet.number_columns(&[node_column]) {
            let name = Some(sheet.name(column)).filter(|name| !name.is_empty());
            let name = name.map_or_else(|| format!("column {}", column + 1), str::to_owned);
            columns.push((name, sheet.numbers(column, |_| false)?));
        }
        if columns.is_empty() {
            let amounts = sheet.body[0]
                .cells
                .iter()
                .enumerate()
                .find(|&(column, cell)| column != node_column && split_unit(cell).is_some());
            if let Some((_, cell)) = amounts {
                bail!("line {}: the value {} is not a number", sheet.body[0].line, quoted(cell));
            }
            columns.push(("count".to_owned(), vec![Weight::ONE; nodes.len()]));
        }

        let mut values = cl_graph::memory::zeroed(names.count().saturating_mul(columns.len()))?;
        for (column, (_, numbers)) in columns.iter().enumerate() {
            for ((node, number), row) in nodes.iter().zip(numbers).zip(sheet.body) {
                ensure!(number.to_f64().is_finite(), "line {}: a value must be finite", row.line);
                values[node * columns.len() + column] += number.to_f64();
            }
        }
        Ok(NodeValues { columns: columns.into_iter().map(|(name, _)| name).collect(), values })
    })
}

/// A table's rows, split at its header.
pub(crate) struct Sheet<'s, 'a> {
    text: &'a Text<'a>,
    names: &'s Names,
    options: &'s Options,
    delimiter: Delimiter,
    header: Option<&'s Row<'a>>,
    /// It is never empty.
    pub(crate) body: &'s [Row<'a>],
    width: usize,
}

impl Sheet<'_, '_> {
    /// Hands a table whose rows each name at least `nodes_a_row` nodes to `take`.
    pub(crate) fn read<T>(
        mut reader: impl Read,
        names: &Names,
        nodes_a_row: usize,
        options: &Options,
        take: impl FnOnce(&Sheet) -> Result<T>,
    ) -> Result<T> {
        let bytes = text::read_bytes(&mut reader, None, options)?;
        let text = Text::decode(&bytes, None, options)?;
        let lines = Lines::new(&text.text, 0);
        let mut delimiter = delimiter::of_list(&lines);
        // A name with a blank in it is one cell, if it stands alone.
        if delimiter == Delimiter::Space && lines.clone().any(|(_, line)| names.position(line).is_some()) {
            delimiter = if nodes_a_row == 1 { Delimiter::Tab } else { delimiter };
        }
        let (mut splitter, mut row, mut rows) =
            (Rows::new(lines, delimiter).keeping_comments(), Row::default(), Vec::new());
        while splitter.advance(&mut row)? {
            if !is_aside(&row, names) && !is_units(&row, names) {
                rows.push(row.clone());
            }
        }

        let start = first_of_body(&rows, names);
        let (above, body) = rows.split_at(start);
        ensure!(!body.is_empty(), "no row names a node of the graph");
        let width = body.iter().map(Row::extent).max().unwrap_or(0);
        // A title has one cell.
        let header = above.last().filter(|row| row.filled() > 1 || row.extent() >= width);
        take(&Sheet { text: &text, names, options, delimiter, header, body, width })
    }

    pub(crate) fn name(&self, column: usize) -> &str {
        self.header.map_or("", |header| header.cell(column))
    }

    pub(crate) fn node(&self, row: &Row, column: usize) -> Result<usize> {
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

    fn node_column(&self) -> usize {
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
    pub(crate) fn end_columns(&self) -> Result<[usize; 2]> {
        let named = self.header.map(|header| vocabulary::named_ends(&header.cells)).unwrap_or_default();
        if let Some(surest) = named.first() {
            return Ok(surest.columns.into());
        }
        let is_something_else = |&column: &usize| {
            let name = self.name(column);
            self.is_row_number(column) || vocabulary::suggests_cost(name) || vocabulary::suggests_id(name)
        };
        let mut columns = self.columns_of_nodes();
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
    pub(crate) fn number_columns(&self, taken: &[usize]) -> Vec<usize> {
        let is_wanted = |&column: &usize| {
            let is_id = self.is_row_number(column) || vocabulary::suggests_id(self.name(column));
            !taken.contains(&column) && !is_id && is_numeric(self.body.iter().map(|row| row.cell(column)))
        };
        (0..self.width).filter(is_wanted).collect()
    }

    /// A column's numbers. Infinity stands for the cells that `is_infinite` picks.
    pub(crate) fn numbers(&self, column: usize, is_infinite: impl Fn(&str) -> bool) -> Result<Vec<Weight>> {
        // What means "no edge" in the graph's file means nothing here.
        let options = self.options.decimal.into_iter().fold(Options::new(), Options::with_decimal);
        let mut parser = CostParser::new(&options, self.delimiter);
        let cells = || self.body.iter().map(|row| row.cell(column));
        if let Some(first) = cells().find(|cell| parser.needs_mark(cell)) {
            parser.decide_mark(first, cells().map(str::to_owned))?;
        }
        let number = |row: &Row| match row.cell(column) {
            cell if is_infinite(cell) => Ok(Weight::NO_EDGE),
            cell if is_number(cell) => text::on_line(row.line, || parser.parse_number(cell)),
            cell => bail!("line {}: {} in column {} is not a number", row.line, quoted(cell), column + 1),
        };
        self.body.iter().map(number).collect()
    }

    pub(crate) fn width(&self) -> usize {
        self.width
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
