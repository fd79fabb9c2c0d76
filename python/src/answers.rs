//! A network's answers as arrays and lists.

use clkit::cl_paths::{self, Cost, NO_PREDECESSOR, Table};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;

use crate::query::Number;

/// SciPy's mark for "no predecessor".
const NO_NODE: i32 = -9999;

/// The fields of `clkit.Solution`, in order.
#[derive(IntoPyObject)]
pub(crate) struct Answer<'py>(
    Bound<'py, PyAny>,
    Option<Bound<'py, PyArray2<f64>>>,
    Option<Bound<'py, PyArray2<i32>>>,
    String,
    Option<String>,
);

/// NumPy takes over the table's memory.
pub(crate) fn table<T: Cost + numpy::Element>(py: Python<'_>, table: Table<T>, nodes: usize) -> Answer<'_> {
    let (rows, columns, approach) = (table.rows(), table.columns(), table.approach());
    let (method, device) =
        (approach.method.to_string(), approach.device.as_ref().map(|device| device.name().to_owned()));
    let (distances, along, predecessors) = table.into_parts();
    let predecessors = predecessors.map(|predecessors| py.detach(|| with_scipy_marks(predecessors)));
    Answer(
        matrix(py, rows, columns, distances).into_any(),
        along.map(|along| matrix(py, rows, columns, along)),
        predecessors.map(|predecessors| matrix(py, rows, nodes, predecessors)),
        method,
        device,
    )
}

fn matrix<T: numpy::Element>(py: Python<'_>, rows: usize, columns: usize, cells: Vec<T>) -> Bound<'_, PyArray2<T>> {
    Array2::from_shape_vec((rows, columns), cells).expect("a table has a cell for each row and column").into_pyarray(py)
}

fn with_scipy_marks(predecessors: Vec<u32>) -> Vec<i32> {
    let mut predecessors: Vec<i32> = bytemuck::cast_vec(predecessors);
    for node in &mut predecessors {
        *node = if *node == NO_PREDECESSOR as i32 { NO_NODE } else { *node };
    }
    predecessors
}

/// For each origin: the count, the sum and the largest.
pub(crate) type Statistics = (Vec<u64>, Vec<Number>, Vec<Option<Number>>);

pub(crate) fn statistics(rows: &[cl_paths::Statistics]) -> Statistics {
    rows.iter().map(|row| (row.reachable, Number::from(row.total), row.longest.map(Number::from))).collect()
}

/// For each destination: the nearest origin, or SciPy's mark, and the distance from it, or infinity.
pub(crate) type Nearest<'py> = (Bound<'py, numpy::PyArray1<i32>>, Bound<'py, numpy::PyArray1<f64>>);

pub(crate) fn nearest<'py>(py: Python<'py>, found: &[Option<cl_paths::Nearest>]) -> Nearest<'py> {
    let pair = |found: &Option<cl_paths::Nearest>| {
        found.map_or((NO_NODE, f64::INFINITY), |nearest| (nearest.origin as i32, nearest.distance.to_f64()))
    };
    let (origins, distances): (Vec<_>, Vec<_>) = found.iter().map(pair).unzip();
    (origins.into_pyarray(py), distances.into_pyarray(py))
}
