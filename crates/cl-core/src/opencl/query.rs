//! Asking OpenCL about its objects.

use std::ffi::c_void;
use std::ptr::null_mut;

use bytemuck::Pod;
use opencl_sys::{CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES};

use super::library::{function, succeeded};

type Object = *mut c_void;

/// What a question is about.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Subject {
    Platform(Object),
    Device(Object),
    Queue(Object),
    Memory(Object),
    Program(Object),
    Build { program: Object, device: Object },
    Kernel(Object),
    WorkGroup { kernel: Object, device: Object },
    Profile(Object),
}

/// A subject whose objects are live.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Query(Subject);

impl Query {
    /// # Safety
    ///
    /// The subject's objects are live for as long as the result is used.
    pub(crate) unsafe fn about(subject: Subject) -> Self {
        Self(subject)
    }

    /// A property of a fixed size.
    pub(crate) fn value<T: Pod>(self, property: u32) -> Result<T, i32> {
        let mut value = T::zeroed();
        // SAFETY: there is room for one `T`, and any bytes are one.
        unsafe { self.ask(property, size_of::<T>(), (&raw mut value).cast(), null_mut()) }.map(|()| value)
    }

    pub(crate) fn flag(self, property: u32) -> Result<bool, i32> {
        self.value::<u32>(property).map(|flag| flag != 0)
    }

    pub(crate) fn object(self, property: u32) -> Result<Object, i32> {
        self.value(property).map(std::ptr::with_exposed_provenance_mut)
    }

    pub(crate) fn list<T: Pod>(self, property: u32) -> Result<Vec<T>, i32> {
        let mut bytes = 0;
        // SAFETY: the first call writes only the size, and the second has room for that much.
        unsafe {
            self.ask(property, 0, null_mut(), &mut bytes)?;
            let mut values = vec![T::zeroed(); bytes.div_ceil(size_of::<T>())];
            if bytes > 0 {
                self.ask(property, bytes, values.as_mut_ptr().cast(), null_mut())?;
            }
            Ok(values)
        }
    }

    /// A text, without the blanks and NULs around it.
    pub(crate) fn text(self, property: u32) -> Result<String, i32> {
        Ok(String::from_utf8_lossy(&self.list(property)?).trim_end_matches('\0').trim().to_owned())
    }

    /// The binary of a program whose context has one device.
    pub(crate) fn binary(self) -> Result<Vec<u8>, i32> {
        let mut binary = vec![0; self.value(CL_PROGRAM_BINARY_SIZES)?];
        let mut places = [binary.as_mut_ptr()];
        // SAFETY: the driver writes to the one place, which has room for the size that it gave.
        unsafe { self.ask(CL_PROGRAM_BINARIES, size_of_val(&places), places.as_mut_ptr().cast(), null_mut()) }?;
        Ok(binary)
    }

    /// # Safety
    ///
    /// `value` has `room` bytes, and `size` is null or may be written.
    unsafe fn ask(self, property: u32, room: usize, value: *mut c_void, size: *mut usize) -> Result<(), i32> {
        macro_rules! ask {
            ($name:ident($object:ident $(, $device:ident)?)) => {
                // SAFETY: the objects are live, and the caller vouches for the rest.
                unsafe { function!($name, $object)($object, $($device,)? property, room, value, size) }
            };
        }
        succeeded(match self.0 {
            Subject::Platform(platform) => ask!(clGetPlatformInfo(platform)),
            Subject::Device(device) => ask!(clGetDeviceInfo(device)),
            Subject::Queue(queue) => ask!(clGetCommandQueueInfo(queue)),
            Subject::Memory(memory) => ask!(clGetMemObjectInfo(memory)),
            Subject::Program(program) => ask!(clGetProgramInfo(program)),
            Subject::Build { program, device } => ask!(clGetProgramBuildInfo(program, device)),
            Subject::Kernel(kernel) => ask!(clGetKernelInfo(kernel)),
            Subject::WorkGroup { kernel, device } => ask!(clGetKernelWorkGroupInfo(kernel, device)),
            Subject::Profile(event) => ask!(clGetEventProfilingInfo(event)),
        })
    }
}
