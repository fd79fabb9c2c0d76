//! Sharing tasks among threads. They live for one call, so a limit on them holds, and a forked process still works.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread;

use parking_lot::{Condvar, Mutex};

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

/// As [`share`], but after each task its worker is handed to `gather`, in the order of the tasks. So a sum of floats
/// that `gather` makes does not depend on the threads.
pub(crate) fn share_in_order<W: Send, T>(
    workers: &mut [W],
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) -> Result<()> + Sync,
    gather: impl FnMut(&mut W) -> Result<()> + Send,
) -> Result<()> {
    let (turn, turn_has_passed) = (Mutex::new((0, gather)), Condvar::new());
    share(workers, tasks.enumerate(), |worker, (number, task)| {
        // A task that fails or panics takes its turn too, or the later ones would wait for ever.
        let outcome = catch_unwind(AssertUnwindSafe(|| work(worker, task)));
        let mut turn = turn.lock();
        turn_has_passed.wait_while(&mut turn, |(next, _)| *next != number);
        turn.0 += 1;
        turn_has_passed.notify_all();
        outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
        turn.1(worker)
    })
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
