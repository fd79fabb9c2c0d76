use std::time::{Duration, Instant};

/// The smallest multiple of `group` that is at least `size`; `None` if `group` is zero or the result overflows.
///
/// ```
/// assert_eq!(cl_core::round_up(1000, 256), Some(1024));
/// assert_eq!(cl_core::round_up(1000, 0), None);
/// ```
pub fn round_up(size: usize, group: usize) -> Option<usize> {
    size.checked_next_multiple_of(group)
}

/// A wall-clock stopwatch for the phases of a job. For time on the device, see
/// [`Event::device_time`](crate::Event::device_time).
///
/// ```
/// let mut timer = cl_core::LapTimer::start();
/// let set_up = timer.lap();
/// let work = timer.lap();
/// assert!(set_up + work <= timer.total());
/// ```
#[derive(Debug, Clone)]
pub struct LapTimer {
    started: Instant,
    lap_started: Instant,
}

impl LapTimer {
    /// Starts the timer and its first lap.
    pub fn start() -> Self {
        let now = Instant::now();
        Self { started: now, lap_started: now }
    }

    /// Ends the current lap, returns its length, and starts the next.
    pub fn lap(&mut self) -> Duration {
        let now = Instant::now();
        now - std::mem::replace(&mut self.lap_started, now)
    }

    /// The time since [`start`](Self::start).
    pub fn total(&self) -> Duration {
        self.started.elapsed()
    }
}
