//! NumPy's vectors as the columns of a graph, and back.

use cl_graph::{self, Costs, NumberType, each_cost_type, memory};
use numpy::{
    Element, IntoPyArray, PyArray1, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::calls::{self, Length};
use crate::errors::from_graph;

/// This many values are copied or checked in a fraction of a second.
const BRIEF_VALUES: usize = 20_000_000;

/// Evaluates `$body` with `$T` naming the type that a [`NumberType`] stands for.
macro_rules! with_cost_type {
    ($number_type:expr, $T:ident => $body:expr) => {
        $crate::columns::with_cost_type!(@ $number_type, $T, $body, U16 u16, U32 u32, I32 i32, I64 i64, F32 f32)
    };
    (@ $number_type:expr, $T:ident, $body:expr, $($variant:ident $type:ty),*) => {
        match $number_type {
            $(cl_graph::NumberType::$variant => {
                type $T = $type;
                $body
            })*
            _ => {
                type $T = f64;
                $body
            }
        }
    };
}
pub(crate) use with_cost_type;

/// Each type of costs, with NumPy's name for it and the letter of its kind.
const NUMBER_TYPES: [(NumberType, &str, u8); 6] = [
    (NumberType::U16, "uint16", b'u'),
    (NumberType::U32, "uint32", b'u'),
    (NumberType::I32, "int32", b'i'),
    (NumberType::I64, "int64", b'i'),
    (NumberType::F32, "float32", b'f'),
    (NumberType::F64, "float64", b'f'),
];

pub(crate) fn type_named(name: &str) -> PyResult<NumberType> {
    let found = NUMBER_TYPES.iter().find(|&&(_, known, _)| known == name);
    found
        .map(|&(number_type, ..)| number_type)
        .ok_or_else(|| PyTypeError::new_err(format!("{name} is no type of costs")))
}

pub(crate) fn name_of(number_type: NumberType) -> &'static str {
    NUMBER_TYPES.iter().find(|&&(known, ..)| known == number_type).map_or("float64", |&(_, name, _)| name)
}

pub(crate) fn type_of(array: &Bound<'_, PyAny>) -> PyResult<NumberType> {
    let dtype = array.cast::<PyUntypedArray>()?.dtype();
    let found = NUMBER_TYPES.iter().find(|(known, _, kind)| *kind == dtype.kind() && known.bytes() == dtype.itemsize());
    found
        .map(|&(number_type, ..)| number_type)
        .ok_or_else(|| PyTypeError::new_err(format!("{dtype} is no type of costs")))
}

/// How long one pass over so many values may take.
pub(crate) fn pass_over<'a, 'py>(values: usize) -> Length<'a, 'py> {
    if values <= BRIEF_VALUES { Length::Brief } else { Length::Long }
}

/// Reads a vector without the GIL.
pub(crate) fn read<T: Element + Sync, R: Send>(
    vector: &Bound<'_, PyAny>,
    read: impl FnOnce(&[T]) -> R + Send,
) -> PyResult<R> {
    let borrowed = vector.cast::<PyArray1<T>>()?.try_readonly()?;
    let values = borrowed.as_slice()?;
    calls::run(vector.py(), pass_over(values.len()), |_| read(values))
}

pub(crate) fn copied<T: Element + Copy + Sync>(vector: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    read(vector, copy)?.map_err(from_graph)
}

pub(crate) fn costs(vector: &Bound<'_, PyAny>) -> PyResult<Costs> {
    with_cost_type!(type_of(vector)?, T => copied::<T>(vector).map(Costs::from))
}

/// Positions of nodes or edges, from either of SciPy's types.
pub(crate) fn positions(vector: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
    fn narrowed<T: Copy + Into<i64>>(values: &[T]) -> PyResult<Vec<u32>> {
        let all_bits = values.iter().fold(0, |bits, &value| bits | value.into());
        u32::try_from(all_bits).map_err(|_| damaged_matrix())?;
        memory::collected(values.iter().map(|&value| value.into() as u32)).map_err(from_graph)
    }
    if vector.cast::<PyArray1<i32>>().is_ok() { read(vector, narrowed::<i32>)? } else { read(vector, narrowed::<i64>)? }
}

/// Each edge's row, from where the rows of a CSR matrix start.
pub(crate) fn rows_from_starts(starts: &[u32], edges: usize) -> PyResult<Vec<u32>> {
    if starts.first() != Some(&0) || starts.last().map(|&end| end as usize) != Some(edges) || !starts.is_sorted() {
        return Err(damaged_matrix());
    }
    let mut rows = memory::reserved(edges).map_err(from_graph)?;
    starts[1..].iter().zip(0..).for_each(|(&end, row)| rows.resize(end as usize, row));
    Ok(rows)
}

pub(crate) fn damaged_matrix() -> PyErr {
    PyValueError::new_err("the matrix's index arrays do not fit its shape or its data")
}

pub(crate) fn exported<'py, T: Element + Copy + Sync>(py: Python<'py>, values: &[T]) -> PyResult<Bound<'py, PyAny>> {
    let copy = calls::run(py, pass_over(values.len()), |_| copy(values))?;
    Ok(copy.map_err(from_graph)?.into_pyarray(py).into_any())
}

pub(crate) fn exported_costs<'py>(py: Python<'py>, costs: &Costs) -> PyResult<Bound<'py, PyAny>> {
    each_cost_type!(costs, values => exported(py, values))
}

fn copy<T: Copy>(values: &[T]) -> cl_graph::Result<Vec<T>> {
    let mut copy = memory::reserved(values.len())?;
    copy.extend_from_slice(values);
    Ok(copy)
}
