//! Where the array algorithms run.

use cl_core::host::Cores;

use super::Processor;

/// Runs the array algorithms on a device or, without one, on the host's own cores.
///
/// A call on host arrays blocks until it is done. One on device arrays, which must belong to the device's queue, only
/// enqueues.
#[derive(Debug, Clone, Copy)]
pub struct Runner<'a> {
    pub(super) device: Option<&'a Processor>,
    pub(super) cores: Cores<'a>,
}

impl<'a> Runner<'a> {
    /// Uses the device if there is one, and otherwise every core.
    pub fn on(device: Option<&'a Processor>) -> Self {
        Self { device, cores: Cores::all() }
    }

    /// Sets the host's threads, and what cancels their work.
    #[must_use]
    pub fn with_cores(self, cores: Cores<'a>) -> Self {
        Self { cores, ..self }
    }
}
