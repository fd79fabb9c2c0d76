//! The library's errors as the exceptions that Python users expect.

use clkit::cl_paths::{self, NegativeCycle, NumberType};
use clkit::{cl_core, compute};
use pyo3::create_exception;
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOverflowError, PyRuntimeError, PyTypeError, PyValueError,
};
use pyo3::prelude::*;

use crate::number::Number;

/// A message lists no more of a cycle's nodes.
const LISTED_NODES: usize = 20;

create_exception!(clkit, DeviceError, PyRuntimeError, "There is no such OpenCL device, or it or its driver failed.");

pub(crate) fn from_core(error: cl_core::Error) -> PyErr {
    let message = error.to_string();
    match error {
        cl_core::Error::InvalidInput(_) => PyValueError::new_err(message),
        cl_core::Error::TooLarge { .. } | cl_core::Error::OutOfMemory(_) => PyMemoryError::new_err(message),
        cl_core::Error::Overflow(_) => PyOverflowError::new_err(message.replace("i32", "int32")),
        _ => DeviceError::new_err(message),
    }
}

pub(crate) fn from_graph(error: cl_graph::Error) -> PyErr {
    match error {
        cl_graph::Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub(crate) fn from_compute(error: compute::Error) -> PyErr {
    match error {
        compute::Error::Core(error) => from_core(error),
        compute::Error::Type(message) => PyTypeError::new_err(with_numpys_type_names(&message)),
        compute::Error::OutOfMemory(message) => PyMemoryError::new_err(message),
        other => PyValueError::new_err(other.to_string()),
    }
}

/// To a NumPy user `u8` is a type of eight bytes, so it becomes `uint8`, and likewise every other type.
fn with_numpys_type_names(message: &str) -> String {
    const KINDS: [(&str, &str); 4] = [("u", "uint"), ("i", "int"), ("f", "float"), ("bf", "bfloat")];
    let renamed = |word: &str| {
        let (kind, bits) = word.split_at(word.find(|letter: char| letter.is_ascii_digit())?);
        let (_, name) = KINDS.iter().find(|(short, _)| *short == kind)?;
        Some(format!("{name}{bits}"))
    };
    let words: Vec<String> = message.split(' ').map(|word| renamed(word).unwrap_or_else(|| word.to_owned())).collect();
    words.join(" ")
}

/// `names` is the sequence of what the user calls the nodes; without it they are their positions.
pub(crate) fn from_paths(py: Python<'_>, error: cl_paths::Error, names: Option<&Py<PyAny>>) -> PyErr {
    let name = |node: usize| match names {
        Some(names) => names.bind(py).get_item(node),
        None => Ok(node.into_pyobject(py)?.into_any()),
    };
    exception(py, error, &name).unwrap_or_else(|failure| failure)
}

type NodeName<'a, 'py> = &'a dyn Fn(usize) -> PyResult<Bound<'py, PyAny>>;

fn exception<'py>(py: Python<'py>, error: cl_paths::Error, name: NodeName<'_, 'py>) -> PyResult<PyErr> {
    use cl_paths::Error::*;

    let ends = |from, to| PyResult::Ok(format!("from {} to {}", name(from)?.repr()?, name(to)?.repr()?));
    Ok(match error {
        InvalidCost { edge, from, to, .. } => PyValueError::new_err(format!(
            "the cost of the edge {} is NaN or minus infinity, in row {edge}",
            ends(from, to)?
        )),
        InvalidSecondCost { edge, from, to, cost, .. } => PyValueError::new_err(format!(
            "along is {cost} on the edge {}, in row {edge}; it must be finite, and 0 or more",
            ends(from, to)?
        )),
        CostOutOfRange { edge, from, to, cost, number_type, .. } => PyValueError::new_err(format!(
            "{} cannot hold the cost {cost} of the edge {}, in row {edge}",
            with_numpys_type_names(&number_type.to_string()),
            ends(from, to)?
        )),
        Overflow { from, to, number_type, .. } => {
            let advice = match number_type {
                NumberType::F64 => "pass dtype=numpy.int64 for whole numbers, or scale the costs",
                NumberType::I64 => "give the costs as floats to have it rounded",
                _ => "pass a wider dtype, or leave out number_type",
            };
            let name = with_numpys_type_names(&number_type.to_string());
            PyOverflowError::new_err(format!("{name} cannot hold the distance {}; {advice}", ends(from, to)?))
        }
        NoRoute { from, to, amount, pairs, total, .. } => {
            let others =
                if pairs > 1 { format!(", and {pairs} pairs have none, with {total} in all") } else { String::new() };
            PyValueError::new_err(format!(
                "the demand of {amount} {} has no route{others}; to load the rest, pass return_unrouted=True",
                ends(from, to)?
            ))
        }
        NegativeCycle(cycle) => negative_cycle(py, &cycle, name)?,
        TooLarge { .. } => PyMemoryError::new_err(error.to_string()),
        Device(error) => from_core(error),
        Cancelled => PyKeyboardInterrupt::new_err(()),
        other => PyValueError::new_err(other.to_string()),
    })
}

fn negative_cycle<'py>(py: Python<'py>, cycle: &NegativeCycle, name: NodeName<'_, 'py>) -> PyResult<PyErr> {
    let nodes = cycle.nodes().iter().map(|&node| name(node)).collect::<PyResult<Vec<_>>>()?;
    let mut message = "the graph has a negative cycle: ".to_owned();
    for node in nodes.iter().take(LISTED_NODES) {
        message += &format!("{} -> ", node.repr()?);
    }
    if nodes.len() > LISTED_NODES {
        message += &format!("({} more) -> ", nodes.len() - LISTED_NODES);
    }
    message += &format!("{}, with the total {}", nodes[0].repr()?, cycle.total());
    if cycle.is_within_rounding() {
        message += ", which is within rounding of zero";
    }
    let error = py.import("clkit._networks._negative_cycle")?.getattr("NegativeCycleError")?.call1((message,))?;
    error.setattr("nodes", nodes)?;
    error.setattr("total", Number::from(cycle.total()))?;
    Ok(PyErr::from_value(error))
}
