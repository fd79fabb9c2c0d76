//! A cost or a distance as Python has it.

use cl_graph::Total;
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
