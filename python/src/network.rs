//! Making a network, and what it says of itself.

use std::mem::ManuallyDrop;

use clkit::cl_paths::{self, Cost, Graph, NumberType, Options};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answers::{self, Answer};
use crate::calls::{self, Length};
use crate::devices::processor;
use crate::edges::{self, Columns, Exported, IndexArray, Sources};
use crate::errors::from_paths;
use crate::query::{Number, Request};
use crate::reading::{GraphFile, own_pool};

/// Evaluates `$body` with `$T` naming the cost type that NumPy calls `$name`.
macro_rules! with_cost_type {
    ($name:expr, $T:ident => $body:expr) => {
        with_cost_type!(@ $name, $T, $body, "uint16" u16, "uint32" u32, "int32" i32, "int64" i64, "float32" f32, "float64" f64)
    };
    (@ $name:expr, $T:ident, $body:expr, $($label:literal $type:ty),*) => {
        match $name {
            $($label => {
                type $T = $type;
                $body
            })*
            other => Err(PyValueError::new_err(format!("{other} is no type of costs"))),
        }
    };
}

/// This many edges or cells are copied in a fraction of a second.
const BRIEF_ENTRIES: usize = 5_000_000;

const NUMBER_TYPES: [(&str, NumberType); 6] = [
    ("uint16", NumberType::U16),
    ("uint32", NumberType::U32),
    ("int32", NumberType::I32),
    ("int64", NumberType::I64),
    ("float32", NumberType::F32),
    ("float64", NumberType::F64),
];

/// The fields of `clkit._query.Settings`.
#[derive(FromPyObject, Default)]
struct Settings {
    names: Option<Py<PyAny>>,
    ends_only: Vec<usize>,
    number_type: Option<String>,
    device: Option<String>,
    threads: Option<usize>,
    memory: Option<u64>,
}

impl Settings {
    fn options(&self) -> cl_paths::Result<Options<'_>> {
        let mut options = Options::new().with_ends_only(&self.ends_only);
        if let Some(&(_, number_type)) = NUMBER_TYPES.iter().find(|(name, _)| self.number_type.as_deref() == Some(name))
        {
            options = options.with_number_type(number_type);
        }
        if let Some(device) = &self.device {
            options = options.with_queue(processor(Some(device))?.queue().clone());
        }
        if let Some(threads) = self.threads {
            options = options.with_threads(threads);
        }
        if let Some(bytes) = self.memory {
            options = options.with_memory(bytes);
        }
        Ok(options)
    }
}

#[pyclass(frozen, module = "clkit._native")]
pub(crate) struct Network {
    inner: ManuallyDrop<cl_paths::Network>,
    /// For messages.
    names: Option<Py<PyAny>>,
    /// The process that made it. A forked child may only read its edges: a query could wait for a lock or a driver.
    #[pyo3(get)]
    process: u32,
}

