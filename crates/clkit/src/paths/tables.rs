//! Writing distances, predecessors and names, a few rows at a time.

use std::io::Write;

use anyhow::{Result, bail};
use cl_graph_files::{Names, Weight};
use rayon::prelude::*;

use super::{Selection, Solution};
use crate::array::Dtype;
use crate::spreadsheet::as_text;
use crate::{npy, terminal};

/// SciPy's mark for "no predecessor".
const NO_PREDECESSOR: i32 = -9999;
/// The cells that one thread prepares at a time: few enough to stay in its cache until they are written.
const CELLS_A_TASK: usize = 1 << 16;

pub(crate) struct Tables<'a> {
    pub(crate) solution: &'a dyn Solution,
    pub(crate) names: &'a Names,
    pub(crate) selection: &'a Selection,
}

impl Tables<'_> {
    /// Refuses distances that writing as `f64` would round.
    pub(crate) fn ensure_exact_in_f64(&self) -> Result<()> {
        if self.solution.number_type().dtype() != Dtype::I64 {
            return Ok(());
        }
        let inexact = |&from: &usize| {
            self.selection.destinations.iter().find_map(|&to| match self.solution.distance(from, to) {
                Some(Weight::Integer(distance)) if distance as f64 as i128 != distance.into() => {
                    Some((from, to, distance))
                }
                _ => None,
            })
        };
        match self.selection.origins.par_iter().find_map_first(inexact) {
            Some((from, to, distance)) => bail!(
                "f64 cannot hold the distance from {} to {}, {distance}, exactly; pass --dtype i64",
                self.names.shown(from),
                self.names.shown(to)
            ),
            None => Ok(()),
        }
    }

    /// The distances as `f64`, or in the type that they were solved in.
    pub(crate) fn write_npy(&self, writer: &mut dyn Write, as_f64: bool) -> Result<()> {
        let Selection { origins, destinations } = self.selection;
        let dtype = if as_f64 { Dtype::F64 } else { self.solution.number_type().dtype() };
        npy::write_header(writer, dtype, &[origins.len(), destinations.len()])?;
        self.stream(writer, destinations.len(), &|from, bytes| {
            self.solution.push_binary(from, destinations, as_f64, bytes)
        })
    }

    /// A row for each origin, and a column for each destination.
    pub(crate) fn write_square_csv(&self, writer: &mut dyn Write) -> Result<()> {
        let (cells, destinations) = (self.name_cells()?, &self.selection.destinations);
        let header: Vec<&[u8]> = destinations.iter().flat_map(|&to| [b",", cells[to].as_slice()]).collect();
        writer.write_all(&[&header.concat()[..], b"\n"].concat())?;
        self.stream(writer, destinations.len(), &|from, bytes| {
            bytes.extend(&cells[from]);
            for &to in destinations {
                bytes.push(b',');
                self.solution.push_text(from, to, bytes);
            }
            bytes.push(b'\n');
        })
    }

    /// A row for each pair.
    pub(crate) fn write_long_csv(&self, writer: &mut dyn Write) -> Result<()> {
        let (cells, destinations) = (self.name_cells()?, &self.selection.destinations);
        writer.write_all(b"origin,destination,cost\n")?;
        self.stream(writer, destinations.len(), &|from, bytes| {
            for &to in destinations {
                for part in [&cells[from][..], b",", &cells[to], b","] {
                    bytes.extend(part);
                }
                self.solution.push_text(from, to, bytes);
                bytes.push(b'\n');
            }
        })
    }

    /// The origins' rows, each in full, since walking a route may need any column.
    pub(crate) fn write_predecessors(&self, writer: &mut dyn Write) -> Result<()> {
        let nodes = self.solution.nodes();
        npy::write_header(writer, Dtype::I32, &[self.selection.origins.len(), nodes])?;
        self.stream(writer, nodes, &|from, bytes| {
            let position = |&node: &u32| i32::try_from(node).unwrap_or(NO_PREDECESSOR).to_ne_bytes();
            let row: Vec<_> = self.solution.predecessors(from).iter().map(position).collect();
            bytes.extend_from_slice(row.as_flattened());
        })
    }

    /// Every node's name, one a line, in matrix order.
    pub(crate) fn write_labels(&self, writer: &mut dyn Write) -> Result<()> {
        Ok((0..self.names.count()).try_for_each(|node| writeln!(writer, "{}", self.names.get(node)))?)
    }

    /// Has `push_row` prepare the origins' rows in parallel, and writes them in order.
    fn stream(
        &self,
        writer: &mut dyn Write,
        columns: usize,
        push_row: &(dyn Fn(usize, &mut Vec<u8>) + Sync),
    ) -> Result<()> {
        let origins = &self.selection.origins;
        let bar = terminal::progress_bar("writing", origins.len() as u64);
        let rows_a_task = CELLS_A_TASK.div_ceil(columns.max(1));
        let mut buffers = vec![Vec::new(); 2 * rayon::current_num_threads()];
        for batch in origins.chunks(rows_a_task * buffers.len()) {
            buffers.iter_mut().for_each(Vec::clear);
            let tasks = batch.par_chunks(rows_a_task).zip(&mut buffers);
            tasks.for_each(|(rows, bytes)| rows.iter().for_each(|&from| push_row(from, bytes)));
            buffers.iter().try_for_each(|bytes| writer.write_all(bytes))?;
            bar.inc(batch.len() as u64);
        }
        Ok(())
    }

    /// Each node's name as a CSV cell.
    fn name_cells(&self) -> Result<Vec<Vec<u8>>> {
        let cell = |node| {
            let mut builder = csv::WriterBuilder::new();
            let mut writer = builder.comment(Some(b'#')).buffer_capacity(256).from_writer(Vec::new());
            writer.write_record([as_text(&self.names.get(node)).as_bytes()])?;
            let mut line = writer.into_inner()?;
            line.pop();
            Ok(line)
        };
        (0..self.names.count()).map(cell).collect()
    }
}
