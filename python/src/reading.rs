//! Reading a graph's file.

use std::io;
use std::path::PathBuf;

use clkit::cl_graph_files::{self, Error, ErrorKind, Graph, Options, Setting};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::calls::{self, Length};

/// Threads for one call. In a forked child, rayon's global pool would wait for threads that are not there.
fn own_pool(threads: Option<usize>) -> PyResult<ThreadPool> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(cores, |threads| threads.min(cores))).build();
    pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))
}

#[pyclass(frozen, module = "clkit._native")]
pub(crate) struct GraphFile {
    pub(crate) graph: Graph,
}

#[pymethods]
impl GraphFile {
    /// Reads `contents` or, without them, the file at `path`. Each setting is a name and, unless it is a switch, a value.
    #[new]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        contents: Option<&[u8]>,
        settings: Vec<(String, Option<String>)>,
        threads: Option<usize>,
        memory: Option<u64>,
        wants_integers: bool,
    ) -> PyResult<Self> {
        let mut options = Options::new().with_integers(wants_integers);
        if let Some(memory) = memory {
            options = options.with_memory_limit(memory);
        }
        for (name, value) in &settings {
            let setting = Setting::from_name(name, value.as_deref()).ok_or_else(|| unknown_keyword(name))?;
            options = options.with(setting.map_err(|cause| PyValueError::new_err(format!("{name}: {cause}")))?);
        }
        let pool = own_pool(threads)?;
        let graph = calls::run(py, Length::Long, |watch| {
            let options = options.with_stop(watch.flag());
            pool.install(|| match contents {
                Some(contents) => cl_graph_files::read_from(contents, &options),
                None => cl_graph_files::read(&path, &options),
            })
        })?;
        Ok(Self { graph: graph.map_err(|error| exception(path.display(), &error))? })
    }

    #[getter]
    fn nodes(&self) -> usize {
        self.graph.nodes()
    }

    /// The first node's number, if the format numbers them in order.
    #[getter]
    fn first_number(&self) -> Option<usize> {
        self.graph.names().first_number()
    }

    fn names(&self) -> Vec<std::borrow::Cow<'_, str>> {
        (0..self.graph.nodes()).map(|node| self.graph.names().get(node)).collect()
    }

    #[getter]
    fn ends_only(&self) -> Vec<usize> {
        self.graph.ends_only().to_vec()
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.graph.notes().to_vec()
    }

    #[getter]
    fn along_names(&self) -> Vec<String> {
        self.graph.along_names().to_vec()
    }
}

/// For an option that is switched off, and so gives no setting.
#[pyfunction]
pub(crate) fn check_setting_name(name: &str) -> PyResult<()> {
    Setting::from_name(name, None).map(drop).ok_or_else(|| unknown_keyword(name))
}

fn unknown_keyword(name: &str) -> PyErr {
    PyTypeError::new_err(format!("read_graph() got an unexpected keyword argument '{name}'"))
}

/// A setting as it is typed in a call.
fn as_keyword(setting: &Setting) -> String {
    match (setting, setting.value()) {
        (Setting::NoHeader, _) => "header=False".to_owned(),
        (Setting::NoComments, _) => "comments=False".to_owned(),
        (Setting::ZeroIsCost, _) => "zero_is_missing=False".to_owned(),
        (_, None) => format!("{}=True", setting.name()),
        (_, Some(value)) if value.parse::<i64>().is_ok_and(|number| number.to_string() == value) => {
            format!("{}={value}", setting.name())
        }
        (_, Some(value)) => format!("{}={value:?}", setting.name()),
    }
}

fn exception(subject: impl std::fmt::Display, error: &Error) -> PyErr {
    let message = format!("{subject}: {}", error.describe(as_keyword));
    match error.kind() {
        ErrorKind::Io(kind) => io::Error::new(kind, message).into(),
        ErrorKind::TooLarge => PyMemoryError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
