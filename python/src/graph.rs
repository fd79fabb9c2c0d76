//! A graph from NumPy's arrays, and back.

use cl_graph::{Graph, TwoWay};
use clkit::cl_graph_files;
use numpy::{PyArray1, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use crate::columns::{self, exported, exported_costs, with_cost_type};
use crate::errors::from_graph;
use crate::number::Number;

type Array<'py> = Bound<'py, PyAny>;

/// The fields of `clkit._networks._graphs.Graph`, in order.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) struct Given<'py>(
    usize,
    Array<'py>,
    Option<Array<'py>>,
    Option<Array<'py>>,
    Bound<'py, PyAny>,
    Option<Array<'py>>,
    Vec<Array<'py>>,
    bool,
);

impl<'py> Given<'py> {
    pub(crate) fn into_graph(self) -> PyResult<Graph> {
        let Self(nodes, costs, sources, targets, two_way, backward_costs, along, compressed) = self;
        let costs = columns::costs(&costs)?;
        let graph = match sources.zip(targets) {
            None => Graph::from_matrix(nodes, costs),
            Some((sources, targets)) => {
                let (sources, targets) = (columns::positions(&sources)?, columns::positions(&targets)?);
                let sources = if compressed { columns::rows_from_starts(&sources, targets.len())? } else { sources };
                Graph::from_edges(nodes, sources, targets, costs)
            }
        };
        let two_way = match two_way.cast::<PyBool>() {
            Ok(all) if all.is_true() => TwoWay::All,
            Ok(_) => TwoWay::No,
            Err(_) => TwoWay::Marked(columns::copied(&two_way)?),
        };
        let along = along.iter().map(columns::copied).collect::<PyResult<_>>()?;
        let graph = graph.and_then(|graph| graph.with_two_way(two_way)?.with_along(along)).map_err(from_graph)?;
        match backward_costs {
            Some(costs) => graph.with_backward_costs(columns::costs(&costs)?).map_err(from_graph),
            None => Ok(graph),
        }
    }

    pub(crate) fn of(py: Python<'py>, graph: &Graph) -> PyResult<Self> {
        let (sources, targets) = exported_ends(py, graph)?.unzip();
        let two_way = match graph.two_way() {
            TwoWay::Marked(marks) => exported(py, marks)?,
            all_or_none => (*all_or_none == TwoWay::All).into_bound_py_any(py)?,
        };
        Ok(Self(
            graph.nodes(),
            exported_costs(py, graph.costs())?,
            sources,
            targets,
            two_way,
            graph.backward_costs().map(|costs| exported_costs(py, costs)).transpose()?,
            graph.along().iter().map(|column| exported(py, column)).collect::<PyResult<_>>()?,
            false,
        ))
    }
}

pub(crate) fn exported_ends<'py>(py: Python<'py>, graph: &Graph) -> PyResult<Option<(Array<'py>, Array<'py>)>> {
    let as_int32 = |nodes: &[u32]| exported::<i32>(py, bytemuck::cast_slice(nodes));
    graph.ends().map(|(sources, targets)| Ok((as_int32(sources)?, as_int32(targets)?))).transpose()
}

/// An edge's number, its source and its target, and what it costs each way that is open.
pub(crate) type Edge = (usize, u32, u32, Option<Number>, Option<Number>);

/// The edges that lead from one node to another.
pub(crate) fn open_edges(graph: &Graph) -> impl Iterator<Item = Edge> {
    let backward_costs = graph.backward_costs().unwrap_or(graph.costs());
    (0..graph.edges()).filter_map(move |edge| {
        let (source, target) = graph.ends_of(edge)?;
        let forth = graph.costs().get(edge).map(Number::from);
        let back = backward_costs.get(edge).filter(|_| graph.two_way().includes(edge)).map(Number::from);
        (source != target && forth.or(back).is_some()).then_some((edge, source, target, forth, back))
    })
}

/// The row and column of a zero that may mean "no edge", among the cells of a square matrix.
#[pyfunction]
pub(crate) fn doubtful_zero(cells: &Bound<'_, PyUntypedArray>) -> PyResult<Option<(usize, usize)>> {
    let nodes = cells.len().isqrt();
    with_cost_type!(columns::type_of(cells)?, T => {
        columns::read(cells, |cells: &[T]| cl_graph_files::doubtful_zero(cells, nodes))
    })
}

/// The same for the largest value of an 8-bit type.
#[pyfunction]
pub(crate) fn doubtful_largest(cells: &Bound<'_, PyUntypedArray>) -> PyResult<Option<(usize, usize)>> {
    let nodes = cells.len().isqrt();
    if cells.cast::<PyArray1<u8>>().is_ok() {
        columns::read(cells, |cells: &[u8]| cl_graph_files::doubtful_largest(cells, nodes))
    } else {
        columns::read(cells, |cells: &[i8]| cl_graph_files::doubtful_largest(cells, nodes))
    }
}
