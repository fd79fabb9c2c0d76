//! What a network has prepared, and running a job with it.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::choice::{Choice, Chooser, Way};
use crate::dense::{self, AllPairs, Reader};
use crate::dijkstra::{self, Backward, Forward};
use crate::elimination::{Eliminated, Forest, Ordering, Size};
use crate::estimate::{self, Preparation, WORTH_A_DRIVER};
use crate::family::Family;
use crate::finish::Finisher;
use crate::job::{Job, Solver};
use crate::length::{Pair, Wide};
use crate::model::Model;
use crate::parallel::Cached;
use crate::reduced::{self, Reduced};
use crate::table::Extras;
use crate::{Approach, Error, Method, Nearest, Place, Queue, Result, Route, Statistics, machine, row};

/// An estimate orders the graph only if that might bring it under this many seconds.
const ESTIMATED_CLOSELY_BELOW: f64 = 3.0;

/// Fills a job's rows with the solver that it is given.
pub(crate) type Fill<'a> = &'a mut dyn FnMut(&mut dyn Solver) -> Result<()>;

/// An [`Engine`] of any type of length.
pub(crate) trait Answers: Send + Sync {
    fn solve(&self, job: &Job<'_>, fill: Fill<'_>) -> Result<Approach>;
    /// The job's seconds on the host.
    fn estimate(&self, job: &Job<'_>) -> Result<f64>;
    fn route(&self, job: &Job<'_>) -> Result<(Option<Route>, Approach)>;
    fn nearest(&self, job: &Job<'_>) -> Result<Vec<Option<Nearest>>>;

    fn statistics(&self, job: &Job<'_>) -> Result<(Vec<Statistics>, Approach)> {
        let statistics = machine::filled(job.sources.len(), Statistics::none(job.model.is_whole()))?;
        let mut extras = Extras { statistics: Some(statistics), ..Extras::default() };
        let approach = self.solve(job, &mut |solver| row::fill(job, &job.sources, None, &mut extras, solver))?;
        Ok((extras.statistics.unwrap_or_default(), approach))
    }
}

pub(crate) fn for_model(model: &Model) -> Box<dyn Answers> {
    match (model.is_wide(), model.has_seconds()) {
        (true, _) => Box::new(Engine::<Wide>::new()),
        (false, true) => Box::new(Engine::<Pair<f64>>::new()),
        (false, false) => Box::new(Engine::<f64>::new()),
    }
}

/// How far elimination has come.
enum Elimination<C> {
    /// The work that an ordering has given up after; zero if none was tried.
    Unordered(f64),
    Ordered(Forest),
    Done(Arc<dyn Eliminated<C>>),
}

pub(crate) struct Engine<C> {
    reduced: Cached<Reduced<C>>,
    elimination: Mutex<Elimination<C>>,
    all_pairs: Mutex<Option<Arc<AllPairs<C>>>>,
}

impl<C: Family> Engine<C> {
    fn new() -> Self {
        let elimination = Mutex::new(Elimination::Unordered(0.0));
        Self { reduced: Cached::default(), elimination, all_pairs: Mutex::default() }
    }

    pub(crate) fn is_listed(&self) -> bool {
        self.reduced.get().is_some()
    }

    pub(crate) fn reduced(&self, job: &Job<'_>) -> Result<Arc<Reduced<C>>> {
        let model = job.model;
        let solved = self.all_pairs.lock().clone().filter(|_| model.survey.negative() && model.ends_only.is_empty());
        self.reduced.get_or_make(|| {
            // Where Floyd-Warshall has found no negative cycle, its verdict stands.
            let potentials = match solved {
                Some(all_pairs) => Some(all_pairs.potentials(model.nodes())),
                None => reduced::find_potentials(model)?,
            };
            Reduced::new(model, potentials).map(Arc::new)
        })
    }

    /// The size of the elimination, once the graph is ordered.
    pub(crate) fn size(&self) -> Option<Size> {
        match &*self.elimination.lock() {
            Elimination::Unordered(_) => None,
            Elimination::Ordered(forest) => Some(forest.size),
            Elimination::Done(hierarchy) => Some(hierarchy.size()),
        }
    }

    pub(crate) fn is_eliminated(&self) -> bool {
        matches!(*self.elimination.lock(), Elimination::Done(_))
    }

    /// Orders the graph, unless that takes more than `budget`. Before it spends more than a driver costs, it asks for
    /// `longer_budget`, which takes the devices into account.
    pub(crate) fn order(&self, job: &Job<'_>, budget: f64, longer_budget: &dyn Fn() -> f64) -> Result<Option<Size>> {
        let (model, reduced) = (job.model, self.reduced(job)?);
        if !matches!(*self.elimination.lock(), Elimination::Unordered(given_up_after) if budget > 2.0 * given_up_after)
        {
            return Ok(self.size());
        }
        let expected = estimate::hoped_for_ordering(model.nodes(), model.edges()).0;
        job.meter.begin_hoping(expected);
        let mut ordering = Ordering::new(&reduced.forward, &*reduced.backward()?)?;
        let mut advance = |budget| ordering.advance(model.core_degree, budget, (&job.meter, expected));
        let first_budget = budget.min(expected + WORTH_A_DRIVER);
        let is_done = advance(first_budget)? || (first_budget < budget && advance(longer_budget())?);

        let reached =
            if is_done { Elimination::Ordered(Forest::new(&ordering)?) } else { Elimination::Unordered(budget) };
        // Another thread may have been quicker.
        if let unordered @ Elimination::Unordered(_) = &mut *self.elimination.lock() {
            *unordered = reached;
        }
        Ok(self.size())
    }

    fn hierarchy(&self, job: &Job<'_>, work: &Preparation, device: Option<&Queue>) -> Result<Arc<dyn Eliminated<C>>> {
        let reduced = self.reduced(job)?;
        let elimination = &mut *self.elimination.lock();
        let hierarchy = match elimination {
            Elimination::Unordered(_) => unreachable!("elimination is chosen only for an ordered graph"),
            Elimination::Ordered(forest) => C::eliminator(job.model)(forest, &reduced, job, work, device)?,
            Elimination::Done(hierarchy) => hierarchy.clone(),
        };
        *elimination = Elimination::Done(hierarchy.clone());
        Ok(hierarchy)
    }

    pub(crate) fn has_all_pairs(&self) -> bool {
        self.all_pairs.lock().is_some()
    }

    /// The solve that is kept, if it is from that place and has what is needed.
    pub(crate) fn all_pairs(&self, on_device: bool, routes: bool) -> Option<Arc<AllPairs<C>>> {
        let suits =
            |kept: &Arc<AllPairs<C>>| kept.approach.device.is_some() == on_device && (kept.trees.is_some() || !routes);
        self.all_pairs.lock().clone().filter(suits)
    }

    fn solve_all_pairs(&self, job: &Job<'_>, device: Option<&Queue>, routes: bool) -> Result<Arc<AllPairs<C>>> {
        if let Some(kept) = self.all_pairs(device.is_some(), routes) {
            return Ok(kept);
        }
        if job.model.survey.negative() && !job.model.ends_only.is_empty() {
            // The matrix has no cycle through an ends-only node.
            self.reduced(job)?;
        }
        *self.all_pairs.lock() = None;
        let on_device = device.map(|queue| dense::solve_on_device(job, queue, routes)).transpose()?.flatten();
        let solved = Arc::new(on_device.map_or_else(|| C::solve_all_pairs(job), Ok)?);
        *self.all_pairs.lock() = Some(solved.clone());
        Ok(solved)
    }

    /// Prepares the chosen way, and calls `fill` with its solver.
    fn run(&self, job: &Job<'_>, choice: &Choice, fill: Fill<'_>) -> Result<Approach> {
        let (meter, threads) = (&job.meter, choice.threads);
        meter.expect(choice.seconds());
        let mut fill_with = |solver: &mut dyn Solver| {
            meter.expect(choice.rows);
            meter.begin(choice.rows);
            fill(solver).map(|()| solver.approach())
        };
        if let Way::FloydWarshall { device, routes } = &choice.way {
            meter.begin(choice.preparing);
            let all_pairs = self.solve_all_pairs(job, device.as_ref(), *routes)?;
            let reduced = (job.predecessors && all_pairs.trees.is_none()).then(|| self.reduced(job)).transpose()?;
            let (graph, finisher) = (reduced.as_ref().map(|reduced| &*reduced.forward), Finisher::new(job, None));
            return fill_with(&mut Reader::new(&all_pairs, graph, &finisher, threads));
        }

        let reduced = self.reduced(job)?;
        let finisher = Finisher::new(job, reduced.potentials.as_deref());
        match &choice.way {
            Way::Elimination { core, sweeps, work } => {
                let hierarchy = self.hierarchy(job, work, core.as_ref())?;
                fill_with(&mut *hierarchy.solver(&reduced.forward, &finisher, threads, sweeps.as_ref())?)
            }
            Way::Backward => {
                meter.begin(choice.preparing);
                let threads = job.model.machine.threads_for(choice.preparing).min(job.targets.len()).max(threads);
                fill_with(&mut Backward::new(&*reduced.backward()?, &finisher, threads)?)
            }
            Way::Together => fill_with(&mut *C::together(&reduced.forward, &finisher, threads)),
            _ => fill_with(&mut Forward::new(&reduced.forward, &finisher, threads)),
        }
    }

    /// Runs a job the best way. If a device that the estimate picked cannot be prepared, the host takes over.
    fn choose_and_run(&self, job: &Job<'_>, fill: Fill<'_>) -> Result<Approach> {
        let choice = Chooser::new(self, job, job.place)?.choose()?;
        let mut has_begun = false;
        let outcome = self.run(job, &choice, &mut |solver| {
            has_begun = true;
            fill(solver)
        });
        match outcome {
            Err(Error::Device(reason)) if choice.uses_a_device() && job.place == Place::Auto && !has_begun => {
                let mut approach = self.run(job, &Chooser::new(self, job, Place::Host)?.choose()?, fill)?;
                approach.passed_over_device = Some(reason);
                Ok(approach)
            }
            outcome => outcome,
        }
    }

    /// Runs the method that a single search must agree with, unless that is Dijkstra's own.
    fn prepare_single_search(&self, job: &Job<'_>) -> Result<()> {
        if Chooser::new(self, job, job.place)?.method() == Method::FloydWarshall && job.model.survey.negative() {
            self.choose_and_run(job, &mut |_| Ok(()))?;
        }
        Ok(())
    }
}

impl<C: Family> Answers for Engine<C> {
    fn solve(&self, job: &Job<'_>, fill: Fill<'_>) -> Result<Approach> {
        self.choose_and_run(job, fill).inspect(|_| job.meter.finish())
    }

    fn estimate(&self, job: &Job<'_>) -> Result<f64> {
        let chooser = Chooser::new(self, job, Place::Host)?;
        let hope = chooser.best_hope();
        if hope > ESTIMATED_CLOSELY_BELOW { Ok(hope) } else { Ok(chooser.choose()?.seconds()) }
    }

    fn route(&self, job: &Job<'_>) -> Result<(Option<Route>, Approach)> {
        let method = Chooser::new(self, job, job.place)?.method();
        let searches = matches!(method, Method::Auto | Method::Dijkstra) && job.place != Place::Device;
        if searches {
            let route = dijkstra::route(&*self.reduced(job)?, job)?;
            job.meter.finish();
            return Ok((route, Approach::on_host(Method::Dijkstra)));
        }
        // The other method gives the distance, with its own rounding, and a search gives the nodes.
        let (found, approach) = self.statistics(job)?;
        let route = dijkstra::route(&*self.reduced(job)?, job)?;
        Ok((route.map(|route| Route { distance: found[0].longest.unwrap_or(route.distance), ..route }), approach))
    }

    fn nearest(&self, job: &Job<'_>) -> Result<Vec<Option<Nearest>>> {
        self.prepare_single_search(job)?;
        dijkstra::nearest(&*self.reduced(job)?, job).inspect(|_| job.meter.finish())
    }
}
