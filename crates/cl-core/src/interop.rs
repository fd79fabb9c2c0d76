//! Raw OpenCL handles, in and out.

use std::ffi::c_void;
use std::sync::Arc;

use opencl_sys as cl;

use crate::context::Context;
use crate::error::During;
use crate::handle::Handle;
use crate::opencl::{
    Query, Subject, release_command_queue, release_context, release_mem_object, retain_command_queue, retain_context,
    retain_mem_object,
};
use crate::{Buffer, Device, Element, Error, Queue, Result};

impl Queue {
    /// Wraps a `cl_command_queue` of your own, and holds a reference to it, its context and its device.
    ///
    /// The queue must be in-order. Without profiling, all works but [`Event::device_time`](crate::Event::device_time).
    /// A sub-device gets the index that follows those of [`Device::all`].
    ///
    /// # Safety
    ///
    /// `queue` is null or a live `cl_command_queue`. PoCL 3.1 can abort the process when several queues launch kernels
    /// at once; [`Queue::on`] prevents that, but here it is left to you.
    pub unsafe fn from_raw(queue: *mut c_void) -> Result<Self> {
        if queue.is_null() {
            return Err(Error::invalid("the queue handle is null"));
        }
        const ASKING: &str = "query a queue";
        // SAFETY: the caller vouches for the queue.
        let query = unsafe { Query::about(Subject::Queue(queue)) };
        if query.value::<u64>(cl::CL_QUEUE_PROPERTIES).during(ASKING)? & cl::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0
        {
            return Err(Error::invalid("the queue is out-of-order; an in-order queue is needed"));
        }
        let id = query.object(cl::CL_QUEUE_DEVICE).during(ASKING)?;
        let context = query.object(cl::CL_QUEUE_CONTEXT).during(ASKING)?;
        let known = Device::all()?;
        let device = match known.iter().find(|device| device.id() == id) {
            Some(device) => device.clone(),
            // SAFETY: a live queue's device is live.
            None => unsafe { Device::retain(id, known.len()) }?,
        };
        // SAFETY: the queue is live, and so its context is too; each handle takes the reference just added.
        let (context, queue) = unsafe {
            retain_context(context).during("retain a context")?;
            let context = Handle::adopt(context, release_context);
            retain_command_queue(queue).during("retain a queue")?;
            (context, Handle::adopt(queue, release_command_queue))
        };
        Ok(Self::assemble(device, Arc::new(queue), Arc::new(Context::new(context))))
    }

    /// The `cl_command_queue`, valid while this queue or a clone lives.
    pub fn as_raw(&self) -> *mut c_void {
        self.handle().raw()
    }

    /// The `cl_context`, valid while this queue or a clone lives.
    pub fn raw_context(&self) -> *mut c_void {
        self.context().handle.raw()
    }
}

impl Device {
    /// The `cl_device_id`.
    pub fn as_raw(&self) -> *mut c_void {
        self.id()
    }
}

impl<T: Element> Buffer<T> {
    /// Wraps the first `len` elements of a `cl_mem` of your own, and holds a reference to it.
    ///
    /// It must be a buffer of `queue`'s context that is large enough, and that kernels may read and write.
    ///
    /// # Safety
    ///
    /// `buffer` is null or a live `cl_mem`. While work on the result is pending, nothing else uses that memory except
    /// through `queue`, and no call gets two wrappers of the same memory. Any host memory behind it is aligned to the
    /// size of `T`, and outlives the result and all work on it.
    pub unsafe fn from_raw(queue: &Queue, buffer: *mut c_void, len: usize) -> Result<Self> {
        if buffer.is_null() {
            return Err(Error::invalid("the buffer handle is null"));
        }
        const ASKING: &str = "query a buffer";
        // SAFETY: the caller vouches for the buffer.
        let query = unsafe { Query::about(Subject::Memory(buffer)) };
        if query.value::<u32>(cl::CL_MEM_TYPE).during(ASKING)? != cl::CL_MEM_OBJECT_BUFFER {
            return Err(Error::invalid("the memory object is not a buffer"));
        }
        if query.object(cl::CL_MEM_CONTEXT).during(ASKING)? != queue.raw_context() {
            return Err(Error::invalid("the buffer belongs to another context than the queue"));
        }
        if query.value::<u64>(cl::CL_MEM_FLAGS).during(ASKING)? & (cl::CL_MEM_READ_ONLY | cl::CL_MEM_WRITE_ONLY) != 0 {
            return Err(Error::invalid("the buffer is read-only or write-only; CL_MEM_READ_WRITE is needed"));
        }
        let capacity = query.value::<usize>(cl::CL_MEM_SIZE).during(ASKING)? / size_of::<T>();
        if capacity < len {
            return Err(Error::invalid(format!("the buffer holds {capacity} elements, not {len}")));
        }
        // SAFETY: the buffer is live, and the handle takes the reference just added.
        let handle = unsafe {
            retain_mem_object(buffer).during("retain a buffer")?;
            Handle::adopt(buffer, release_mem_object)
        };
        Ok(Self::assemble(queue, handle, len))
    }

    /// The `cl_mem`, valid while this buffer lives.
    pub fn as_raw(&self) -> *mut c_void {
        self.handle().raw()
    }
}
