//! The ways to solve all pairs at once: on the host, or on a device with or without its routes.

use super::{Choice, Chooser, Way, fastest};
use crate::family::Family;
use crate::{Method, Place, Queue, estimate};

impl<C: Family> Chooser<'_, C> {
    /// `None` too if it cannot take less than `rival` seconds.
    pub(super) fn floyd_warshall(&self, device: Option<&Queue>, rival: f64) -> Option<Choice> {
        // A closer look takes a pass over the graph, to find its number type.
        let is_hopeless = self.in_the_narrowest_type(device) > rival && !self.prepared.has_all_pairs();
        if !self.allows(Method::FloydWarshall) || is_hopeless {
            return None;
        }
        // What a device has already solved costs nothing more, however small the job.
        let is_solved_there = self.place != Place::Host && self.prepared.all_pairs(true, false).is_some();
        let device = match device {
            None if is_solved_there => self.job.model.machine.queue().ok(),
            device => device.cloned(),
        };
        let on_device = |routes| self.all_pairs_on_device(device.as_ref()?, routes);
        let with_routes = if self.job.predecessors { on_device(true) } else { None };
        fastest([self.all_pairs_on_host(), on_device(false), with_routes])
    }

    /// The seconds of the solve, at best.
    fn in_the_narrowest_type(&self, device: Option<&Queue>) -> f64 {
        let (model, bytes) = (self.job.model, size_of::<u16>());
        let on_host = estimate::dense_updates(bytes, (model.nodes() as f64).powi(3)) / model.machine.threads as f64;
        let on_device = device.map(|queue| estimate::dense_on_device(queue.limits(), model.nodes(), bytes, false));
        on_host.min(on_device.unwrap_or(f64::INFINITY))
    }

    fn all_pairs_on_host(&self) -> Option<Choice> {
        let model = self.job.model;
        let (nodes, bytes) = (model.nodes() as f64, C::dense_bytes(model));
        if self.place == Place::Device || !self.matrix_fits(model.nodes(), bytes) {
            return None;
        }
        let work = estimate::dense_updates(bytes, nodes.powi(3)) + estimate::cells(nodes.powi(2));
        Some(self.all_pairs(None, false, work / model.machine.threads_for(work / 4.0) as f64))
    }

    fn all_pairs_on_device(&self, queue: &Queue, routes: bool) -> Option<Choice> {
        let model = self.job.model;
        if model.has_seconds() {
            return None;
        }
        let (nodes, number_type) = (model.nodes(), model.number_type());
        let cell_bytes = number_type.bytes() + if routes { size_of::<u32>() } else { 0 };
        if !self.device_takes(queue, nodes, number_type) || !self.matrix_fits(nodes, cell_bytes) {
            return None;
        }
        let solving = estimate::dense_on_device(queue.limits(), nodes, number_type.bytes(), routes);
        Some(self.all_pairs(Some(queue), routes, estimate::driver(queue.limits()) + solving))
    }

    /// A solve that takes `solving` seconds unless it is kept, and then reading the job's rows from it.
    fn all_pairs(&self, device: Option<&Queue>, routes: bool, solving: f64) -> Choice {
        let (job, model) = (self.job, self.job.model);
        let is_solved = self.prepared.all_pairs(device.is_some(), routes).is_some();
        let listing = if job.predecessors && !routes { self.listing() } else { 0.0 };
        let preparing = listing + if is_solved { 0.0 } else { solving };
        let one_row = if routes { 0.0 } else { self.one_tree(!model.survey.negative()) };
        let cells = (job.targets.len() + model.nodes() / 4) as f64;
        self.choice(
            Way::FloydWarshall { device: device.cloned(), routes },
            preparing,
            one_row,
            cells,
            job.sources.len(),
        )
    }
}
