//! The three ways to search: from the origins, from the destinations, and from a batch of origins at once.

use super::{Choice, Chooser, Way, fastest};
use crate::batch::WIDTH;
use crate::dijkstra::Sample;
use crate::family::Family;
use crate::{Method, Place, estimate, reduced};

impl<C: Family> Chooser<'_, C> {
    pub(super) fn dijkstra(&self) -> Option<Choice> {
        let model = self.job.model;
        let list_fits = self.method != Method::Auto || model.machine.fits(2 * reduced::bytes::<C>(model));
        if !self.allows(Method::Dijkstra) || self.place == Place::Device || !list_fits {
            return None;
        }
        fastest([Some(self.forward()), self.backward(), self.together()])
    }

    fn forward(&self) -> Choice {
        let job = self.job;
        // Statistics touch only what a search reached.
        let cells = job.targets.len() as f64 * if job.cell_type.is_none() { self.sample.share } else { 1.0 };
        self.choice(Way::Forward, self.listing(), self.one_search(), cells, job.sources.len())
    }

    /// It finds every column before the first row, and holds them.
    fn backward(&self) -> Option<Choice> {
        let (job, model) = (self.job, self.job.model);
        let (rows, columns) = (job.sources.len(), job.targets.len());
        let held = rows.min(model.nodes()) as u128 * columns as u128 * size_of::<C>() as u128;
        if job.predecessors || 2 * columns >= rows || !model.machine.fits(4 * held) {
            return None;
        }
        let one_search = estimate::search(model.nodes(), model.edges(), Sample { share: 1.0, ..self.sample });
        let searching = one_search * columns.div_ceil(model.machine.threads) as f64;
        let preparing = 2.0 * estimate::listing(model.edges()) + searching;
        Some(self.choice(Way::Backward, preparing, 0.0, 4.0 * columns as f64, rows))
    }

    fn together(&self) -> Option<Choice> {
        let (job, model) = (self.job, self.job.model);
        let (passes, lane_bytes) = (self.sample.passes?, C::together_bytes(model)?);
        let one_row = estimate::together(model.nodes(), model.edges(), passes, lane_bytes) + self.one_tree(true);
        Some(self.choice(Way::Together, 0.0, one_row, job.targets.len() as f64, job.sources.len().div_ceil(WIDTH)))
    }
}
