//! A problem's pipelines on an OpenCL queue, with the scratch memory that they keep.

use std::sync::{Mutex, OnceLock, PoisonError};

use cl_core::host::Region;
use cl_core::launch::Operands;
use cl_core::{Buffer, Error, Event, Fallback, Queue, Result, View};

use crate::layout::Piece;
use crate::pipeline::{Batch, Pipeline, sign_table};
use crate::problem::Problem;

#[derive(Debug)]
pub(crate) struct Queued {
    pub problem: Problem,
    built: Built,
    /// The best that can run in place, where `built` cannot. It is built on first need.
    built_in_place: OnceLock<Built>,
    signs: Buffer<u8>,
}

#[derive(Debug)]
struct Built {
    pipeline: Pipeline<Queue>,
    /// Locked until a call's last pass is enqueued.
    scratch: Option<Mutex<Buffer<u8>>>,
}

impl Queued {
    pub(crate) fn build(queue: &Queue, problem: Problem, variant: Option<&str>) -> Result<Self> {
        let built = Built::new(queue, &problem, Pipeline::build(queue, &problem, variant)?)?;
        let signs = sign_table(queue, &problem)?;
        Ok(Self { problem, built, built_in_place: OnceLock::new(), signs })
    }

    pub(crate) fn variant(&self) -> &'static str {
        self.built.pipeline.recipe.name
    }

    pub(crate) fn column_unit(&self) -> usize {
        self.built.pipeline.column_unit
    }

    pub(crate) fn fallbacks(&self) -> Vec<Fallback> {
        let apart = &self.built.pipeline.fallbacks;
        let in_place = self.built_in_place.get().into_iter().flat_map(|built| &built.pipeline.fallbacks);
        apart.iter().chain(in_place.filter(|fallback| !apart.contains(fallback))).cloned().collect()
    }

    pub(crate) fn queue(&self) -> &Queue {
        self.signs.queue()
    }

    /// Enqueues the transforms of `whole`, which starts at zero and was cut at multiples of the column unit.
    ///
    /// # Safety
    ///
    /// The caller may write to `output`. The operands hold the problem's element type. They are apart or, `in_place`,
    /// start at the same place with the same strides.
    pub(crate) unsafe fn enqueue(
        &self,
        (input, from): (View<u8>, Region),
        (output, to): (View<u8>, Region),
        in_place: bool,
        whole: &Piece,
    ) -> Result<Event> {
        let Built { pipeline, scratch } = if in_place { self.for_work_in_place()? } else { &self.built };
        let scratch = scratch.as_ref().map(|scratch| scratch.lock().unwrap_or_else(PoisonError::into_inner));
        let mut operands = Operands::new(input, output);
        if let Some(scratch) = &scratch {
            operands = operands.with_scratch(scratch.as_view());
        }
        let batch = Batch { whole, input: from, output: to, signs: Some(&self.signs), scratch_start: 0 };
        let mut event = Event::empty();
        pipeline.launches(&batch, |launch| {
            // SAFETY: the operands are as `launches` asks, since work in place gets a recipe that allows it.
            let enqueued = unsafe { launch.enqueue(&operands) }?;
            event = std::mem::take(&mut event).then(enqueued);
            Ok(())
        })?;
        Ok(event)
    }

    fn for_work_in_place(&self) -> Result<&Built> {
        if self.built.pipeline.recipe.runs_in_place() {
            return Ok(&self.built);
        }
        if let Some(built) = self.built_in_place.get() {
            return Ok(built);
        }
        let built = Built::new(self.queue(), &self.problem, Pipeline::build_in_place(self.queue(), &self.problem)?)?;
        Ok(self.built_in_place.get_or_init(|| built))
    }
}

impl Built {
    fn new(queue: &Queue, problem: &Problem, pipeline: Pipeline<Queue>) -> Result<Self> {
        let (bytes, allowed) = (pipeline.scratch_bytes(&problem.whole), queue.limits().max_allocation);
        let len = usize::try_from(bytes).ok().filter(|_| bytes <= allowed);
        let len = len.ok_or_else(|| Error::too_large("the scratch memory of one transform", bytes.into(), allowed))?;
        let scratch = (len > 0).then(|| Buffer::new(queue, len).map(Mutex::new)).transpose()?;
        Ok(Self { pipeline, scratch })
    }
}
