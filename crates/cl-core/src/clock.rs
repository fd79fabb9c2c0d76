//! Whether a device's clock can be believed. Apple silicon's is reported to run about 42 times too slow, and Mesa's
//! Rusticl 22 says that everything takes a nanosecond.

use std::time::{Duration, Instant};

use crate::{Buffer, Queue, Result};

/// Long against the tick of any usable clock.
const SPAN: Duration = Duration::from_millis(25);
/// The factor by which a clock may be off, either way.
const TOLERANCE: f64 = 1.25;
/// A clock may be set once while it is watched.
const ATTEMPTS: usize = 3;

impl Queue {
    /// Whether [`Event::device_time`](crate::Event::device_time) runs at the rate of the wall clock, to within a
    /// quarter. Where it does not, time your work on the host.
    ///
    /// The first call on a device waits for the queue, and then takes about 25 ms. A busy host or device cannot make a
    /// sound clock fail.
    pub fn has_sound_clock(&self) -> Result<bool> {
        let mut verdict = self.context().has_sound_clock.lock();
        if let Some(known) = *verdict {
            return Ok(known);
        }
        for _ in 0..ATTEMPTS {
            if watch_clock(self)?.agrees() {
                return Ok(*verdict.insert(true));
            }
        }
        Ok(*verdict.insert(false))
    }
}

/// One span on the device's clock, between two on the wall clock. Any delay only moves those two apart.
///
/// ```text
/// wall    |----------------- outer -----------------|
///                          |- inner -|
/// device     [first copy]    ...        [last copy]
/// ```
struct Reading {
    inner: Duration,
    device: Duration,
    outer: Duration,
}

impl Reading {
    fn agrees(&self) -> bool {
        (self.inner.div_f64(TOLERANCE)..=self.outer.mul_f64(TOLERANCE)).contains(&self.device)
    }
}

fn watch_clock(queue: &Queue) -> Result<Reading> {
    // A caller's lowered limits are not meant for these few bytes.
    let queue = queue.with_limits(|limits| limits.clone_from(queue.device().limits()));
    let (from, mut to) = (Buffer::filled(&queue, 1024, 0u32)?, Buffer::new(&queue, 1024)?);
    let mut copy_and_wait = || {
        let event = to.as_view_mut().copy_from(&from)?;
        event.wait().map(|()| event)
    };
    copy_and_wait()?;

    let before_first = Instant::now();
    let first = copy_and_wait()?;
    let after_first = Instant::now();
    // Kept busy, since an idle device may power its clock down.
    while after_first.elapsed() < SPAN {
        copy_and_wait()?;
    }
    let inner = after_first.elapsed();
    let last = copy_and_wait()?;
    let outer = before_first.elapsed();
    Ok(Reading { inner, device: first.then(last).device_time()?, outer })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_time_outside_both_wall_times_disagrees() {
        let agrees = |microseconds: [u64; 3]| {
            let [inner, device, outer] = microseconds.map(Duration::from_micros);
            Reading { inner, device, outer }.agrees()
        };
        assert!(agrees([25_000, 25_010, 25_030]));
        // A stall of a second, before the first copy starts and after it has.
        assert!(agrees([25_000, 25_010, 1_025_000]) && agrees([25_000, 1_024_000, 1_025_000]));
        assert!(!agrees([25_000, 600, 25_030]) && !agrees([25_000, 1_050_000, 25_030]) && !agrees([25_000, 0, 25_030]));
    }
}
