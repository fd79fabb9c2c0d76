//! Raw OpenCL handles, in and out.

use std::ffi::c_void;
use std::sync::Arc;

use opencl3::command_queue::{self as queues, get_command_queue_info};
use opencl3::context::context::{release_context, retain_context};
use opencl3::memory::{self, get_mem_object_info};

use crate::context::Context;
use crate::error::During;
use crate::handle::Handle;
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
        let query = |what| get_command_queue_info(queue, what).during("query a queue");
        if query(queues::CL_QUEUE_PROPERTIES)?.to_ulong() & queues::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
            return Err(Error::invalid("the queue is out-of-order; an in-order queue is needed"));
        }
        let id = query(queues::CL_QUEUE_DEVICE)?.to_ptr() as *mut c_void;
        let context = query(queues::CL_QUEUE_CONTEXT)?.to_ptr() as *mut c_void;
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
            queues::retain_command_queue(queue).during("retain a queue")?;
            (context, Handle::adopt(queue, queues::release_command_queue))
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
        let query = |what| get_mem_object_info(buffer, what).during("query a buffer");
        if query(memory::CL_MEM_TYPE)?.to_uint() != memory::CL_MEM_OBJECT_BUFFER {
            return Err(Error::invalid("the memory object is not a buffer"));
        }
        if query(memory::CL_MEM_CONTEXT)?.to_ptr() as *mut c_void != queue.raw_context() {
            return Err(Error::invalid("the buffer belongs to another context than the queue"));
        }
        if query(memory::CL_MEM_FLAGS)?.to_ulong() & (memory::CL_MEM_READ_ONLY | memory::CL_MEM_WRITE_ONLY) != 0 {
            return Err(Error::invalid("the buffer is read-only or write-only; CL_MEM_READ_WRITE is needed"));
        }
        let capacity = query(memory::CL_MEM_SIZE)?.to_size() / size_of::<T>();
        if capacity < len {
            return Err(Error::invalid(format!("the buffer holds {capacity} elements, not {len}")));
        }
        // SAFETY: the buffer is live, and the handle takes the reference just added.
        let handle = unsafe {
            memory::retain_mem_object(buffer).during("retain a buffer")?;
            Handle::adopt(buffer, memory::release_mem_object)
        };
        Ok(Self::assemble(queue, handle, len))
    }

    /// The `cl_mem`, valid while this buffer lives.
    pub fn as_raw(&self) -> *mut c_void {
        self.handle().raw()
    }
}
