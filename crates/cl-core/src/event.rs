use std::sync::Arc;
use std::time::Duration;

use opencl_sys::{CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_START, cl_event};

use crate::Result;
use crate::error::During;
use crate::handle::Handle;
use crate::opencl::{Query, Subject, release_event, wait_for_event};

/// A span of enqueued work, from its first command to its last.
///
/// Dropping it cancels nothing. Later commands on the same queue wait for it by themselves.
#[derive(Debug, Clone, Default)]
pub struct Event {
    first_and_last: Option<(Arc<Handle>, Arc<Handle>)>,
}

impl Event {
    /// The event of no work: it is complete, and took no time.
    pub fn empty() -> Self {
        Self::default()
    }

    /// # Safety
    ///
    /// `enqueued` is what an enqueue call just returned, so that its reference is the caller's.
    pub(crate) unsafe fn adopt(enqueued: Result<cl_event, i32>, action: &'static str) -> Result<Self> {
        // SAFETY: the caller owns the event.
        let handle = Arc::new(unsafe { Handle::adopt(enqueued.during(action)?, release_event) });
        Ok(Self { first_and_last: Some((handle.clone(), handle)) })
    }

    /// The span from the start of this work to the end of `later`, which was enqueued after it on the same queue.
    /// In the wrong order, the span has no time.
    #[must_use]
    pub fn then(self, later: Self) -> Self {
        let first_and_last = match (self.first_and_last, later.first_and_last) {
            (Some((first, _)), Some((_, last))) => Some((first, last)),
            (either, or) => either.or(or),
        };
        Self { first_and_last }
    }

    /// Blocks until the work is done.
    pub fn wait(&self) -> Result<()> {
        let Some((_, last)) = &self.first_and_last else { return Ok(()) };
        // SAFETY: the handle keeps the event live.
        unsafe { wait_for_event(last.raw()) }.during("complete the enqueued work")
    }

    /// Waits, and returns the time on the device's clock from the first command's start to the last one's end.
    /// [`Queue::has_sound_clock`](crate::Queue::has_sound_clock) tells whether to believe it.
    pub fn device_time(&self) -> Result<Duration> {
        self.wait()?;
        let Some((first, last)) = &self.first_and_last else { return Ok(Duration::ZERO) };
        // SAFETY: the handles keep the events live.
        let [first, last] = [first, last].map(|event| unsafe { Query::about(Subject::Profile(event.raw())) });
        let start: u64 = first.value(CL_PROFILING_COMMAND_START).during("time an event")?;
        let end: u64 = last.value(CL_PROFILING_COMMAND_END).during("time an event")?;
        Ok(Duration::from_nanos(end.saturating_sub(start)))
    }
}
