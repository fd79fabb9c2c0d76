//! Reading files.

use std::io;
use std::path::{Path, PathBuf};

use clkit::cl_graph_files::{self, Error, ErrorKind, Graph, Options, Setting};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::calls::{self, Length};

/// Threads for one call. In a forked child, rayon's global pool would wait for threads that are not there.
fn own_pool(threads: Option<usize>) -> PyResult<ThreadPool> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(cores, |threads| threads.min(cores))).build();
    pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))
}

/// The fields of `clkit._networks._files.Source`.
#[derive(FromPyObject)]
pub(crate) struct Source<'py> {
    path: PathBuf,
    /// Without them, the file at `path` is read.
    contents: Option<Bound<'py, PyBytes>>,
    /// Each is a name and, unless it is a switch, a value.
    settings: Vec<(String, Option<String>)>,
    /// What an error tells the user to pass, with `{}` for the keyword.
    advice: String,
}

impl Source<'_> {
    pub(crate) fn options(&self) -> PyResult<Options> {
        let mut options = Options::new();
        for (name, value) in &self.settings {
            let setting = Setting::from_name(name, value.as_deref()).ok_or_else(|| unknown_keyword(name))?;
            options = options.with(setting.map_err(|cause| PyValueError::new_err(format!("{name}: {cause}")))?);
        }
        Ok(options)
    }

    /// Calls `read` with the path, the contents and options that Ctrl-C stops, without the GIL.
    pub(crate) fn read<R: Send>(
        &self,
        py: Python<'_>,
        options: Options,
        threads: Option<usize>,
        read: impl FnOnce(&Path, Option<&[u8]>, &Options) -> cl_graph_files::Result<R> + Send,
    ) -> PyResult<R> {
        let (path, contents) = (&self.path, self.contents.as_ref().map(|bytes| bytes.as_bytes()));
        let pool = own_pool(threads)?;
        let found = calls::run(py, Length::Long, |watch| {
            let options = options.with_stop(watch.flag());
            pool.install(|| read(path, contents, &options))
        })?;
        found.map_err(|error| exception(path.display(), &error, &self.advice))
    }
}

#[pyclass(frozen, module = "clkit._native")]
pub(crate) struct GraphFile {
    pub(crate) graph: Graph,
}

#[pymethods]
impl GraphFile {
    #[new]
    fn read(
        py: Python<'_>,
        source: Source<'_>,
        threads: Option<usize>,
        memory: Option<u64>,
        wants_integers: bool,
    ) -> PyResult<Self> {
        let mut options = source.options()?.with_integers(wants_integers);
        if let Some(memory) = memory {
            options = options.with_memory_limit(memory);
        }
        let graph = source.read(py, options, threads, |path, contents, options| match contents {
            Some(contents) => cl_graph_files::read_from(contents, options),
            None => cl_graph_files::read(path, options),
        })?;
        Ok(Self { graph })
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

fn exception(subject: impl std::fmt::Display, error: &Error, advice: &str) -> PyErr {
    let message = format!("{subject}: {}", error.describe(|setting| advice.replace("{}", &as_keyword(setting))));
    match error.kind() {
        ErrorKind::Io(kind) => io::Error::new(kind, message).into(),
        ErrorKind::TooLarge => PyMemoryError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
