//! What the package asks of a network.

use clkit::cl_paths::{Method, Network, Place, Progress, Query, Total};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calls::{self, Length};

// Within all three, any query on the host ends in a fraction of a second.
const BRIEF_NODES: usize = 500;
const BRIEF_EDGES: usize = 250_000;
const BRIEF_ROWS_AND_COLUMNS: usize = 2000;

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

/// The fields of `clkit._query.Query`.
#[derive(FromPyObject)]
pub(crate) struct Request<'py> {
    sources: Option<PyReadonlyArray1<'py, usize>>,
    targets: Option<PyReadonlyArray1<'py, usize>>,
    limit: Option<Bound<'py, PyAny>>,
    method: Bound<'py, PyAny>,
    place: Bound<'py, PyAny>,
    progress: Option<Bound<'py, PyAny>>,
}

impl Request<'_> {
    /// Calls `answer` with the query, without the GIL.
    pub(crate) fn run<R: Send>(&self, network: &Network, answer: impl FnOnce(Query<'_>) -> R + Send) -> PyResult<R> {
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
        let listed: usize = [&self.sources, &self.targets].into_iter().flatten().flat_map(|nodes| nodes.len()).sum();
        let is_small = network.nodes() <= BRIEF_NODES && network.edges() <= BRIEF_EDGES;
        let length = match &self.progress {
            Some(progress) => Length::Reported(progress),
            None if is_small && listed <= BRIEF_ROWS_AND_COLUMNS && place(&self.place)? != Place::Device => {
                Length::Brief
            }
            None => Length::Long,
        };
        calls::run(self.method.py(), length, |watch| {
            answer(query.with_progress(&|now: Progress| watch.report(now.done, now.time_left)))
        })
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
