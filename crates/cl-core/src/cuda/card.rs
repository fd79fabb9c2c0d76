use std::fmt;
use std::ptr::null_mut;
use std::sync::{LazyLock, OnceLock};

use cudarc::driver::sys;

use super::cache::Cache;
use super::compiler;
use super::driver::{self, Facts, check};
use crate::{Device, Error, Limits, Result, opencl};

/// An NVIDIA card that our kernels can run on. All work goes to its primary context, which PyTorch, CuPy and CUDA's
/// runtime use too.
#[derive(Clone, Copy)]
pub struct Card(&'static Inner);

struct Inner {
    ordinal: usize,
    facts: Facts,
    cache: Cache,
    /// The address of its primary context, which is held from its first use until the process ends.
    context: OnceLock<usize>,
}

/// A place for each card, filled when it is first opened.
static CARDS: LazyLock<Result<Vec<OnceLock<Result<Inner>>>>> =
    LazyLock::new(|| Ok((0..driver::card_count()?).map(|_| OnceLock::new()).collect()));

impl Card {
    /// The card that CUDA gives that number. Fails with [`Error::NoCard`], which says why, if there is none or if
    /// nothing can compile for it. It makes no context, and the answer is kept.
    pub fn open(ordinal: usize) -> Result<Self> {
        let cards = CARDS.as_ref().map_err(Error::clone)?;
        let missing = || Error::no_card(format!("there is no card {ordinal}; CUDA shows {}", cards.len()));
        let opened = cards.get(ordinal).ok_or_else(missing)?.get_or_init(|| {
            let facts = Facts::of(ordinal)?;
            let cache = Cache::for_target(&facts.target);
            // Starting OpenCL is slow, and the cache shows that it has worked here, unless its drivers are chosen anew.
            if !cache.has_entries() || opencl::choosing_variable().is_some() {
                compiler::device_for(&facts)?;
            }
            Ok(Inner { ordinal, facts, cache, context: OnceLock::new() })
        });
        opened.as_ref().map(Self).map_err(Error::clone)
    }

    /// The card that an OpenCL device is, if it is NVIDIA's and CUDA shows it.
    pub fn of(device: &Device) -> Option<Self> {
        device.limits().ptx?;
        let mut cards = (0..driver::card_count().ok()?).filter_map(|ordinal| Self::open(ordinal).ok());
        cards.find(|card| compiler::is_same_card(device, card.facts()))
    }

    /// The number that CUDA gives it.
    pub fn ordinal(self) -> usize {
        self.0.ordinal
    }

    /// The name that the driver gives.
    pub fn name(self) -> &'static str {
        &self.0.facts.name
    }

    /// The few facts that choose a kernel.
    pub fn limits(self) -> &'static Limits {
        &self.0.facts.limits
    }

    pub(super) fn facts(self) -> &'static Facts {
        &self.0.facts
    }

    pub(super) fn cache(self) -> &'static Cache {
        &self.0.cache
    }

    /// Makes its context the thread's current one, until the result is dropped.
    pub(super) fn enter(self) -> Result<Entered> {
        const ACTION: &str = "use the card's context";
        let (context, mut current) = (self.context()?, null_mut());
        // SAFETY: the driver has started, and the context is held.
        unsafe {
            check(sys::cuCtxGetCurrent(&mut current), ACTION)?;
            if current != context {
                check(sys::cuCtxPushCurrent_v2(context), ACTION)?;
            }
        }
        Ok(Entered { was_pushed: current != context, _on_this_thread: context })
    }

    fn context(self) -> Result<sys::CUcontext> {
        if let Some(&address) = self.0.context.get() {
            return Ok(std::ptr::with_exposed_provenance_mut(address));
        }
        let mut context = null_mut();
        // SAFETY: the driver has started, and listed this device. Threads that race here get the same context.
        check(unsafe { sys::cuDevicePrimaryCtxRetain(&mut context, self.0.facts.device) }, "open the card")?;
        self.0.context.get_or_init(|| context.expose_provenance());
        Ok(context)
    }
}

/// Gives the thread back the context that it had.
#[derive(Debug)]
pub(super) struct Entered {
    was_pushed: bool,
    /// A pointer keeps it from being sent to another thread.
    _on_this_thread: sys::CUcontext,
}

impl Drop for Entered {
    fn drop(&mut self) {
        if self.was_pushed {
            // SAFETY: this undoes the push. A failure means that the driver has shut down.
            _ = unsafe { sys::cuCtxPopCurrent_v2(&mut null_mut()) };
        }
    }
}

impl PartialEq for Card {
    fn eq(&self, other: &Self) -> bool {
        self.ordinal() == other.ordinal()
    }
}

impl Eq for Card {}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Card({}: {})", self.ordinal(), self.name())
    }
}
