//! Which of some texts are one node, by the rules of a file's reader.

use std::borrow::Cow;

use cl_graph::{self, Matching, NameError};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pyclass(frozen, module = "clkit._native")]
pub(crate) struct Names {
    names: cl_graph::Names,
    /// The node of each spelling.
    #[pyo3(get)]
    nodes: Vec<u32>,
}

#[pymethods]
impl Names {
    #[new]
    fn new(py: Python<'_>, spellings: Vec<String>, exact: bool, loose: bool, numeric: bool) -> PyResult<Self> {
        let matching = Matching::new().with_exact(exact).with_loose(loose).with_numeric(numeric);
        let (names, nodes) = py.detach(|| cl_graph::Names::from_spellings(&spellings, matching)).map_err(exception)?;
        Ok(Self { names, nodes })
    }

    fn __len__(&self) -> usize {
        self.names.count()
    }

    fn names(&self) -> Vec<Cow<'_, str>> {
        self.names.iter().collect()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.names.position(name)
    }
}

fn exception(error: NameError) -> PyErr {
    let advice = match error {
        NameError::Twins { by_value, .. } => {
            let keyword = if by_value { "numeric_names" } else { "loose_names" };
            format!("if they are one, pass {keyword}=True; if they are two, pass exact_names=True")
        }
        _ => "to keep every name as it is, list them all with nodes".to_owned(),
    };
    PyValueError::new_err(format!("{error}; {advice}"))
}
