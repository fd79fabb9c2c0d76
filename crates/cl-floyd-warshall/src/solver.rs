//! The sequence of launches, for any weight type.

use std::ops::Range;

use cl_core::{Argument, Fallback, Queue, ViewMut};
use parking_lot::Mutex;

use crate::forecast::Fill;
use crate::policy::{Candidate, Recipe, Variant};
use crate::program::{DistanceKernels, Phases, Rounds, RouteKernels};
use crate::progress::{Reporter, Steps};
use crate::scratch::{self, Scratch};
use crate::weight::Format;
use crate::{Pending, Result, Spec, routes, status};

#[derive(Debug)]
pub(crate) struct Solver {
    pub(crate) queue: Queue,
    pub(crate) spec: Spec,
    pub(crate) recipe: Recipe,
    pub(crate) format: Format,
    pub(crate) fallbacks: Vec<Fallback>,
    kernels: DistanceKernels,
    route_kernels: Option<RouteKernels>,
    /// Locked from a solve's first launch to its last, so that solves do not interleave in the queue.
    scratch: Mutex<Scratch>,
}

impl Solver {
    /// Builds the first of `variants` that works.
    pub(crate) fn new(queue: &Queue, spec: &Spec, format: Format, variants: &[Variant]) -> Result<Self> {
        let (built, fallbacks) = queue.fit_first(Candidate::all(variants, queue.limits()), |candidate, limits| {
            if !candidate.variant.runs_on(limits) {
                let message = format!("variant {candidate} needs larger work-groups or more local memory");
                return Err(cl_core::Error::unsupported(message));
            }
            let recipe = candidate.recipe(limits, &format);
            scratch::check_fit(limits, spec, &recipe, &format)?;
            let kernels = DistanceKernels::build(queue, &recipe, &format)?;
            let route_kernels = spec.routes().then(|| RouteKernels::build(queue, &recipe, &format)).transpose()?;
            Ok((recipe, kernels, route_kernels))
        })?;
        let (recipe, kernels, route_kernels) = built;
        let scratch = Mutex::new(Scratch::allocate(queue, spec, &recipe, &format)?);
        Ok(Self { queue: queue.clone(), spec: *spec, recipe, format, fallbacks, kernels, route_kernels, scratch })
    }

    /// Enqueues a whole solve. With a reporter it keeps only a little ahead of the device, and so blocks.
    ///
    /// # Safety
    ///
    /// `matrix` is a writable view of `nodes` x `nodes` weights of the solver's format, and `predecessors` is as long.
    /// It is given only if the spec has routes.
    pub(crate) unsafe fn enqueue(
        &self,
        matrix: &dyn Argument,
        predecessors: Option<&ViewMut<'_, u32>>,
        reporter: Option<&mut Reporter<'_>>,
    ) -> Result<Pending> {
        let (kernels, nodes, mut steps) = (&self.kernels, self.spec.nodes(), Steps::new(&self.queue, reporter));
        let (status, scratch) = (status::allocate(&self.queue, nodes)?, self.scratch.lock());
        // A matrix that fits on a device has fewer than 2^31 rows.
        let graph: [&dyn Argument; _] = [matrix, &(nodes as u32), &status];
        let Scratch { high_halves, farthest, reached, .. } = &*scratch;
        let unused = high_halves.as_view();
        let saved: &dyn Argument = predecessors.map_or(&unused, |view| view);

        // SAFETY: the arguments and the grids are those that each kernel's header asks for. The caller vouches for the
        // matrices, `Scratch` is sized for this spec and recipe, and without routes no kernel touches `saved`.
        unsafe {
            let saves = u32::from(predecessors.is_some());
            steps.add(kernels.prepare.launch([nodes], &joined(&graph, &[&saves, saved, high_halves]))?);
            match &kernels.rounds {
                Rounds::Tiled(phases) => self.enqueue_rounds(phases, &graph, &scratch, &mut steps)?,
                Rounds::Plain(relax) => {
                    let grid = [nodes.div_ceil(self.recipe.group), nodes];
                    for pivot in 0..nodes as u32 {
                        steps.end_with(relax.launch(grid, &joined(&graph, &[&pivot]))?)?;
                    }
                }
            }
            steps.add(kernels.survey.launch([nodes], &joined(&graph, &[farthest, reached]))?);
            if let (Some(kernels), Some(_)) = (&self.route_kernels, predecessors) {
                routes::enqueue(self, kernels, &joined(&graph, &[saved]), &scratch, &mut steps)?;
            }
        }
        Ok(Pending { event: steps.finish()?, status, weight_type: self.format.name })
    }

