//! The cells of a full matrix, and those of them that could be a cost or mean "no edge".

use half::{bf16, f16};
use sealed::Stored;

use crate::Weight;

/// A type that a matrix may hold: an integer of 8 to 64 bits, `f16`, `bf16`, `f32` or `f64`.
pub trait Cell: Stored {}

/// The row and column of a zero that may mean "no edge", as in the matrices that networkx and pandas make.
///
/// There is none if the matrix has another way to say "no edge". A zero between two nodes with equal rows is a repeated
/// point, unless every other cell is 1, since the leaves of a star have equal rows too.
pub fn doubtful_zero<T: Cell>(cells: &[T], nodes: usize) -> Option<(usize, usize)> {
    let zero = T::zeroed();
    let first_zero = find_off_diagonal(cells, nodes, |cell| cell == zero)?;
    if find_off_diagonal(cells, nodes, |cell| cell == T::NO_EDGE).is_some() {
        return None;
    }
    if find_off_diagonal(cells, nodes, |cell| cell != zero && cell != T::ONE).is_none() {
        return Some(first_zero);
    }
    let row = |from: usize| {
        let cells = cells[from * nodes..][..nodes].iter().enumerate();
        cells.map(move |(to, &cell)| if to == from { zero } else { cell })
    };
    // All the copies of a point have their first zero in the same column.
    let first_copy: Vec<usize> =
        (0..nodes).map(|from| row(from).position(|cell| cell == zero).unwrap_or(from)).collect();
    (0..nodes).find_map(|from| {
        let first = first_copy[from];
        let is_stray = |(to, cell): (usize, T)| cell == zero && first_copy[to] != first;
        let to = if row(from).eq(row(first)) { row(from).enumerate().position(is_stray)? } else { first };
        Some((from, to))
    })
}

/// The row and column of an 8-bit type's largest value. In wider types that means "no edge", but 255 is a likely cost.
pub fn doubtful_largest<T: Cell>(cells: &[T], nodes: usize) -> Option<(usize, usize)> {
    (size_of::<T>() == 1).then(|| find_off_diagonal(cells, nodes, |cell| cell == T::NO_EDGE))?
}

fn find_off_diagonal<T: Cell>(cells: &[T], nodes: usize, is_wanted: impl Fn(T) -> bool) -> Option<(usize, usize)> {
    cells.chunks_exact(nodes.max(1)).enumerate().find_map(|(from, row)| {
        let to = row.iter().enumerate().position(|(to, &cell)| is_wanted(cell) && to != from)?;
        Some((from, to))
    })
}

#[inline]
pub(crate) fn is_named_missing<T: Cell>(cell: T, named: &[T]) -> bool {
    let is_nan = |value: T| value.partial_cmp(&value).is_none();
    named.iter().any(|&value| value == cell || (is_nan(value) && is_nan(cell)))
}

mod sealed {
    use std::fmt::Display;
    use std::str::FromStr;

    use crate::Weight;

    pub trait Stored: bytemuck::Pod + Send + Sync + PartialOrd + Display + FromStr {
        /// The least type of costs that holds its values.
        type Cost: cl_graph::CostType + super::Cell;
        const NO_EDGE: Self;
        const ONE: Self;

        /// NaN for a value that no weight can hold.
        fn value(self) -> Weight;

        /// `None` for a value that is no cost.
        fn cost(self) -> Option<Self::Cost>;
    }
}

macro_rules! cells {
    (integers: $($integer:ty => $whole:ty),*; floats: $($float:ty => $real:ty = $one:expr),*) => {
        $(impl Cell for $integer {}

        impl Stored for $integer {
            type Cost = $whole;
            const NO_EDGE: Self = Self::MAX;
            const ONE: Self = 1;

            #[inline]
            fn value(self) -> Weight {
                i64::try_from(i128::from(self)).map_or(Weight::Real(f64::NAN), Weight::Integer)
            }

            #[inline]
            fn cost(self) -> Option<$whole> {
                <$whole>::try_from(i128::from(self)).ok().filter(|&cost| cost != <$whole>::MAX)
            }
        })*
        $(impl Cell for $float {}

        impl Stored for $float {
            type Cost = $real;
            const NO_EDGE: Self = Self::INFINITY;
            const ONE: Self = $one;

            #[inline]
            fn value(self) -> Weight {
                Weight::from_f64(self.into())
            }

            #[inline]
            fn cost(self) -> Option<$real> {
                (self > Self::NEG_INFINITY).then(|| self.into())
            }
        })*
    };
}

cells!(
    integers: u8 => u16, u16 => u16, u32 => u32, u64 => i64, i8 => i32, i16 => i32, i32 => i32, i64 => i64;
    floats: f16 => f32 = f16::ONE, bf16 => f32 = bf16::ONE, f32 => f32 = 1.0, f64 => f64 = 1.0
);
