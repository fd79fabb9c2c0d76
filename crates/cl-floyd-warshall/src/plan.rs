use std::marker::PhantomData;
use std::ops::ControlFlow;

use cl_core::host::{self, Region, Staging};
use cl_core::{Event, Fallback, Queue, ViewMut};

use crate::forecast::Fill;
use crate::graph::check_matrix_len;
use crate::order::{Order, UNDO_PIECES};
use crate::policy::{self, Variant};
use crate::progress::{Callback, Reporter, Work};
use crate::solver::Solver;
use crate::{Error, Graph, NegativeCycle, Pending, Progress, Result, ShortestPaths, Spec, Weight};

/// Built kernels and scratch memory for graphs of one size. Threads may share it; their solves take turns.
///
/// A matrix has exactly `nodes` x `nodes` elements, since any other length is a sign of the wrong graph. To use part of
/// a buffer, pass a view.
///
/// ```
/// use cl_floyd_warshall::{Edge, Graph, Plan, Queue, Spec};
///
/// let plan = Plan::<u32>::new(&Queue::new()?, &Spec::new(3).with_routes(true))?;
/// let paths = plan.run(Graph::Edges(&[Edge::new(0, 1, 0), Edge::new(1, 2, 2), Edge::new(0, 2, 9)]))?;
/// assert_eq!(paths.distance(0, 2), Some(2));
/// assert_eq!(paths.route(0, 2), Some(vec![0, 1, 2]));
/// # Ok::<(), cl_floyd_warshall::Error>(())
/// ```
#[derive(Debug)]
pub struct Plan<T> {
    solver: Solver,
    weight: PhantomData<T>,
}

impl<T: Weight> Plan<T> {
    /// Builds the kernels that suit the device or, if that fails, [slower ones](Self::fallbacks).
    ///
    /// A solve that does not fit on it is refused with [`cl_core::Error::TooLarge`] before anything is allocated.
    pub fn new(queue: &Queue, spec: &Spec) -> Result<Self> {
        Self::build(queue, spec, &Variant::ranked(queue.limits(), spec.nodes()))
    }

