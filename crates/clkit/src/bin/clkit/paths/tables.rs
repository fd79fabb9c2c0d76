//! Writing the files that come from a table, as its blocks arrive.

use std::io;
use std::ops::Range;

use anyhow::{Result, bail};
use cl_npy::Dtype;
use cl_paths::{NumberType, Statistics, Table};

use super::cells::{Cell, Style};
use super::csv::{CELLS_A_TASK, stream};
use super::files::Layout;
use super::heat_map::{HeatMap, Means};
use super::{Contents, Outputs, Selection, Solver};
use crate::output::Output;

/// SciPy's mark for "no predecessor".
const NO_PREDECESSOR: i32 = -9999;
pub(super) const LONG_HEADER: &[&str] = &["origin", "destination", "cost"];

/// Solves the selection's table and writes it. Returns its rows' statistics.
pub(super) fn write_tables(
    solver: &Solver<'_>,
    selection: &Selection,
    outputs: &mut Outputs,
) -> Result<Vec<Statistics>> {
    let is_whole = |sum: &f64| sum.is_nan() || (sum.fract() == 0.0 && sum.abs() < i64::MAX as f64);
    let along_style = |column: &Vec<f64>| {
        let text = if column.iter().all(is_whole) { NumberType::I64 } else { NumberType::F64 };
        Style { text, binary: Dtype::F64 }
    };
    let writer = Writer {
        solver,
        selection,
        style: Style { text: solver.network.number_type(), binary: solver.written_dtype() },
        along_styles: solver.graph.as_graph().along().iter().map(along_style).collect(),
        means: outputs.any(Contents::is_plot).then(|| Means::new(selection)),
        statistics: Vec::new(),
    };
    if solver.is_exact_in_f64() { writer.write::<f64>(outputs) } else { writer.write::<i64>(outputs) }
}

struct Writer<'a> {
    solver: &'a Solver<'a>,
    selection: &'a Selection,
    style: Style,
    along_styles: Vec<Style>,
    means: Option<Means<'a>>,
    statistics: Vec<Statistics>,
}

impl Writer<'_> {
    fn write<T: Cell>(mut self, outputs: &mut Outputs) -> Result<Vec<Statistics>> {
        let (solver, selection) = (self.solver, self.selection);
        let approach = solver.ask("solving", |network, query| {
            let query = selection.narrow(query).with_predecessors(outputs.has(Contents::Predecessors));
            let query = query.with_statistics(true);
            network.for_each_block(&query, |block: &Table<T>| self.write_block(block, outputs))
        })?;
        solver.note(approach);

        let heat_map = self.means.take().map(HeatMap::new);
        for (contents, output) in &mut outputs.files {
            match (*contents, &heat_map) {
                (Contents::Svg, Some(map)) => output.fill(|writer| map.write_svg(writer, solver.graph.names()))?,
                (Contents::Png, Some(map)) => output.fill(|writer| map.write_png(writer))?,
                _ if selection.origins.is_empty() => self.write_header(*contents, output)?,
                _ => {}
            }
        }
        Ok(self.statistics)
    }

    fn write_block<T: Cell>(&mut self, block: &Table<T>, outputs: &mut Outputs) -> Result<()> {
        if !self.solver.is_exact_in_f64() && outputs.any(|contents| matches!(contents, Contents::Distances(_))) {
            self.ensure_exact_in_f64(block)?;
        }
        for (contents, output) in &mut outputs.files {
            // No sooner, so that a graph with no answer prints nothing.
            if block.first_row() == 0 {
                self.write_header(*contents, output)?;
            }
            match *contents {
                Contents::Distances(layout) => {
                    self.write_cells(block.distances(), block.first_row(), layout, self.style, output)?
                }
                Contents::Along(column, layout) => {
                    let (sums, style) = (&block.along()[column], self.along_styles[column]);
                    self.write_cells(sums, block.first_row(), layout, style, output)?;
                }
                Contents::Predecessors => {
                    let nodes = block.predecessors().unwrap_or_default();
                    let as_bytes = |&node: &u32| i32::try_from(node).unwrap_or(NO_PREDECESSOR).to_ne_bytes();
                    stream(nodes.len(), CELLS_A_TASK, output, &|run, bytes| {
                        bytes.extend(nodes[run].iter().flat_map(as_bytes))
                    })?
                }
                _ => {}
            }
        }
        if let Some(means) = &mut self.means {
            means.add_rows(block.first_row(), block.distances());
        }
        self.statistics.extend(block.statistics().unwrap_or_default());
        if outputs.files.iter().all(|(_, output)| output.is_closed()) {
            // The only reader has had enough, which ends the command quietly.
            bail!(io::Error::from(io::ErrorKind::BrokenPipe));
        }
        Ok(())
    }

    /// Refuses distances that writing as `f64` would round.
    fn ensure_exact_in_f64<T: Cell>(&self, block: &Table<T>) -> Result<()> {
        let Some(at) = block.distances().iter().position(|cell| self.solver.would_round(cell.total())) else {
            return Ok(());
        };
        let (from, to) = (block.sources()[at / block.columns()], self.selection.destinations[at % block.columns()]);
        Err(self.solver.rounding_error(from, to))
    }

    fn write_header(&self, contents: Contents, output: &mut Output) -> Result<()> {
        let (rows, columns) = (self.selection.origins.len(), self.selection.destinations.len());
        let (layout, style) = match contents {
            Contents::Distances(layout) => (layout, self.style),
            Contents::Along(column, layout) => (layout, self.along_styles[column]),
            // Each row is in full, since walking a route may need any column.
            Contents::Predecessors => {
                return Ok(cl_npy::write_header(output, Dtype::I32, &[rows, self.solver.graph.nodes()])?);
            }
            _ => return Ok(()),
        };
        let destinations = &self.selection.destinations;
        match layout {
            Layout::Npy => Ok(cl_npy::write_header(output, style.binary, &[rows, columns])?),
            Layout::SquareCsv => self.solver.csv(output).lines(1, &|_, line| {
                destinations.iter().fold(line.empty(), |line, &node| line.node(node)).end();
            }),
            Layout::LongCsv | Layout::InReach => self.solver.csv(output).header(LONG_HEADER),
        }
    }

    fn write_cells<T: Cell>(
        &self,
        cells: &[T],
        first_row: usize,
        layout: Layout,
        style: Style,
        output: &mut Output,
    ) -> Result<()> {
        if layout == Layout::Npy {
            let push = |run: Range<usize>, bytes: &mut Vec<u8>| T::push_binary(&cells[run], style.binary, bytes);
            return stream(cells.len(), CELLS_A_TASK, output, &push);
        }
        let Selection { origins, destinations, .. } = self.selection;
        let columns = destinations.len().max(1);
        self.solver.csv(output).groups(cells.len() / columns, columns, &|row, lines| {
            let origin = origins[first_row + row];
            let distances = cells[row * columns..][..columns].iter().map(|cell| cell.total());
            if layout == Layout::SquareCsv {
                return distances.fold(lines.node(origin), |line, distance| line.distance(distance, style.text)).end();
            }
            for (&destination, distance) in destinations.iter().zip(distances) {
                if layout == Layout::LongCsv || distance.is_some() {
                    lines.node(origin).node(destination).distance(distance, style.text).end();
                }
            }
        })
    }
}
