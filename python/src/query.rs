//! What the package asks of a network.

use clkit::cl_paths::{self, Decay, Method, Network, Place, Progress, Query};
use numpy::{PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calls::{self, Length};

// Within all three, any query on the host ends in a fraction of a second.
const BRIEF_NODES: usize = 500;
const BRIEF_EDGES: usize = 250_000;
const BRIEF_ROWS_AND_COLUMNS: usize = 2000;

type Nodes<'py> = PyReadonlyArray1<'py, usize>;
/// It is called once. As `dyn`, what runs it is not compiled again for each question and number type.
pub(crate) type Answer<'a> = &'a mut (dyn FnMut(Query<'_>) -> cl_paths::Result<()> + Send);

/// The fields of `clkit._networks._query.Query`.
#[derive(FromPyObject)]
pub(crate) struct Request<'py> {
    sources: Option<Nodes<'py>>,
    targets: Option<Nodes<'py>>,
    limit: Option<Bound<'py, PyAny>>,
    method: Bound<'py, PyAny>,
    place: Bound<'py, PyAny>,
    progress: Option<Bound<'py, PyAny>>,
    along: bool,
}

impl<'py> Request<'py> {
    pub(crate) fn py(&self) -> Python<'py> {
        self.method.py()
    }

    /// The sources and the targets, where each two in a row are a pair.
    pub(crate) fn pairs(&self) -> PyResult<(&[usize], &[usize])> {
        let (Some(origins), Some(destinations)) = (&self.sources, &self.targets) else { return Ok((&[], &[])) };
        Ok((origins.as_slice()?, destinations.as_slice()?))
    }

    /// Calls `answer` with the query, without the GIL.
    pub(crate) fn run(&self, network: &Network, answer: Answer<'_>) -> PyResult<cl_paths::Result<()>> {
        let (query, length) = (self.query()?, self.length(network)?);
        calls::run(self.py(), length, |watch| {
            answer(query.with_progress(&|now: Progress| watch.report(now.done, now.time_left)))
        })
    }

    fn query(&self) -> PyResult<Query<'_>> {
        let place = place(&self.place)?;
        let mut query = Query::new().with_method(method(&self.method)?).with_place(place).with_along(self.along);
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
        Ok(query)
    }

    fn length(&self, network: &Network) -> PyResult<Length<'_, 'py>> {
        let listed: usize = [&self.sources, &self.targets].into_iter().flatten().map(|nodes| nodes.shape()[0]).sum();
        let is_small = network.nodes() <= BRIEF_NODES && network.edges() <= BRIEF_EDGES;
        Ok(match &self.progress {
            Some(progress) => Length::Reported(progress),
            None if is_small && listed <= BRIEF_ROWS_AND_COLUMNS && place(&self.place)? != Place::Device => {
                Length::Brief
            }
            None => Length::Long,
        })
    }
}

pub(crate) fn decay(given: &Bound<'_, PyAny>, rate: Option<f64>) -> PyResult<Decay> {
    let refusal = match (given.extract::<Option<&str>>(), rate) {
        (Ok(None), None) => return Ok(Decay::None),
        (Ok(Some("linear")), None) => return Ok(Decay::Linear),
        (Ok(Some("exponential")), Some(rate)) => return Ok(Decay::Exponential(rate)),
        (Ok(Some("exponential")), None) => "decay='exponential' needs a rate".to_owned(),
        (Ok(None | Some("linear")), Some(_)) => "rate is only for decay='exponential'".to_owned(),
        _ => format!("decay is None, 'linear' or 'exponential', not {given:?}"),
    };
    Err(PyValueError::new_err(refusal))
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
