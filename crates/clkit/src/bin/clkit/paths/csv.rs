//! Writing CSV, with the lines made on all cores.

use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use cl_graph_files::Names;
use cl_paths::{NumberType, Total};
use rayon::prelude::*;

use super::figure::Figure;
use crate::output::Output;
use crate::spreadsheet::as_text;

/// The cells that one thread prepares at a time: few enough to stay in its cache until they are written.
pub(super) const CELLS_A_TASK: usize = 1 << 16;
/// About how many cells a line of a list has.
const CELLS_A_LINE: usize = 4;

/// The nodes' names, ready to be cells.
pub(super) enum NameCells {
    NumberedFrom(usize),
    Listed(Vec<Vec<u8>>),
}

impl NameCells {
    pub(super) fn new(names: &Names) -> Self {
        names.first_number().map_or_else(|| Self::Listed(text_cells(names.iter())), Self::NumberedFrom)
    }
}

/// Users' text as cells.
fn text_cells(texts: impl Iterator<Item = impl AsRef<str>>) -> Vec<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().comment(Some(b'#')).from_writer(Vec::new());
    let mut cell = |text: &str| {
        let start = writer.get_ref().len();
        writer.write_record([as_text(text).as_bytes()])?;
        writer.flush()?;
        let line = &writer.get_ref()[start..];
        csv::Result::Ok(line[..line.len() - 1].to_vec())
    };
    texts.map(|text| cell(text.as_ref()).expect("writing to memory cannot fail")).collect()
}

/// A file that is being written as CSV.
pub(super) struct Csv<'a> {
    pub(super) output: &'a mut Output,
    pub(super) names: &'a NameCells,
}

impl Csv<'_> {
    pub(super) fn header(&mut self, columns: &[&str]) -> Result<()> {
        self.output.write_all(&text_cells(columns.iter()).join(&b','))?;
        Ok(writeln!(self.output)?)
    }

    /// Has `write` make the line of each of `count` items.
    pub(super) fn lines(&mut self, count: usize, write: &(dyn Fn(usize, &mut Lines<'_>) + Sync)) -> Result<()> {
        self.groups(count, 1, write)
    }

    /// Has `write` make the lines of each of `count` items, which have about as many cells as `lines_each` short lines.
    pub(super) fn groups(
        &mut self,
        count: usize,
        lines_each: usize,
        write: &(dyn Fn(usize, &mut Lines<'_>) + Sync),
    ) -> Result<()> {
        let (names, a_task) = (self.names, CELLS_A_TASK.div_ceil(CELLS_A_LINE * lines_each.max(1)));
        stream(count, a_task, self.output, &|items, bytes| {
            let mut lines = Lines { bytes, names };
            items.for_each(|item| write(item, &mut lines));
        })
    }
}

/// Lines that are being made, a cell at a time.
pub(super) struct Lines<'a> {
    /// Each cell has a comma behind it, until its line ends.
    bytes: &'a mut Vec<u8>,
    names: &'a NameCells,
}

impl Lines<'_> {
    #[inline]
    fn cell(&mut self, text: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(text);
        self.bytes.push(b',');
        self
    }

    pub(super) fn empty(&mut self) -> &mut Self {
        self.cell(b"")
    }

    #[inline]
    pub(super) fn node(&mut self, node: usize) -> &mut Self {
        match self.names {
            NameCells::NumberedFrom(first) => self.whole(first + node),
            NameCells::Listed(cells) => self.cell(&cells[node]),
        }
    }

    #[inline]
    pub(super) fn whole(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.cell(itoa::Buffer::new().format(number).as_bytes())
    }

    /// A number that is no distance, with no point if it is whole.
    pub(super) fn real(&mut self, number: f64) -> &mut Self {
        self.distance(Some(Figure::from_f64(number).0), NumberType::F64)
    }

    /// The shortest text that reads back as the distance in `number_type`, or `inf` for none.
    #[inline]
    pub(super) fn distance(&mut self, distance: Option<Total>, number_type: NumberType) -> &mut Self {
        let real = match distance {
            None => return self.cell(b"inf"),
            Some(Total::Integer(whole)) => return self.whole(whole),
            Some(real) => real.to_f64(),
        };
        // Unlike `Display`, `Debug` uses an exponent for very large and very small numbers.
        let written = match number_type {
            NumberType::F32 => write!(self.bytes, "{:?}", real as f32),
            _ if number_type.is_float() || real.abs() >= i64::MAX as f64 => write!(self.bytes, "{real:?}"),
            _ => return self.whole(real as i64),
        };
        written.expect("writing to memory cannot fail");
        self.empty()
    }

    /// Ends a line, which has at least one cell.
    #[inline]
    pub(super) fn end(&mut self) {
        self.bytes.pop();
        self.bytes.push(b'\n');
    }
}

/// Has `push` turn runs of `a_task` items into bytes in parallel, and writes them in order.
pub(super) fn stream(
    count: usize,
    a_task: usize,
    output: &mut Output,
    push: &(dyn Fn(Range<usize>, &mut Vec<u8>) + Sync),
) -> Result<()> {
    let mut buffers = vec![Vec::new(); 2 * rayon::current_num_threads()];
    for first in (0..count).step_by(a_task * buffers.len()) {
        buffers.par_iter_mut().enumerate().for_each(|(task, bytes)| {
            let start = count.min(first + task * a_task);
            bytes.clear();
            push(start..count.min(start + a_task), bytes);
        });
        buffers.iter().try_for_each(|bytes| output.write_all(bytes))?;
    }
    Ok(())
}