    /// The kernels that [`with_variant`](Self::with_variant) can force on this device. They are for testing and
    /// tuning, and their names may change between releases.
    pub fn variants(queue: &Queue, _spec: &Spec) -> Vec<&'static str> {
        let runs = |variant: &Variant| queue.limits().require::<T>().is_ok() && variant.runs_on(queue.limits());
        Variant::ALL.into_iter().filter(runs).map(Variant::name).collect()
    }

    /// Builds one of [`variants`](Self::variants), whether or not it suits the device.
    pub fn with_variant(queue: &Queue, spec: &Spec, name: &str) -> Result<Self> {
        let variant = Variant::ALL.into_iter().find(|variant| variant.name() == name);
        let known = || Variant::ALL.map(Variant::name).join(", ");
        let variant = variant.ok_or_else(|| Error::invalid(format!("no variant {name:?}; there are {}", known())))?;
        Self::build(queue, spec, &[variant])
    }

    /// The kernels that it runs.
    pub fn variant(&self) -> &'static str {
        self.solver.recipe.variant.name()
    }

    /// The faster kernels that did not build or fit on this device, with the reasons. Usually there are none.
    pub fn fallbacks(&self) -> Vec<Fallback> {
        self.solver.fallbacks.clone()
    }

    /// Solves a graph in host memory, with routes if the spec has them.
    pub fn run(&self, graph: Graph<'_, T>) -> Result<ShortestPaths<T>> {
        self.run_graph(graph, None)
    }

    /// As [`run`](Self::run), and calls `progress` after each step. [`ControlFlow::Break`] ends the solve with
    /// [`Error::Cancelled`]. The callback must not use this plan.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use cl_floyd_warshall::{Error, Graph, Plan, Queue, Spec};
    ///
    /// let plan = Plan::<u32>::new(&Queue::new()?, &Spec::new(500))?;
    /// let stopped = plan.run_with_progress(Graph::Matrix(&vec![1; 500 * 500]), |progress| {
    ///     if 2 * progress.done < progress.total { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// });
    /// assert_eq!(stopped, Err(Error::Cancelled));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn run_with_progress(
        &self,
        graph: Graph<'_, T>,
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<ShortestPaths<T>> {
        self.run_graph(graph, Some(&mut progress))
    }

    /// Turns a host matrix of weights into distances, without routes. After an error it holds nothing of use.
    pub fn run_in_place(&self, matrix: &mut [T]) -> Result<()> {
        check_matrix_len("the weight matrix", matrix.len(), self.solver.spec.nodes())?;
        self.run_slices(matrix, None, None)
    }

    /// Enqueues turning a device matrix of weights into distances, and returns at once.
    ///
    /// ```
    /// use cl_floyd_warshall::{Buffer, Plan, Queue, Spec};
    ///
    /// let queue = Queue::new()?;
    /// let mut matrix = Buffer::from_slice(&queue, &[0u32, 1, 7, 7, 0, 1, 1, 7, 0])?;
    /// Plan::new(&queue, &Spec::new(3))?.enqueue_in_place(&mut matrix)?.wait()?;
    /// assert_eq!(matrix.to_vec()?, [0, 1, 2, 2, 0, 1, 1, 2, 0]);
    /// # Ok::<(), cl_floyd_warshall::Error>(())
    /// ```
    pub fn enqueue_in_place<'a>(&self, matrix: impl Into<ViewMut<'a, T>>) -> Result<Pending> {
        self.enqueue(matrix.into(), None, None)
    }

    /// As [`enqueue_in_place`](Self::enqueue_in_place), and fills a matrix of
    /// [predecessors](ShortestPaths::predecessors). The spec must have routes.
    pub fn enqueue_with_routes<'a>(
        &self,
        matrix: impl Into<ViewMut<'a, T>>,
        predecessors: impl Into<ViewMut<'a, u32>>,
    ) -> Result<Pending> {
        self.enqueue(matrix.into(), Some(predecessors.into()), None)
    }

    /// Solves in place on the device, with routes if `predecessors` is given, and blocks. It calls `progress` as
    /// [`run_with_progress`](Self::run_with_progress) does.
    pub fn run_on_device<'a>(
        &self,
        matrix: impl Into<ViewMut<'a, T>>,
        predecessors: Option<ViewMut<'a, u32>>,
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Event> {
        let Solver { spec, recipe, .. } = &self.solver;
        let fill = Fill::Full { tiles: spec.nodes().div_ceil(recipe.tile) };
        let steps = self.solver.work_of_steps(&fill, predecessors.is_some());
        let mut reporter = Reporter::new(&mut progress, Work { before: 0, steps, after: Vec::new() });
        self.enqueue(matrix.into(), predecessors, Some(&mut reporter))?.wait()
    }

    fn build(queue: &Queue, spec: &Spec, variants: &[Variant]) -> Result<Self> {
        queue.limits().require::<T>()?;
        Ok(Self { solver: Solver::new(queue, spec, T::FORMAT, variants)?, weight: PhantomData })
    }

    fn run_graph(&self, graph: Graph<'_, T>, callback: Option<Callback<'_>>) -> Result<ShortestPaths<T>> {
        let nodes = self.solver.spec.nodes();
        graph.check(nodes)?;
        let reorders = policy::reorders(self.solver.queue.limits(), &T::FORMAT, nodes);
        let sparse_edges = if reorders { graph.edges_up_to(nodes, nodes * policy::SPARSE_DEGREE) } else { None };
        let solved = match sparse_edges {
            None => self.run_as_numbered(graph, None, callback),
            Some(edges) => {
                let order = Order::of(&edges, nodes);
                let solved = self.run_as_numbered(Graph::Edges(&order.apply(&edges)), Some(&order), callback);
                solved.map_err(|error| error.renumbered(&order.nodes))
            }
        };
        solved.map_err(|error| match error {
            Error::NegativeCycleThrough { .. } => match NegativeCycle::find_within_rounding(graph, nodes) {
                Ok(Some(cycle)) => Error::NegativeCycle(cycle),
                // One node is still worth more than why the search failed.
                Ok(None) | Err(_) => error,
            },
            other => other,
        })
    }

    /// Solves a graph that is in `order`, and gives the results in the original one.
    fn run_as_numbered(
        &self,
        graph: Graph<'_, T>,
        order: Option<&Order>,
        callback: Option<Callback<'_>>,
    ) -> Result<ShortestPaths<T>> {
        let spec = &self.solver.spec;
        let mut reporter = callback.map(|callback| Reporter::new(callback, self.work_of(graph, order.is_some())));
        let mut distances = graph.to_matrix(spec.nodes())?;
        let mut predecessors = spec.routes().then(|| host::zeroed(distances.len())).transpose()?;
        self.run_slices(&mut distances, predecessors.as_deref_mut(), reporter.as_mut())?;
        let mut paths = ShortestPaths { nodes: spec.nodes(), distances, predecessors };
        let mut piece_done = || reporter.as_mut().map_or(Ok(()), Reporter::piece_done);
        piece_done()?;
        if let Some(order) = order {
            order.undo(&mut paths, piece_done)?;
        }
        Ok(paths)
    }

    fn work_of(&self, graph: Graph<'_, T>, is_renumbered: bool) -> Work {
        let Solver { spec, recipe, .. } = &self.solver;
        let cells = (spec.nodes() as u64).pow(2);
        let weight_bytes = cells * size_of::<T>() as u64;
        let result_bytes = weight_bytes + if spec.routes() { cells * size_of::<u32>() as u64 } else { 0 };
        let mut after = vec![result_bytes * recipe.costs.fetched_byte];
        if is_renumbered {
            after.extend([result_bytes * recipe.costs.renumbered_byte / UNDO_PIECES as u64; UNDO_PIECES]);
        }
        Work {
            before: weight_bytes * recipe.costs.sent_byte,
            steps: self.solver.work_of_steps(&Fill::of(graph, spec.nodes(), recipe.tile), spec.routes()),
            after,
        }
    }

    fn run_slices(
        &self,
        matrix: &mut [T],
        predecessors: Option<&mut [u32]>,
        reporter: Option<&mut Reporter<'_>>,
    ) -> Result<()> {
        let (queue, all) = (&self.solver.queue, Region::contiguous(0, matrix.len()));
        let solved = Staging::new(queue).run_in_place([], (matrix, all), |[], matrix| match predecessors {
            None => self.enqueue(matrix.view, None, reporter)?.wait(),
            Some(predecessors) => Staging::new(queue).run([], (predecessors, all), |[], predecessors| {
                self.enqueue(matrix.view, Some(predecessors.view), reporter)?.wait()
            }),
        });
        solved.map(drop)
    }

    fn enqueue(
        &self,
        matrix: ViewMut<'_, T>,
        predecessors: Option<ViewMut<'_, u32>>,
        reporter: Option<&mut Reporter<'_>>,
    ) -> Result<Pending> {
        let Solver { queue, spec, .. } = &self.solver;
        check_matrix_len("the weight matrix", matrix.len(), spec.nodes())?;
        matrix.require("the weight matrix", queue, matrix.len())?;
        if let Some(predecessors) = &predecessors {
            if !spec.routes() {
                return Err(Error::invalid("this plan finds no routes; build it with `Spec::with_routes`".into()));
            }
            check_matrix_len("the predecessor matrix", predecessors.len(), spec.nodes())?;
            predecessors.require("the predecessor matrix", queue, matrix.len())?;
        }
        // SAFETY: the solver was built for `T`, and the rest was just checked.
        unsafe { self.solver.enqueue(&matrix, predecessors.as_ref(), reporter) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Edge;

    #[test]
    fn progress_follows_the_work_and_not_the_rounds() {
        const NODES: u32 = 4096;
        // Round r of this path lowers about r² tiles, so half of the rounds are an eighth of the updates.
        let path = (1..NODES).flat_map(|node| [Edge::new(node - 1, node, 1.0f32), Edge::new(node, node - 1, 1.0)]);
        let queue = Queue::new().unwrap().with_limits(|limits| limits.kind = cl_core::DeviceKind::Cpu);
        let plan = Plan::new(&queue, &Spec::new(NODES as usize)).unwrap();
        let work = plan.work_of(Graph::Edges(&Vec::from_iter(path)), false);
        let (steps, mut share) = (work.steps.len(), 0.0);
        let mut callback = |progress: Progress| {
            share = progress.done as f64 / progress.total as f64;
            ControlFlow::Continue(())
        };
        let mut reporter = Reporter::new(&mut callback, work);
        (0..steps / 2).for_each(|_| reporter.piece_done().unwrap());
        assert!((0.1..0.2).contains(&share), "{share}");
    }

    #[test]
    fn a_search_that_pauses_often_finds_the_same_routes() {
        const NODES: usize = 330;
        // Free edges between pairs defeat the sweep, and the middle nodes are hubs.
        let weight = |from: usize, to: usize| match from.abs_diff(to) {
            _ if from / 2 == to / 2 => 0.0,
            ..140 => 1.0,
            _ => f32::NO_EDGE,
        };
        let weights: Vec<_> = (0..NODES * NODES).map(|at| weight(at / NODES, at % NODES)).collect();
        let graph = cl_verify::Graph::from_matrix(&weights, NODES).unwrap();
        let (queue, spec) = (Queue::new().unwrap(), Spec::new(NODES).with_routes(true));
        for variant in Plan::<f32>::variants(&queue, &spec).into_iter().filter(|&name| name != "small-tiles") {
            let mut plan = Plan::with_variant(&queue, &spec, variant).unwrap();
            let whole = plan.run(Graph::Matrix(&weights)).unwrap();
            cl_verify::paths::check_routes(&graph, whole.distances(), whole.predecessors().unwrap()).unwrap();
            // Fewer than one level of hubs takes.
            plan.solver.recipe.search_steps_per_launch = (60 * NODES / plan.solver.recipe.group) as u64;
            assert!(plan.run(Graph::Matrix(&weights)).unwrap() == whole, "{variant}");
        }
    }
}
