//! Work on all cores. The tasks are boxed, so that rayon's machinery is compiled once and not for each kind of task.

use rayon::prelude::*;

type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

/// What `work` gives for each item, in order.
pub(crate) fn map<I: Send, T: Send>(items: impl ExactSizeIterator<Item = I>, work: impl Fn(I) -> T + Sync) -> Vec<T> {
    map_while_doing(|| (), items, work)
}

/// As [`map`], while one core does `other`.
pub(crate) fn map_while_doing<I: Send, T: Send>(
    other: impl FnOnce() + Send,
    items: impl ExactSizeIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let (mut results, work) = (Vec::new(), &work);
    results.resize_with(items.len(), || None);
    let mut tasks: Vec<Task> = vec![Box::new(other)];
    for (item, result) in items.zip(&mut results) {
        tasks.push(Box::new(move || *result = Some(work(item))));
    }
    run(tasks);
    results.into_iter().flatten().collect()
}

fn run(tasks: Vec<Task>) {
    tasks.into_par_iter().with_max_len(1).for_each(|task| task());
}
