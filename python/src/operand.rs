//! Arrays as the package passes them: a type's name, a shape, and bytes on the host or a device.

use clkit::compute::{Dtype, Operand, OperandMut};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;

use crate::devices::DeviceBuffer;
use crate::errors::from_compute;

#[derive(FromPyObject)]
pub(crate) struct Given<'py>(#[pyo3(from_py_with = dtype)] Dtype, Vec<usize>, Bound<'py, PyAny>);

fn dtype(name: &Bound<'_, PyAny>) -> PyResult<Dtype> {
    Ok(match name.extract()? {
        "bool" => Dtype::Bool,
        "uint8" => Dtype::U8,
        "uint16" => Dtype::U16,
        "uint32" => Dtype::U32,
        "uint64" => Dtype::U64,
        "int8" => Dtype::I8,
        "int16" => Dtype::I16,
        "int32" => Dtype::I32,
        "int64" => Dtype::I64,
        "float16" => Dtype::F16,
        "bfloat16" => Dtype::Bf16,
        "float32" => Dtype::F32,
        "float64" => Dtype::F64,
        "complex64" => Dtype::Complex64,
        "complex128" => Dtype::Complex128,
        other => return Err(PyTypeError::new_err(format!("clkit has no element type {other}"))),
    })
}

enum Bytes<H, D> {
    Host(H),
    Device(D),
}

/// An array that no other call of ours can write to while this lives.
pub(crate) struct Reading<'py> {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Bytes<PyReadonlyArray1<'py, u8>, PyRef<'py, DeviceBuffer>>,
}

/// An array that no other call of ours can use while this lives.
pub(crate) struct Writing<'py> {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Bytes<PyReadwriteArray1<'py, u8>, PyRefMut<'py, DeviceBuffer>>,
}

impl<'py> Given<'py> {
    pub(crate) fn reading(self) -> PyResult<Reading<'py>> {
        let Self(dtype, shape, memory) = self;
        let bytes = match memory.cast::<DeviceBuffer>() {
            Ok(buffer) => Bytes::Device(buffer.try_borrow().map_err(in_use)?),
            Err(_) => Bytes::Host(memory.cast::<PyArray1<u8>>()?.try_readonly().map_err(in_use)?),
        };
        Ok(Reading { dtype, shape, bytes })
    }

    pub(crate) fn writing(self) -> PyResult<Writing<'py>> {
        let Self(dtype, shape, memory) = self;
        let bytes = match memory.cast::<DeviceBuffer>() {
            Ok(buffer) => Bytes::Device(buffer.try_borrow_mut().map_err(in_use)?),
            Err(_) => Bytes::Host(memory.cast::<PyArray1<u8>>()?.try_readwrite().map_err(in_use)?),
        };
        Ok(Writing { dtype, shape, bytes })
    }
}

impl Reading<'_> {
    pub(crate) fn operand(&self) -> PyResult<Operand<'_>> {
        let operand = match &self.bytes {
            Bytes::Host(array) => Operand::on_host(self.dtype, &self.shape, array.as_slice()?),
            Bytes::Device(buffer) => Operand::on_device(self.dtype, &self.shape, buffer.bytes.as_view()),
        };
        operand.map_err(from_compute)
    }
}

impl Writing<'_> {
    pub(crate) fn operand(&mut self) -> PyResult<OperandMut<'_>> {
        let operand = match &mut self.bytes {
            Bytes::Host(array) => OperandMut::on_host(self.dtype, &self.shape, array.as_slice_mut()?),
            Bytes::Device(buffer) => OperandMut::on_device(self.dtype, &self.shape, buffer.bytes.as_view_mut()),
        };
        operand.map_err(from_compute)
    }
}

pub(crate) fn in_use<E>(_: E) -> PyErr {
    PyRuntimeError::new_err("two clkit calls use one array at the same time, and one of them writes to it")
}
