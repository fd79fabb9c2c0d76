//! The calls that make objects and enqueue commands.
//!
//! # Safety
//!
//! For every function here, each handle is live, and the arguments are as the OpenCL function that it names asks.
//! Commands wait for no event, since every queue is in order.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use opencl_sys::{CL_DEVICE_NOT_FOUND, CL_DEVICE_TYPE_ALL, cl_bool};

use super::library::{function, listed, succeeded};

type Object = *mut c_void;
type Status<T = ()> = Result<T, i32>;

/// Functions that return a status.
macro_rules! with_status {
    ($($ours:ident = $theirs:ident($($argument:ident: $type:ty),*);)*) => {$(
        pub(crate) unsafe fn $ours(object: Object $(, $argument: $type)*) -> Status {
            // SAFETY: the caller keeps to this module's rule.
            succeeded(unsafe { function!($theirs, object)(object $(, $argument)*) })
        }
    )*};
}

/// Functions that enqueue a command, and return its event.
macro_rules! commands {
    ($($ours:ident = $theirs:ident($($argument:ident: $type:ty),*);)*) => {$(
        pub(crate) unsafe fn $ours(queue: Object $(, $argument: $type)*) -> Status<Object> {
            let mut event = null_mut();
            // SAFETY: the caller keeps to this module's rule.
            succeeded(unsafe { function!($theirs, queue)(queue $(, $argument)*, 0, null(), &mut event) })?;
            Ok(event)
        }
    )*};
}

/// Functions that return a new object.
macro_rules! constructors {
    ($($ours:ident = $theirs:ident($($argument:ident: $type:ty),*);)*) => {$(
        pub(crate) unsafe fn $ours(parent: Object $(, $argument: $type)*) -> Status<Object> {
            // SAFETY: the caller keeps to this module's rule.
            unsafe {
                let create = function!($theirs, parent);
                created(|status| create(parent $(, $argument)*, status))
            }
        }
    )*};
}

with_status! {
    retain_device = clRetainDevice();
    release_device = clReleaseDevice();
    retain_context = clRetainContext();
    release_context = clReleaseContext();
    retain_command_queue = clRetainCommandQueue();
    release_command_queue = clReleaseCommandQueue();
    retain_mem_object = clRetainMemObject();
    release_mem_object = clReleaseMemObject();
    release_program = clReleaseProgram();
    release_kernel = clReleaseKernel();
    release_event = clReleaseEvent();
    flush = clFlush();
    finish = clFinish();
    set_kernel_arg = clSetKernelArg(index: u32, size: usize, value: *const c_void);
    set_mem_object_destructor_callback =
        clSetMemObjectDestructorCallback(callback: Option<unsafe extern "C" fn(Object, Object)>, data: *mut c_void);
}

commands! {
    enqueue_read_buffer =
        clEnqueueReadBuffer(buffer: Object, blocks: cl_bool, start: usize, len: usize, to: *mut c_void);
    enqueue_write_buffer =
        clEnqueueWriteBuffer(buffer: Object, blocks: cl_bool, start: usize, len: usize, from: *const c_void);
    enqueue_copy_buffer = clEnqueueCopyBuffer(from: Object, to: Object, from_start: usize, to_start: usize, len: usize);
    enqueue_fill_buffer =
        clEnqueueFillBuffer(buffer: Object, pattern: *const c_void, pattern_len: usize, start: usize, len: usize);
    enqueue_unmap_mem_object = clEnqueueUnmapMemObject(buffer: Object, mapped: *mut c_void);
    enqueue_nd_range_kernel = clEnqueueNDRangeKernel(
        kernel: Object, dimensions: u32, offset: *const usize, global: *const usize, local: *const usize
    );
}

constructors! {
    create_command_queue = clCreateCommandQueue(device: Object, properties: u64);
    create_buffer = clCreateBuffer(flags: u64, len: usize, host: *mut c_void);
    create_kernel = clCreateKernel(name: *const std::ffi::c_char);
}

fn created(create: impl FnOnce(*mut i32) -> Object) -> Status<Object> {
    let mut status = 0;
    let object = create(&mut status);
    succeeded(status).map(|()| object)
}

pub(crate) unsafe fn devices_of(platform: Object) -> Status<Vec<Object>> {
    // SAFETY: the platform is live, and `listed` gives room for as many as it says.
    let devices = unsafe {
        let list = function!(clGetDeviceIDs, platform);
        listed(|room, devices, count| list(platform, CL_DEVICE_TYPE_ALL, room, devices, count))
    };
    if devices == Err(CL_DEVICE_NOT_FOUND) { Ok(Vec::new()) } else { devices }
}

pub(crate) unsafe fn create_context(device: Object) -> Status<Object> {
    // SAFETY: the device is live.
    unsafe {
        let create = function!(clCreateContext, device);
        created(|status| create(null(), 1, &device, None, null_mut(), status))
    }
}

pub(crate) unsafe fn create_program(context: Object, text: &str) -> Status<Object> {
    // SAFETY: the context is live, and the text comes with its length.
    unsafe {
        let create = function!(clCreateProgramWithSource, context);
        created(|status| create(context, 1, &mut text.as_ptr().cast(), &text.len(), status))
    }
}

pub(crate) unsafe fn build_program(program: Object, device: Object, options: &CStr) -> Status {
    // SAFETY: both are live.
    succeeded(unsafe { function!(clBuildProgram, program)(program, 1, &device, options.as_ptr(), None, null_mut()) })
}

/// Maps a buffer's first `len` bytes at `mapped`, and returns the event.
pub(crate) unsafe fn enqueue_map_buffer(
    queue: Object,
    buffer: Object,
    blocks: cl_bool,
    access: u64,
    len: usize,
    mapped: &mut *mut c_void,
) -> Status<Object> {
    let mut event = null_mut();
    // SAFETY: the caller keeps to this module's rule.
    *mapped = unsafe {
        let map = function!(clEnqueueMapBuffer, queue);
        created(|status| map(queue, buffer, blocks, access, 0, len, 0, null(), &mut event, status))
    }?;
    Ok(event)
}

pub(crate) unsafe fn wait_for_event(event: Object) -> Status {
    // SAFETY: the event is live.
    succeeded(unsafe { function!(clWaitForEvents, event)(1, &event) })
}
