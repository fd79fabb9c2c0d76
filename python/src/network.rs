//! Making a network, and asking it.

use std::mem::ManuallyDrop;

use cl_graph::Graph;
use clkit::cl_paths::{self, Options, Query};
use numpy::{PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::answers::{self, Array};
use crate::calls;
use crate::columns::{self, pass_over, type_named, with_cost_type};
use crate::demand::Amounts;
use crate::devices::processor;
use crate::errors::from_paths;
use crate::graph::{self, Given};
use crate::number::Number;
use crate::query::{self, Answer, Request};
use crate::reading::GraphFile;

/// The fields of `clkit._networks._query.Settings`.
#[derive(FromPyObject, Default)]
struct Settings {
    names: Option<Py<PyAny>>,
    ends_only: Vec<usize>,
    number_type: Option<String>,
    device: Option<String>,
    threads: Option<usize>,
    memory: Option<u64>,
}

#[pyclass(frozen, module = "clkit._native")]
pub(crate) struct Network {
    inner: ManuallyDrop<cl_paths::Network>,
    /// For messages.
    names: Option<Py<PyAny>>,
    /// The process that made it. A forked child may only read its graph: a query could wait for a lock or a driver.
    #[pyo3(get)]
    process: u32,
}

#[pymethods]
impl Network {
    #[new]
    fn new(py: Python<'_>, graph: Given<'_>, settings: Option<Settings>) -> PyResult<Self> {
        Self::of_graph(py, graph.into_graph()?, settings.unwrap_or_default())
    }

    #[staticmethod]
    fn from_file(py: Python<'_>, file: &GraphFile, settings: Settings) -> PyResult<Self> {
        Self::of_graph(py, file.graph.as_graph().clone(), settings)
    }

    fn with_costs(&self, py: Python<'_>, costs: Array<'_>, backward_costs: Option<Array<'_>>) -> PyResult<Self> {
        let (costs, backward_costs) =
            (columns::costs(&costs)?, backward_costs.as_ref().map(columns::costs).transpose()?);
        self.derived(py, || match backward_costs {
            Some(backward_costs) => self.inner.with_costs_each_way(costs, backward_costs),
            None => self.inner.with_costs(costs),
        })
    }

    fn reversed(&self, py: Python<'_>) -> PyResult<Self> {
        self.derived(py, || self.inner.reversed())
    }

    fn graph<'py>(&self, py: Python<'py>) -> PyResult<Given<'py>> {
        Given::of(py, self.inner.graph())
    }

    /// The edges' sources and targets, unless they are a matrix's cells.
    fn ends<'py>(&self, py: Python<'py>) -> PyResult<Option<(Array<'py>, Array<'py>)>> {
        graph::exported_ends(py, self.inner.graph())
    }

    fn first_open_edges(&self, count: usize) -> Vec<graph::Edge> {
        graph::open_edges(self.inner.graph()).take(count).collect()
    }

    #[getter]
    fn nodes(&self) -> usize {
        self.inner.nodes()
    }

    #[getter]
    fn given_edges(&self) -> usize {
        self.inner.graph().edges()
    }

    #[getter]
    fn directed_edges(&self) -> usize {
        self.inner.edges()
    }

    #[getter]
    fn is_matrix(&self) -> bool {
        self.inner.graph().ends().is_none()
    }

    #[getter]
    fn number_type(&self) -> &'static str {
        columns::name_of(self.inner.number_type())
    }

    fn cost(&self, from: usize, to: usize) -> Option<Number> {
        self.inner.cost(from, to).map(Number::from)
    }

    fn table<'py>(&self, request: Request<'py>, dtype: &str, predecessors: bool) -> PyResult<answers::Table<'py>> {
        with_cost_type!(type_named(dtype)?, T => {
            let table = self.ask(&request, |query| self.inner.table::<T>(&query.with_predecessors(predecessors)))?;
            Ok(answers::table(request.py(), table, self.inner.nodes()))
        })
    }

    fn fill(&self, request: Request<'_>, dtype: &str, out: Array<'_>) -> PyResult<()> {
        with_cost_type!(type_named(dtype)?, T => {
            let mut cells = out.cast::<PyArray2<T>>()?.try_readwrite().map_err(crate::operand::in_use)?;
            let cells = cells.as_slice_mut()?;
            self.ask(&request, |query| self.inner.fill(&query, cells)).map(drop)
        })
    }

    /// Gives the method and the place that it has prepared.
    fn prepare(&self, request: Request<'_>) -> PyResult<(String, &'static str)> {
        Ok(answers::way(&self.ask(&request, |query| self.inner.prepare(&query))?))
    }

    fn block_rows(&self, request: Request<'_>, dtype: &str) -> PyResult<usize> {
        with_cost_type!(type_named(dtype)?, T => self.ask(&request, |query| self.inner.block_rows::<T>(&query)))
    }

    /// The request's sources and targets are the pairs, as in `routes`.
    fn pairs<'py>(&self, request: Request<'py>, dtype: &str) -> PyResult<Array<'py>> {
        let (origins, destinations) = request.pairs()?;
        with_cost_type!(type_named(dtype)?, T => {
            let (distances, _) = self.ask(&request, |query| self.inner.pairs::<T>(origins, destinations, &query))?;
            Ok(answers::vector(request.py(), distances))
        })
    }

    fn routes<'py>(&self, request: Request<'py>, dtype: &str) -> PyResult<answers::Routes<'py>> {
        let (origins, destinations) = request.pairs()?;
        with_cost_type!(type_named(dtype)?, T => {
            let routes = self.ask(&request, |query| self.inner.routes::<T>(origins, destinations, &query))?;
            Ok(answers::routes(request.py(), routes))
        })
    }

    fn route(&self, from: usize, to: usize, request: Request<'_>) -> PyResult<Option<Vec<usize>>> {
        let (route, _) = self.ask(&request, |query| self.inner.route_with(from, to, &query))?;
        Ok(route.map(|route| route.nodes().to_vec()))
    }

    fn within<'py>(&self, request: Request<'py>, dtype: &str) -> PyResult<answers::Within<'py>> {
        with_cost_type!(type_named(dtype)?, T => {
            answers::within(request.py(), self.ask(&request, |query| self.inner.within::<T>(&query))?)
        })
    }

    fn accessibility<'py>(
        &self,
        request: Request<'py>,
        values: PyReadonlyArray2<'py, f64>,
        decay: &Bound<'py, PyAny>,
        rate: Option<f64>,
    ) -> PyResult<Array<'py>> {
        let (columns, values, decay) = (values.shape()[1], values.as_slice()?, query::decay(decay, rate)?);
        let (sums, _) = self.ask(&request, |query| self.inner.accessibility(values, columns, decay, &query))?;
        Ok(answers::vector(request.py(), sums))
    }

    fn nearest<'py>(&self, request: Request<'py>, k: usize, dtype: &str) -> PyResult<(Array<'py>, Array<'py>)> {
        with_cost_type!(type_named(dtype)?, T => {
            Ok(answers::nearest(request.py(), self.ask(&request, |query| self.inner.k_nearest::<T>(k, &query))?))
        })
    }

    fn statistics(&self, request: Request<'_>) -> PyResult<answers::Statistics> {
        let (rows, _) = self.ask(&request, |query| self.inner.statistics(&query))?;
        Ok(answers::statistics(&rows))
    }

    fn loads<'py>(
        &self,
        request: Request<'py>,
        amounts: Amounts<'py>,
        each_way: bool,
        with_unrouted: bool,
    ) -> PyResult<(Array<'py>, answers::Trips<'py>)> {
        let demand = amounts.as_demand()?;
        let loads = self.ask(&request, |query| self.inner.loads(demand, &query.with_unrouted(with_unrouted)))?;
        answers::loads(request.py(), loads, each_way)
    }

    /// That of the nodes, and that of the edges.
    fn betweenness<'py>(&self, request: Request<'py>) -> PyResult<(Array<'py>, Array<'py>)> {
        let (nodes, edges) = self.ask(&request, |query| self.inner.betweenness(&query))?.into_parts();
        Ok((answers::vector(request.py(), nodes), answers::vector(request.py(), edges)))
    }

    fn closeness<'py>(&self, request: Request<'py>) -> PyResult<Array<'py>> {
        let found = self.ask(&request, |query| self.inner.closeness(&query))?;
        Ok(answers::vector(request.py(), found.into_values()))
    }

    fn harmonic<'py>(&self, request: Request<'py>) -> PyResult<Array<'py>> {
        let found = self.ask(&request, |query| self.inner.harmonic(&query))?;
        Ok(answers::vector(request.py(), found.into_values()))
    }

    fn estimate(&self, request: Request<'_>) -> PyResult<f64> {
        Ok(self.ask(&request, |query| self.inner.estimate(&query))?.as_secs_f64())
    }

    fn components<'py>(&self, py: Python<'py>, strong: bool) -> PyResult<Array<'py>> {
        let find = || if strong { self.inner.strong_components() } else { self.inner.weak_components() };
        let found = calls::run(py, pass_over(self.given_edges()), |_| find())?;
        columns::exported(py, found.map_err(|error| from_paths(py, error, self.names.as_ref()))?.labels())
    }
}

