//! The threads, the memory and the device that a network may use.

use std::sync::{LazyLock, OnceLock};

use cl_core::DeviceKind;

use crate::{Device, Error, Options, Queue, Result};

/// Starting a thread takes about a third of this many seconds, so less work than this gets none.
const LEAST_WORK_A_THREAD: f64 = 150e-6;
/// Any machine has this many bytes, so that a small job need not ask.
const ALWAYS_FITS: u128 = 32 << 20;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

#[derive(Debug)]
pub(crate) struct Machine {
    pub(crate) threads: usize,
    memory: Option<u64>,
    named: Option<Queue>,
    best: OnceLock<cl_core::Result<Queue>>,
}

impl Machine {
    pub(crate) fn new(options: &Options<'_>) -> Result<Self> {
        if options.threads == Some(0) {
            return Err(Error::invalid("at least one thread is needed"));
        }
        let named_by_variable = || std::env::var_os("CLKIT_DEVICE").is_some_and(|name| !name.is_empty());
        let named = options.queue.clone().map(Ok).or_else(|| named_by_variable().then(Queue::new)).transpose()?;
        let threads = options.threads.map_or(*CORES, |threads| threads.min(*CORES));
        Ok(Self { threads, memory: options.memory, named, best: OnceLock::new() })
    }

    /// How many threads are worth starting for this many seconds of one thread's work.
    pub(crate) fn threads_for(&self, seconds: f64) -> usize {
        ((seconds / LEAST_WORK_A_THREAD) as usize).clamp(1, self.threads)
    }

    pub(crate) fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(cl_memory::limit).min(isize::MAX as u64)
    }

    pub(crate) fn fits(&self, bytes: u128) -> bool {
        (self.memory.is_none() && bytes <= ALWAYS_FITS) || bytes <= self.memory().into()
    }

    /// Refuses `needed` bytes if they do not fit. `describe` gets the bytes allowed, and gives what needs the memory and
    /// what would fit.
    pub(crate) fn require(&self, needed: u128, describe: impl FnOnce(u64) -> (String, String)) -> Result<()> {
        if self.fits(needed) {
            return Ok(());
        }
        let (what, remedy) = describe(self.memory());
        Err(Error::TooLarge { what, needed, allowed: self.memory(), remedy })
    }

    /// The device's queue. The first call starts the drivers.
    pub(crate) fn queue(&self) -> Result<Queue> {
        Ok(self.named.clone().map_or_else(|| self.best.get_or_init(Queue::new).clone(), Ok)?)
    }

    /// The queue of a device that an estimate may pick, if there is one.
    pub(crate) fn optional_queue(&self) -> Option<Queue> {
        let starts_own_threads = |device: Device| device.kind() == DeviceKind::Cpu;
        if self.named.is_none() && self.threads < *CORES && Device::preferred().is_ok_and(starts_own_threads) {
            return None;
        }
        self.queue().ok()
    }

    /// Runs calls into the crates below, whose parallel loops would otherwise use every core.
    pub(crate) fn within_threads<R: Send>(&self, call: impl FnOnce() -> R + Send) -> R {
        let pool = (self.threads < *CORES).then(|| rayon::ThreadPoolBuilder::new().num_threads(self.threads).build());
        match pool {
            Some(Ok(pool)) => pool.install(call),
            _ => call(),
        }
    }
}

/// An empty vector with room for `len` values, on huge pages, or an error where `Vec` would abort for lack of memory.
pub(crate) fn reserved<T>(len: usize) -> Result<Vec<T>> {
    cl_core::host::reserved(len).map_err(|_| out_of_memory::<T>(len))
}

pub(crate) fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut values = reserved(len)?;
    values.resize(len, value);
    Ok(values)
}

/// As [`filled`], but leaves the first touch of each page to the thread that uses it.
pub(crate) fn zeroed<T: cl_core::Element>(len: usize) -> Result<Vec<T>> {
    cl_core::host::zeroed(len).map_err(|_| out_of_memory::<T>(len))
}

/// Starts to bring a value into the cache. The address need not be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    for line in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(value.cast::<i8>().wrapping_add(line)) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

fn out_of_memory<T>(len: usize) -> Error {
    Error::TooLarge {
        what: format!("an array of {len} values"),
        needed: len as u128 * size_of::<T>() as u128,
        allowed: cl_memory::limit(),
        remedy: "the system refused that much".to_owned(),
    }
}
