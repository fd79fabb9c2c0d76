//! A square `.npy` as a graph. It stays a matrix, since a list of its edges would be several times its size.

use std::fmt::Display;
use std::io::{self, Read};

use bytemuck::{cast_slice, cast_slice_mut};
use cl_graph::{CostType, Costs, TwoWay, memory};
use cl_npy::{Dtype, Header, Shape, with_real_type};

use crate::error::{bail, ensure};
use crate::matrix_cells::{Cell, is_named_missing};
use crate::{Error, Format, Graph, Names, Options, Result, Setting, Weight, gaps, parallel};

/// The file is read in slabs of about this many cells, so that it is not held beside the costs.
const SLAB_CELLS: usize = 1 << 20;

pub(crate) fn read(reader: &mut dyn Read, header: &Header, options: &Options) -> Result<Graph> {
    let dtype = header.dtype;
    let names = match *header.shape {
        [rows, columns] if rows == columns => Names::numbered(0, rows),
        _ => bail!("not a square matrix, so not a graph: shape {}", Shape(&header.shape)),
    };
    let options = &options.clone().with_zero_is_missing(options.zero_is_missing || dtype == Dtype::Bool);
    let stored = if dtype == Dtype::Bool { Dtype::U8 } else { dtype };
    let mut costs = with_real_type!(stored, T => read_costs::<T>(reader, header, &names, options)?, _ => {
        bail!("{dtype} values cannot be costs")
    });
    gaps::ensure_no_negative_mark([&costs].into_iter(), options)?;
    if options.unweighted {
        gaps::count_edges(&mut costs);
    }
    let direction = if options.undirected { "undirected (the cheaper direction counts)" } else { "directed" };
    let notes = vec![format!("format: dense .npy of {dtype}"), format!("edges: from row to column, {direction}")];
    let two_way = if options.undirected { TwoWay::All } else { TwoWay::No };
    let matrix = cl_graph::Graph::from_matrix(names.count(), costs)?.with_two_way(two_way)?;
    Ok(Graph::new(Format::Npy, matrix, names, notes, options.undirected))
}

fn read_costs<T: Cell>(reader: &mut dyn Read, header: &Header, names: &Names, options: &Options) -> Result<Costs> {
    let nodes = names.count();
    let mut costs = room_for::<T::Cost>(header, nodes, options)?;
    let convert: &Converter =
        &|cells, costs, line| convert_row::<T>(cast_slice(cells), cast_slice_mut(costs), line, header, options);
    let has_zeros = read_rows(reader, header, cast_slice_mut(&mut costs), convert, options)?;
    if header.fortran_order {
        transpose(&mut costs, nodes);
    }
    if has_zeros {
        gaps::ensure_zeros_are_costs(&costs, names, options)?;
    }
    Ok(costs.into())
}

fn room_for<C: CostType>(header: &Header, nodes: usize, options: &Options) -> Result<Vec<C>> {
    let sizes = [nodes, nodes, size_of::<C>()].map(|size| size as u64);
    options.ensure_fits(format_args!("a matrix of {nodes} x {nodes} {}", header.dtype), sizes)?;
    Ok(memory::zeroed(nodes * nodes)?)
}

/// [`convert_row`] on bytes, so that the code around it is compiled once and not for each type.
type Converter<'a> = dyn Fn(&[u8], &mut [u8], usize) -> Result<bool> + Sync + 'a;

/// Fills the bytes of the costs, and says whether there is a zero off the diagonal.
fn read_rows(
    reader: &mut dyn Read,
    header: &Header,
    costs: &mut [u8],
    convert: &Converter,
    options: &Options,
) -> Result<bool> {
    let nodes = header.shape[0];
    if nodes == 0 {
        return Ok(false);
    }
    let (cell_row_bytes, cost_row_bytes) = (nodes * header.dtype.size(), costs.len() / nodes);
    let slab_rows = SLAB_CELLS.div_ceil(nodes).min(nodes);
    // These are aligned for cells of any type.
    let mut slab = vec![0u64; (slab_rows * cell_row_bytes).div_ceil(size_of::<u64>())];
    let mut has_zeros = false;
    for (first, costs) in (0..nodes).step_by(slab_rows).zip(costs.chunks_mut(slab_rows * cost_row_bytes)) {
        let cells = &mut cast_slice_mut(&mut slab)[..costs.len() / cost_row_bytes * cell_row_bytes];
        read_cells(reader, header, cells)?;
        let rows = cells.chunks(cell_row_bytes).zip(costs.chunks_mut(cost_row_bytes)).enumerate();
        for has_zero in parallel::map(rows, |(row, (cells, costs))| convert(cells, costs, first + row)) {
            has_zeros |= has_zero?;
        }
        options.report_progress(first, nodes)?;
    }
    Ok(has_zeros)
}

