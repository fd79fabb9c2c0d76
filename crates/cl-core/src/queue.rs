use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::context::Context;
use crate::error::During;
use crate::handle::Handle;
use crate::host::Staging;
use crate::opencl::{finish, flush};
use crate::{Device, Error, Limits, Result};

/// A device, with one in-order queue of commands and a cache of built programs.
///
/// It is cheap to clone, and threads may share it. A [`Buffer`](crate::Buffer) belongs to the queue that made it and
/// to that queue's clones, which is what orders all work on it without events.
#[derive(Clone)]
pub struct Queue {
    inner: Arc<Inner>,
    limits: Limits,
}

struct Inner {
    device: Device,
    handle: Arc<Handle>,
    context: Arc<Context>,
    /// Lanes that no call is using. They are kept, since making one takes longer than using it.
    idle_lanes: Mutex<Vec<Staging>>,
}

impl Queue {
    /// A queue on [`Device::preferred`]: the best device of all platforms, or the one that `CLKIT_DEVICE` names.
    pub fn new() -> Result<Self> {
        Self::on(&Device::preferred()?)
    }

    /// A queue on `device`.
    pub fn on(device: &Device) -> Result<Self> {
        let context = device.context()?;
        Ok(Self::assemble(device.clone(), context.command_queue(device)?, context))
    }

    /// A queue that leaves nothing on the device once it is dropped, unless other queues are using the device anyway.
    pub(crate) fn passing(device: &Device) -> Result<Self> {
        let context = device.context_if_any().map_or_else(|| Context::create(device).map(Arc::new), Ok)?;
        Ok(Self::assemble(device.clone(), context.command_queue(device)?, context))
    }

    pub(crate) fn assemble(device: Device, handle: Arc<Handle>, context: Arc<Context>) -> Self {
        Self {
            limits: device.limits().clone(),
            inner: Arc::new(Inner { device, handle, context, idle_lanes: Mutex::default() }),
        }
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.inner.device
    }

    /// The limits that plans and buffers on this queue keep to: the device's, unless [changed](Self::with_limits).
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// A clone that acts as a device with other limits: to bound the memory that a call uses, or to test on one device
    /// what would run on another. No limit rises above what the device has, but for vectors of up to 64 bytes.
    ///
    /// ```
    /// let small = cl_core::Queue::new()?.with_limits(|limits| limits.max_allocation = 1 << 20);
    /// assert!(cl_core::Buffer::<f32>::new(&small, 1 << 20).is_err());
    /// # Ok::<(), cl_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_limits(&self, change: impl FnOnce(&mut Limits)) -> Self {
        let mut limits = self.limits.clone();
        change(&mut limits);
        Self { inner: self.inner.clone(), limits: limits.within(self.device().limits()) }
    }

    /// Makes the device start on all that is enqueued, without waiting. A driver may otherwise hold it until a wait.
    pub fn flush(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { flush(self.as_raw()) }.during("submit the queue's commands")
    }

    /// Waits for all that is enqueued.
    pub fn finish(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { finish(self.as_raw()) }.during("finish the queue's commands")
    }

    pub(crate) fn context(&self) -> &Context {
        &self.inner.context
    }

    /// Another queue on the same device and in the same context.
    pub(crate) fn sibling(&self) -> Result<Self> {
        let Inner { device, context, .. } = &*self.inner;
        Ok(Self::assemble(device.clone(), context.command_queue(device)?, context.clone()))
    }

    pub(crate) fn idle_lanes(&self) -> &Mutex<Vec<Staging>> {
        &self.inner.idle_lanes
    }

    pub(crate) fn handle(&self) -> &Arc<Handle> {
        &self.inner.handle
    }

    /// Fails unless `owner`, the queue of the buffer called `what`, is this one.
    pub(crate) fn check_owns(&self, owner: &Self, what: &str) -> Result<()> {
        if self == owner {
            return Ok(());
        }
        Err(Error::invalid(format!("{what} belongs to another queue; create both from one `Queue` or its clones")))
    }
}

/// Queues are equal when one is a clone of the other, so that they may use the same buffers.
impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.inner, &other.inner)
    }
}

impl Eq for Queue {}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Queue").field(self.device()).finish()
    }
}
