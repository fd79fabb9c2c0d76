//! A task's kernel on an OpenCL queue.

use std::sync::{Arc, Mutex, PoisonError};

use cl_core::launch::Operands;
use cl_core::{Element, Event, Fallback, Queue, Result, View, ViewMut};

use crate::layout::Layout;
use crate::policy::{Task, Variant};
use crate::transposer::Transposer;

/// A built kernel for one task.
#[derive(Debug)]
pub(crate) struct Launcher {
    pub(crate) queue: Queue,
    transposer: Transposer<Queue>,
    forced: Option<Variant>,
    /// Shared by all the launchers of a plan: those in place, and those for pieces.
    fallbacks: Arc<Mutex<Vec<Fallback>>>,
}

impl Launcher {
    /// Builds `forced` if it can run the task, and otherwise the fastest kernel that works.
    pub(crate) fn new(queue: &Queue, task: Task, forced: Option<Variant>) -> Result<Self> {
        Self::build(queue, task, forced, Arc::default())
    }

    /// A launcher like this one for another task on the same elements.
    pub(crate) fn for_layout(&self, layout: Layout, in_place: bool) -> Result<Self> {
        Self::build(&self.queue, Task { layout, in_place, ..*self.task() }, self.forced, self.fallbacks.clone())
    }

    pub(crate) fn task(&self) -> &Task {
        &self.transposer.task
    }

    pub(crate) fn variant(&self) -> Variant {
        self.transposer.recipe.variant
    }

    pub(crate) fn fallbacks(&self) -> Vec<Fallback> {
        self.fallbacks.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn build(queue: &Queue, task: Task, forced: Option<Variant>, fallbacks: Arc<Mutex<Vec<Fallback>>>) -> Result<Self> {
        let transposer = Transposer::build(queue, task, forced)?;
        for fallback in &transposer.fallbacks {
            let mut known = fallbacks.lock().unwrap_or_else(PoisonError::into_inner);
            if !known.contains(fallback) {
                known.push(fallback.clone());
            }
        }
        Ok(Self { queue: queue.clone(), transposer, forced, fallbacks })
    }

    /// `input` is `output` if, and only if, the task is in place.
    pub(crate) fn launch<T: Element>(&self, input: View<'_, T>, output: &ViewMut<'_, T>) -> Result<Event> {
        let layout = &self.task().layout;
        input.require(if self.task().in_place { "the data" } else { "the input" }, &self.queue, layout.input_len())?;
        output.require("the output", &self.queue, layout.output_len())?;
        let operands = Operands::new(input.cast()?, output.as_view().cast()?);
        // SAFETY: the output is borrowed exclusively, so the input is apart from it unless the task is in place.
        self.transposer.launch(output.offset(), |launch| unsafe { launch.enqueue(&operands) })
    }
}
