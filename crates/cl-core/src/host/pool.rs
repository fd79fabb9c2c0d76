//! Sharing tasks on rayon's threads.

use parking_lot::Mutex;
use rayon::prelude::*;

/// Runs every task on the current pool. A parallel iterator would do, but is compiled anew for each type and closure,
/// which takes about ten times as long.
///
/// It is for clkit's own crates, and is no part of the API.
#[doc(hidden)]
pub fn each_on_pool<T>(tasks: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let (most_tasks, tasks) = (tasks.size_hint().1.unwrap_or(usize::MAX), Mutex::new(tasks));
    on_threads(most_tasks, &|| std::iter::from_fn(|| tasks.lock().next()).for_each(&work));
}

fn on_threads(most: usize, run: &(dyn Fn() + Sync)) {
    (0..most.min(rayon::current_num_threads())).into_par_iter().with_max_len(1).for_each(|_| run());
}
