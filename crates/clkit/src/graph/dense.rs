//! A square array as a graph. It stays an array, since a list of its edges would be several times its size.

use anyhow::{Result, bail, ensure};
use half::{bf16, f16};
use rayon::prelude::*;

use super::{Edges, Graph, Link, Names, Options, Weight};
use crate::array::{Array, Dtype, Shape};
use crate::with_real_type;

const NO_EDGE: Weight = Weight::Real(f64::INFINITY);

#[derive(Debug)]
pub(super) struct Dense {
    array: Array,
    options: Options,
}

pub(super) fn read(array: Array, options: &Options) -> Result<Graph> {
    let (dtype, mut options) = (array.dtype(), options.clone());
    let nodes = match *array.shape() {
        [rows, columns] if rows == columns => super::ensure_nodes_fit(rows as u64)?,
        _ => bail!("not a square matrix, so not a graph: shape {}", Shape(array.shape())),
    };
    ensure!(dtype.part() == dtype, "{dtype} values cannot be costs");
    options.zero_is_missing |= dtype == Dtype::Bool;
    let array = if dtype == Dtype::Bool { array.reinterpret(Dtype::U8)? } else { array };
    let (zeros, missing) = with_real_type!(array.dtype(), T => survey::<T>(array.values(), nodes)?, _ => (0, 0));

    let direction = if options.undirected { "undirected (the cheaper direction counts)" } else { "directed" };
    let mut notes = vec![format!("format: dense .npy of {dtype}"), format!("edges: from row to column, {direction}")];
    notes.extend(super::many_zeros_warning(nodes, zeros, missing, &options));
    let undirected = options.undirected;
    Ok(Graph { names: Names::numbered(0, nodes), undirected, notes, edges: Edges::Dense(Dense { array, options }) })
}

/// Counts the zeros and the missing edges off the diagonal, and refuses a value that is no cost.
fn survey<T: Cell>(values: &[T], nodes: usize) -> Result<(usize, usize)> {
    let rows = values.par_chunks(nodes.max(1)).enumerate().map(|(row, cells)| {
        let (mut zeros, mut missing) = (0, 0);
        for (column, cell) in cells.iter().enumerate() {
            let weight = cell.weight();
            let valid = weight.to_f64() > f64::NEG_INFINITY;
            ensure!(valid, "row {row}, column {column}: {cell} cannot be a cost; \"no edge\" is inf");
            zeros += usize::from(weight == Weight::ZERO && row != column);
            missing += usize::from(weight == NO_EDGE && row != column);
        }
        Ok((zeros, missing))
    });
    // Collected first, so that the error is always that of the first bad row.
    let rows: Vec<Result<(usize, usize)>> = rows.collect();
    rows.into_iter().try_fold((0, 0), |sum, row| row.map(|row| (sum.0 + row.0, sum.1 + row.1)))
}

impl Dense {
    pub(super) fn unchanged(&self) -> Option<&Array> {
        let Options { undirected, unweighted, zero_is_missing, .. } = self.options;
        (!undirected && !unweighted && !zero_is_missing).then_some(&self.array)
    }

    pub(super) fn links<'a>(&self, from: usize, scratch: &'a mut Vec<Link>) -> &'a [Link] {
        scratch.clear();
        with_real_type!(self.array.dtype(), T => self.list::<T>(from, scratch), _ => ());
        scratch
    }

    fn list<T: Cell>(&self, from: usize, links: &mut Vec<Link>) {
        let values = self.array.values::<T>();
        let link = |to| Some(Link { node: to as u32, weight: self.weight_in(values, from, to)? });
        links.extend((0..self.array.shape()[0]).filter_map(link));
    }

    pub(super) fn weight(&self, from: usize, to: usize) -> Option<Weight> {
        with_real_type!(self.array.dtype(), T => self.weight_in::<T>(self.array.values(), from, to), _ => None)
    }

    fn weight_in<T: Cell>(&self, values: &[T], from: usize, to: usize) -> Option<Weight> {
        let cost = |row: usize, column: usize| self.options.cost(values[row * self.array.shape()[0] + column].weight());
        let (forward, backward) = (cost(from, to), self.options.undirected.then(|| cost(to, from)).flatten());
        let weight = match (forward, backward) {
            (Some(forward), Some(backward)) if backward.is_below(forward) => backward,
            _ => forward.or(backward)?,
        };
        (from != to || weight.is_below(Weight::ZERO)).then_some(weight)
    }
}

trait Cell: bytemuck::Pod + Sync + std::fmt::Display {
    /// NaN for a value that no weight can hold.
    fn weight(self) -> Weight;
}

macro_rules! cells {
    (integers: $($integer:ty),*; floats: $($float:ty),*) => {
        $(impl Cell for $integer {
            fn weight(self) -> Weight {
                let value = i64::try_from(i128::from(self)).map_or(Weight::Real(f64::NAN), Weight::Integer);
                if self == Self::MAX { NO_EDGE } else { value }
            }
        })*
        $(impl Cell for $float {
            fn weight(self) -> Weight {
                Weight::from_f64(self.into())
            }
        })*
    };
}

cells!(integers: u8, u16, u32, u64, i8, i16, i32, i64; floats: f16, bf16, f32, f64);
