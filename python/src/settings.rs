//! The arguments of `fwht`, as the library's settings.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use clkit::cl_fwht::{Factor, Order, Scale};
use clkit::compute::{self, Dtype, Hadamard};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use crate::errors::from_compute;
use crate::operand::Plain;

/// A model has a factor for each of a few widths.
const KEPT_FACTORS: usize = 8;

/// The fields of `clkit._transform.Arguments`: axes, block, order, scale, inverse, adjoint, signs and factor.
#[derive(FromPyObject)]
pub(crate) struct Arguments<'py>(
    Vec<isize>,
    Option<usize>,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    bool,
    bool,
    Option<Plain<'py>>,
    Option<Plain<'py>>,
);

impl Arguments<'_> {
    /// Whether an array of this shape has the axes, and a block has values.
    pub(crate) fn suit(&self, shape: &[usize]) -> bool {
        let (Self(axes, block, ..), rank) = (self, shape.len() as isize);
        axes.iter().all(|axis| (-rank..rank).contains(axis)) && *block != Some(0)
    }

    pub(crate) fn into_hadamard(self) -> PyResult<Hadamard> {
        let Self(axes, block, order, scale, inverse, adjoint, signs, factor) = self;
        let mut hadamard = Hadamard::along(axes)
            .with_order(order_from(&order)?)
            .with_scale(scale_from(&scale)?)
            .with_inverse(inverse)
            .with_adjoint(adjoint);
        if let Some(block) = block {
            hadamard = hadamard.with_block(block);
        }
        if let Some(signs) = signs {
            hadamard = hadamard.with_signs(&compute::signs_from(signs.operand()?).map_err(from_compute)?);
        }
        if let Some(factor) = factor {
            hadamard = hadamard.with_factor(factor_from(&factor)?);
        }
        Ok(hadamard)
    }
}

fn order_from(given: &Bound<'_, PyAny>) -> PyResult<Order> {
    match given.extract() {
        Ok("natural") => Ok(Order::Natural),
        Ok("sequency") => Ok(Order::Sequency),
        Ok("dyadic") => Ok(Order::Dyadic),
        _ => Err(PyValueError::new_err(format!("order is 'natural', 'sequency' or 'dyadic', not {given:?}"))),
    }
}

fn scale_from(given: &Bound<'_, PyAny>) -> PyResult<Scale> {
    let unknown = || PyValueError::new_err(format!("scale is None, 'ortho', 'length' or a number, not {given:?}"));
    match given.extract::<Option<&str>>() {
        Ok(None) => Ok(Scale::None),
        Ok(Some("ortho")) => Ok(Scale::Orthonormal),
        Ok(Some("length")) => Ok(Scale::Length),
        // `True` would count as 1, where the caller surely wants some scaling.
        _ if given.is_instance_of::<PyBool>() => Err(unknown()),
        _ => given.extract().map(Scale::By).map_err(|_| unknown()),
    }
}

/// A matrix that has been checked, and what it became.
struct KeptFactor {
    dtype: Dtype,
    bytes: Vec<u8>,
    factor: Factor,
}

/// Checking a factor takes many times as long as using it on a row, so the last few are kept. They are known by their
/// contents, since an array can change between calls.
fn factor_from(matrix: &Plain<'_>) -> PyResult<Factor> {
    // It is locked only under the GIL, so no fork can leave it locked. The last used comes first.
    static KEPT: Mutex<VecDeque<KeptFactor>> = Mutex::new(VecDeque::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let is_same = |kept: &KeptFactor| {
        kept.dtype == matrix.dtype() && matrix.shape() == [kept.factor.order(); 2] && kept.bytes == matrix.bytes()
    };
    let found = match kept.iter().position(is_same).and_then(|position| kept.remove(position)) {
        Some(found) => found,
        None => {
            let factor = compute::factor_from(matrix.operand()?).map_err(from_compute)?;
            KeptFactor { dtype: matrix.dtype(), bytes: matrix.bytes().to_vec(), factor }
        }
    };
    let factor = found.factor.clone();
    kept.push_front(found);
    kept.truncate(KEPT_FACTORS);
    Ok(factor)
}
