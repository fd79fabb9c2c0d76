//! A table of costs, from each row's node to each column's. An empty cell means "no edge".

mod frame;
mod outline;
mod recognise;

use cl_graph::Spellings;
use frame::{Above, Frame};
use outline::is_idle;
pub(crate) use recognise::is_one;

use crate::builder::Builder;
use crate::cells::costs::CostParser;
use crate::cells::delimiter;
use crate::cells::numbers::is_number;
use crate::error::ensure;
use crate::text::{self, Lines};
use crate::{Error, Format, Graph, Names, Options, Result, Setting, Weight, gaps, quoted};

pub(crate) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    let delimiter = delimiter::decide(&lines, options).best;
    let frame = Frame::decide(&lines, delimiter, usize::MAX, options)?;
    frame.ensure_whole_rows(delimiter)?;
    let nodes = Nodes::of(&frame, options)?;

    let (mut builder, mut costs) = (Builder::new(options, false), CostParser::new(options, delimiter));
    let mut tally = Tally::default();
    for (index, outline) in frame.body.iter().enumerate() {
        let (row, from) = (outline.row(), nodes.of_rows[index]);
        text::on_line(row.line, || {
            let width = frame.first_cost + frame.columns;
            let has_room =
                frame.above.as_ref().is_some_and(|above| above.has_spare_column) || !is_number(row.cell(width));
            ensure!(row.extent() <= width || has_room, "{} cells where the table has {width}", row.extent());
            for (column, &to) in nodes.of_columns.iter().enumerate() {
                let cell = row.cell(frame.first_cost + column);
                if cell.is_empty() || (from == to && !is_number(cell)) {
                    tally.count(&nodes, index, column, None, options);
                    continue;
                }
                if costs.needs_mark(cell) {
                    let rows = frame.body.iter().map(|outline| outline.row().cells.into_iter().skip(frame.first_cost));
                    costs.decide_mark(cell, rows.flat_map(|cells| cells.take(frame.columns).map(String::from)))?;
                }
                let weight = costs.parse(cell).map_err(|error| in_cell(error, cell, frame.first_cost + column))?;
                tally.count(&nodes, index, column, Some(weight), options);
                builder.add(Some(row.line), from, to, weight.into())?;
            }
            Ok(())
        })?;
        options.report_progress(index + 1, frame.body.len())?;
    }

    if frame.destinations().is_none() {
        builder.ensure_zeros_are_costs(&nodes.names)?;
        tally.ensure_is_no_triangle(options)?;
    } else if let Some((from, to)) = tally.first_zero.filter(|_| tally.gaps() == 0 && !options.zero_is_cost) {
        return Err(gaps::zero_or_gap(&nodes.names.shown(from), &nodes.names.shown(to)));
    }
    builder.finish(Format::Table, nodes.names, vec![frame.describe(delimiter)])
}

fn in_cell(error: Error, cell: &str, column: usize) -> Error {
    let error = error.explain(&format!(", in column {}", column + 1));
    let may_be_a_gap = error.remedies().is_empty() && !cell.contains(char::is_numeric);
    if may_be_a_gap { error.remedy("if it means \"no edge\"", [Setting::Missing(cell.to_owned())]) } else { error }
}

struct Nodes {
    names: Names,
    of_rows: Vec<u32>,
    of_columns: Vec<u32>,
    /// Where each column would be if they were in the rows' order.
    places: Vec<usize>,
}

impl Nodes {
    fn of(frame: &Frame, options: &Options) -> Result<Self> {
        let in_order = || (0..frame.columns).collect();
        let places: Vec<usize> = frame.above.as_ref().and_then(|above| above.rows.clone()).unwrap_or_else(in_order);
        let beside = || frame.body.iter().map(|row| row.line).zip(frame.beside());
        let above = || frame.above.iter().flat_map(|above| above.names.iter().map(|name| (above.line, &**name)));
        let mut spellings = Spellings::default();
        let (of_rows, of_columns) = match (frame.destinations(), frame.label, &frame.above) {
            (Some(destinations), ..) => {
                let numbers = (add_all(&mut spellings, beside())?, add_all(&mut spellings, above())?);
                ensure_columns_are_not_rows(frame, destinations, options)?;
                numbers
            }
            (None, None, None) => {
                let numbers: Vec<u32> = (0..frame.columns as u32).collect();
                let names = Names::numbered(0, frame.columns);
                return Ok(Self { names, of_rows: numbers.clone(), of_columns: numbers, places });
            }
            (None, label, _) => {
                let numbers =
                    if label.is_some() { add_all(&mut spellings, beside()) } else { add_all(&mut spellings, above()) }?;
                (numbers.clone(), places.iter().map(|&row| numbers[row]).collect())
            }
        };
        // A square table has one row for each node, so no two of its names are one.
        let is_square = frame.destinations().is_none();
        let (names, nodes) = if is_square { spellings.distinct() } else { spellings }.settle(options.matching)?;
        let settled = |numbers: Vec<u32>| numbers.into_iter().map(|number| nodes[number as usize]).collect();
        Ok(Self { names, of_rows: settled(of_rows), of_columns: settled(of_columns), places })
    }
}

