//! The array functions. Where the first input is `None`, they work in place on the output.

use std::ptr;

use clkit::cl_core::host::Cores;
use clkit::cl_verify::Tolerance;
use clkit::comparison::{ArrayComparison, Fp8, Side};
use numpy::npyffi::NPY_ORDER;
use numpy::{PY_ARRAY_API, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::calls;
use crate::errors::from_compute;
use crate::operand::{Given, Input, Output, Plain};
use crate::running::{length_of_work_on, named_device, run};
use crate::settings::Arguments;

#[pyfunction]
pub(crate) fn fwht(
    py: Python<'_>,
    arguments: Arguments<'_>,
    input: Option<Input<'_>>,
    output: Output<'_>,
    device: Option<&str>,
) -> PyResult<()> {
    fwht_on(py, arguments, input, output, named_device(device))
}

/// All of `fwht` in one step, for the usual call: plain NumPy arrays, one axis, and no device. For any other it gives
/// `None` and does nothing. On a short row, the package's own steps would take many times as long as the transform.
#[pyfunction]
pub(crate) fn fwht_if_plain<'py>(
    arguments: &Bound<'py, PyAny>,
    x: &Bound<'py, PyAny>,
    out: Option<Bound<'py, PyAny>>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let (Ok(arguments), Some(input)) = (arguments.extract::<Arguments>(), Plain::of_exact(x)) else { return Ok(None) };
    if named_device(None).is_some() || !arguments.suit(input.shape()) {
        return Ok(None);
    }
    let out = out.map_or_else(|| empty_like(x.cast()?), Ok)?;
    let is_alike = |output: &Plain| (output.dtype(), output.shape()) == (input.dtype(), input.shape());
    let Some(output) = Plain::of_exact(&out).filter(|output| is_alike(output) && output.is_writable()) else {
        return Ok(None);
    };
    let is_in_place = input.addresses() == output.addresses();
    if !is_in_place && input.overlaps(&output) {
        return Ok(None);
    }
    fwht_on(x.py(), arguments, (!is_in_place).then_some(Given::Host(input)), Given::Host(output), None)?;
    Ok(Some(out))
}

fn empty_like<'py>(array: &Bound<'py, PyUntypedArray>) -> PyResult<Bound<'py, PyAny>> {
    let (py, order) = (array.py(), NPY_ORDER::NPY_CORDER);
    // SAFETY: the array is live, a null type means its own, and the result is a new reference or null with an exception.
    unsafe {
        let new = PY_ARRAY_API.PyArray_NewLikeArray(py, array.as_array_ptr(), order, ptr::null_mut(), 0);
        Bound::from_owned_ptr_or_err(py, new)
    }
}

fn fwht_on(
    py: Python<'_>,
    arguments: Arguments<'_>,
    input: Option<Input<'_>>,
    mut output: Output<'_>,
    device: Option<String>,
) -> PyResult<()> {
    let (hadamard, bytes) = (arguments.into_hadamard()?, output.host_bytes());
    let (output, input) = (output.operand(&[input.as_ref()])?, input.as_ref().map(Input::operand).transpose()?);
    run(py, device, Cores::all(), bytes, |runner| match input {
        Some(input) => runner.fwht(&hadamard, input, output),
        None => runner.fwht_in_place(&hadamard, output),
    })
}

#[pyfunction]
pub(crate) fn add(
    py: Python<'_>,
    a: Option<Input<'_>>,
    b: Input<'_>,
    mut sum: Output<'_>,
    device: Option<&str>,
) -> PyResult<()> {
    let (bytes, sum) = (b.host_bytes(), sum.operand(&[a.as_ref(), Some(&b)])?);
    let (a, b) = (a.as_ref().map(Input::operand).transpose()?, b.operand()?);
    run(py, named_device(device), Cores::all(), bytes, |runner| match a {
        Some(a) => runner.add(a, b, sum),
        None => runner.add_in_place(sum, b),
    })
}

#[pyfunction]
pub(crate) fn transpose(
    py: Python<'_>,
    input: Input<'_>,
    mut output: Output<'_>,
    device: Option<&str>,
) -> PyResult<()> {
    let (bytes, output, input) = (input.host_bytes(), output.operand(&[Some(&input)])?, input.operand()?);
    run(py, named_device(device), Cores::all(), bytes, |runner| runner.transpose(input, output))
}

/// The report, or `None` if the arrays are close. `type_names` says which of them are bytes that stand for fp8.
#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    actual: Plain<'_>,
    expected: Plain<'_>,
    type_names: (String, String),
    relative: Option<f64>,
    absolute: Option<f64>,
    nan_equal: bool,
) -> PyResult<Option<String>> {
    let mut tolerance = Tolerance::default();
    tolerance = relative.map_or(tolerance, |bound| tolerance.with_relative(bound));
    tolerance = absolute.map_or(tolerance, |bound| tolerance.with_absolute(bound));
    tolerance = if nan_equal { tolerance.with_nan_equal() } else { tolerance };

    let length = length_of_work_on(actual.bytes().len());
    let fp8 = |name: &str| match name {
        "float8_e4m3fn" => Some(Fp8::E4m3),
        "float8_e5m2" => Some(Fp8::E5m2),
        _ => None,
    };
    let actual = Side { array: actual.operand()?, fp8: fp8(&type_names.0) };
    let expected = Side { array: expected.operand()?, fp8: fp8(&type_names.1) };
    let report = |_: &_| {
        let comparison = ArrayComparison::new(actual, expected, tolerance)?;
        Ok((!comparison.passed()).then(|| comparison.to_string()))
    };
    calls::run(py, length, report)?.map_err(from_compute)
}
