//! Sharing tasks among threads. They live for one call, so a limit on them holds, and a forked process still works.

use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

use crate::Result;

/// Runs every task, on one thread for each of `workers`, which hold what a thread keeps between its tasks. The first
/// error ends the rest.
pub(crate) fn share<W: Send, T>(
    workers: &mut [W],
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) -> Result<()> + Sync,
) -> Result<()> {
    let needed = tasks.size_hint().1.unwrap_or(usize::MAX).min(workers.len());
    debug_assert!(!workers.is_empty());
    let remaining = Mutex::new(Ok(tasks));
    let next = || remaining.lock().as_mut().ok()?.next();
    let run = |worker: &mut W| {
        while let Some(task) = next() {
            if let Err(error) = work(worker, task) {
                *remaining.lock() = Err(error);
            }
        }
    };
    let idle = Mutex::new(workers.iter_mut());
    on_threads(needed, &|| {
        let worker = idle.lock().next();
        if let Some(worker) = worker {
            run(worker);
        }
    });
    remaining.into_inner().map(drop)
}

fn on_threads(count: usize, run: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..count {
            // If the system has no more threads, the others do this one's share.
            _ = thread::Builder::new().spawn_scoped(scope, run);
        }
        run();
    });
}

/// As [`share`], for tasks that keep nothing.
pub(crate) fn each<T>(
    threads: usize,
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    share(&mut vec![(); threads], tasks, |(), task| work(task))
}

/// A value that is made on first need and kept. Threads that need it meanwhile wait, and a failure is not kept.
pub(crate) struct Cached<T: ?Sized>(Mutex<Option<Arc<T>>>);

impl<T: ?Sized> Default for Cached<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T: ?Sized> Cached<T> {
    pub(crate) fn get(&self) -> Option<Arc<T>> {
        self.0.lock().clone()
    }

    pub(crate) fn get_or_make(&self, make: impl FnOnce() -> Result<Arc<T>>) -> Result<Arc<T>> {
        let mut kept = self.0.lock();
        match &*kept {
            Some(value) => Ok(value.clone()),
            None => Ok(kept.insert(make()?).clone()),
        }
    }
}
