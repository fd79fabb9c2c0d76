//! Letting NumPy, which has no bfloat16, take such a tensor by DLPack.

use dlpark::ffi::{DLDataTypeCode, DLManagedTensor, DLManagedTensorVersioned, DLPACK_MAJOR_VERSION};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyCapsuleMethods};

/// If an unused capsule from `__dlpack__` holds bfloat16, makes it say uint16 and returns true.
#[pyfunction]
pub(crate) fn relabel_bfloat16(capsule: &Bound<'_, PyCapsule>) -> PyResult<bool> {
    // SAFETY: a capsule's name tells what it points to, and every version starts with its number. The capsule keeps
    // that description alive, and it was made for this consumer alone.
    let dtype = unsafe {
        if capsule.is_valid_checked(Some(c"dltensor_versioned")) {
            let tensor = capsule.pointer_checked(Some(c"dltensor_versioned"))?.cast::<DLManagedTensorVersioned>();
            if (*tensor.as_ptr()).version.major != DLPACK_MAJOR_VERSION {
                return Ok(false);
            }
            &mut (*tensor.as_ptr()).dl_tensor.dtype
        } else {
            &mut (*capsule.pointer_checked(Some(c"dltensor"))?.cast::<DLManagedTensor>().as_ptr()).dl_tensor.dtype
        }
    };
    let is_bfloat16 = (dtype.code, dtype.bits) == (DLDataTypeCode::BFLOAT, 16);
    if is_bfloat16 {
        dtype.code = DLDataTypeCode::UINT;
    }
    Ok(is_bfloat16)
}