/// Adds the names of one side, each with its line.
fn add_all<'n>(spellings: &mut Spellings, names: impl Iterator<Item = (usize, &'n str)>) -> Result<Vec<u32>> {
    let mut seen = std::collections::HashSet::new();
    let mut add = |name: &str| {
        let number = spellings.add(name)?;
        ensure!(seen.insert(number), "the name {} comes twice", quoted(name));
        Ok(number)
    };
    names.map(|(line, name)| text::on_line(line, || add(name))).collect()
}

/// A square with nothing on its diagonal may have the same nodes above as beside, under other names or misspelt.
fn ensure_columns_are_not_rows(frame: &Frame, above: &Above, options: &Options) -> Result<()> {
    let is_on_diagonal = |(index, row): (usize, &outline::Outline)| {
        let row = row.row();
        let cell = row.cell(frame.first_cost + index);
        is_idle(cell) && !cell.to_lowercase().contains("inf")
    };
    let could_be =
        frame.columns == frame.body.len() && frame.columns > 1 && frame.body.iter().enumerate().all(is_on_diagonal);
    let mut pairs = above.names.iter().zip(frame.beside()).filter(|_| could_be && !options.matching.is_exact());
    let Some((column, row)) = pairs.find(|(column, row)| column != row) else { return Ok(()) };
    Err(Error::ambiguous(format!(
        "the column {} has no row of that name, but could be the row {}",
        quoted(column),
        quoted(row)
    ))
    .on_line(above.line)
    .remedy("if the columns are in the rows' order", [Setting::SkipRows(above.line), Setting::Format(Format::Table)])
    .remedy("if they are other nodes", [Setting::ExactNames]))
}

/// The cells between two different nodes.
#[derive(Default)]
struct Tally {
    first_zero: Option<(usize, usize)>,
    /// Below the diagonal, and above it.
    halves: [Half; 2],
}

#[derive(Clone, Copy, Default)]
struct Half {
    costs: usize,
    empty: usize,
    /// Written as infinity, which leaves no doubt.
    infinite: usize,
    /// Written as a value that the options say is missing.
    marked: usize,
}

impl Tally {
    fn count(&mut self, nodes: &Nodes, row: usize, column: usize, weight: Option<Weight>, options: &Options) {
        let (from, to) = (nodes.of_rows[row] as usize, nodes.of_columns[column] as usize);
        let half = &mut self.halves[usize::from(row < nodes.places[column])];
        match weight {
            _ if from == to => {}
            None => half.empty += 1,
            Some(weight) if options.is_open(weight) => {
                half.costs += 1;
                self.first_zero = self.first_zero.or((weight == Weight::ZERO).then_some((from, to)));
            }
            Some(Weight::Real(f64::INFINITY)) if options.missing.is_empty() => half.infinite += 1,
            Some(_) => half.marked += 1,
        }
    }

    fn gaps(&self) -> usize {
        self.halves.iter().map(|half| half.empty + half.infinite + half.marked).sum()
    }

    fn ensure_is_no_triangle(&self, options: &Options) -> Result<()> {
        let is_left_out = |half: Half, other: Half| {
            let is_other_full = other.empty + other.infinite + other.marked == 0 && other.costs > 1;
            half.costs == 0 && half.infinite == 0 && other.costs > 0 && (half.marked == 0 || is_other_full)
        };
        let [below, above] = self.halves;
        if options.leaves_direction_open() && (is_left_out(below, above) || is_left_out(above, below)) {
            return Err(Error::ambiguous("only one triangle of the table is filled").either_direction());
        }
        Ok(())
    }
}