#[pymethods]
impl Network {
    /// With `compressed`, `sources` is a CSR matrix's `indptr`.
    #[staticmethod]
    #[allow(clippy::too_many_arguments, reason = "a call on a tiny graph cannot afford to pack them")]
    fn from_edges<'py>(
        nodes: usize,
        compressed: bool,
        sources: &Bound<'py, PyAny>,
        targets: &Bound<'py, PyAny>,
        costs: &Bound<'py, PyAny>,
        along: Option<PyReadonlyArray1<'py, f64>>,
        directed: bool,
        settings: Option<Settings>,
    ) -> PyResult<Self> {
        let (sources, targets) = (IndexArray::new(sources)?, IndexArray::new(targets)?);
        let sources = if compressed { Sources::RowStarts } else { Sources::Listed }(sources.indices()?);
        let (targets, along) = (targets.indices()?, along.as_ref().map(|along| along.as_slice()).transpose()?);
        if let Ok(reals) = costs.cast::<PyArray1<f64>>() {
            let reals = reals.try_readonly()?;
            let columns = Columns { nodes, sources, targets, costs: reals.as_slice()?, along, directed };
            return Self::build(costs.py(), nodes + costs.len()?, settings, |options| columns.network(options));
        }
        let wholes = costs.cast::<PyArray1<i64>>()?.try_readonly()?;
        let columns = Columns { nodes, sources, targets, costs: wholes.as_slice()?, along, directed };
        Self::build(costs.py(), nodes + costs.len()?, settings, |options| columns.network(options))
    }

    #[staticmethod]
    fn from_matrix(cells: &Bound<'_, PyAny>, dtype: &str, settings: Option<Settings>) -> PyResult<Self> {
        with_cost_type!(dtype, T => Self::from_cells::<T>(cells, settings))
    }

    #[staticmethod]
    fn from_file(py: Python<'_>, file: &GraphFile, settings: Settings) -> PyResult<Self> {
        let pool = own_pool(settings.threads)?;
        Self::build(py, usize::MAX, Some(settings), |options| {
            pool.install(|| clkit::network::from_graph_with(&file.graph, |_| options))
        })
    }

    #[getter]
    fn nodes(&self) -> usize {
        self.inner.nodes()
    }

    #[getter]
    fn edge_count(&self) -> usize {
        self.inner.edges()
    }

    #[getter]
    fn number_type(&self) -> &'static str {
        NUMBER_TYPES.iter().find(|(_, known)| *known == self.inner.number_type()).map_or("float64", |(name, _)| name)
    }

    fn cost(&self, from: usize, to: usize) -> Option<Number> {
        self.inner.cost(from, to).map(Number::from)
    }

    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Exported<'py>> {
        edges::export(py, &self.inner)
    }

    fn table<'py>(
        &self,
        py: Python<'py>,
        request: Request<'py>,
        dtype: &str,
        predecessors: bool,
    ) -> PyResult<Answer<'py>> {
        with_cost_type!(dtype, T => {
            let table = request.run(&self.inner, |query| self.inner.table::<T>(&query.with_predecessors(predecessors)))?;
            Ok(answers::table(py, self.checked(py, table)?, self.inner.nodes()))
        })
    }

    fn fill(&self, request: Request<'_>, dtype: &str, out: &Bound<'_, PyAny>) -> PyResult<()> {
        with_cost_type!(dtype, T => {
            let mut cells = out.cast::<PyArray2<T>>()?.try_readwrite().map_err(crate::operand::in_use)?;
            let cells = cells.as_slice_mut()?;
            self.checked(out.py(), request.run(&self.inner, |query| self.inner.fill(&query, cells))?).map(drop)
        })
    }

    /// Starts on a table and stops after a row, which leaves the network prepared for the method that suits all of it.
    fn prepare(&self, py: Python<'_>, request: Request<'_>) -> PyResult<()> {
        let mut is_prepared = false;
        let stop = |_: &cl_paths::Table<f64>| {
            is_prepared = true;
            Err(cl_paths::Error::Cancelled)
        };
        let outcome = request.run(&self.inner, |query| self.inner.for_each_block(&query.with_block_rows(1), stop))?;
        if is_prepared { Ok(()) } else { self.checked(py, outcome).map(drop) }
    }

    fn statistics(&self, py: Python<'_>, request: Request<'_>) -> PyResult<answers::Statistics> {
        let (rows, _) = self.checked(py, request.run(&self.inner, |query| self.inner.statistics(&query))?)?;
        Ok(answers::statistics(&rows))
    }

    fn nearest<'py>(&self, py: Python<'py>, request: Request<'_>) -> PyResult<answers::Nearest<'py>> {
        Ok(answers::nearest(py, &self.checked(py, request.run(&self.inner, |query| self.inner.nearest(&query))?)?))
    }

    fn route(&self, py: Python<'_>, from: usize, to: usize, request: Request<'_>) -> PyResult<Option<Vec<usize>>> {
        let (route, _) =
            self.checked(py, request.run(&self.inner, |query| self.inner.route_with(from, to, &query))?)?;
        Ok(route.map(|route| route.nodes().to_vec()))
    }

    fn estimate(&self, py: Python<'_>, request: Request<'_>) -> PyResult<f64> {
        Ok(self.checked(py, request.run(&self.inner, |query| self.inner.estimate(&query))?)?.as_secs_f64())
    }

    fn components<'py>(&self, py: Python<'py>, strong: bool) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let found = py.detach(|| if strong { self.inner.strong_components() } else { self.inner.weak_components() });
        Ok(PyArray1::from_slice(py, self.checked(py, found)?.labels()))
    }
}

impl Network {
    fn build(
        py: Python<'_>,
        entries: usize,
        settings: Option<Settings>,
        make: impl FnOnce(Options<'_>) -> cl_paths::Result<cl_paths::Network> + Send,
    ) -> PyResult<Self> {
        let settings = settings.unwrap_or_default();
        let length = if entries <= BRIEF_ENTRIES { Length::Brief } else { Length::Long };
        let inner = calls::run(py, length, |_| make(settings.options()?))?;
        let inner = inner.map_err(|error| from_paths(py, error, settings.names.as_ref()))?;
        Ok(Self { inner: ManuallyDrop::new(inner), names: settings.names, process: std::process::id() })
    }

    fn from_cells<T: Cost + numpy::Element>(cells: &Bound<'_, PyAny>, settings: Option<Settings>) -> PyResult<Self> {
        let matrix = cells.cast::<PyArray2<T>>()?.try_readonly()?;
        let (nodes, graph) = (matrix.shape()[0], Graph::Matrix(matrix.as_slice()?));
        Self::build(cells.py(), nodes * nodes, settings, |options| cl_paths::Network::new(nodes, graph, &options))
    }

    fn checked<T>(&self, py: Python<'_>, result: cl_paths::Result<T>) -> PyResult<T> {
        result.map_err(|error| from_paths(py, error, self.names.as_ref()))
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        // A forked child leaves it alone, since it may hold a driver's objects, or be half-way through a query.
        if self.process == std::process::id() {
            // SAFETY: nothing uses the field after this.
            unsafe { ManuallyDrop::drop(&mut self.inner) }
        }
    }
}
