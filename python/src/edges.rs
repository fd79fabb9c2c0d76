//! Lists of edges from NumPy's arrays, and back.

use std::ops::Range;

use clkit::cl_core::host::reserved;
use clkit::cl_paths::{self, Cost, Edge, Error, Graph, Options, Total};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::from_core;

/// A vector of the positions of nodes or edges, in either of SciPy's types.
pub(crate) enum IndexArray<'py> {
    Narrow(PyReadonlyArray1<'py, i32>),
    Wide(PyReadonlyArray1<'py, i64>),
}

#[derive(Clone, Copy)]
pub(crate) enum Indices<'a> {
    Narrow(&'a [i32]),
    Wide(&'a [i64]),
}

impl<'py> IndexArray<'py> {
    pub(crate) fn new(array: &Bound<'py, PyAny>) -> PyResult<Self> {
        match array.cast::<PyArray1<i32>>() {
            Ok(narrow) => Ok(Self::Narrow(narrow.try_readonly()?)),
            Err(_) => Ok(Self::Wide(array.cast::<PyArray1<i64>>()?.try_readonly()?)),
        }
    }

    pub(crate) fn indices(&self) -> PyResult<Indices<'_>> {
        Ok(match self {
            Self::Narrow(array) => Indices::Narrow(array.as_slice()?),
            Self::Wide(array) => Indices::Wide(array.as_slice()?),
        })
    }
}

impl Indices<'_> {
    /// `None` past the end, and for a negative index.
    #[inline]
    fn get(self, at: usize) -> Option<usize> {
        match self {
            Self::Narrow(indices) => (*indices.get(at)?).try_into().ok(),
            Self::Wide(indices) => (*indices.get(at)?).try_into().ok(),
        }
    }
}

/// How the nodes that edges leave are given.
#[derive(Clone, Copy)]
pub(crate) enum Sources<'a> {
    /// One for each edge.
    Listed(Indices<'a>),
    /// Where each node's edges start, and where the last node's end, as in a CSR matrix.
    RowStarts(Indices<'a>),
}

/// A graph's edges, column by column.
pub(crate) struct Columns<'a, T> {
    pub(crate) nodes: usize,
    pub(crate) sources: Sources<'a>,
    pub(crate) targets: Indices<'a>,
    pub(crate) costs: &'a [T],
    pub(crate) along: Option<&'a [f64]>,
    pub(crate) directed: bool,
}

impl<T: Cost> Columns<'_, T> {
    pub(crate) fn network(&self, options: Options<'_>) -> cl_paths::Result<cl_paths::Network> {
        let directions = if self.directed { 1 } else { 2 };
        let mut edges = reserved(self.costs.len() * directions)?;
        let damaged = || Error::InvalidInput("the matrix's index arrays do not fit its shape or its data".to_owned());
        self.list(&mut edges).ok_or_else(damaged)?;
        if !self.directed {
            let given = edges.len();
            edges.extend_from_within(..);
            edges[given..].iter_mut().for_each(|edge| (edge.from, edge.to) = (edge.to, edge.from));
        }
        let along = self.along.map(|along| along.repeat(directions));
        let options = along.as_deref().map_or(options.clone(), |along| options.with_second_costs(along));
        cl_paths::Network::new(self.nodes, Graph::Edges(&edges), &options)
    }

    fn list(&self, edges: &mut Vec<Edge<T>>) -> Option<()> {
        let mut add = |from: usize, span: Range<usize>| {
            for at in span {
                edges.push(Edge::new(
                    from.try_into().ok()?,
                    self.targets.get(at)?.try_into().ok()?,
                    *self.costs.get(at)?,
                ));
            }
            Some(())
        };
        match self.sources {
            Sources::Listed(sources) => (0..self.costs.len()).try_for_each(|at| add(sources.get(at)?, at..at + 1)),
            Sources::RowStarts(starts) => (0..self.nodes).try_for_each(|from| {
                let (start, end) = (starts.get(from)?, starts.get(from + 1)?);
                (start <= end).then(|| add(from, start..end))?
            }),
        }
    }
}

/// The fields of `clkit.Edges`.
#[derive(IntoPyObject)]
pub(crate) struct Exported<'py> {
    sources: Bound<'py, PyArray1<i32>>,
    targets: Bound<'py, PyArray1<i32>>,
    costs: Bound<'py, PyAny>,
    along: Option<Bound<'py, PyArray1<f64>>>,
}

/// Each cost is exact: in `int64` if all are integers, and otherwise in `float64`.
pub(crate) fn export<'py>(py: Python<'py>, network: &cl_paths::Network) -> PyResult<Exported<'py>> {
    let mut all_whole = true;
    py.detach(|| network.for_each_edge(|_, _, cost, _| all_whole &= matches!(cost, Total::Integer(_))));
    match all_whole {
        true => export_as(py, network, |cost| if let Total::Integer(whole) = cost { whole as i64 } else { i64::MAX }),
        false => export_as(py, network, Total::to_f64),
    }
}

fn export_as<'py, T: Cost + numpy::Element>(
    py: Python<'py>,
    network: &cl_paths::Network,
    convert: fn(Total) -> T,
) -> PyResult<Exported<'py>> {
    let columns = py.detach(|| {
        let count = network.edges();
        let (mut sources, mut targets, mut costs) = (reserved(count)?, reserved(count)?, reserved(count)?);
        let mut along = Vec::new();
        network.for_each_edge(|from, to, cost, second| {
            sources.push(from as i32);
            targets.push(to as i32);
            costs.push(convert(cost));
            along.extend(second);
        });
        Ok((sources, targets, costs, along))
    });
    let (sources, targets, costs, along) = columns.map_err(from_core)?;
    Ok(Exported {
        sources: sources.into_pyarray(py),
        targets: targets.into_pyarray(py),
        costs: costs.into_pyarray(py).into_any(),
        along: network.has_second_costs().then(|| along.into_pyarray(py)),
    })
}
