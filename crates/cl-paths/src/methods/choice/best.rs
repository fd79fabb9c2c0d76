//! The best of all ways.
//!
//! Looking costs time too. So the graph is ordered for elimination only if that might win, and within a budget; and the
//! drivers are listed only if the host would take long.

use std::thread;

use super::planner::Planner;
use super::way::{Choice, fastest, seconds};
use crate::estimate::{WORTH_A_DRIVER, WORTH_A_DRIVER_AS_PLANNED};
use crate::length::with_exact;
use crate::methods::job::Job;
use crate::topology::forest::Forest;
use crate::topology::shape::Budget;
use crate::{Error, Method, Place, Queue, Result};

/// The ordering may take this share of the time of the best other way before it gives up.
const ORDERING_BUDGET: f64 = 0.4;
/// The same, where routes have few edges. The shortcuts of most such graphs blow up, and those of the rest are quickly found.
const DOUBTFUL_ORDERING_BUDGET: f64 = 0.15;
/// An estimate orders the graph only if that might bring it under this many seconds.
const ESTIMATED_CLOSELY_BELOW: f64 = 3.0;

pub(crate) fn choose(job: &Job<'_>, place: Place) -> Result<Choice> {
    Planner::new(job, place)?.choose()
}

/// About the seconds that a job would take on the host.
pub(crate) fn seconds_on_host(job: &Job<'_>) -> Result<f64> {
    let planner = Planner::new(job, Place::Host)?;
    let hope = seconds(&fastest([planner.without_elimination(None), planner.hoped_for_elimination(None)]));
    if hope > ESTIMATED_CLOSELY_BELOW { Ok(hope) } else { Ok(planner.choose()?.seconds()) }
}

impl Planner<'_> {
    fn choose(&self) -> Result<Choice> {
        let forced = (self.place == Place::Device).then(|| self.job.metric.machine.queue()).transpose()?;
        let forest = match self.remembered_forest() {
            Some(forest) => Some(forest),
            None => self.order_if_it_may_win(forced.as_ref())?,
        };
        let best = |device: Option<&Queue>| {
            fastest([self.without_elimination(device), forest.and_then(|forest| self.elimination(forest, device))])
        };
        let on_host = best(None);
        match self.device_to_consider(forced.as_ref(), seconds(&on_host)) {
            Some(device) => best(Some(&device)),
            None => on_host,
        }
        .ok_or_else(|| self.why_nothing_runs())
    }

    fn without_elimination(&self, device: Option<&Queue>) -> Option<Choice> {
        let searches = self.dijkstra();
        let all_pairs = self.floyd_warshall(device, seconds(&searches));
        fastest([searches, all_pairs])
    }

    /// The forest, unless ordering the graph is not worth trying, or overruns its budget.
    fn order_if_it_may_win(&self, forced: Option<&Queue>) -> Result<Option<&Forest>> {
        let (job, machine, rival) = (self.job, &*self.job.metric.machine, seconds(&self.without_elimination(forced)));
        let Some(hope) = self.hoped_for_elimination(forced).filter(|hope| hope.seconds() < rival) else {
            return Ok(None);
        };
        job.metric.potentials(&job.meter)?;
        job.meter.expect(hope.seconds());
        let share = if self.sample.passes.is_some() { DOUBTFUL_ORDERING_BUDGET } else { ORDERING_BUDGET };
        let with_devices =
            || share * seconds(&self.without_elimination(self.device_to_consider(forced, rival).as_ref()));
        let bytes = machine.room_beside(job.weights.bytes()).saturating_sub(self.list_bytes(true) + job.answer_bytes);
        let budget = Budget { on_host: share * rival, with_devices: &with_devices, bytes, threads: machine.threads() };
        let forest = thread::scope(|scope| {
            // The drivers start meanwhile, if even that hope leaves the host with long sweeps.
            if self.is_worth_a_driver(hope.rows) && budget.threads > 1 {
                _ = thread::Builder::new().spawn_scoped(scope, || machine.optional_queue());
            }
            with_exact!(job.exact_lane(), C => {
                let lists = job.metric.lists::<C>()?;
                job.weights.topology.forest_within([&lists.forward, lists.backward()?], &budget, &job.meter)
            })
        })?;
        if forest.is_none() && rival == f64::INFINITY {
            // With no budget of time, only memory has stopped it. It cannot say how much more it needs.
            self.least_refused.set(Some(self.list_bytes(true) + 2 * bytes));
        }
        Ok(forest)
    }

    fn device_to_consider(&self, forced: Option<&Queue>, seconds_on_host: f64) -> Option<Queue> {
        match forced {
            None if self.is_worth_a_driver(seconds_on_host) => self.job.metric.machine.optional_queue(),
            forced => forced.cloned(),
        }
    }

    fn is_worth_a_driver(&self, seconds_on_host: f64) -> bool {
        let least = if self.remembers { WORTH_A_DRIVER } else { WORTH_A_DRIVER_AS_PLANNED };
        self.place == Place::Auto && self.job.method != Method::Dijkstra && seconds_on_host > least
    }

    fn why_nothing_runs(&self) -> Error {
        let (job, weights) = (self.job, self.job.weights);
        match (self.place, job.method, self.least_refused.get()) {
            (Place::Device, Method::Dijkstra, _) => Error::invalid("Dijkstra's method runs only on the host"),
            (_, method, Some(bytes)) => Error::TooLarge {
                what: format!("this query on {} nodes and {} edges", weights.graph.nodes(), weights.survey.edges),
                needed: weights.bytes() + job.answer_bytes + bytes,
                allowed: job.metric.machine.allowed_with(weights.bytes()),
                remedy: match method {
                    Method::Elimination => "Dijkstra's method needs less".to_owned(),
                    _ => format!(
                        "the graph takes {} MiB of that, and the answer {}",
                        weights.bytes() >> 20,
                        job.answer_bytes >> 20
                    ),
                },
            },
            _ => cl_core::Error::unsupported("the device lacks the memory or the number type that this graph needs")
                .into(),
        }
    }
}
