//! The clock that times a run.

use std::time::{Duration, Instant};

use cl_core::Queue;

use crate::problem::Result;

/// What a report says where the wall clock has stood in.
pub(crate) const REPLACED: &str =
    "clock disagrees with the wall clock, so the times are wall times, which include the launches.";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Device,
    Wall,
}

impl Clock {
    /// The device's own, if it can be believed.
    pub(crate) fn of(queue: &Queue) -> Result<Self> {
        Ok(if queue.has_sound_clock()? { Self::Device } else { Self::Wall })
    }

    /// Times `run`, which waits for its work and returns the device time.
    pub(crate) fn time(self, queue: Option<&Queue>, run: impl FnOnce() -> Result<Duration>) -> Result<Duration> {
        queue.map(Queue::finish).transpose()?;
        let started = Instant::now();
        let device_time = run()?;
        Ok(if self == Self::Device { device_time } else { started.elapsed() })
    }
}
