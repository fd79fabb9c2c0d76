//! A square array as a graph. It stays an array, since a list of its edges would be several times its size.

use std::io::Read;

use cl_npy::{Array, Dtype, Header, Shape, memory, with_real_type};
use rayon::prelude::*;

use crate::error::{bail, ensure};
use crate::graph::Storage;
use crate::matrix_cells::{Cell, Stored};
use crate::{Edges, Error, Format, Graph, Names, Options, Result, Setting, Warning, Weight};

/// A source, a target and a cost.
const BYTES_AN_EDGE: u64 = 16;

/// The costs from each row's node to each column's, in the file's own type and with the options applied.
///
/// "No edge" is infinity, or an integer type's largest value. The diagonal matters only where it is negative.
#[derive(Debug)]
pub struct Matrix {
    array: Array,
    nodes: usize,
    /// Whether floats past 2^53 count as integers.
    wants_integers: bool,
}

impl Matrix {
    /// The cells row by row, if they are of type `T`. An array of bool has become one of `u8`.
    pub fn cells<T: Cell>(&self) -> Option<&[T]> {
        let is_own_type = with_real_type!(self.array.dtype(), Own => Own::NAME == T::NAME, _ => false);
        is_own_type.then(|| self.array.values())
    }

    /// Whether the cells are of a floating-point type, even if all are whole numbers.
    pub fn holds_floats(&self) -> bool {
        matches!(self.array.dtype(), Dtype::F16 | Dtype::Bf16 | Dtype::F32 | Dtype::F64)
    }

    pub(crate) fn weight(&self, from: usize, to: usize) -> Option<Weight> {
        let index = (from.max(to) < self.nodes).then(|| from * self.nodes + to)?;
        with_real_type!(self.array.dtype(), T => self.edge(self.array.values::<T>()[index], from == to), _ => None)
    }

    pub(crate) fn edges_from(&self, from: usize) -> Vec<(usize, Weight)> {
        with_real_type!(self.array.dtype(), T => self.edges_in_row::<T>(from), _ => Vec::new())
    }

    fn edges_in_row<T: Cell>(&self, from: usize) -> Vec<(usize, Weight)> {
        let row = self.array.values::<T>().chunks(self.nodes.max(1)).nth(from).unwrap_or_default();
        let mut edges = Vec::with_capacity(row.len());
        edges.extend(row.iter().enumerate().filter_map(|(to, &cell)| Some((to, self.edge(cell, from == to)?))));
        edges
    }

    #[inline]
    fn edge<T: Cell>(&self, cell: T, is_loop: bool) -> Option<Weight> {
        let weight = if self.wants_integers { cell.weight().whole_if_possible() } else { cell.weight() };
        (weight != Weight::NO_EDGE && (!is_loop || weight.is_negative())).then_some(weight)
    }

    pub(crate) fn to_edges(&self) -> Result<Edges> {
        let count: usize = (0..self.nodes).into_par_iter().map(|from| self.edges_from(from).len()).sum();
        memory::ensure_fits(&format!("a list of {count} edges"), [count as u64, BYTES_AN_EDGE])
            .map_err(Error::from_npy)?;
        let mut edges = Edges::with_capacity(count, false);
        for from in 0..self.nodes {
            self.edges_from(from).into_iter().for_each(|(to, cost)| edges.push(from as u32, to as u32, cost, None));
        }
        Ok(edges)
    }
}

