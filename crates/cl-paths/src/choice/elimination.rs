//! The ways to eliminate: the core and the sweeps may each be on the host or on a GPU.

use cl_core::DeviceKind;

use super::{Choice, Chooser, Way, fastest};
use crate::batch::WIDTH;
use crate::elimination::Size;
use crate::estimate::{self, Preparation};
use crate::family::Family;
use crate::{Method, Place, Queue};

impl<C: Family> Chooser<'_, C> {
    /// Of a graph that is not yet ordered, what it would take if that were a road network.
    pub(super) fn hoped_for_elimination(&self, device: Option<&Queue>) -> Option<Choice> {
        let (ordering, size) = estimate::hoped_for_ordering(self.job.model.nodes(), self.job.model.edges());
        match self.prepared.size() {
            Some(size) => self.elimination(size, 0.0, device),
            None => self.elimination(size, ordering + self.listing(), device),
        }
    }

    /// `ordering` is the seconds that ordering the graph has still to take.
    pub(super) fn elimination(&self, size: Size, ordering: f64, device: Option<&Queue>) -> Option<Choice> {
        let is_worth_a_look = self.method == Method::Elimination || self.is_sparse() || self.prepared.size().is_some();
        if !self.allows(Method::Elimination) || !is_worth_a_look || !self.shortcuts_fit(size) {
            return None;
        }
        let placed = |core, sweeps| Some(self.eliminating(size, ordering, core, sweeps));
        match (device.filter(|queue| self.device_suits(queue, size)), self.place) {
            (None, Place::Device) => None,
            (None, _) => placed(None, None),
            (device, Place::Device) => placed(device, device),
            (device, _) => {
                fastest([placed(None, None), placed(device, None), placed(None, device), placed(device, device)])
            }
        }
    }

    fn shortcuts_fit(&self, size: Size) -> bool {
        let (model, (lane_bytes, _)) = (self.job.model, C::lane(self.job.model));
        let arcs_fit = self.method != Method::Auto || model.machine.fits(4 * size.arcs as u128 * lane_bytes as u128);
        arcs_fit && self.matrix_fits(size.core, lane_bytes)
    }

    /// A CPU device is no faster than the host's own sweep, so it is used only if it is forced.
    fn device_suits(&self, queue: &Queue, size: Size) -> bool {
        let (_, lane_type) = C::lane(self.job.model);
        let is_wanted = self.place == Place::Device || queue.limits().kind == DeviceKind::Gpu;
        is_wanted && lane_type.is_some_and(|lane_type| self.device_takes(queue, size.core, lane_type))
    }

    /// With the devices of the core and of the sweeps; `None` is the host.
    fn eliminating(&self, size: Size, ordering: f64, core: Option<&Queue>, sweeps: Option<&Queue>) -> Choice {
        let (job, model) = (self.job, self.job.model);
        let (lane_bytes, lane_type) = C::lane(model);

        let work = self.preparation(size, lane_bytes, core);
        let driver = core.or(sweeps).map_or(0.0, |queue| estimate::driver(queue.limits()));
        let listing_steps = estimate::listing(model.nodes() + model.edges()) * if sweeps.is_some() { 4.0 } else { 0.5 };
        let preparing = ordering + work.fronts + work.core + driver + listing_steps;

        let columns = if job.predecessors { model.nodes() } else { job.targets.len() };
        let sweep = estimate::Sweep { nodes: model.nodes(), edges: model.edges(), columns, lane_bytes };
        let sums_as_it_goes = job.cell_type.is_none() && !model.survey.negative() && lane_type.is_some();
        let cells = if sums_as_it_goes { 0.0 } else { columns as f64 };
        let one_row = self.one_tree(true) + if sweeps.is_some() { sweep.rise() } else { sweep.on_host(size) };

        let way = Way::Elimination { core: core.cloned(), sweeps: sweeps.cloned(), work };
        let mut choice = self.choice(way, preparing, one_row, cells, job.sources.len().div_ceil(WIDTH));
        if let Some(queue) = sweeps {
            choice.rows += job.sources.len() as f64 * sweep.on_device(size, queue.limits(), !sums_as_it_goes);
        }
        choice
    }

    fn preparation(&self, size: Size, lane_bytes: usize, core_device: Option<&Queue>) -> Preparation {
        if self.prepared.is_eliminated() {
            return Preparation::default();
        }
        let threads = self.job.model.machine.threads;
        let core = match core_device {
            Some(queue) => estimate::dense_on_device(queue.limits(), size.core, lane_bytes, false),
            None => estimate::dense_updates(lane_bytes, (size.core as f64).powi(3)) / threads as f64,
        };
        Preparation { fronts: estimate::fronts(size, lane_bytes, threads), core }
    }
}
