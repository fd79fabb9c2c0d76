//! The one way into Rust for a call that takes time: without the GIL, and with an eye on Ctrl-C.
//!
//! Python handles a signal only on its main thread. So the work goes to a thread of its own, while the caller's waits
//! and runs the handlers.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

const BETWEEN_REPORTS: Duration = Duration::from_millis(100);
/// As much as a main thread has, since a driver's compiler may run on it.
const STACK_BYTES: usize = 8 << 20;

/// How long a call may take.
#[derive(Clone, Copy)]
pub(crate) enum Length<'a, 'py> {
    /// A fraction of a second at most. It stays on the caller's thread, since starting another could cost more.
    Brief,
    /// Long enough that Ctrl-C must be able to end it.
    Long,
    /// As `Long`, with a function that gets the share done and the seconds left. Its exception ends the call too.
    Reported(&'a Bound<'py, PyAny>),
}

/// What the work and the waiting caller know of each other.
#[derive(Default)]
pub(crate) struct Watch {
    cancelled: Arc<AtomicBool>,
    /// The share that is done, and the seconds that are left.
    progress: Mutex<(f64, Option<f64>)>,
}

impl Watch {
    /// Whether the work should stop. Its result is then dropped, so it may return anything.
    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// The same as a flag, for work that cannot borrow.
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    /// Says how far the work has come, and whether it should go on.
    pub(crate) fn report(&self, done: f64, time_left: Option<Duration>) -> ControlFlow<()> {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) =
            (done, time_left.map(|left| left.as_secs_f64()));
        if self.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn progress(&self) -> (f64, Option<f64>) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Does `work` without the GIL. An error is the exception of a signal's handler, or of the function for progress.
///
/// It never returns before the work has ended, so nothing touches what the work borrowed afterwards. Long work should
/// therefore look at its [`Watch`] several times a second.
pub(crate) fn run<R: Send>(
    py: Python<'_>,
    length: Length<'_, '_>,
    work: impl FnOnce(&Watch) -> R + Send,
) -> PyResult<R> {
    // Only these lines are compiled again for each caller.
    let (mut work, mut result) = (Some(work), None);
    run_once(py, length, &mut |watch| result = work.take().map(|work| work(watch)))?;
    Ok(result.expect("the work has run"))
}

fn run_once(py: Python<'_>, length: Length<'_, '_>, work: &mut (dyn FnMut(&Watch) + Send)) -> PyResult<()> {
    let watch = &Watch::default();
    let progress = match length {
        Length::Brief => {
            py.detach(|| work(watch));
            return Ok(());
        }
        Length::Long => None,
        Length::Reported(progress) => Some(progress),
    };
    let report = |now: (f64, Option<f64>)| progress.map_or(Ok(()), |progress| progress.call1(now).map(drop));

    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the work ends, even by a panic.
        let (working, mut ended) = mpsc::channel::<()>();
        let worker = thread::Builder::new().name("clkit".to_owned()).stack_size(STACK_BYTES);
        let worker = worker.spawn_scoped(scope, move || {
            let _working = working;
            work(watch)
        });
        let worker = worker.map_err(|error| PyMemoryError::new_err(format!("cannot start a thread: {error}")))?;

        let mut watched = Ok(());
        while watched.is_ok() && is_running_after_a_while(py, &mut ended) {
            watched = py.check_signals().and_then(|()| report(watch.progress()));
        }
        watch.cancelled.store(watched.is_err(), Ordering::Relaxed);
        py.detach(|| worker.join()).unwrap_or_else(|cause| panic::resume_unwind(cause));
        watched
    })?;
    if watch.progress().0 >= 1.0 {
        report((1.0, Some(0.0)))?;
    }
    Ok(())
}

fn is_running_after_a_while(py: Python<'_>, ended: &mut mpsc::Receiver<()>) -> bool {
    py.detach(move || ended.recv_timeout(BETWEEN_REPORTS)) == Err(RecvTimeoutError::Timeout)
}
