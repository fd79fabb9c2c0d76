use std::time::Instant;

use super::pinned::{PinnedRing, RingShape};
use crate::{Buffer, Event, Queue, Result};

/// The speed of the link between pinned host memory and a device, in bytes a second. No transfer is faster.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkRates {
    /// From the host to the device.
    pub to_device: f64,
    /// From the device to the host.
    pub to_host: f64,
}

impl LinkRates {
    /// The best of several transfers each way, on the device's clock if that is [sound](Queue::has_sound_clock).
    pub fn measure(queue: &Queue) -> Result<Self> {
        let bytes = RingShape::ALL_CORES.slot_bytes;
        let mut buffer = Buffer::<u8>::new(queue, bytes)?;
        let mut best = Self::default();
        let has_sound_clock = queue.has_sound_clock()?;
        let rate = |started: Instant, transfer: &Event| -> Result<f64> {
            let device_time = transfer.device_time()?;
            Ok(bytes as f64 / if has_sound_clock { device_time } else { started.elapsed() }.as_secs_f64())
        };
        PinnedRing::with(queue, None, |ring| {
            let slot = ring.slot(queue, 0)?;
            for _ in 0..4 {
                let started = Instant::now();
                slot.send(buffer.as_view_mut())?;
                best.to_device = best.to_device.max(rate(started, &slot.pending)?);
                let started = Instant::now();
                slot.receive(buffer.as_view())?;
                best.to_host = best.to_host.max(rate(started, &slot.pending)?);
            }
            Ok(())
        })?;
        Ok(best)
    }
}
