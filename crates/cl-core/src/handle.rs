//! Owned references to OpenCL objects.

use std::ffi::c_void;

type Release = unsafe fn(*mut c_void) -> Result<(), i32>;

/// One counted reference to an OpenCL object, given up on drop.
#[derive(Debug)]
pub(crate) struct Handle {
    raw: *mut c_void,
    release: Release,
}

// SAFETY: OpenCL objects belong to no thread.
unsafe impl Send for Handle {}
// SAFETY: every OpenCL 1.2 call is thread-safe except `clSetKernelArg`, which `Kernel` makes under a mutex.
unsafe impl Sync for Handle {}

impl Handle {
    /// # Safety
    ///
    /// The caller owns one reference to `raw`, and `release` is the function for its kind of object.
    pub(crate) unsafe fn adopt(raw: *mut c_void, release: Release) -> Self {
        Self { raw, release }
    }

    pub(crate) fn raw(&self) -> *mut c_void {
        self.raw
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: `adopt` took over this reference. A failure means that the device is lost, and nothing is left to do.
        let _ = unsafe { (self.release)(self.raw) };
    }
}
