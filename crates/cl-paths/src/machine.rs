//! The threads, the memory and the device that a network may use.

use std::sync::{LazyLock, OnceLock};

use cl_core::DeviceKind;
use cl_graph::Adjacency;

use crate::{Device, Error, Options, Queue, Result, estimate};

/// Any machine has this many bytes, so that a small job need not ask.
const ALWAYS_FITS: u128 = 8 << 20;
/// Under a limit on addresses, each thread needs this much to spare. glibc maps 128 MiB to give it a heap.
const THREAD_ADDRESSES: u64 = 256 << 20;
/// Drivers map gigabytes, and some abort if they cannot.
const DRIVER_ADDRESSES: u64 = 8 << 30;
/// Under a lower limit on memory, the drivers would take too much of it. Just listing PoCL takes 60 MB.
const DRIVER_BYTES: u128 = 512 << 20;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

#[derive(Debug)]
pub(crate) struct Machine {
    threads: usize,
    memory: Option<u64>,
    /// The kernel that a device must sweep with.
    pub(crate) variant: Option<&'static str>,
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
        let variant = options.variant.map(|name| {
            let known = Options::VARIANTS.iter().copied().find(|&known| known == name);
            known.ok_or_else(|| Error::invalid(format!("no variant {name:?}; there are {:?}", Options::VARIANTS)))
        });
        Ok(Self { threads, memory: options.memory, variant: variant.transpose()?, named, best: OnceLock::new() })
    }

    /// The most threads that may run now.
    pub(crate) fn threads(&self) -> usize {
        self.threads.min((cl_memory::spare() / THREAD_ADDRESSES).max(1).try_into().unwrap_or(usize::MAX))
    }

    /// How many threads are worth starting for this many seconds of one thread's work.
    pub(crate) fn threads_for(&self, seconds: f64) -> usize {
        match estimate::threads_worth(seconds) {
            0 | 1 => 1,
            worth => worth.min(self.threads()),
        }
    }

    /// The bytes that can still be allocated, of a limit that `held` bytes already count against.
    pub(crate) fn room_beside(&self, held: u128) -> u128 {
        u128::from(self.allowed_with(held).min(isize::MAX as u64)).saturating_sub(held)
    }

    /// The most that `held` bytes and all that is still to be allocated may take together.
    pub(crate) fn allowed_with(&self, held: u128) -> u64 {
        self.memory.unwrap_or_else(cl_memory::limit).min(cl_memory::spare().saturating_add(held as u64))
    }

    pub(crate) fn fits_beside(&self, held: u128, bytes: u128) -> bool {
        (self.memory.is_none() && bytes <= ALWAYS_FITS) || bytes <= self.room_beside(held)
    }

    /// Refuses `needed` bytes if they do not fit. `describe` gets the bytes allowed, and gives what needs the memory and
    /// what would fit.
    pub(crate) fn require(&self, needed: u128, describe: impl FnOnce(u64) -> (String, String)) -> Result<()> {
        if self.fits_beside(0, needed) {
            return Ok(());
        }
        let allowed = self.room_beside(0) as u64;
        let (what, remedy) = describe(allowed);
        Err(Error::TooLarge { what, needed, allowed, remedy })
    }

    /// The device's queue. The first call starts the drivers.
    pub(crate) fn queue(&self) -> Result<Queue> {
        Ok(self.named.clone().map_or_else(|| self.best.get_or_init(Queue::new).clone(), Ok)?)
    }

    /// The queue of a device that an estimate may pick, if there is one. A CPU is no faster through a driver, whose
    /// threads no limit binds, so it must have been named.
    pub(crate) fn optional_queue(&self) -> Option<Queue> {
        let may_start = || cl_memory::spare() > DRIVER_ADDRESSES && self.room_beside(0) > DRIVER_BYTES;
        let is_gpu = || Device::preferred().is_ok_and(|device| device.kind() != DeviceKind::Cpu);
        (self.named.is_some() || (may_start() && is_gpu())).then(|| self.queue().ok())?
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

/// Starts to bring a node's first edges into the cache.
#[inline(always)]
pub(crate) fn prefetch_edges<C: Copy>(graph: &Adjacency<C>, node: u32) {
    let first = graph.span(node).start;
    prefetch(graph.ends().as_ptr().wrapping_add(first));
    prefetch(graph.values().as_ptr().wrapping_add(first));
}

/// The same nodes, whose edges are fetched a few turns before they are wanted.
pub(crate) fn fetching_ahead<C: Copy>(
    graph: &Adjacency<C>,
    nodes: impl Iterator<Item = u32> + Clone,
) -> impl Iterator<Item = u32> {
    const TURNS: usize = 8;
    let mut coming = nodes.clone().skip(TURNS);
    nodes.inspect(move |_| _ = coming.next().inspect(|&node| prefetch_edges(graph, node)))
}