fn read_cells(reader: &mut dyn Read, header: &Header, bytes: &mut [u8]) -> Result<()> {
    let read = reader.read_exact(bytes);
    let is_cut = read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::UnexpectedEof);
    ensure!(!is_cut, "the file is truncated: its header promises {} bytes of cells", header.element_bytes());
    if header.swap_bytes {
        bytes.chunks_exact_mut(header.dtype.size()).for_each(<[u8]>::reverse);
    }
    Ok(read?)
}

/// Converts the `line`th row as it is stored, and says whether it has a zero off the diagonal.
fn convert_row<T: Cell>(
    cells: &[T],
    costs: &mut [T::Cost],
    line: usize,
    header: &Header,
    options: &Options,
) -> Result<bool> {
    // Parsed in the cells' own type, since `1e30` as an `f32` is another number than as an `f64`.
    let mut missing: Vec<T> = options.missing.iter().filter_map(|value| value.parse().ok()).collect();
    missing.extend(options.zero_is_missing.then(T::zeroed));
    let names_a_gap = !missing.is_empty() || !options.missing_numbers.is_empty();
    let is_byte = size_of::<T>() == 1;
    let largest_is_cost = is_byte && options.is_literal(&T::NO_EDGE.to_string());
    let mut has_zero = false;
    for (index, (&cell, cost)) in cells.iter().zip(costs).enumerate() {
        let place = || if header.fortran_order { (index, line) } else { (line, index) };
        let is_named = || is_named_missing(cell, &missing) || options.missing_numbers.contains(&cell.value());
        *cost = if names_a_gap && is_named() {
            T::Cost::CLOSED
        } else if cell != T::NO_EDGE || largest_is_cost {
            has_zero |= cell == T::zeroed() && index != line;
            cell.cost().ok_or_else(|| no_cost(&cell, place()))?
        } else if is_byte && index != line {
            return Err(cost_or_largest(&cell, place()));
        } else {
            T::Cost::CLOSED
        };
    }
    Ok(has_zero)
}

/// A stored number of a sparse matrix, where an integer type's largest value is no different from the others.
#[inline]
pub(crate) fn stored_weight<T: Cell>(cell: T, place: (usize, usize)) -> Result<Weight> {
    Some(cell.value()).filter(|weight| weight.to_f64() > f64::NEG_INFINITY).ok_or_else(|| no_cost(&cell, place))
}

#[cold]
fn no_cost(cell: &dyn Display, (row, column): (usize, usize)) -> Error {
    let cause = format!("row {row}, column {column}: {cell} cannot be a cost");
    Error::invalid(cause).remedy("if it means \"no edge\"", [Setting::Missing(cell.to_string())])
}

#[cold]
fn cost_or_largest(cell: &dyn Display, (row, column): (usize, usize)) -> Error {
    let cause =
        format!("row {row}, column {column} holds {cell}, its type's largest value, which may mean \"no edge\"");
    gaps::cost_or_gap(cause, cell.to_string())
}

fn transpose<T>(cells: &mut [T], nodes: usize) {
    /// Rows taken together, so that each cache line of their columns is fetched once.
    const BAND_ROWS: usize = 32;
    for first in (0..nodes).step_by(BAND_ROWS) {
        for column in first..nodes {
            for row in first..column.min(first + BAND_ROWS) {
                cells.swap(row * nodes + column, column * nodes + row);
            }
        }
    }
}
