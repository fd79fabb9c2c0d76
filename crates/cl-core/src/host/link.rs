use super::pinned::{PinnedRing, RingShape};
use crate::{Buffer, Queue, Result};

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
    /// The best of several transfers each way, on the device's clock.
    pub fn measure(queue: &Queue) -> Result<Self> {
        let bytes = RingShape::ALL_CORES.slot_bytes;
        let mut buffer = Buffer::<u8>::new(queue, bytes)?;
        let mut best = Self::default();
        PinnedRing::with(queue, None, |ring| {
            let slot = ring.slot(queue, 0)?;
            for _ in 0..4 {
                slot.send(buffer.as_view_mut())?;
                best.to_device = best.to_device.max(bytes as f64 / slot.pending.device_time()?.as_secs_f64());
                slot.receive(buffer.as_view())?;
                best.to_host = best.to_host.max(bytes as f64 / slot.pending.device_time()?.as_secs_f64());
            }
            Ok(())
        })?;
        Ok(best)
    }
}
