//! What the package asks of a network.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use clkit::cl_paths::{Method, Place, Progress, Query, Total};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A Python `int` or `float`.
#[derive(Clone, Copy, IntoPyObject)]
pub(crate) enum Number {
    Integer(i128),
    Float(f64),
}

impl From<Total> for Number {
    fn from(total: Total) -> Self {
        if let Total::Integer(whole) = total { Self::Integer(whole) } else { Self::Float(total.to_f64()) }
    }
}

/// Lets one thread watch and stop a query that runs on another.
#[pyclass(frozen, module = "clkit._native")]
#[derive(Default)]
pub(crate) struct Control {
    cancelled: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

#[pymethods]
impl Control {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// The share that is done, and the seconds that are left if that is known.
    fn progress(&self) -> (f64, Option<f64>) {
        let progress = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        progress.map_or((0.0, None), |now| (now.done, now.time_left.map(|time| time.as_secs_f64())))
    }
}

impl Control {
    fn report(&self, progress: Progress) -> ControlFlow<()> {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
        if self.cancelled.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The fields of `clkit._query.Query`.
#[derive(FromPyObject)]
pub(crate) struct Request<'py> {
    sources: Option<PyReadonlyArray1<'py, usize>>,
    targets: Option<PyReadonlyArray1<'py, usize>>,
    limit: Option<Bound<'py, PyAny>>,
    method: Bound<'py, PyAny>,
    place: Bound<'py, PyAny>,
}

impl Request<'_> {
    /// Calls `answer` with the query, without the GIL.
    pub(crate) fn run<R: Send>(
        &self,
        control: Option<&Control>,
        answer: impl FnOnce(Query<'_>) -> R + Send,
    ) -> PyResult<R> {
        let mut query = Query::new().with_method(method(&self.method)?).with_place(place(&self.place)?);
        if let Some(sources) = &self.sources {
            query = query.with_sources(sources.as_slice()?);
        }
        if let Some(targets) = &self.targets {
            query = query.with_targets(targets.as_slice()?);
        }
        if let Some(limit) = &self.limit {
            // As an integer where it is one, since a float would round it.
            query = match limit.extract::<i64>() {
                Ok(whole) => query.with_limit(whole),
                Err(_) => query.with_limit(limit.extract::<f64>()?),
            };
        }
        let report = control.map(|control| |progress| control.report(progress));
        if let Some(report) = &report {
            query = query.with_progress(report);
        }
        Ok(self.method.py().detach(|| answer(query)))
    }
}

fn method(given: &Bound<'_, PyAny>) -> PyResult<Method> {
    match given.extract() {
        Ok("auto") => Ok(Method::Auto),
        Ok("dijkstra") => Ok(Method::Dijkstra),
        Ok("elimination") => Ok(Method::Elimination),
        Ok("floyd-warshall" | "floyd_warshall") => Ok(Method::FloydWarshall),
        _ => Err(PyValueError::new_err(format!(
            "method is 'auto', 'dijkstra', 'elimination' or 'floyd-warshall', not {given:?}"
        ))),
    }
}

fn place(given: &Bound<'_, PyAny>) -> PyResult<Place> {
    match given.extract() {
        Ok("auto") => Ok(Place::Auto),
        Ok("host") => Ok(Place::Host),
        Ok("device") => Ok(Place::Device),
        _ => Err(PyValueError::new_err(format!("place is 'auto', 'host' or 'device', not {given:?}"))),
    }
}
