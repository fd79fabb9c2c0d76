//! A queue, and the plans that were last used on it.

use std::any::{Any, TypeId};
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cl_core::Queue;
use lru::LruCache;

use super::Result;

/// A plan can hold scratch memory, so few are kept. The queue keeps every program, so a plan is quick to make again.
const KEPT_PLANS: NonZero<usize> = NonZero::new(16).unwrap();

type Plans = LruCache<(TypeId, Task), Arc<dyn Any + Send + Sync>>;

/// A device's queue, and the recent plans of the array algorithms on it. Threads may share it.
#[derive(Debug)]
pub struct Processor {
    queue: Queue,
    plans: Mutex<Plans>,
}

/// What a plan was made for, beside its own type.
#[derive(Debug, Clone, PartialEq, Hash)]
pub(super) enum Task {
    Add,
    Transpose { batch: usize, rows: usize, columns: usize },
    Fwht(cl_fwht::Spec),
}

/// Only a scale of NaN is unequal to itself, and no plan has one.
impl Eq for Task {}

impl Processor {
    /// A processor with no plans yet.
    pub fn new(queue: Queue) -> Self {
        Self { queue, plans: Mutex::new(LruCache::new(KEPT_PLANS)) }
    }

    /// The queue that it runs on.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// The kept plan of type `P` for `task`, or else a new one.
    pub(super) fn plan<P: Any + Send + Sync>(
        &self,
        task: Task,
        build: impl FnOnce(&Queue) -> cl_core::Result<P>,
    ) -> Result<Arc<P>> {
        let key = (TypeId::of::<P>(), task);
        if let Some(plan) = self.plans().get(&key).and_then(|plan| plan.clone().downcast().ok()) {
            return Ok(plan);
        }
        // Without the lock, since a driver can compile for seconds.
        let plan = Arc::new(build(&self.queue)?);
        self.plans().put(key, plan.clone());
        Ok(plan)
    }

    fn plans(&self) -> MutexGuard<'_, Plans> {
        self.plans.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_recent_plans_by_type_and_task() {
        let processor = Processor::new(Queue::new().unwrap());
        let task = |rows| Task::Transpose { batch: 1, rows, columns: 1 };
        let plan = |rows, new: usize| *processor.plan(task(rows), |_| Ok(new)).unwrap();
        (0..KEPT_PLANS.get()).for_each(|rows| assert_eq!(plan(rows, rows), rows));
        assert_eq!(plan(0, 99), 0);
        assert_eq!(*processor.plan(task(0), |_| Ok("another type")).unwrap(), "another type");
        assert_eq!((plan(0, 99), plan(1, 99)), (0, 99), "the least recently used has gone");
    }
}
