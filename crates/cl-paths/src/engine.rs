//! Answering a job: choosing its way, preparing that, and running it.

use crate::choice::{Choice, Chooser, Way, method_for};
use crate::dense::Reader;
use crate::dijkstra::{self, Backward, Forward};
use crate::family::Family;
use crate::finish::Finisher;
use crate::job::Job;
use crate::length::{Pair, Wide};
use crate::model::Model;
use crate::prepared::Prepared;
use crate::row::{self, Solver};
use crate::table::Extras;
use crate::{Approach, Error, Method, Nearest, Place, Result, Route, Statistics, machine};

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

struct Engine<C> {
    prepared: Prepared<C>,
}

impl<C: Family> Engine<C> {
    fn new() -> Self {
        Self { prepared: Prepared::new() }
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
            let all_pairs = self.prepared.solve_all_pairs(job, device.as_ref(), *routes)?;
            let reduced =
                (job.predecessors && all_pairs.trees.is_none()).then(|| self.prepared.reduced(job)).transpose()?;
            let (graph, finisher) = (reduced.as_ref().map(|reduced| &*reduced.forward), Finisher::new(job, None));
            return fill_with(&mut Reader::new(&all_pairs, graph, &finisher, threads));
        }

        let reduced = self.prepared.reduced(job)?;
        let finisher = Finisher::new(job, reduced.potentials.as_deref());
        match &choice.way {
            Way::Elimination { core, sweeps, work } => {
                let hierarchy = self.prepared.hierarchy(job, work, core.as_ref())?;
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
        let choice = Chooser::new(&self.prepared, job, job.place)?.choose()?;
        let mut has_begun = false;
        let outcome = self.run(job, &choice, &mut |solver| {
            has_begun = true;
            fill(solver)
        });
        match outcome {
            Err(Error::Device(reason)) if choice.uses_a_device() && job.place == Place::Auto && !has_begun => {
                let mut approach = self.run(job, &Chooser::new(&self.prepared, job, Place::Host)?.choose()?, fill)?;
                approach.passed_over_device = Some(reason);
                Ok(approach)
            }
            outcome => outcome,
        }
    }

    /// Runs the method that a single search must agree with, unless that is Dijkstra's own.
    fn prepare_single_search(&self, job: &Job<'_>) -> Result<()> {
        if method_for::<C>(job) == Method::FloydWarshall && job.model.survey.negative() {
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
        let chooser = Chooser::new(&self.prepared, job, Place::Host)?;
        let hope = chooser.best_hope();
        if hope > ESTIMATED_CLOSELY_BELOW { Ok(hope) } else { Ok(chooser.choose()?.seconds()) }
    }

    fn route(&self, job: &Job<'_>) -> Result<(Option<Route>, Approach)> {
        let searches = matches!(method_for::<C>(job), Method::Auto | Method::Dijkstra) && job.place != Place::Device;
        if searches {
            let route = dijkstra::route(&*self.prepared.reduced(job)?, job)?;
            job.meter.finish();
            return Ok((route, Approach::on_host(Method::Dijkstra)));
        }
        // The other method gives the distance, with its own rounding, and a search gives the nodes.
        let (found, approach) = self.statistics(job)?;
        let route = dijkstra::route(&*self.prepared.reduced(job)?, job)?;
        Ok((route.map(|route| Route { distance: found[0].longest.unwrap_or(route.distance), ..route }), approach))
    }

    fn nearest(&self, job: &Job<'_>) -> Result<Vec<Option<Nearest>>> {
        self.prepare_single_search(job)?;
        dijkstra::nearest(&*self.prepared.reduced(job)?, job).inspect(|_| job.meter.finish())
    }
}
