//! The ways to search: from the origins, from the destinations, and from a batch of origins at once.

use super::planner::{Needs, Planner};
use super::way::{Choice, Way, fastest};
use crate::length::LaneType;
use crate::methods::batch::WIDTH;
use crate::methods::job::Wants;
use crate::{Method, Place, estimate};

impl Planner<'_> {
    pub(super) fn dijkstra(&self) -> Option<Choice> {
        if !self.allows(Method::Dijkstra) || self.place == Place::Device {
            return None;
        }
        fastest([self.forward(), self.backward(), self.together(), self.nearby()])
    }

    /// What searches need that settle this share of the nodes.
    fn searching(&self, share: f64) -> Needs {
        let columns = self.job.targets.len() as f64;
        let cells_a_row = match self.job.wants {
            Wants::Cells => columns,
            Wants::InReach | Wants::Sums => columns * share,
            Wants::Pairs => 0.0,
        };
        let (shared_bytes, bytes_a_thread) = (self.list_bytes(false), self.search_bytes());
        Needs { preparing: self.listing(), cells_a_row, shared_bytes, bytes_a_thread, ..Needs::default() }
    }

    fn forward(&self) -> Option<Choice> {
        let one_row = self.search(self.sample.share) + self.sample.share * self.walk();
        self.choice(Way::Forward, Needs { one_row, ..self.searching(self.sample.share) })
    }

    /// It finds every column before the first row, and holds what is in reach.
    fn backward(&self) -> Option<Choice> {
        let (job, share) = (self.job, self.backward_share);
        let (columns, is_held) = (job.targets.len(), job.wants != Wants::Pairs);
        let cells = if is_held { job.sources.len().min(job.weights.nodes()) as f64 * columns as f64 } else { 0.0 };
        if !self.may_search_backward() || cells > f64::from(u32::MAX) {
            return None;
        }
        let searching = self.search(share) * columns as f64;
        let preparing = 2.0 * estimate::listing(job.weights.links())
            + searching / self.threads.min(columns).max(1) as f64
            + 4.0 * estimate::cells(cells * share);
        // Twice over while they are sorted, and a sample may have seen too few.
        let held = cells * (4.0 * share).min(1.0) * (3 * job.exact_lane().bytes() + 4) as f64;
        let shared_bytes = self.list_bytes(true) + if is_held { held as u128 } else { job.weights.bytes() };
        let needs = Needs { preparing, shared_bytes, ..self.searching(share) };
        let threads = job.metric.machine.threads_for(searching).min(columns);
        let threads = job.threads_with_room(threads, shared_bytes, needs.bytes_a_thread);
        self.choice(Way::Backward, needs).map(|choice| Choice { threads: choice.threads.max(threads), ..choice })
    }

    fn together(&self) -> Option<Choice> {
        let (weights, passes) = (self.job.weights, self.sample.passes.filter(|_| self.may_batch())?);
        let one_row = estimate::together(weights.nodes(), weights.links(), passes, self.lane_bytes()) + self.walk();
        let bytes_a_thread = self.node_bytes(WIDTH * self.lane_bytes() + if self.job.traces() { 64 } else { 0 });
        self.choice(Way::Together, Needs { one_row, batch: WIDTH, bytes_a_thread, ..self.searching(1.0) })
    }

    fn nearby(&self) -> Option<Choice> {
        let (nodes, region) = (self.job.weights.nodes() as f64, self.region_nodes?);
        let one_row = self.search(region / nodes) + estimate::region(region, self.job.weights.links() as f64 / nodes);
        let needs = self.searching(self.sample.share);
        let vectors = (4.0 * region * WIDTH as f64).min(nodes) as u128 * (WIDTH * self.lane_bytes() + 128) as u128;
        let bytes_a_thread = needs.bytes_a_thread + self.node_bytes(4) + vectors;
        let shared_bytes = needs.shared_bytes + self.node_bytes(8);
        self.choice(Way::Nearby, Needs { one_row, batch: WIDTH, shared_bytes, bytes_a_thread, ..needs })
    }

    /// Never that of `f32`, which would not have the bits of a search.
    fn lane_bytes(&self) -> usize {
        if self.job.lane() == LaneType::U32 { size_of::<u32>() } else { size_of::<f64>() }
    }
}
