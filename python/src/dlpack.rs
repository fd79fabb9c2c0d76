//! Letting NumPy, which has no bfloat16, take such a tensor by DLPack.

use std::ffi::c_void;

use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyCapsuleMethods};

/// Values of `DLDataTypeCode` in dlpack.h.
const UNSIGNED: u8 = 1;
const BFLOAT: u8 = 4;

/// The start of `DLTensor`, which is also the start of `DLManagedTensor`.
#[repr(C)]
struct Tensor {
    data: *mut c_void,
    device: [i32; 2],
    rank: i32,
    type_code: u8,
    bits: u8,
}

/// The start of `DLManagedTensorVersioned`, as it is in major version 1.
#[repr(C)]
struct Versioned {
    major: u32,
    minor: u32,
    manager: *mut c_void,
    deleter: *mut c_void,
    flags: u64,
    tensor: Tensor,
}

/// If an unused capsule from `__dlpack__` holds bfloat16, makes it say uint16 and returns true.
#[pyfunction]
pub(crate) fn relabel_bfloat16(capsule: &Bound<'_, PyCapsule>) -> PyResult<bool> {
    let tensor = if capsule.is_valid_checked(Some(c"dltensor_versioned")) {
        let versioned = capsule.pointer_checked(Some(c"dltensor_versioned"))?.cast::<Versioned>().as_ptr();
        // SAFETY: a capsule of that name points to a `DLManagedTensorVersioned`, and every version starts with its number.
        unsafe {
            if (*versioned).major != 1 {
                return Ok(false);
            }
            &raw mut (*versioned).tensor
        }
    } else {
        capsule.pointer_checked(Some(c"dltensor"))?.cast::<Tensor>().as_ptr()
    };
    // SAFETY: the capsule keeps the description alive, and it was made for this consumer alone.
    let tensor = unsafe { &mut *tensor };
    let is_bfloat16 = (tensor.type_code, tensor.bits) == (BFLOAT, 16);
    if is_bfloat16 {
        tensor.type_code = UNSIGNED;
    }
    Ok(is_bfloat16)
}
