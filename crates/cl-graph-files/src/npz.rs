//! What `scipy.sparse.save_npz` writes: a zip archive of `.npy` arrays. The entry in row i and column j is the edge from
//! i to j.

use std::io::{self, Cursor, Read};

use cl_npy::{Array, Dtype, Header, Shape, with_real_type};
use zip::ZipArchive;

use crate::builder::Builder;
use crate::dense;
use crate::error::{bail, ensure};
use crate::matrix_cells::{Cell, is_named_missing};
use crate::{Error, ErrorKind, Format, Graph, Names, Options, Result, Weight, quoted, text};

/// `format.npy` is a header and three letters.
const MAX_FORMAT_BYTES: u64 = 4096;

pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Graph> {
    let mut archive = Archive { zip: ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, unpacked: 0, options };
    let layout = archive.layout()?;
    // Only now, since the settings of a table suit a spreadsheet, which has a better message.
    options.ensure_apply_to(Format::Npz)?;
    let nodes = match *archive.indices("shape")? {
        [rows, columns] if rows == columns => options.ensure_nodes_fit(rows as u64)?,
        ref shape => bail!("not a square matrix, so not a graph: shape {}", Shape(shape)),
    };
    let data = archive.array("data")?;
    let mut entries = Entries::new(data, nodes, options)?;
    match layout.as_str() {
        "coo" => entries.add_coordinates(&mut archive)?,
        "csr" => entries.add_compressed(&mut archive, [1, 1], false)?,
        "csc" => entries.add_compressed(&mut archive, [1, 1], true)?,
        "bsr" => {
            let [_, rows @ (1..), columns @ (1..)] = *entries.data.shape() else { bail!("data.npy holds no blocks") };
            entries.add_compressed(&mut archive, [rows, columns], false)?;
        }
        "dia" => entries.add_diagonals(&mut archive)?,
        other => bail!("the sparse layout {} is none of csr, csc, coo, bsr and dia", quoted(other)),
    }
    let padding = if entries.zeros_are_padding { ", whose zeros are padding and no edges" } else { "" };
    let note = format!("format: SciPy .npz of {} in the {layout} layout{padding}", entries.dtype);
    entries.builder.finish(Format::Npz, Names::numbered(0, nodes), vec![note])
}

fn value<T: Cell>(cell: T) -> Weight {
    cell.value()
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the zip archive is damaged or truncated: {error}"))
}

struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// The bytes of the arrays so far.
    unpacked: u64,
    options: &'a Options,
}

impl Archive<'_> {
    fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    fn layout(&mut self) -> Result<String> {
        if !self.has("format.npy") {
            let cause = if self.has("[Content_Types].xml") || self.has("mimetype") {
                "this is a spreadsheet, not text; save the sheet as CSV"
            } else {
                "this zip archive is not from scipy.sparse.save_npz; unzip it, and name the file that holds the graph, \
                 or, if it is PyTorch's, write the matrix with numpy.save"
            };
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        let mut bytes = Vec::new();
        self.zip
            .by_name("format.npy")
            .map_err(damaged)?
            .take(MAX_FORMAT_BYTES)
            .read_to_end(&mut bytes)
            .map_err(damaged)?;
        // The header ends in a newline. The letters take one byte each, or four.
        let letters = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        Ok(letters.iter().filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect())
    }

    fn array(&mut self, name: &str) -> Result<Array> {
        let name = format!("{name}.npy");
        ensure!(self.has(&name), "the archive has no {name}");
        let mut file = self.zip.by_name(&name).map_err(damaged)?;
        let in_file = |error| match error {
            cl_npy::Error::Io(error) => damaged(error),
            other => Error::from_npy(other).explain(&format!(", in {name}")),
        };
        let length = file.size();
        let header = Header::read(&mut file, Some(length)).map_err(in_file)?;
        self.unpacked = self.unpacked.saturating_add(header.element_bytes());
        self.options.ensure_fits("unpacking this file", [self.unpacked, text::MEMORY_FOR_A_BYTE])?;
        let array = cl_npy::read_elements(&mut file, &header).map_err(in_file)?;
        // The checksum is tested at the end.
        io::copy(&mut file.take(1), &mut io::sink()).map_err(damaged)?;
        Ok(array)
    }

    fn integers(&mut self, name: &str) -> Result<Vec<i64>> {
        let array = self.array(name)?;
        let whole = |weight| if let Weight::Integer(value) = weight { Some(value) } else { None };
        self.options.ensure_fits(
            "this file's indices",
            [array.values::<u8>().len() as u64 / array.dtype().size() as u64, 16],
        )?;
        let values = with_real_type!(array.dtype(), T => array.values::<T>().iter().map(|&cell| whole(value(cell))).collect(), _ => None);
        values.ok_or_else(|| Error::invalid(format!("{name}.npy holds something other than whole numbers")))
    }

    fn indices(&mut self, name: &str) -> Result<Vec<usize>> {
        let indices: Result<_, _> = self.integers(name)?.into_iter().map(usize::try_from).collect();
        indices.map_err(|_| Error::invalid(format!("{name}.npy holds a negative number")))
    }
}

