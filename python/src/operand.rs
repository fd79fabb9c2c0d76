//! Arrays as the package passes them: plain NumPy arrays, or a type's name, a shape, and bytes on a device.
//!
//! As with NumPy's own functions, an array that another thread writes to during a call gives unspecified values.

use std::ops::Range;
use std::slice;

use clkit::compute::{Dtype, Operand, OperandMut};
use numpy::npyffi::NPY_ARRAY_WRITEABLE;
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::devices::DeviceBuffer;
use crate::errors::from_compute;

/// The type with NumPy's `name`.
pub(crate) fn dtype_named(name: &str) -> PyResult<Dtype> {
    Ok(match name {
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

/// NumPy works out a type's name in Python, which takes longer than a small transform.
fn dtype_of(description: &Bound<'_, PyArrayDescr>) -> Option<Dtype> {
    let candidates: &[Dtype] = match description.char() {
        b'e' | b'f' | b'd' => &[Dtype::F32, Dtype::F64, Dtype::F16],
        b'F' | b'D' => &[Dtype::Complex64, Dtype::Complex128],
        b'b' | b'h' | b'i' | b'l' | b'q' => &[Dtype::I8, Dtype::I16, Dtype::I32, Dtype::I64],
        b'B' | b'H' | b'I' | b'L' | b'Q' => &[Dtype::U8, Dtype::U16, Dtype::U32, Dtype::U64],
        b'?' => &[Dtype::Bool],
        _ if is_bfloat16(description) => return Some(Dtype::Bf16),
        _ => &[],
    };
    // Other libraries' types may have any letter.
    let is_numpys = description.num() < numpy::npyffi::NPY_TYPES::NPY_USERDEF as _;
    candidates.iter().copied().find(|dtype| is_numpys && dtype.size() == description.itemsize())
}

/// Whether it is ml_dtypes' type, or the package's stand-in for that.
fn is_bfloat16(description: &Bound<'_, PyArrayDescr>) -> bool {
    let is_stand_in = || description.names().is_some_and(|names| names == ["bfloat16"]);
    description.itemsize() == 2 && (description.typeobj().name().is_ok_and(|name| name == "bfloat16") || is_stand_in())
}

/// A NumPy array that is C-contiguous, aligned, in the machine's byte order, and of one of our types.
pub(crate) struct Plain<'py> {
    array: Bound<'py, PyUntypedArray>,
    dtype: Dtype,
    /// A copy, since another thread may reshape the array.
    shape: Vec<usize>,
    start: *mut u8,
    len: usize,
}

impl<'py> Plain<'py> {
    pub(crate) fn of(object: &Bound<'py, PyAny>) -> Option<Self> {
        let array = object.cast::<PyUntypedArray>().ok()?;
        let description = array.dtype();
        let is_plain =
            array.is_c_contiguous() && array.is_aligned() && description.is_native_byteorder() != Some(false);
        let dtype = dtype_of(&description).filter(|_| is_plain)?;
        // SAFETY: the pointer is that of a live array.
        let start = unsafe { (*array.as_array_ptr()).fields.data.cast() };
        Some(Self {
            array: array.clone(),
            dtype,
            shape: array.shape().to_vec(),
            start,
            len: array.len() * dtype.size(),
        })
    }

    /// As [`of`](Self::of), but not for a subclass, which may mean more than its values, as a masked array does.
    pub(crate) fn of_exact(object: &Bound<'py, PyAny>) -> Option<Self> {
        object.is_exact_instance_of::<PyUntypedArray>().then(|| Self::of(object))?
    }

    pub(crate) fn dtype(&self) -> Dtype {
        self.dtype
    }

    pub(crate) fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        // SAFETY: a contiguous array holds these bytes while we hold it, and NumPy gives even an empty one an address.
        unsafe { slice::from_raw_parts(self.start, self.len) }
    }

    pub(crate) fn operand(&self) -> PyResult<Operand<'_>> {
        Operand::on_host(self.dtype, &self.shape, self.bytes()).map_err(from_compute)
    }

    pub(crate) fn is_writable(&self) -> bool {
        // SAFETY: the pointer is that of a live array.
        unsafe { (*self.array.as_array_ptr()).fields.flags & NPY_ARRAY_WRITEABLE != 0 }
    }

    pub(crate) fn addresses(&self) -> Range<usize> {
        self.start.addr()..self.start.addr() + self.len
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let (own, other) = (self.addresses(), other.addresses());
        own.start.max(other.start) < own.end.min(other.end)
    }
}

impl<'py> FromPyObject<'_, 'py> for Plain<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Self::of_exact(&object).ok_or_else(|| PyTypeError::new_err("a plain NumPy array is needed"))
    }
}

/// An array on the host or on a device, whose buffer is borrowed as `B`.
pub(crate) enum Given<'py, B> {
    Host(Plain<'py>),
    Device(Dtype, Vec<usize>, B),
}

pub(crate) type Input<'py> = Given<'py, PyRef<'py, DeviceBuffer>>;
pub(crate) type Output<'py> = Given<'py, PyRefMut<'py, DeviceBuffer>>;

impl<'py, B: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Given<'py, B> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Some(array) = Plain::of(&object) {
            return Ok(Self::Host(array));
        }
        let (name, shape, buffer): (String, Vec<usize>, Bound<'py, DeviceBuffer>) = object.extract()?;
        Ok(Self::Device(dtype_named(&name)?, shape, buffer.extract().map_err(in_use)?))
    }
}

impl<B> Given<'_, B> {
    /// The bytes that a call must get through before it returns. On a device it only enqueues.
    pub(crate) fn host_bytes(&self) -> usize {
        if let Self::Host(array) = self { array.len } else { 0 }
    }
}

impl Input<'_> {
    pub(crate) fn operand(&self) -> PyResult<Operand<'_>> {
        match self {
            Self::Host(array) => array.operand(),
            Self::Device(dtype, shape, buffer) => {
                Operand::on_device(*dtype, shape, buffer.bytes.as_view()).map_err(from_compute)
            }
        }
    }
}

impl Output<'_> {
    /// Fails if it shares memory with one of the call's `inputs`.
    pub(crate) fn operand(&mut self, inputs: &[Option<&Input<'_>>]) -> PyResult<OperandMut<'_>> {
        let operand = match self {
            Self::Host(array) => {
                let overlaps = |input: &&Input| matches!(input, Given::Host(input) if input.overlaps(array));
                if !array.is_writable() || inputs.iter().flatten().any(overlaps) {
                    return Err(PyValueError::new_err("the output is read-only, or overlaps an input"));
                }
                // SAFETY: the array holds these bytes and may be written, and the call reads them through nothing else.
                let bytes = unsafe { slice::from_raw_parts_mut(array.start, array.len) };
                OperandMut::on_host(array.dtype, &array.shape, bytes)
            }
            Self::Device(dtype, shape, buffer) => OperandMut::on_device(*dtype, shape, buffer.bytes.as_view_mut()),
        };
        operand.map_err(from_compute)
    }
}

pub(crate) fn in_use<E>(_: E) -> PyErr {
    PyRuntimeError::new_err("two clkit calls use one array at the same time, and one of them writes to it")
}
