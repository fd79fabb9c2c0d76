//! The ways to solve all pairs at once: on the host, or on a device.

use super::planner::{Needs, Planner};
use super::way::{Choice, Way, fastest};
use crate::length::LaneType;
use crate::{Method, Place, Queue, estimate};

/// A matrix is not picked unless this many of them fit, since it is copied on its way.
const MATRICES_IN_MEMORY: u128 = 3;

impl Planner<'_> {
    /// `None` too if it cannot take less than `rival` seconds.
    pub(super) fn floyd_warshall(&self, device: Option<&Queue>, rival: f64) -> Option<Choice> {
        // A closer look takes a pass over the graph, to find its number type.
        let is_hopeless = self.in_the_narrowest_type(device) > rival && !self.is_solved(false) && !self.is_solved(true);
        if !self.allows(Method::FloydWarshall) || is_hopeless {
            return None;
        }
        // What a device has already solved costs nothing more, however small the job.
        let device = match device {
            None if self.place != Place::Host && self.is_solved(true) => self.job.metric.machine.queue().ok(),
            device => device.cloned(),
        };
        fastest([self.all_pairs_on_host(), device.and_then(|queue| self.all_pairs_on_device(&queue))])
    }

    fn is_solved(&self, on_device: bool) -> bool {
        self.remembers && self.job.metric.has_all_pairs(self.job.exact_lane(), on_device)
    }

    /// The seconds of the solve, at best.
    fn in_the_narrowest_type(&self, device: Option<&Queue>) -> f64 {
        let (nodes, bytes) = (self.job.weights.nodes(), size_of::<u16>());
        let on_host = estimate::dense_updates(bytes, (nodes as f64).powi(3)) / self.threads as f64;
        on_host.min(device.map_or(f64::INFINITY, |queue| estimate::dense_on_device(queue.limits(), nodes, bytes)))
    }

    fn all_pairs_on_host(&self) -> Option<Choice> {
        if self.place == Place::Device {
            return None;
        }
        let (nodes, bytes) = (self.job.weights.nodes() as f64, self.job.dense_lane().bytes());
        let work = estimate::dense_updates(bytes, nodes.powi(3)) + estimate::cells(nodes.powi(2));
        self.all_pairs(None, bytes, work / estimate::threads_worth(work / 4.0).clamp(1, self.threads) as f64)
    }

    fn all_pairs_on_device(&self, queue: &Queue) -> Option<Choice> {
        let weights = self.job.weights;
        let number_type = weights.forced_type.unwrap_or_else(|| weights.fastest_type());
        if self.job.exact_lane() == LaneType::Pair || !self.device_takes(queue, weights.nodes(), number_type) {
            return None;
        }
        let solving = estimate::dense_on_device(queue.limits(), weights.nodes(), number_type.bytes());
        self.all_pairs(Some(queue), number_type.bytes(), estimate::driver(queue.limits()) + solving)
    }

    /// A solve that takes `solving` seconds unless it is kept, and then reading the job's rows from it.
    fn all_pairs(&self, device: Option<&Queue>, cell_bytes: usize, solving: f64) -> Option<Choice> {
        let (job, nodes) = (self.job, self.job.weights.nodes());
        let (listing, tracing) = match (job.traces(), job.weights.survey.is_negative()) {
            (false, _) => (0.0, 0.0),
            (true, true) => (self.listing(), self.search(1.0) + self.walk()),
            // Few of a dense graph's edges are on shortest routes.
            (true, false) => {
                (estimate::listing(job.weights.links()), self.walk().min(estimate::walk(nodes, 32 * nodes)))
            }
        };
        // If it is forced, it is tried anyway, and then says what would fit.
        let matrices = if job.method == Method::Auto { MATRICES_IN_MEMORY } else { 0 };
        let needs = Needs {
            preparing: listing + if self.is_solved(device.is_some()) { 0.0 } else { solving },
            one_row: tracing,
            cells_a_row: (if job.partners.is_some() { nodes } else { job.targets.len() } + nodes / 4) as f64,
            shared_bytes: matrices * (nodes as u128).pow(2) * cell_bytes as u128,
            ..Needs::default()
        };
        self.choice(Way::FloydWarshall { device: device.cloned() }, needs)
    }
}
