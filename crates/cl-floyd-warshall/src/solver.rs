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
        let Self { kernels, recipe, .. } = self;
        let nodes = self.spec.nodes();
        let batches = predecessors.map_or(0, |_| nodes.div_ceil(recipe.sources_per_launch));
        let steps = self.tiles() * self.tiles().div_ceil(self.bands_per_launch()) + batches;
        let mut steps = Steps::new(&self.queue, steps, callback);
        let (status, scratch) = (status::allocate(&self.queue, nodes)?, self.scratch.lock());
        // A matrix that fits on a device has fewer than 2^31 rows.
        let graph: [&dyn Argument; _] = [matrix, &(nodes as u32), &status];
        let Scratch { high_halves, farthest, reached, .. } = &*scratch;
        let unused = high_halves.as_view();
        let saved: &dyn Argument = predecessors.map_or(&unused, |view| view);

        // SAFETY: the arguments and the grids are those that each kernel's header asks for. The caller vouches for the
        // matrices, `Scratch` is sized for this spec and recipe, and without routes no kernel touches `saved`.
        unsafe {
            let routes = u32::from(predecessors.is_some());
            steps.add(kernels.prepare.launch([nodes], &joined(&graph, &[&routes, saved, high_halves]))?);
            self.enqueue_rounds(&graph, &scratch, &mut steps)?;
            steps.add(kernels.survey.launch([nodes], &joined(&graph, &[farthest, reached]))?);
            if predecessors.is_some() {
                self.enqueue_routes(&joined(&graph, &[saved]), &scratch, &mut steps)?;
            }
        }
        Ok(Pending { event: steps.finish()?, status, weight_type: self.format.name })
    }

    fn tiles(&self) -> usize {
        self.spec.nodes().div_ceil(self.recipe.tile)
    }

    /// Rows of tiles in one launch of `update`.
    fn bands_per_launch(&self) -> usize {
        let updates_per_band = self.tiles().max(1) as u64 * self.recipe.tile.pow(3) as u64;
        (self.recipe.updates_per_launch / updates_per_band).max(1) as usize
    }

    /// # Safety
    ///
    /// `graph` is the matrix, the node count and the status words of `enqueue`.
    unsafe fn enqueue_rounds(
        &self,
        graph: &[&dyn Argument],
        scratch: &Scratch,
        steps: &mut Steps<'_, '_>,
    ) -> Result<()> {
        let (Self { kernels, recipe, .. }, tiles, bands) = (self, self.tiles(), self.bands_per_launch());
        let pivots = joined(graph, &[&scratch.factors, &scratch.traits]);
        let panels = joined(&pivots, &[&scratch.row_panel, &scratch.column_panel]);
        // SAFETY: as in `enqueue`.
        unsafe {
            steps.add(kernels.factor.launch([tiles.min(1)], &pivots)?);
            for round in 0..tiles {
                let (first_pivot, next_round) = ((round * recipe.tile) as u32, round as u32 + 1);
                steps.add(kernels.extend.launch([tiles * recipe.strips, 2], &joined(&panels, &[&first_pivot]))?);
                for band in (0..tiles).step_by(bands) {
                    let first_band = band as u32;
                    let arguments = joined(&panels, &[&next_round, &first_band, &1u32]);
                    steps.end_with(kernels.update.launch([tiles, bands.min(tiles - band)], &arguments)?)?;
                }
            }
        }
        Ok(())
    }

    /// # Safety
    ///
    /// `graph` is as for `enqueue_rounds`, followed by the predecessors.
    unsafe fn enqueue_routes(
        &self,
        graph: &[&dyn Argument],
        scratch: &Scratch,
        steps: &mut Steps<'_, '_>,
    ) -> Result<()> {
        let (Self { kernels, recipe, .. }, nodes) = (self, self.spec.nodes());
        let Scratch { high_halves, unrouted, lists, edges, inbound, searches, farthest, reached, .. } = scratch;
        // SAFETY: as in `enqueue`.
        unsafe {
            steps.add(kernels.list_edges.launch([nodes], &joined(graph, &[high_halves, lists, edges]))?);
            steps.add(kernels.map_edges.launch([nodes.div_ceil(32)], &joined(graph, &[high_halves, lists, inbound]))?);
            for first in (0..nodes).step_by(recipe.sources_per_launch) {
                let (sources, first) = (recipe.sources_per_launch.min(nodes - first), first as u32);
                let batch = joined(graph, &[&first, unrouted, lists, edges, inbound, searches]);
                let sweeps = sources.div_ceil(recipe.sources_per_sweep);
                if let Some(gather_sources) = &kernels.gather_sources {
                    let arguments = joined(&graph[..2], &[&first, lists, unrouted, searches]);
                    steps.add(gather_sources.launch([nodes.div_ceil(recipe.group), sources.div_ceil(2)], &arguments)?);
                    let targets = (recipe.updates_per_launch / (sources as u64 * nodes as u64)).max(1) as usize;
                    for target in (0..nodes).step_by(targets) {
                        let (grid, target) = ([targets.min(nodes - target), sweeps], target as u32);
                        steps.add(kernels.sweep_routes.launch(grid, &joined(&batch, &[&target]))?);
                    }
                } else {
                    steps.add(kernels.sweep_routes.launch([sweeps, 1], &batch)?);
                }
                steps.end_with(kernels.grow_routes.launch([sources], &joined(&batch, &[farthest, reached]))?)?;
            }
        }
        Ok(())
    }
}

fn joined<'a>(first: &[&'a dyn Argument], rest: &[&'a dyn Argument]) -> Vec<&'a dyn Argument> {
    [first, rest].concat()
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
