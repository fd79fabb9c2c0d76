//! What the queues of one OpenCL context share.

use std::sync::Arc;

use opencl_sys::CL_QUEUE_PROFILING_ENABLE;
use parking_lot::Mutex;

use crate::error::During;
use crate::handle::Handle;
use crate::host::PinnedRing;
use crate::opencl::{create_command_queue, create_context, release_command_queue, release_context};
use crate::program::ProgramCache;
use crate::{Device, Result, quirks};

pub(crate) struct Context {
    pub(crate) programs: ProgramCache,
    /// Rings that no transfer is using. They are kept, since pinning memory is slower than copying it.
    pub(crate) idle_rings: Mutex<Vec<PinnedRing>>,
    /// `None` until the clock has been watched.
    pub(crate) has_sound_clock: Mutex<Option<bool>>,
    single_queue: Mutex<Option<Arc<Handle>>>,
    pub(crate) handle: Handle,
}

impl Context {
    pub(crate) fn create(device: &Device) -> Result<Self> {
        // SAFETY: the device is live, and a new context comes with one reference.
        Ok(Self::new(unsafe {
            Handle::adopt(create_context(device.id()).during("create a context")?, release_context)
        }))
    }

    pub(crate) fn new(handle: Handle) -> Self {
        Self {
            programs: ProgramCache::default(),
            idle_rings: Mutex::default(),
            has_sound_clock: Mutex::default(),
            single_queue: Mutex::default(),
            handle,
        }
    }

    /// An in-order queue with profiling: a new one, unless the driver is only safe with one.
    pub(crate) fn command_queue(&self, device: &Device) -> Result<Arc<Handle>> {
        let mut single = self.single_queue.lock();
        if let Some(queue) = &*single {
            return Ok(queue.clone());
        }
        // SAFETY: the context was created for this device, and a new queue comes with one reference.
        let queue = Arc::new(unsafe {
            let raw = create_command_queue(self.handle.raw(), device.id(), CL_QUEUE_PROFILING_ENABLE);
            Handle::adopt(raw.during("create a queue")?, release_command_queue)
        });
        if quirks::needs_single_queue(device.info()) {
            *single = Some(queue.clone());
        }
        Ok(queue)
    }
}
