//! A solved graph, behind one interface for all six number types.

use std::io::Write;

use cl_floyd_warshall::ShortestPaths;
use cl_graph_files::Weight;
use rayon::prelude::*;
use serde::Serialize;

use super::NumberType;

pub(crate) trait Solution: Sync {
    fn number_type(&self) -> NumberType;
    fn nodes(&self) -> usize;
    /// `None` if unreachable.
    fn distance(&self, from: usize, to: usize) -> Option<Weight>;
    /// The nodes on the way, with both ends. The solve must have been asked for routes.
    fn route(&self, from: usize, to: usize) -> Option<Vec<usize>>;
    /// One row, with `u32::MAX` for none. The solve must have been asked for routes.
    fn predecessors(&self, from: usize) -> &[u32];
    fn totals(&self) -> Totals;
    /// Appends distances from one node, in the machine's byte order.
    fn push_binary(&self, from: usize, destinations: &[usize], as_f64: bool, bytes: &mut Vec<u8>);
    /// Appends a distance as the shortest text that reads back as it, or `inf`.
    fn push_text(&self, from: usize, to: usize, bytes: &mut Vec<u8>);
}

/// Over the reachable pairs of two different nodes.
pub(crate) struct Totals {
    pub(super) pairs: u64,
    pub(super) sum: Sum,
    pub(super) max: Option<Weight>,
}

/// Wide enough that a sum of integers is always exact.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(super) enum Sum {
    Integer(i128),
    Real(f64),
}

/// A type that graphs are solved in.
pub(super) trait Distance: cl_floyd_warshall::Weight {
    const TYPE: NumberType;
    const LOWEST: Self;
    /// Holds the sum of one row.
    type RowSum: Copy + Default + Send + From<Self> + std::ops::Add<Output = Self::RowSum>;

    /// `None` if the type cannot hold the weight. A float type rounds it.
    fn from_weight(weight: Weight) -> Option<Self>;
    fn to_weight(self) -> Weight;
    fn sum(rows: impl Iterator<Item = Self::RowSum>) -> Sum;
}

macro_rules! distances {
    (integers: $($integer:ident $integer_type:ident summed in $sum:ty),*; floats: $($float:ident $float_type:ident),*) => {
        $(impl Distance for $integer {
            const TYPE: NumberType = NumberType::$integer_type;
            const LOWEST: Self = Self::MIN;
            type RowSum = $sum;

            fn from_weight(weight: Weight) -> Option<Self> {
                let Weight::Integer(value) = weight else { return None };
                Self::try_from(value).ok().filter(|&value| value != Self::MAX)
            }

            fn to_weight(self) -> Weight {
                Weight::Integer(self.into())
            }

            fn sum(rows: impl Iterator<Item = $sum>) -> Sum {
                Sum::Integer(rows.map(i128::from).sum())
            }
        })*
        $(impl Distance for $float {
            const TYPE: NumberType = NumberType::$float_type;
            const LOWEST: Self = Self::MIN;
            type RowSum = f64;

            fn from_weight(weight: Weight) -> Option<Self> {
                Some(weight.to_f64() as Self).filter(|value| value.is_finite())
            }

            fn to_weight(self) -> Weight {
                Weight::Real(self.into())
            }

            fn sum(rows: impl Iterator<Item = f64>) -> Sum {
                Sum::Real(rows.fold(0.0, |sum, row| sum + row))
            }
        })*
    };
}

distances! {
    integers: u16 U16 summed in u64, u32 U32 summed in u64, i32 I32 summed in i64, i64 I64 summed in i128;
    floats: f32 F32, f64 F64
}

fn row<T: Distance>(paths: &ShortestPaths<T>, from: usize) -> &[T] {
    &paths.distances()[from * paths.nodes()..][..paths.nodes()]
}

/// The count, sum and maximum of a row's reachable cells off the diagonal. Free of branches, so that it vectorises.
fn row_totals<T: Distance>(row: &[T], diagonal: usize) -> (u64, T::RowSum, T) {
    let cells = row[..diagonal].iter().chain(&row[diagonal + 1..]);
    cells.fold((0, T::RowSum::default(), T::LOWEST), |(count, sum, max), &cell| {
        let reachable = cell != T::NO_EDGE;
        let (term, candidate) = if reachable { (cell, cell) } else { (T::default(), T::LOWEST) };
        (count + u64::from(reachable), sum + term.into(), if candidate > max { candidate } else { max })
    })
}

impl<T: Distance> Solution for ShortestPaths<T> {
    fn number_type(&self) -> NumberType {
        T::TYPE
    }

    fn nodes(&self) -> usize {
        self.nodes()
    }

    fn distance(&self, from: usize, to: usize) -> Option<Weight> {
        self.distance(from, to).map(T::to_weight)
    }

    fn route(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        self.route(from, to)
    }

    fn predecessors(&self, from: usize) -> &[u32] {
        &self.predecessors().expect("routes were asked for")[from * self.nodes()..][..self.nodes()]
    }

    fn totals(&self) -> Totals {
        // The rows are summed in order, so that a float sum is the same with any number of threads.
        let rows: Vec<_> = (0..self.nodes()).into_par_iter().map(|from| row_totals(row(self, from), from)).collect();
        let maxima = rows.iter().filter(|row| row.0 > 0).map(|row| row.2);
        Totals {
            pairs: rows.iter().map(|row| row.0).sum(),
            sum: T::sum(rows.iter().map(|row| row.1)),
            max: maxima.reduce(|a, b| if b > a { b } else { a }).map(T::to_weight),
        }
    }

    fn push_binary(&self, from: usize, destinations: &[usize], as_f64: bool, bytes: &mut Vec<u8>) {
        let row = row(self, from);
        let cells = destinations.iter().map(|&to| row[to]);
        if as_f64 {
            let widened = |cell: T| if cell == T::NO_EDGE { f64::INFINITY } else { cell.to_weight().to_f64() };
            bytes.extend(cells.flat_map(|cell| widened(cell).to_ne_bytes()));
        } else {
            cells.for_each(|cell| bytes.extend_from_slice(bytemuck::bytes_of(&cell)));
        }
    }

    fn push_text(&self, from: usize, to: usize, bytes: &mut Vec<u8>) {
        match self.distance(from, to) {
            // Unlike `Display`, this uses an exponent for very large and very small numbers.
            Some(distance) => write!(bytes, "{distance:?}").expect("writing to memory cannot fail"),
            None => bytes.extend(b"inf"),
        }
    }
}
