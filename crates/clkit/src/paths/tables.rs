//! Writing the files that come from a table, as its blocks arrive.

use std::io::Write;

use anyhow::{Result, bail};
use cl_paths::{NumberType, Statistics, Table};
use rayon::prelude::*;

use super::cells::{Cell, Style, name_cells, push_text};
use super::files::Layout;
use super::heat_map::{HeatMap, Means};
use super::{Contents, Outputs, Selection, Solver};
use crate::array::Dtype;
use crate::npy;
use crate::output::Output;

/// SciPy's mark for "no predecessor".
const NO_PREDECESSOR: i32 = -9999;
/// The cells that one thread prepares at a time: few enough to stay in its cache until they are written.
const CELLS_A_TASK: usize = 1 << 16;

/// Solves the selection's table and writes it. Returns its rows' statistics.
pub(crate) fn write_tables(
    solver: &Solver<'_>,
    selection: &Selection,
    outputs: &mut Outputs,
) -> Result<Vec<Statistics>> {
    let has_csv = outputs
        .any(|contents| matches!(contents, Contents::Distances(_) | Contents::Along(..)) && !contents.is_array());
    let named = |nodes: &[usize]| name_cells(solver.graph.names(), nodes.iter().copied().filter(|_| has_csv));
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
        origins: named(&selection.origins)?,
        destinations: named(&selection.destinations)?,
        means: outputs.any(|contents| matches!(contents, Contents::Svg | Contents::Png)).then(|| Means::new(selection)),
        statistics: Vec::new(),
    };
    if solver.is_exact_in_f64() { writer.write::<f64>(outputs) } else { writer.write::<i64>(outputs) }
}

struct Writer<'a> {
    solver: &'a Solver<'a>,
    selection: &'a Selection,
    style: Style,
    along_styles: Vec<Style>,
    /// The names of the rows and columns, as CSV cells.
    origins: Vec<Vec<u8>>,
    destinations: Vec<Vec<u8>>,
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
                    stream(block.predecessors().unwrap_or_default(), CELLS_A_TASK, output, |_, nodes, bytes| {
                        bytes.extend(
                            nodes.iter().flat_map(|&node| i32::try_from(node).unwrap_or(NO_PREDECESSOR).to_ne_bytes()),
                        );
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
            bail!(std::io::Error::from(std::io::ErrorKind::BrokenPipe));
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
                return Ok(npy::write_header(output, Dtype::I32, &[rows, self.solver.graph.nodes()])?);
            }
            _ => return Ok(()),
        };
        match layout {
            Layout::Npy => npy::write_header(output, style.binary, &[rows, columns])?,
            Layout::SquareCsv => {
                let cells = self.destinations.iter().flat_map(|name| [b",", name.as_slice()]);
                cells.chain([&b"\n"[..]]).try_for_each(|bytes| output.write_all(bytes))?;
            }
            Layout::LongCsv | Layout::InReach => output.write_all(b"origin,destination,cost\n")?,
        }
        Ok(())
    }

    fn write_cells<T: Cell>(
        &self,
        cells: &[T],
        first_row: usize,
        layout: Layout,
        style: Style,
        output: &mut Output,
    ) -> Result<()> {
        let (origins, destinations, columns) = (&self.origins, &self.destinations, self.selection.destinations.len());
        if layout == Layout::Npy {
            return stream(cells, CELLS_A_TASK, output, |_, cells, bytes| T::push_binary(cells, style.binary, bytes));
        }
        stream(cells, CELLS_A_TASK.next_multiple_of(columns), output, |first, cells, bytes| {
            for (origin, row) in origins[first_row + first / columns..].iter().zip(cells.chunks(columns)) {
                if layout == Layout::SquareCsv {
                    bytes.extend(origin);
                    for cell in row {
                        bytes.push(b',');
                        push_text(cell.total(), style.text, bytes);
                    }
                    bytes.push(b'\n');
                    continue;
                }
                let is_written = |(_, cell): &(_, &T)| layout == Layout::LongCsv || cell.total().is_some();
                for (destination, cell) in destinations.iter().zip(row).filter(is_written) {
                    [&origin[..], b",", destination, b","].iter().for_each(|part| bytes.extend_from_slice(part));
                    push_text(cell.total(), style.text, bytes);
                    bytes.push(b'\n');
                }
            }
        })
    }
}

/// Has `push` turn pieces of the cells into bytes in parallel, given each piece's start, and writes them in order.
fn stream<T: Sync>(
    cells: &[T],
    piece: usize,
    output: &mut Output,
    push: impl Fn(usize, &[T], &mut Vec<u8>) + Sync,
) -> Result<()> {
    let mut buffers = vec![Vec::new(); 2 * rayon::current_num_threads()];
    let round = piece * buffers.len();
    for (first, cells) in (0..).step_by(round).zip(cells.chunks(round)) {
        buffers.iter_mut().for_each(Vec::clear);
        let pieces = cells.par_chunks(piece).enumerate().zip(&mut buffers);
        pieces.for_each(|((index, cells), bytes)| push(first + index * piece, cells, bytes));
        buffers.iter().try_for_each(|bytes| output.write_all(bytes))?;
    }
    Ok(())
}
