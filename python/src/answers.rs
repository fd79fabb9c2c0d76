//! A network's answers as arrays and lists. NumPy takes over their memory.

use std::iter;

use cl_graph::memory;
use clkit::cl_paths::{self, Approach, Cost, NO_PREDECESSOR};
use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray};
use pyo3::prelude::*;

use crate::errors::from_graph;
use crate::number::Number;

/// SciPy's mark for "no predecessor".
const NO_NODE: i32 = -9999;

pub(crate) type Array<'py> = Bound<'py, PyAny>;

/// The distances, the sums of each second cost, the predecessors, the method and the device.
pub(crate) type Table<'py> = (Array<'py>, Vec<Array<'py>>, Option<Array<'py>>, String, Option<String>);

pub(crate) fn table<T: Cost + Element>(py: Python<'_>, mut table: cl_paths::Table<T>, nodes: usize) -> Table<'_> {
    let (shape, approach) = ((table.rows(), table.columns()), table.approach());
    let (method, device) =
        (approach.method.to_string(), approach.device.as_ref().map(|device| device.name().to_owned()));
    let along = table.take_along().into_iter().map(|sums| matrix(py, shape, sums)).collect();
    let (distances, _, predecessors) = table.into_parts();
    let predecessors = predecessors.map(|before| matrix(py, (shape.0, nodes), py.detach(|| with_scipy_marks(before))));
    (matrix(py, shape, distances), along, predecessors, method, device)
}

/// The distances, the sums of each second cost, the edges and their starts, and the nodes and theirs.
pub(crate) type Routes<'py> = (Array<'py>, Vec<Array<'py>>, Array<'py>, Array<'py>, Array<'py>, Array<'py>);

pub(crate) fn routes<T: Cost + Element>(py: Python<'_>, routes: cl_paths::Routes<T>) -> Routes<'_> {
    (
        vector(py, routes.distances),
        routes.along.into_iter().map(|sums| vector(py, sums)).collect(),
        positions(py, routes.edges),
        positions(py, routes.edge_starts),
        vector::<i32>(py, bytemuck::cast_vec(routes.nodes)),
        positions(py, routes.node_starts),
    )
}

/// Each pair's row, column and distance.
pub(crate) type Within<'py> = (Array<'py>, Array<'py>, Array<'py>);

pub(crate) fn within<T: Cost + Element>(py: Python<'_>, within: cl_paths::Within<T>) -> PyResult<Within<'_>> {
    let (starts, columns) = (within.row_starts, within.columns);
    let spelt_out = py.detach(move || {
        let mut rows = memory::reserved(columns.len())?;
        for (row, &[start, end]) in starts.array_windows().enumerate() {
            rows.extend(iter::repeat_n(row, end - start));
        }
        Ok((rows, memory::collected(columns.iter().map(|&column| column as usize))?))
    });
    let (rows, columns) = spelt_out.map_err(from_graph)?;
    Ok((positions(py, rows), positions(py, columns), vector(py, within.distances)))
}

/// For each destination, a row of origins that SciPy's mark pads, and a row of distances.
pub(crate) fn nearest<T: Cost + Element>(py: Python<'_>, found: cl_paths::KNearest<T>) -> (Array<'_>, Array<'_>) {
    let shape = (found.origins.len() / found.k, found.k);
    (matrix(py, shape, with_scipy_marks(found.origins)), matrix(py, shape, found.distances))
}

/// For each origin: the count, the sum and the largest.
pub(crate) type Statistics = (Vec<u64>, Vec<Number>, Vec<Option<Number>>);

pub(crate) fn statistics(rows: &[cl_paths::Statistics]) -> Statistics {
    rows.iter().map(|row| (row.reachable, Number::from(row.total), row.longest.map(Number::from))).collect()
}

/// The origins, the destinations and the amounts of some demand.
pub(crate) type Trips<'py> = (Array<'py>, Array<'py>, Array<'py>);

pub(crate) fn trips(py: Python<'_>, origins: Vec<usize>, destinations: Vec<usize>, amounts: Vec<f64>) -> Trips<'_> {
    (positions(py, origins), positions(py, destinations), vector(py, amounts))
}

/// Each edge's load, in two columns if they are wanted each way, and the demand that has no route.
pub(crate) fn loads(py: Python<'_>, loads: cl_paths::Loads, each_way: bool) -> PyResult<(Array<'_>, Trips<'_>)> {
    let (origins, destinations, amounts) = loads.unrouted().iter().map(|it| (it.from, it.to, it.amount)).collect();
    let unrouted = trips(py, origins, destinations, amounts);
    if !each_way {
        return Ok((vector(py, loads.into_edges()), unrouted));
    }
    let back = |edge: usize| loads.backward().map_or(0.0, |backward| backward[edge]);
    let both = loads.forward().iter().enumerate().map(|(edge, &forth)| [forth, back(edge)]);
    let both = memory::collected(both).map_err(from_graph)?;
    Ok((matrix(py, (both.len(), 2), both.into_flattened()), unrouted))
}

/// The `method` and the `place` that force an approach.
pub(crate) fn way(approach: &Approach) -> (String, &'static str) {
    (approach.method.to_string(), if approach.device.is_some() { "device" } else { "host" })
}

pub(crate) fn vector<T: Element>(py: Python<'_>, values: Vec<T>) -> Array<'_> {
    values.into_pyarray(py).into_any()
}

/// In the signed type that NumPy indexes with.
fn positions(py: Python<'_>, values: Vec<usize>) -> Array<'_> {
    vector::<isize>(py, bytemuck::cast_vec(values))
}

fn matrix<T: Element>(py: Python<'_>, shape: (usize, usize), cells: Vec<T>) -> Array<'_> {
    let matrix = Array2::from_shape_vec(shape, cells).expect("a table has a cell for each row and column");
    matrix.into_pyarray(py).into_any()
}

fn with_scipy_marks(nodes: Vec<u32>) -> Vec<i32> {
    let mut nodes: Vec<i32> = bytemuck::cast_vec(nodes);
    for node in &mut nodes {
        *node = if *node == NO_PREDECESSOR as i32 { NO_NODE } else { *node };
    }
    nodes
}
