//! What the cases with the option `cuda` share.

use std::time::{Duration, Instant};

use cl_core::Queue;
use cl_core::cuda::{Card, Stream};

use crate::problem::Result;

/// The ids that can run through CUDA as well, with that option added; none where the device is no card of CUDA's.
pub(crate) fn twins(ids: &[String], queue: &Queue, can_run: impl Fn(&str) -> bool) -> Vec<String> {
    if Card::of(queue.device()).is_none() {
        return Vec::new();
    }
    let on_the_device = ids.iter().filter(|id| !id.contains("/host") && can_run(id));
    on_the_device.map(|id| format!("{id}/cuda")).collect()
}

/// Launches and waits. The time is the wall's.
pub(crate) fn run(stream: Stream, launch: impl FnOnce() -> cl_core::Result<()>) -> Result<Duration> {
    let started = Instant::now();
    launch()?;
    stream.finish()?;
    Ok(started.elapsed())
}