pub(crate) fn read(reader: &mut dyn Read, header: &Header, options: &Options) -> Result<Graph> {
    let dtype = header.dtype;
    let nodes = match *header.shape {
        [rows, columns] if rows == columns => rows,
        _ => bail!("not a square matrix, so not a graph: shape {}", Shape(&header.shape)),
    };
    ensure!(dtype.part() == dtype, "{dtype} values cannot be costs");
    options.ensure_fits(format_args!("a matrix of {nodes} x {nodes} {dtype}"), [header.element_bytes()])?;
    let array = cl_npy::read_elements(reader, header).map_err(Error::from_npy)?;
    let options = options.clone().with_zero_is_missing(options.zero_is_missing || dtype == Dtype::Bool);
    let mut array = if dtype == Dtype::Bool { array.reinterpret(Dtype::U8).map_err(Error::from_npy)? } else { array };
    let (zeros, missing) =
        with_real_type!(array.dtype(), T => apply::<T>(array.values_mut(), nodes, &options)?, _ => (0, 0));

    let direction = if options.undirected { "undirected (the cheaper direction counts)" } else { "directed" };
    Ok(Graph {
        format: Format::Npy,
        names: Names::numbered(0, nodes),
        undirected: options.undirected,
        ends_only: Vec::new(),
        notes: vec![format!("format: dense .npy of {dtype}"), format!("edges: from row to column, {direction}")],
        warnings: Warning::of_many_zeros(nodes, zeros, missing).into_iter().collect(),
        storage: Storage::Dense(Matrix { array, nodes, wants_integers: options.integer_limit.is_some() }),
    })
}

/// Rewrites the cells as the options say. Gives the zeros and the missing edges off the diagonal.
fn apply<T: Cell>(cells: &mut [T], nodes: usize, options: &Options) -> Result<(usize, usize)> {
    let rows = cells.par_chunks_mut(nodes.max(1)).enumerate().map(|(row, cells)| apply_to_row(row, cells, options));
    // Collected first, so that the error is always that of the first bad row.
    let rows: Vec<Result<(usize, usize)>> = rows.collect();
    let counts = rows.into_iter().try_fold((0, 0), |sum, row| row.map(|row| (sum.0 + row.0, sum.1 + row.1)))?;
    if options.undirected {
        keep_cheaper_direction(cells, nodes);
    }
    Ok(counts)
}

fn apply_to_row<T: Cell>(row: usize, cells: &mut [T], options: &Options) -> Result<(usize, usize)> {
    // Parsed in the cells' own type, since `1e30` as an `f32` is another number than as an `f64`.
    let named: Vec<T> = options.missing.iter().filter_map(|value| value.parse().ok()).collect();
    let (mut zeros, mut missing) = (0, 0);
    for (column, cell) in cells.iter_mut().enumerate() {
        let weight = cell.weight();
        let cost = if is_named_missing(*cell, named.iter().copied()) { None } else { options.cost(weight) };
        if cost.is_some() {
            ensure_is_cost(*cell, weight, row, column)?;
        }
        zeros += usize::from(cost.is_some() && weight == Weight::ZERO && row != column);
        missing += usize::from(cost.is_none() && row != column);
        match cost {
            None => *cell = T::NO_EDGE,
            Some(_) if options.unweighted => *cell = T::ONE,
            Some(_) => {}
        }
    }
    Ok((zeros, missing))
}

/// A cell's number, where an integer type's largest value is no different from the others.
#[inline]
pub(crate) fn value<T: Cell>(cell: T) -> Weight {
    cell.value()
}

#[inline]
pub(crate) fn is_named_missing<T: Cell>(cell: T, mut named: impl Iterator<Item = T>) -> bool {
    named.any(|value| value == cell || (value.is_nan() && cell.is_nan()))
}

#[inline]
pub(crate) fn ensure_is_cost<T: Cell>(cell: T, weight: Weight, row: usize, column: usize) -> Result<()> {
    if weight.to_f64() > f64::NEG_INFINITY {
        return Ok(());
    }
    let cause = format!("row {row}, column {column}: {cell} cannot be a cost");
    Err(Error::invalid(cause).remedy("if it means \"no edge\"", [Setting::Missing(cell.to_string())]))
}

fn keep_cheaper_direction<T: Cell>(cells: &mut [T], nodes: usize) {
    /// Rows taken together, so that each cache line of their columns is fetched once.
    const BAND_ROWS: usize = 32;
    for first in (0..nodes).step_by(BAND_ROWS) {
        for column in first..nodes {
            for row in first..column.min(first + BAND_ROWS) {
                let (there, back) = (row * nodes + column, column * nodes + row);
                let cheaper = if cells[back] < cells[there] { cells[back] } else { cells[there] };
                (cells[there], cells[back]) = (cheaper, cheaper);
            }
        }
    }
}