impl Network {
    fn of_graph(py: Python<'_>, graph: Graph, settings: Settings) -> PyResult<Self> {
        let Settings { names, ends_only, number_type, device, threads, memory } = settings;
        let number_type = number_type.as_deref().map(type_named).transpose()?;
        Self::made(py, graph.nodes() + graph.edges(), names, || {
            let mut options = Options::new().with_ends_only(&ends_only);
            if let Some(number_type) = number_type {
                options = options.with_number_type(number_type);
            }
            if let Some(device) = &device {
                options = options.with_queue(processor(Some(device))?.queue().clone());
            }
            if let Some(threads) = threads {
                options = options.with_threads(threads);
            }
            if let Some(bytes) = memory {
                options = options.with_memory(bytes);
            }
            cl_paths::Network::from_graph(graph, &options)
        })
    }

    /// Another network with the same nodes.
    fn derived(&self, py: Python<'_>, make: impl FnOnce() -> Made + Send) -> PyResult<Self> {
        Self::made(py, self.given_edges(), self.names.as_ref().map(|names| names.clone_ref(py)), make)
    }

    fn made(
        py: Python<'_>,
        size: usize,
        names: Option<Py<PyAny>>,
        make: impl FnOnce() -> Made + Send,
    ) -> PyResult<Self> {
        let inner =
            calls::run(py, pass_over(size), |_| make())?.map_err(|error| from_paths(py, error, names.as_ref()))?;
        Ok(Self { inner: ManuallyDrop::new(inner), names, process: std::process::id() })
    }

    fn ask<R: Send>(
        &self,
        request: &Request<'_>,
        mut answer: impl FnMut(Query<'_>) -> cl_paths::Result<R> + Send,
    ) -> PyResult<R> {
        let mut found = None;
        self.run(request, &mut |query| answer(query).map(|answer| found = Some(answer)))?;
        Ok(found.expect("a query that has not failed has an answer"))
    }

    fn run(&self, request: &Request<'_>, answer: Answer<'_>) -> PyResult<()> {
        request.run(&self.inner, answer)?.map_err(|error| from_paths(request.py(), error, self.names.as_ref()))
    }
}

type Made = cl_paths::Result<cl_paths::Network>;

impl Drop for Network {
    fn drop(&mut self) {
        // A forked child leaves it alone, since it may hold a driver's objects, or be half-way through a query.
        if self.process == std::process::id() {
            // SAFETY: nothing uses the field after this.
            unsafe { ManuallyDrop::drop(&mut self.inner) }
        }
    }
}
