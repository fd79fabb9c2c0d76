//! How much travels from which node to which.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | TNTP's metadata, or a first line such as `Origin 1` above `2 : 5;` | A TNTP file of trips |
//! | A row of nodes behind a corner that is empty, or such as `from/to`, `OD` or `zone` | A row for each origin, and a column for each destination |
//! | A header of nodes behind any other corner, above numbers | An error |
//! | Anything else | Rows of an origin, a destination and perhaps an amount |
//!
//! | The columns beside the two of nodes | The amounts |
//! |---|---|
//! | One is named by an option, or is the only one with a name such as `trips` | That one |
//! | Only one has numbers, and its name is not that of a cost or a label | That one |
//! | None has numbers | 1 for each row |
//! | Any other | An error |

use std::collections::HashSet;
use std::io::Read;

use cl_graph::memory;

use super::sheet::{Sheet, Split};
use crate::cells::numbers::{is_number, split_unit};
use crate::cells::rows::Row;
use crate::error::{MAX_LISTED, bail, ensure, listed};
use crate::text::{self, Lines, Text};
use crate::{Error, Names, Options, Result, Setting, Weight, input, quoted, tntp, vocabulary};

const FOR_A_TABLE: &str = "; if this is a matrix with destinations along its top, empty its first cell";
/// The cells of a table that mean 0.
const NO_TRIPS: [&str; 3] = ["", "-", "–"];

/// Amounts that travel between nodes, in the order of their file. None is zero, and a pair may repeat.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trips {
    origins: Vec<usize>,
    destinations: Vec<usize>,
    amounts: Vec<f64>,
}

impl Trips {
    /// The position of the node where each starts.
    pub fn origins(&self) -> &[usize] {
        &self.origins
    }

    /// The position of the node where each ends.
    pub fn destinations(&self) -> &[usize] {
        &self.destinations
    }

    /// How much each is.
    pub fn amounts(&self) -> &[f64] {
        &self.amounts
    }

    pub(crate) fn add(&mut self, origin: usize, destination: usize, amount: f64) -> Result<()> {
        ensure!((0.0..f64::INFINITY).contains(&amount), "the amount is {amount}; it must be finite, and 0 or more");
        if amount > 0.0 {
            memory::grow(&mut self.origins, 1)?;
            memory::grow(&mut self.destinations, 1)?;
            memory::grow(&mut self.amounts, 1)?;
            self.origins.push(origin);
            self.destinations.push(destination);
            self.amounts.push(amount);
        }
        Ok(())
    }
}

/// Reads the demand between a graph's nodes, in any of three forms:
///
/// - Rows of an origin, a destination and an amount. With no amounts, each row is one trip.
/// - A table with origins down its side and destinations along its top. An empty cell is zero.
/// - A TNTP file of trips.
///
/// ```
/// use cl_graph_files::{Options, read_demand, read_from};
///
/// let graph = read_from("from,to,km\nQuay,Mill,4\nMill,Zoo,2\n".as_bytes(), &Options::new())?;
/// let trips = read_demand("from,to,trips\nQuay,Zoo,120\nMill,Zoo,35\n".as_bytes(), graph.names(), &Options::new())?;
/// assert_eq!((trips.origins(), trips.destinations()), (&[0, 1][..], &[2, 2][..]));
/// assert_eq!(trips.amounts(), [120.0, 35.0]);
/// # Ok::<(), cl_graph_files::Error>(())
/// ```
///
/// # Errors
/// If a name is no node, an amount is negative or no finite number, or it is not clear
/// [which column](Options::with_amount) has the amounts.
pub fn read_demand(mut reader: impl Read, names: &Names, options: &Options) -> Result<Trips> {
    demand_in(&input::text_of(&mut reader, options)?, names, options)
}

fn demand_in(text: &Text, names: &Names, options: &Options) -> Result<Trips> {
    let lines = Lines::new(&text.text, 0);
    if tntp::trips::opens(lines.clone()) {
        return tntp::trips::read(lines, names);
    }
    let split = Split::new(text, names, 2, options)?;
    let sheet = split.sheet()?;
    // A header of nodes may have been taken for the first row.
    let as_table = |sheet: Sheet| sheet.header.filter(|top| heads_a_table(top, names)).map(|top| table(&sheet, top));
    if let Some(trips) = as_table(sheet).or_else(|| as_table(sheet.under_first_row()?)) {
        return trips;
    }
    if let Some(top) = sheet.header.filter(|_| could_be_a_table(sheet)) {
        let cause = format!("these could be nodes, or the names of columns{FOR_A_TABLE}");
        return Err(Error::ambiguous(cause).explain("; for rows, head the ends \"from\" and \"to\"").on_line(top.line));
    }
    rows(&sheet, options).map_err(|error| {
        let has_only_rows = sheet.header.is_some() || !sheet.under_first_row().is_some_and(could_be_a_table);
        if has_only_rows { error } else { error.explain(FOR_A_TABLE) }
    })
}

/// Whether it has nodes along its top, another name beside each row, and amounts between, whatever its corner says.
fn could_be_a_table(sheet: Sheet) -> bool {
    let Some(top) = sheet.header.filter(|top| top.extent() > 2) else { return false };
    let is_node = |column| sheet.names.position(top.cell(column)).is_some() || vocabulary::is_total(top.cell(column));
    let has_amounts = |row: &Row| row.cells.iter().skip(1).all(|cell| is_number(cell) || NO_TRIPS.contains(&&**cell));
    let mut origins = HashSet::new();
    (1..top.extent()).all(is_node) && sheet.body.iter().all(|row| has_amounts(row) && origins.insert(row.cell(0)))
}

