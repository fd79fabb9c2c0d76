//! Demand from NumPy's arrays or from a file.

use cl_graph::{Matching, Names, Spellings};
use clkit::cl_graph_files;
use clkit::cl_paths::Demand;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answers::{self, Trips};
use crate::reading::Source;

/// A matrix, or each entry's row, column and amount.
#[derive(FromPyObject)]
pub(crate) enum Amounts<'py> {
    Dense(PyReadonlyArray2<'py, f64>),
    Sparse(PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, usize>, PyReadonlyArray1<'py, f64>),
}

impl Amounts<'_> {
    pub(crate) fn as_demand(&self) -> PyResult<Demand<'_>> {
        Ok(match self {
            Self::Dense(cells) => Demand::Dense(cells.as_slice()?),
            Self::Sparse(rows, columns, amounts) => {
                Demand::Sparse { rows: rows.as_slice()?, columns: columns.as_slice()?, amounts: amounts.as_slice()? }
            }
        })
    }
}

/// A network's nodes, as a file would spell them.
#[derive(FromPyObject)]
pub(crate) enum Spelt {
    /// The first number, and how many there are.
    Numbered(usize, usize),
    /// No two are the same.
    Listed(Vec<String>),
}

#[pyfunction]
pub(crate) fn read_demand<'py>(py: Python<'py>, source: Source<'py>, nodes: Spelt) -> PyResult<Trips<'py>> {
    // The reader may put the names in another order than the network's.
    let (names, in_network) = match nodes {
        Spelt::Numbered(first, count) => (Names::numbered(first, count), Vec::from_iter(0..count)),
        Spelt::Listed(texts) => {
            let settled = Spellings::declared(&texts).and_then(|declared| declared.settle(Matching::new()));
            let (names, in_reader) = settled.map_err(|error| PyValueError::new_err(error.to_string()))?;
            let mut in_network = Vec::from_iter(0..in_reader.len());
            in_network.sort_by_key(|&node| in_reader[node]);
            (names, in_network)
        }
    };
    let trips = source.read(py, source.options()?, None, |path, contents, options| match contents {
        Some(contents) => cl_graph_files::read_demand(contents, &names, options),
        None => cl_graph_files::read_demand(std::fs::File::open(path)?, &names, options),
    })?;
    let moved = |nodes: &[usize]| nodes.iter().map(|&node| in_network[node]).collect();
    Ok(answers::trips(py, moved(trips.origins()), moved(trips.destinations()), trips.amounts().to_vec()))
}
