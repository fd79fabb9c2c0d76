//! Sharing tasks among threads. They live for one call, so a limit on them holds, and a forked process still works.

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
