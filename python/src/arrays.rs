//! The array functions. Where the first input is `None`, they work in place on the output.

use clkit::cl_fwht::{Order, Scale};
use clkit::cl_verify::Tolerance;
use clkit::comparison::ArrayComparison;
use clkit::compute::{self, Hadamard, Processor};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use crate::devices::processor;
use crate::errors::from_compute;
use crate::operand::{Given, Reading};

/// The fields of `clkit._arrays._Transform`.
#[derive(FromPyObject)]
pub(crate) struct Transform<'py> {
    axes: Vec<isize>,
    block: Option<usize>,
    order: Bound<'py, PyAny>,
    scale: Bound<'py, PyAny>,
    inverse: bool,
    signs: Option<Given<'py>>,
    factor: Option<Given<'py>>,
}

impl Transform<'_> {
    fn into_hadamard(self) -> PyResult<Hadamard> {
        let mut hadamard = Hadamard::new()
            .with_axes(&self.axes)
            .with_order(order(&self.order)?)
            .with_scale(scale(&self.scale)?)
            .with_inverse(self.inverse);
        if let Some(block) = self.block {
            hadamard = hadamard.with_block(block);
        }
        if let Some(signs) = self.signs {
            hadamard = hadamard.with_signs(&compute::signs_from(signs.reading()?.operand()?).map_err(from_compute)?);
        }
        if let Some(factor) = self.factor {
            hadamard = hadamard.with_factor(compute::factor_from(factor.reading()?.operand()?).map_err(from_compute)?);
        }
        Ok(hadamard)
    }
}

fn order(given: &Bound<'_, PyAny>) -> PyResult<Order> {
    match given.extract() {
        Ok("natural") => Ok(Order::Natural),
        Ok("sequency") => Ok(Order::Sequency),
        Ok("dyadic") => Ok(Order::Dyadic),
        _ => Err(PyValueError::new_err(format!("order is 'natural', 'sequency' or 'dyadic', not {given:?}"))),
    }
}

fn scale(given: &Bound<'_, PyAny>) -> PyResult<Scale> {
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

#[pyfunction]
pub(crate) fn fwht(
    py: Python<'_>,
    transform: Transform<'_>,
    input: Option<Given<'_>>,
    output: Given<'_>,
    device: Option<&str>,
) -> PyResult<()> {
    let hadamard = transform.into_hadamard()?;
    let (input, mut output) = (input.map(Given::reading).transpose()?, output.writing()?);
    let (input, output) = (input.as_ref().map(Reading::operand).transpose()?, output.operand()?);
    run_on(py, device, |processor| match input {
        Some(input) => processor.fwht(&hadamard, input, output),
        None => processor.fwht_in_place(&hadamard, output),
    })
}

#[pyfunction]
pub(crate) fn add(
    py: Python<'_>,
    a: Option<Given<'_>>,
    b: Given<'_>,
    sum: Given<'_>,
    device: Option<&str>,
) -> PyResult<()> {
    let (a, b, mut sum) = (a.map(Given::reading).transpose()?, b.reading()?, sum.writing()?);
    let (a, b, sum) = (a.as_ref().map(Reading::operand).transpose()?, b.operand()?, sum.operand()?);
    run_on(py, device, |processor| match a {
        Some(a) => processor.add(a, b, sum),
        None => processor.add_in_place(sum, b),
    })
}

#[pyfunction]
pub(crate) fn transpose(py: Python<'_>, input: Given<'_>, output: Given<'_>, device: Option<&str>) -> PyResult<()> {
    let (input, mut output) = (input.reading()?, output.writing()?);
    let (input, output) = (input.operand()?, output.operand()?);
    run_on(py, device, |processor| processor.transpose(input, output))
}

fn run_on(
    py: Python<'_>,
    device: Option<&str>,
    call: impl FnOnce(&Processor) -> compute::Result<()> + Send,
) -> PyResult<()> {
    py.detach(|| call(&*processor(device)?)).map_err(from_compute)
}

/// The report, or `None` if the arrays are close.
#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    actual: Given<'_>,
    expected: Given<'_>,
    relative: Option<f64>,
    absolute: Option<f64>,
    nan_equal: bool,
) -> PyResult<Option<String>> {
    let mut tolerance = Tolerance::default();
    tolerance = relative.map_or(tolerance, |bound| tolerance.with_relative(bound));
    tolerance = absolute.map_or(tolerance, |bound| tolerance.with_absolute(bound));
    tolerance = if nan_equal { tolerance.with_nan_equal() } else { tolerance };

    let (actual, expected) = (actual.reading()?, expected.reading()?);
    let (actual, expected) = (actual.operand()?, expected.operand()?);
    let report = || {
        let comparison = ArrayComparison::new(actual, expected, tolerance)?;
        Ok((!comparison.passed()).then(|| comparison.to_string()))
    };
    py.detach(report).map_err(from_compute)
}
