//! Sharing work on host arrays among the processor's cores.

use std::fmt;
use std::num::NonZero;
use std::sync::OnceLock;
use std::thread;

use parking_lot::Mutex;

use crate::{Error, Result};

/// A thread takes about as long to start as this many bytes take to copy a few times.
const BYTES_A_THREAD: usize = 512 << 10;

/// How many threads host code may use, and when it should give up. By default it uses every core, to the end.
///
/// The threads live for one call, so a child that is forked later can start its own.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Cores<'a> {
    threads: Option<usize>,
    is_cancelled: Option<&'a (dyn Fn() -> bool + Sync)>,
}

impl<'a> Cores<'a> {
    /// Every core that the process may use.
    pub fn all() -> Self {
        Self::default()
    }

    /// At most `threads` threads, the caller's included.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Asks `is_cancelled` between tasks, and fails with [`Error::Cancelled`] once it says so.
    pub fn with_cancellation(self, is_cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { is_cancelled: Some(is_cancelled), ..self }
    }

    /// Fails if the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled.is_some_and(|is_cancelled| is_cancelled()) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// How many threads are worth starting for work that costs about as much as a pass over `bytes`.
    pub fn threads_for(&self, bytes: usize) -> usize {
        static AVAILABLE: OnceLock<usize> = OnceLock::new();
        let available = || *AVAILABLE.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get));
        match bytes / BYTES_A_THREAD {
            0 | 1 => 1,
            wanted => wanted.min(self.threads.unwrap_or_else(available)),
        }
    }

    /// Runs every task, on as many threads as `bytes` [are worth](Self::threads_for). The first error ends the rest.
    pub fn share<T>(
        &self,
        bytes: usize,
        mut tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<()> + Sync,
    ) -> Result<()> {
        let attempt = |task| self.check().and_then(|()| work(task));
        let threads = self.threads_for(bytes).min(tasks.size_hint().1.unwrap_or(usize::MAX));
        if threads <= 1 {
            return tasks.try_for_each(attempt);
        }
        let remaining = Mutex::new(Ok(tasks));
        let next = || remaining.lock().as_mut().ok()?.next();
        on_threads(threads, &|| {
            while let Some(task) = next() {
                if let Err(error) = attempt(task) {
                    *remaining.lock() = Err(error);
                }
            }
        });
        remaining.into_inner().map(drop)
    }
}

fn on_threads(threads: usize, run: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        // Where the system has no more threads, those that did start do all the work.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, run));
        run();
    });
}

impl fmt::Debug for Cores<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cores").field("threads", &self.threads).finish_non_exhaustive()
    }
}