/// The stored values, on their way to the graph.
struct Entries<'a> {
    data: Array,
    /// The file's own type. `data` has bool as `u8`.
    dtype: Dtype,
    count: usize,
    nodes: usize,
    /// Blocks and diagonals store zeros where there is no entry, so SciPy cannot tell those from a cost either.
    zeros_are_padding: bool,
    builder: Builder<'a>,
    options: &'a Options,
}

impl<'a> Entries<'a> {
    fn new(data: Array, nodes: usize, options: &'a Options) -> Result<Self> {
        let dtype = data.dtype();
        ensure!(dtype.part() == dtype, "{dtype} values cannot be costs");
        let data = if dtype == Dtype::Bool { data.reinterpret(Dtype::U8).map_err(Error::from_npy)? } else { data };
        let (count, builder) = (data.shape().iter().product(), Builder::new(options, false));
        Ok(Self { data, dtype, count, nodes, zeros_are_padding: false, builder, options })
    }

    /// Adds the stored value at `index` as the edge from `row` to `column`.
    fn add(&mut self, row: usize, column: usize, index: usize) -> Result<()> {
        let nodes = self.nodes;
        ensure!(row < nodes && column < nodes, "row {row}, column {column} is outside the {nodes} x {nodes} matrix");
        let weight =
            with_real_type!(self.data.dtype(), T => self.weight::<T>(row, column, index)?, _ => Weight::NO_EDGE);
        if weight == Weight::ZERO && (self.zeros_are_padding || self.dtype == Dtype::Bool) {
            return Ok(());
        }
        self.builder.add(None, row as u32, column as u32, weight.into())
    }

    fn weight<T: Cell>(&self, row: usize, column: usize, index: usize) -> Result<Weight> {
        let cell = self.data.values::<T>()[index];
        let named: Vec<T> = self.options.missing.iter().filter_map(|value| value.parse().ok()).collect();
        if is_named_missing(cell, &named) {
            return Ok(Weight::NO_EDGE);
        }
        let weight = dense::stored_weight(cell, (row, column))?;
        Ok(if self.options.wants_integers { weight.whole_if_possible() } else { weight })
    }

    fn add_coordinates(&mut self, archive: &mut Archive) -> Result<()> {
        let (rows, columns) = if archive.has("coords.npy") {
            let mut rows = archive.indices("coords")?;
            let columns = rows.split_off(rows.len() / 2);
            (rows, columns)
        } else {
            (archive.indices("row")?, archive.indices("col")?)
        };
        ensure!(
            rows.len() == self.count && columns.len() == self.count,
            "the rows, columns and values differ in number"
        );
        (0..self.count).try_for_each(|index| self.add(rows[index], columns[index], index))
    }

    /// Each row's entries, or each column's, lie between two of `indptr`. An entry is a block of values.
    fn add_compressed(&mut self, archive: &mut Archive, [height, width]: [usize; 2], by_columns: bool) -> Result<()> {
        let (starts, indices) = (archive.indices("indptr")?, archive.indices("indices")?);
        let block = height * width;
        let stored = indices.len().min(self.count / block);
        let fits = starts.len() == self.nodes / height + 1 && starts[0] == 0 && starts.is_sorted();
        ensure!(fits && starts[starts.len() - 1] <= stored, "indptr.npy does not fit the shape and the values");
        self.zeros_are_padding = block > 1;
        for (major, &[start, end]) in starts.array_windows().enumerate() {
            for index in start * block..end * block {
                let (entry, within) = (index / block, index % block);
                let major = major * height + within / width;
                let minor = indices[entry].saturating_mul(width).saturating_add(within % width);
                if by_columns { self.add(minor, major, index)? } else { self.add(major, minor, index)? }
            }
        }
        Ok(())
    }

    /// Each row of the values is a diagonal, lined up with the matrix's columns.
    fn add_diagonals(&mut self, archive: &mut Archive) -> Result<()> {
        let offsets = archive.integers("offsets")?;
        let [diagonals, length] = *self.data.shape() else { bail!("data.npy holds no diagonals") };
        ensure!(diagonals == offsets.len(), "the offsets and the diagonals differ in number");
        self.zeros_are_padding = true;
        for (diagonal, offset) in offsets.into_iter().enumerate() {
            for column in 0..length.min(self.nodes) {
                let row = usize::try_from((column as i64).saturating_sub(offset));
                if let Some(row) = row.ok().filter(|&row| row < self.nodes) {
                    self.add(row, column, diagonal * length + column)?;
                }
            }
        }
        Ok(())
    }
}
