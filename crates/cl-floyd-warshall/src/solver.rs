//! The sequence of launches, for any weight type.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use cl_core::{Argument, Event, Queue, ViewMut};
use parking_lot::Mutex;

use crate::policy::{self, Recipe, Variant};
use crate::program::Kernels;
use crate::scratch::{self, Scratch};
use crate::weight::Format;
use crate::{Error, Pending, Result, Spec, status};

/// How far a solve has come, in steps. On a dense graph they take about equally long.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Steps that the device has finished.
    pub done: u64,
    /// Steps in all; the same in every report of a solve.
    pub total: u64,
}

pub(crate) type Callback<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

#[derive(Debug)]
pub(crate) struct Solver {
    pub(crate) queue: Queue,
    pub(crate) spec: Spec,
    pub(crate) recipe: Recipe,
    format: Format,
    kernels: Kernels,
    /// Locked from a solve's first launch to its last, so that solves do not interleave in the queue.
    scratch: Mutex<Scratch>,
}

impl Solver {
    pub(crate) fn new(queue: &Queue, spec: &Spec, format: Format, forced: Option<Variant>) -> Result<Self> {
        let (recipe, kernels) = queue.fit(|limits| {
            let variant = forced.unwrap_or_else(|| Variant::best(limits));
            if !variant.runs_on(limits) {
                let name = variant.name();
                return Err(cl_core::Error::unsupported(format!(
                    "variant {name} needs larger work-groups or more local memory"
                )));
            }
            let recipe = policy::recipe(variant, limits, &format);
            scratch::check_fit(limits, spec, &recipe, &format)?;
            Kernels::build(queue, &recipe, &format).map(|kernels| (recipe, kernels))
        })?;
        let scratch = Mutex::new(Scratch::allocate(queue, spec, &recipe, &format)?);
        Ok(Self { queue: queue.clone(), spec: *spec, recipe, format, kernels, scratch })
    }

    /// Enqueues a whole solve. With a callback it keeps only a little ahead of the device, and so blocks.
    ///
    /// # Safety
    ///
    /// `matrix` is a writable view of `nodes` x `nodes` weights of the solver's format, and `predecessors` is as long.
    /// It is given only if the spec has routes.
    pub(crate) unsafe fn enqueue(
        &self,
        matrix: &dyn Argument,
        predecessors: Option<&ViewMut<'_, u32>>,
        callback: Option<Callback<'_>>,
    ) -> Result<Pending> {
        let (Self { kernels, recipe, .. }, nodes) = (self, self.spec.nodes());
        let tiles = nodes.div_ceil(recipe.tile);
        let bands = (recipe.updates_per_launch / (tiles.max(1) * recipe.tile.pow(3)) as u64).max(1) as usize;
        let sources = if predecessors.is_some() { nodes } else { 0 };
        let total = tiles * tiles.div_ceil(bands) + sources.div_ceil(recipe.sources_per_launch);
        let mut steps = Steps::new(&self.queue, total, callback);

        // A matrix that fits on a device has fewer than 2^31 rows.
        let (n, routes) = (&(nodes as u32), &u32::from(predecessors.is_some()));
        let status = status::allocate(&self.queue, nodes)?;
        let scratch = self.scratch.lock();
        let Scratch { factors, traits, row_panel, column_panel, farthest, reached, high_halves, .. } = &*scratch;
        let Scratch { lists, edges, hub_edges, searches, .. } = &*scratch;
        let unused = high_halves.as_view();
        let predecessors: &dyn Argument = predecessors.map_or(&unused, |view| view);

        // SAFETY: the arguments and the grids are those that each kernel's header asks for. The caller vouches for the
        // matrices, `Scratch` is sized for this spec and recipe, and no kernel touches `unused`.
        unsafe {
            steps.add(kernels.prepare.launch([nodes], &[matrix, n, &status, routes, predecessors, high_halves])?);
            for first in (0..*n).step_by(recipe.tile) {
                steps.add(kernels.factor.launch([1], &[matrix, n, &first, &status, factors, traits])?);
                let arguments: [&dyn Argument; _] =
                    [matrix, n, &first, &status, factors, traits, row_panel, column_panel];
                steps.add(kernels.extend.launch([tiles * recipe.strips, 2], &arguments)?);
                for band in (0..tiles).step_by(bands) {
                    let arguments: [&dyn Argument; _] =
                        [matrix, n, &(band as u32), traits, row_panel, column_panel, &1u32];
                    steps.end_with(kernels.update.launch([tiles, bands.min(tiles - band)], &arguments)?)?;
                }
            }
            steps.add(kernels.survey.launch([nodes], &[matrix, n, &status, farthest, reached])?);

            let shared: [&dyn Argument; _] = [matrix, n, &status, predecessors, high_halves, lists];
            steps.add(kernels.list_edges.launch([sources], &[&shared[..], &[edges]].concat())?);
            steps.add(kernels.map_hubs.launch([sources.div_ceil(32)], &[&shared[..], &[hub_edges]].concat())?);
            for first in (0..sources).step_by(recipe.sources_per_launch) {
                let count = recipe.sources_per_launch.min(sources - first);
                let batch: [&dyn Argument; _] = [matrix, n, &status, predecessors, &(first as u32)];
                if let Some(sweep_routes) = &kernels.sweep_routes {
                    let arguments = [&batch[..], &[reached, lists, edges, searches]].concat();
                    steps.add(sweep_routes.launch([count.div_ceil(recipe.lanes)], &arguments)?);
                }
                let arguments = [&batch[..], &[farthest, reached, lists, edges, hub_edges, searches]].concat();
                steps.end_with(kernels.grow_routes.launch([count], &arguments)?)?;
            }
        }
        Ok(Pending { event: steps.finish()?, status, weight_type: self.format.name })
    }
}

/// Steps that are enqueued beyond the one being waited for, so that the device never idles.
const STEPS_AHEAD: usize = 2;

/// Joins the launches' events, and reports finished steps to a callback.
struct Steps<'a, 'c> {
    queue: &'a Queue,
    span: Event,
    running: VecDeque<Event>,
    progress: Progress,
    callback: Option<Callback<'c>>,
}

impl<'a, 'c> Steps<'a, 'c> {
    fn new(queue: &'a Queue, total: usize, callback: Option<Callback<'c>>) -> Self {
        let progress = Progress { done: 0, total: total as u64 };
        Self { queue, span: Event::empty(), running: VecDeque::new(), progress, callback }
    }

    fn add(&mut self, launch: Event) {
        self.span = std::mem::take(&mut self.span).then(launch);
    }

    fn end_with(&mut self, launch: Event) -> Result<()> {
        if self.callback.is_some() {
            self.running.push_back(launch.clone());
            self.queue.flush()?;
        }
        self.add(launch);
        self.report_until(STEPS_AHEAD)
    }

    fn report_until(&mut self, still_running: usize) -> Result<()> {
        let Some(callback) = &mut self.callback else { return Ok(()) };
        for step in self.running.drain(..self.running.len().saturating_sub(still_running)) {
            step.wait()?;
            self.progress.done += 1;
            if callback(self.progress).is_break() {
                self.span.wait()?;
                return Err(Error::Cancelled);
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Event> {
        self.report_until(0)?;
        self.queue.flush()?;
        Ok(self.span)
    }
}