    /// The work of each step of [`enqueue`](Self::enqueue), in updates, on a graph that fills its panels so.
    pub(crate) fn work_of_steps(&self, fill: &Fill, routes: bool) -> Vec<u64> {
        let (nodes, tiles, costs) = (self.spec.nodes() as u64, self.tiles(), &self.recipe.costs);
        let mut work = Vec::new();
        if self.recipe.variant == Variant::Plain {
            work.resize(tiles, nodes * nodes);
        } else {
            let (tile_cells, tile_updates) = (self.recipe.tile.pow(2) as u64, self.recipe.tile.pow(3) as u64);
            for round in 0..tiles {
                let mut extend = 2 * tiles as u64 * tile_cells * costs.panel_cell;
                for bands in self.launches_of_update() {
                    let launched = (bands.len() * tiles) as u64;
                    // As `wrapped_tile` in weights.cl.
                    let lowered = fill.lowered_tiles(round, bands.map(|nth| (round + 1 + nth) % tiles)) as u64;
                    let update = lowered * tile_updates + (launched - lowered) * costs.skipped_tile;
                    work.push(std::mem::take(&mut extend) + update);
                }
            }
        }
        if routes {
            let route_cell = if fill.is_sparse() { costs.sparse_route_cell } else { costs.route_cell };
            work.extend(routes::batches(self).map(|sources| sources.len() as u64 * nodes * route_cell));
        }
        work
    }

    fn tiles(&self) -> usize {
        self.spec.nodes().div_ceil(self.recipe.tile)
    }

    /// The bands, or rows of tiles, of each launch in a round.
    fn launches_of_update(&self) -> impl Iterator<Item = Range<usize>> {
        let updates_per_band = self.tiles().max(1) as u64 * self.recipe.tile.pow(3) as u64;
        pieces(self.tiles(), (self.recipe.updates_per_launch / updates_per_band) as usize)
    }

    /// # Safety
    ///
    /// `graph` is the matrix, the node count and the status words of `enqueue`.
    unsafe fn enqueue_rounds(
        &self,
        Phases { factor, extend, update }: &Phases,
        graph: &[&dyn Argument],
        scratch: &Scratch,
        steps: &mut Steps<'_, '_>,
    ) -> Result<()> {
        let (recipe, tiles) = (&self.recipe, self.tiles());
        let pivots = joined(graph, &[&scratch.factors, &scratch.traits]);
        let panels = joined(&pivots, &[&scratch.row_panel, &scratch.column_panel]);
        // SAFETY: as in `enqueue`.
        unsafe {
            steps.add(factor.launch([tiles.min(1)], &pivots)?);
            for round in 0..tiles {
                let (first_pivot, next_round) = ((round * recipe.tile) as u32, round as u32 + 1);
                steps.add(extend.launch([tiles * recipe.strips, 2], &joined(&panels, &[&first_pivot]))?);
                for bands in self.launches_of_update() {
                    let first_band = bands.start as u32;
                    let arguments = joined(&panels, &[&next_round, &first_band, &1u32]);
                    steps.end_with(update.launch([tiles, bands.len()], &arguments)?)?;
                }
            }
        }
        Ok(())
    }
}

/// `0..len` in pieces of up to `most`, or of one.
pub(crate) fn pieces(len: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let most = most.max(1);
    (0..len).step_by(most).map(move |start| start..len.min(start.saturating_add(most)))
}

pub(crate) fn joined<'a>(first: &[&'a dyn Argument], rest: &[&'a dyn Argument]) -> Vec<&'a dyn Argument> {
    [first, rest].concat()
}
