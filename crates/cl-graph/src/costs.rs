//! A column of costs, in the type that it was given in.

use crate::{NumberType, Total};

/// One cost for each edge. The largest integer of its type, or infinity, closes an edge.
///
/// It keeps its type, so that a matrix stays small, and `0.1f32` still means one tenth.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant is its type")]
pub enum Costs {
    U16(Vec<u16>),
    U32(Vec<u32>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Evaluates an expression for the vector that [`Costs`] holds, whatever its type.
///
/// ```
/// let costs = cl_graph::Costs::from(vec![1u16, 2]);
/// assert_eq!(cl_graph::each_cost_type!(&costs, values => size_of_val(&values[..])), 4);
/// ```
#[macro_export]
macro_rules! each_cost_type {
    ($costs:expr, $values:ident => $body:expr) => {
        match $costs {
            $crate::Costs::U16($values) => $body,
            $crate::Costs::U32($values) => $body,
            $crate::Costs::I32($values) => $body,
            $crate::Costs::I64($values) => $body,
            $crate::Costs::F32($values) => $body,
            $crate::Costs::F64($values) => $body,
        }
    };
}

impl Costs {
    /// The number of costs.
    pub fn len(&self) -> usize {
        each_cost_type!(self, values => values.len())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The type that they are in.
    pub fn number_type(&self) -> NumberType {
        fn of<T: CostType>(_: &[T]) -> NumberType {
            T::TYPE
        }
        each_cost_type!(self, values => of(values))
    }

    /// An edge's cost. `None` if it is closed, or there is no such edge.
    #[inline]
    pub fn get(&self, edge: usize) -> Option<Total> {
        each_cost_type!(self, values => values.get(edge)?.if_open())
    }

    /// The costs, if `T` is their type.
    pub fn as_slice<T: CostType>(&self) -> Option<&[T]> {
        T::among(self)
    }
}

impl<T: CostType> From<Vec<T>> for Costs {
    fn from(values: Vec<T>) -> Self {
        T::column(values)
    }
}

impl<T: CostType> From<&[T]> for Costs {
    fn from(values: &[T]) -> Self {
        T::column(values.to_vec())
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A type of costs: `u16`, `u32`, `i32`, `i64`, `f32` or `f64`. The trait is sealed.
pub trait CostType: cl_core::Number + sealed::Sealed {
    /// Its name as a value.
    const TYPE: NumberType;
    /// The cost that closes an edge: the largest integer, or infinity.
    const CLOSED: Self;

    /// The same number, exactly.
    fn as_total(self) -> Total;

    /// The same number, unless it closes an edge.
    #[inline]
    fn if_open(self) -> Option<Total> {
        (self != Self::CLOSED).then(|| self.as_total())
    }

    /// The nearest `f64`, which is infinity for a closed edge.
    fn to_float(self) -> f64;

    /// The number as `as` converts it, so that infinity closes an edge.
    fn from_float(value: f64) -> Self;

    /// The number as `as` converts it.
    fn from_whole(value: i128) -> Self;

    #[doc(hidden)]
    fn column(values: Vec<Self>) -> Costs;

    #[doc(hidden)]
    fn among(costs: &Costs) -> Option<&[Self]>;
}

macro_rules! cost_types {
    ($($type:ident: $variant:ident, $closed:ident, $kind:ident;)*) => {$(
        impl sealed::Sealed for $type {}

        #[allow(clippy::unnecessary_cast, clippy::useless_conversion, reason = "each is needed for some of the types")]
        impl CostType for $type {
            const TYPE: NumberType = NumberType::$variant;
            const CLOSED: Self = Self::$closed;

            #[inline(always)]
            fn as_total(self) -> Total {
                Total::$kind(self.into())
            }

            #[inline(always)]
            fn to_float(self) -> f64 {
                if self == Self::CLOSED { f64::INFINITY } else { self as f64 }
            }

            #[inline(always)]
            fn from_float(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn from_whole(value: i128) -> Self {
                value as Self
            }

            fn column(values: Vec<Self>) -> Costs {
                Costs::$variant(values)
            }

            fn among(costs: &Costs) -> Option<&[Self]> {
                if let Costs::$variant(values) = costs { Some(values) } else { None }
            }
        }
    )*};
}

cost_types! {
    u16: U16, MAX, Integer;
    u32: U32, MAX, Integer;
    i32: I32, MAX, Integer;
    i64: I64, MAX, Integer;
    f32: F32, INFINITY, Float;
    f64: F64, INFINITY, Float;
}
