//! Borrowed arrays of a run-time type, on the host or on a device.

use bytemuck::Pod;
use cl_core::{View, ViewMut};
use cl_npy::{Array, Dtype, Shape};

use super::{Error, Result};

/// An array to read: elements in row-major order and the machine's byte order.
#[derive(Debug, Clone, Copy)]
pub struct Operand<'a> {
    pub(super) form: Form<'a>,
    pub(super) memory: ReadMemory<'a>,
}

/// An array to write, laid out as an [`Operand`] is.
#[derive(Debug)]
pub struct OperandMut<'a> {
    pub(super) form: Form<'a>,
    pub(super) memory: WriteMemory<'a>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Memory<H, D> {
    Host(H),
    Device(D),
}

pub(super) type ReadMemory<'a> = Memory<&'a [u8], View<'a, u8>>;
pub(super) type WriteMemory<'a> = Memory<&'a mut [u8], ViewMut<'a, u8>>;

/// A type and a shape, of which no product overflows.
#[derive(Debug, Clone, Copy)]
pub(super) struct Form<'a> {
    pub(super) dtype: Dtype,
    pub(super) shape: &'a [usize],
}

impl<'a> Operand<'a> {
    /// An array in the host's memory. `bytes` holds exactly its elements, aligned as NumPy aligns them.
    pub fn on_host(dtype: Dtype, shape: &'a [usize], bytes: &'a [u8]) -> Result<Self> {
        check_alignment(dtype, bytes)?;
        Ok(Self { form: Form::filling(dtype, shape, bytes.len())?, memory: Memory::Host(bytes) })
    }

    /// An array in a device's memory. `bytes` holds exactly its elements.
    pub fn on_device(dtype: Dtype, shape: &'a [usize], bytes: View<'a, u8>) -> Result<Self> {
        Ok(Self { form: Form::filling(dtype, shape, bytes.len())?, memory: Memory::Device(bytes) })
    }

    /// The type of the elements.
    pub fn dtype(&self) -> Dtype {
        self.form.dtype
    }

    /// The length of each axis.
    pub fn shape(&self) -> &'a [usize] {
        self.form.shape
    }

    /// The elements or their parts, which `T` is the type of.
    pub(crate) fn host_values<T: Pod>(&self) -> Result<&'a [T]> {
        match self.memory {
            Memory::Host(bytes) => Ok(values(bytes)),
            Memory::Device(_) => Err(Error::invalid("the array is on a device; read it back to the host first")),
        }
    }
}

impl<'a> OperandMut<'a> {
    /// As [`Operand::on_host`].
    pub fn on_host(dtype: Dtype, shape: &'a [usize], bytes: &'a mut [u8]) -> Result<Self> {
        check_alignment(dtype, bytes)?;
        Ok(Self { form: Form::filling(dtype, shape, bytes.len())?, memory: Memory::Host(bytes) })
    }

    /// As [`Operand::on_device`].
    pub fn on_device(dtype: Dtype, shape: &'a [usize], bytes: ViewMut<'a, u8>) -> Result<Self> {
        Ok(Self { form: Form::filling(dtype, shape, bytes.len())?, memory: Memory::Device(bytes) })
    }

    pub(super) fn into_host_bytes(self) -> Result<&'a mut [u8]> {
        if let Memory::Host(bytes) = self.memory { Ok(bytes) } else { Err(Error::in_two_places()) }
    }
}

impl<'a> From<&'a Array> for Operand<'a> {
    fn from(array: &'a Array) -> Self {
        Self { form: Form { dtype: array.dtype(), shape: array.shape() }, memory: Memory::Host(array.values()) }
    }
}

impl<'a> From<&'a mut Array> for OperandMut<'a> {
    fn from(array: &'a mut Array) -> Self {
        let dtype = array.dtype();
        let (shape, bytes) = array.shape_and_bytes_mut();
        Self { form: Form { dtype, shape }, memory: Memory::Host(bytes) }
    }
}

impl<'a> Form<'a> {
    /// The form, and the bytes that it takes.
    pub(super) fn measured(dtype: Dtype, shape: &'a [usize]) -> Result<(Self, usize)> {
        // An empty array's other axes are bounded too, since they are multiplied without the empty one.
        let nonzero = shape.iter().try_fold(dtype.size(), |product, &length| product.checked_mul(length.max(1)));
        let too_large = || Error::invalid(format!("an array of shape {} is too large for any memory", Shape(shape)));
        let bytes = nonzero.ok_or_else(too_large)?;
        Ok((Self { dtype, shape }, if shape.contains(&0) { 0 } else { bytes }))
    }

    fn filling(dtype: Dtype, shape: &'a [usize], bytes: usize) -> Result<Self> {
        match Self::measured(dtype, shape)? {
            (form, needed) if needed == bytes => Ok(form),
            _ => Err(Error::invalid(format!("{bytes} bytes are not an array of {dtype} with shape {}", Shape(shape)))),
        }
    }

    /// Fails unless this, an output's form, is the result's.
    pub(super) fn check_holds(self, result: Form<'_>) -> Result<()> {
        if self.shape != result.shape {
            let (given, needed) = (Shape(self.shape), Shape(result.shape));
            return Err(Error::invalid(format!("the output has shape {given}, and the result has {needed}")));
        }
        if self.dtype != result.dtype {
            return Err(Error::Type(format!("the output holds {}, and the result is {}", self.dtype, result.dtype)));
        }
        Ok(())
    }
}

fn check_alignment(dtype: Dtype, bytes: &[u8]) -> Result<()> {
    let alignment = dtype.part().size();
    if bytes.is_empty() || bytes.as_ptr().addr().is_multiple_of(alignment) {
        return Ok(());
    }
    Err(Error::invalid(format!("an array of {dtype} must start on a multiple of {alignment} bytes")))
}

/// An operand's bytes as its elements or their parts. Only an empty one can be misaligned.
pub(super) fn values<T: Pod>(bytes: &[u8]) -> &[T] {
    if bytes.is_empty() { &[] } else { bytemuck::cast_slice(bytes) }
}

pub(super) fn values_mut<T: Pod>(bytes: &mut [u8]) -> &mut [T] {
    if bytes.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(bytes) }
}
