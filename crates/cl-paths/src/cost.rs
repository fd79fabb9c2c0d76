//! The types that users give costs in, and get distances in.

use cl_graph::CostType;

use crate::length::vectorised;
use crate::{Total, Weight};

/// A type of costs and distances: `u16`, `u32`, `i32`, `i64`, `f32` or `f64`. The trait is sealed.
///
/// [`Weight::NO_EDGE`], the largest integer or infinity, means "no edge" among costs and "unreachable" among distances.
pub trait Cost: Weight + CostType {
    #[doc(hidden)]
    fn cells(values: &mut [Self]) -> Cells<'_>;
}

/// Distances in the type that the user asked for. Through it, no question needs compiling for each type.
#[doc(hidden)]
#[derive(Debug)]
pub enum Cells<'a> {
    U16(&'a mut [u16]),
    U32(&'a mut [u32]),
    I32(&'a mut [i32]),
    I64(&'a mut [i64]),
    F32(&'a mut [f32]),
    F64(&'a mut [f64]),
}

macro_rules! cost_types {
    ($dollar:tt $($type:ident $variant:ident),*) => {
        $(impl Cost for $type {
            fn cells(values: &mut [Self]) -> Cells<'_> {
                Cells::$variant(values)
            }
        })*

        macro_rules! each_cell_type {
            ($dollar cells:expr, $dollar inner:ident => $dollar body:expr) => {
                match $dollar cells {
                    $(Cells::$variant($dollar inner) => $dollar body,)*
                }
            };
        }

        /// Evaluates `$body` with `$alias` standing for the Rust type of a [`NumberType`](crate::NumberType).
        macro_rules! with_type {
            ($dollar number_type:expr, $dollar alias:ident => $dollar body:expr) => {
                match $dollar number_type {
                    $(cl_graph::NumberType::$variant => {
                        type $dollar alias = $type;
                        $dollar body
                    })*
                    other => unreachable!("{other} is no type of costs"),
                }
            };
        }
    };
}

cost_types!($ u16 U16, u32 U32, i32 I32, i64 I64, f32 F32, f64 F64);
#[allow(clippy::single_component_path_imports, reason = "it gives the macro a path")]
pub(crate) use with_type;

impl<'a> Cells<'a> {
    /// Takes the first `len` cells away.
    pub(crate) fn take(&mut self, len: usize) -> Self {
        each_cell_type!(self, cells => Cost::cells(cells.split_off_mut(..len).unwrap_or_default()))
    }

    /// Marks all as unreachable.
    pub(crate) fn clear(&mut self) {
        each_cell_type!(self, cells => cells.fill(Weight::NO_EDGE));
    }

    /// `None` is unreachable.
    #[inline]
    pub(crate) fn set(&mut self, at: usize, distance: Option<Total>) {
        each_cell_type!(self, cells => cells[at] = match distance {
            None => Weight::NO_EDGE,
            Some(Total::Integer(whole)) => CostType::from_whole(whole),
            Some(other) => CostType::from_float(other.to_f64()),
        });
    }

    /// Sets the cells from `first` on. Infinity is unreachable.
    pub(crate) fn set_floats(&mut self, first: usize, distances: &[f64]) {
        each_cell_type!(self, cells => store(&mut cells[first..], distances));
    }
}

vectorised! {
    fn store<T: Cost>(cells: &mut [T], distances: &[f64]) {
        cells.iter_mut().zip(distances).for_each(|(cell, &distance)| *cell = T::from_float(distance));
    }
}
