//! The ways to eliminate: the core and the sweeps may each be on the host or on a GPU.

use cl_core::DeviceKind;

use super::planner::{Needs, Planner};
use super::way::{Choice, Way, fastest};
use crate::estimate::{self, Preparation, Size};
use crate::length::LaneType;
use crate::methods::batch::WIDTH;
use crate::methods::job::Wants;
use crate::metric::fronts;
use crate::topology::forest::Forest;
use crate::{Method, NumberType, Place, Queue};

/// What a forest, a hierarchy and a sweep's plan take for each node, beside their arcs.
const BYTES_A_NODE: usize = 100;
/// The core is copied on its way to a device.
const CORES_IN_MEMORY: u128 = 3;

impl Planner<'_> {
    /// Of a graph that is not yet ordered, what it would take if that were a road network.
    pub(super) fn hoped_for_elimination(&self, device: Option<&Queue>) -> Option<Choice> {
        if let Some(forest) = self.remembered_forest() {
            return self.elimination(forest, device);
        }
        if self.job.method != Method::Elimination && !self.is_sparse() {
            return None;
        }
        let (ordering, size) = estimate::hoped_for_ordering(self.job.weights.nodes(), self.job.weights.links());
        self.placed(size, 0, device)
            .map(|choice| Choice { preparing: choice.preparing + ordering + self.listing(), ..choice })
    }

    pub(super) fn remembered_forest(&self) -> Option<&Forest> {
        self.job.weights.topology.forest().filter(|_| self.remembers)
    }

    pub(super) fn elimination(&self, forest: &Forest, device: Option<&Queue>) -> Option<Choice> {
        let arc_bytes = fronts::bytes(forest.size, self.job.lane().bytes());
        self.placed(forest.size, arc_bytes, device)
    }

    fn placed(&self, size: Size, arc_bytes: u128, device: Option<&Queue>) -> Option<Choice> {
        if !self.allows(Method::Elimination) {
            return None;
        }
        // Pairs have no sweeps.
        let placed = |core, sweeps: Option<&Queue>| {
            self.eliminating(size, arc_bytes, core, sweeps.filter(|_| self.job.wants != Wants::Pairs))
        };
        match (device.filter(|queue| self.device_suits(queue, size)), self.place) {
            (None, Place::Device) => None,
            (None, _) => placed(None, None),
            (device, Place::Device) => placed(device, device),
            (device, _) => {
                fastest([placed(None, None), placed(device, None), placed(None, device), placed(device, device)])
            }
        }
    }

    /// A CPU device is no faster than the host's own sweep, so it is used only if it is forced.
    fn device_suits(&self, queue: &Queue, size: Size) -> bool {
        let lane_type = match self.job.lane() {
            LaneType::U32 => NumberType::U32,
            LaneType::F32 => NumberType::F32,
            LaneType::F64 => NumberType::F64,
            _ => return false,
        };
        let is_wanted = self.place == Place::Device || queue.limits().kind == DeviceKind::Gpu;
        is_wanted && self.device_takes(queue, size.core, lane_type)
    }

    /// With the devices of the core and of the sweeps; `None` is the host.
    fn eliminating(&self, size: Size, arc_bytes: u128, core: Option<&Queue>, sweeps: Option<&Queue>) -> Option<Choice> {
        let (job, lane_bytes) = (self.job, self.job.lane().bytes());
        let (nodes, edges) = (job.weights.nodes(), job.weights.links());
        let work = self.preparation(size, core);
        let driver = core.or(sweeps).map_or(0.0, |queue| estimate::driver(queue.limits()));
        let cores = if core.is_some() { CORES_IN_MEMORY } else { 1 };
        let core_bytes = cores * (size.core as u128).pow(2) * lane_bytes as u128;
        let mut needs = Needs {
            preparing: work.fronts + work.core + driver,
            shared_bytes: self.list_bytes(true) + self.node_bytes(BYTES_A_NODE) + arc_bytes + core_bytes,
            bytes_a_thread: self.node_bytes(8 + lane_bytes),
            ..Needs::default()
        };

        let columns = if job.traces() { nodes } else { job.targets.len() };
        let sweep = estimate::Sweep { nodes, edges, columns, lane_bytes };
        let sums_as_it_goes = job.wants == Wants::Sums && !job.weights.survey.is_negative() && job.lane().is_plain();
        if let Some(partners) = &job.partners {
            needs.one_row = sweep.pair(size, job.traces()) * partners.edges() as f64 / job.sources.len().max(1) as f64;
        } else {
            needs.preparing += estimate::listing(nodes + edges) * if sweeps.is_some() { 4.0 } else { 0.5 };
            needs.one_row = self.walk() + if sweeps.is_some() { sweep.rise() } else { sweep.on_host(size) };
            let held = if sums_as_it_goes { 0 } else { columns };
            (needs.cells_a_row, needs.batch) = (held as f64, WIDTH);
            needs.bytes_a_thread += ((held + size.core) * WIDTH * lane_bytes) as u128;
            needs.bytes_a_thread += self.node_bytes(if job.traces() { 64 } else { 0 });
        }

        let mut choice = self.choice(Way::Elimination { core: core.cloned(), sweeps: sweeps.cloned(), work }, needs)?;
        if let Some(queue) = sweeps {
            choice.rows += job.sources.len() as f64 * sweep.on_device(size, queue.limits(), !sums_as_it_goes);
        }
        Some(choice)
    }

    fn preparation(&self, size: Size, core_device: Option<&Queue>) -> Preparation {
        let lane = self.job.lane();
        if self.remembers && self.job.metric.has_hierarchy(lane) {
            return Preparation::default();
        }
        let core = match core_device {
            Some(queue) => estimate::dense_on_device(queue.limits(), size.core, lane.bytes()),
            None => estimate::dense_updates(lane.bytes(), (size.core as f64).powi(3)) / self.threads as f64,
        };
        Preparation { fronts: estimate::fronts(size, lane.bytes(), self.threads), core }
    }
}
