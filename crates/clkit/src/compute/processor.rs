//! A queue, and the plans that were last used on it.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cl_core::Queue;

use super::Result;

/// A plan can hold scratch memory, so few are kept. The queue keeps every program, so a plan is quick to make again.
const KEPT_PLANS: usize = 16;

/// Runs the array algorithms on one queue, and keeps their recent plans. Threads may share it.
///
/// A call on host arrays blocks until it is done. One on device arrays, which must belong to its queue, only enqueues.
#[derive(Debug)]
pub struct Processor {
    queue: Queue,
    /// The last used comes first.
    plans: Mutex<VecDeque<Kept>>,
}

/// What a plan was made for, beside its own type.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Task {
    Add,
    Transpose(cl_transpose::Spec),
    Fwht(cl_fwht::Spec),
}

#[derive(Debug)]
struct Kept {
    task: Task,
    plan: Arc<dyn Any + Send + Sync>,
}

impl Processor {
    /// A processor with no plans yet.
    pub fn new(queue: Queue) -> Self {
        Self { queue, plans: Mutex::default() }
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
        if let Some(plan) = self.find(&task) {
            return Ok(plan);
        }
        // Without the lock, since a driver can compile for seconds.
        let plan = Arc::new(build(&self.queue)?);
        let mut plans = self.plans();
        plans.push_front(Kept { task, plan: plan.clone() });
        plans.truncate(KEPT_PLANS);
        Ok(plan)
    }

    fn find<P: Any + Send + Sync>(&self, task: &Task) -> Option<Arc<P>> {
        let mut plans = self.plans();
        let position = plans.iter().position(|kept| kept.plan.is::<P>() && kept.task == *task)?;
        let kept = plans.remove(position)?;
        let plan = kept.plan.clone();
        plans.push_front(kept);
        plan.downcast().ok()
    }

    fn plans(&self) -> MutexGuard<'_, VecDeque<Kept>> {
        self.plans.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_recent_plans_by_type_and_task() {
        let processor = Processor::new(Queue::new().unwrap());
        let task = |rows| Task::Transpose(cl_transpose::Spec::new(rows, 1));
        let plan = |rows, new: usize| *processor.plan(task(rows), |_| Ok(new)).unwrap();
        (0..KEPT_PLANS).for_each(|rows| assert_eq!(plan(rows, rows), rows));
        assert_eq!(plan(0, 99), 0);
        assert_eq!(*processor.plan(task(0), |_| Ok("another type")).unwrap(), "another type");
        assert_eq!((plan(0, 99), plan(1, 99)), (0, 99), "the least recently used has gone");
    }
}