fn heads_a_table(row: &Row, names: &Names) -> bool {
    let corner = row.cell(0);
    let is_a_name = (vocabulary::is_column_name(corner) || vocabulary::is_title_of_trips(corner))
        && names.position(corner).is_none();
    let is_an_end = vocabulary::named_ends(&row.cells).iter().any(|ends| ends.columns.0 == 0 || ends.columns.1 == 0);
    let is_corner = corner.is_empty() || vocabulary::is_corner(corner) || (is_a_name && !is_an_end);
    // A misspelt node is then an error, and makes no other kind of file.
    let nodes = row.cells.iter().skip(1).filter(|cell| names.position(cell).is_some()).count();
    is_corner && nodes > 0 && 2 * nodes + 1 >= row.extent()
}

/// Reads a table that has the destinations in its `top` row.
fn table(sheet: &Sheet, top: &Row) -> Result<Trips> {
    ensure!(
        !vocabulary::starts_with_target(top.cell(0)),
        "line {}: {} suggests that the rows are destinations; give each origin a row, under \"from/to\"",
        top.line,
        quoted(top.cell(0))
    );
    let labels = Vec::from_iter((0..top.extent()).map(|column| top.cell(column)));
    ensure!(
        labels != ["", "0", "1"] && labels != ["", "0", "1", "2"],
        "line {}: these could be destinations, or the numbers that pandas gives to columns; write \"from/to\" in the \
         corner of a table, or name the columns",
        top.line
    );
    sheet.ensure_numbers_are_headed()?;

    let is_aside = |label: &str| {
        (vocabulary::is_total(label) || vocabulary::is_remark(label)) && sheet.names.position(label).is_none()
    };
    let columns = Vec::from_iter((1..labels.len()).filter(|&column| !is_aside(labels[column])));
    let destinations = columns.iter().map(|&column| sheet.node(top, column)).collect::<Result<Vec<_>>>()?;
    let amounts = sheet.numbers(&columns, &|cell| NO_TRIPS.contains(&cell).then_some(Weight::ZERO))?;
    let mut trips = Trips::default();
    for (row, amounts) in sheet.body.iter().zip(amounts.chunks(columns.len())) {
        ensure!(
            row.width >= labels.len(),
            "line {}: {} cells, and the header has {}",
            row.line,
            row.width,
            labels.len()
        );
        let origin = sheet.node(row, 0)?;
        for (&destination, amount) in destinations.iter().zip(amounts) {
            text::on_line(row.line, || trips.add(origin, destination, amount.to_f64()))?;
        }
    }
    Ok(trips)
}

fn rows(sheet: &Sheet, options: &Options) -> Result<Trips> {
    sheet.ensure_numbers_are_headed()?;
    // An amount may be a node's number by chance, so only a header can put the nodes elsewhere.
    let ends = if sheet.header.is_some() { sheet.end_columns()? } else { [0, 1] };
    let amounts = amount_column(sheet, ends, options)?.map(|column| sheet.amounts(column)).transpose()?;
    let mut trips = Trips::default();
    for (index, row) in sheet.body.iter().enumerate() {
        let (origin, destination) = (sheet.node(row, ends[0])?, sheet.node(row, ends[1])?);
        let amount = amounts.as_ref().map_or(1.0, |amounts| amounts[index].to_f64());
        text::on_line(row.line, || trips.add(origin, destination, amount))?;
    }
    Ok(trips)
}

/// `None` if each row is one trip.
fn amount_column(sheet: &Sheet, ends: [usize; 2], options: &Options) -> Result<Option<usize>> {
    let width = sheet.width.max(sheet.header.map_or(0, Row::extent));
    let others = || (0..width).filter(|column| !ends.contains(column));
    if let Some(given) = &options.amount {
        let by_name = others().find(|&column| vocabulary::same_name(given, sheet.name(column)));
        let column = by_name.or_else(|| others().find(|&column| given.parse() == Ok(column + 1)));
        return column.map(Some).ok_or_else(|| Error::in_setting(Setting::Amount(given.clone()), "no such column"));
    }

    let named = Vec::from_iter(others().filter(|&column| vocabulary::suggests_trips(sheet.name(column))));
    let candidates = if named.is_empty() { sheet.number_columns(&ends) } else { named };
    let is_something_else = |name: &str| {
        let is_cost = vocabulary::suggests_cost(name) && !vocabulary::same_name(name, "weight");
        !vocabulary::suggests_trips(name) && (is_cost || vocabulary::suggests_label(name))
    };
    let label = |column: usize| Some(sheet.name(column)).filter(|name| !name.is_empty()).map(str::to_owned);
    let label = |&column: &usize| label(column).unwrap_or_else(|| (column + 1).to_string());
    let labels = || listed(candidates.iter().map(|column| quoted(&label(column))));
    let (cause, purpose) = match *candidates {
        [] => {
            let first = &sheet.body[0];
            let is_amount = |&column: &usize| sheet.header.is_none() || split_unit(first.cell(column)).is_some();
            let Some(column) = others().find(is_amount) else { return Ok(None) };
            bail!("line {}: the amount {} is not a number", first.line, quoted(first.cell(column)))
        }
        [only] if !is_something_else(sheet.name(only)) => return Ok(Some(only)),
        [_] => (format!("column {} may hold no amounts; without it, each row is one trip", labels()), "if it does"),
        _ => (format!("columns {} could each hold the amounts", labels()), "to choose"),
    };
    let choose = |error: Error, column: &usize| error.remedy(purpose, [Setting::Amount(label(column))]);
    Err(candidates.iter().take(MAX_LISTED).fold(Error::ambiguous(cause), choose))
}
