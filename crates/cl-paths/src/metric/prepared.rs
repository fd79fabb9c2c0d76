//! A network's costs, with what the methods have prepared from them for later queries.

use std::sync::Arc;

use cl_graph::Graph;

use super::all_pairs::{self, AllPairs};
use super::counting::lengths::CountingLengths;
use super::counting::routes::ArcRoutes;
use super::counting::shortcuts::Shortcuts;
use super::hierarchy::{Hierarchy, SolveCore};
use super::lists::{self, Lists};
use super::potentials::Potentials;
use super::weights::Weights;
use crate::cache::{ByLane, Cached, Scratch};
use crate::estimate::Preparation;
use crate::length::{Exact, Lane, LaneType};
use crate::machine::Machine;
use crate::progress::Meter;
use crate::topology::shape::Topology;
use crate::{NumberType, Queue, Result};

pub(crate) struct Metric {
    pub(crate) weights: Weights,
    pub(crate) machine: Arc<Machine>,
    pub(crate) scratch: Scratch,
    potentials: Cached<Potentials>,
    lists: ByLane,
    hierarchies: ByLane,
    /// Those of the host, and of the device.
    all_pairs: [ByLane; 2],
    counting_lengths: Cached<CountingLengths>,
    pub(crate) shortcuts: Cached<Shortcuts>,
    pub(crate) arc_routes: Cached<ArcRoutes>,
}

impl Metric {
    pub(crate) fn new(
        graph: Graph,
        core_degree: Option<usize>,
        forced_type: Option<NumberType>,
        machine: Arc<Machine>,
    ) -> Result<Self> {
        let topology = Arc::new(Topology::new(&graph, core_degree)?);
        Ok(Self::of(Weights::new(graph, topology, forced_type, &machine)?, machine))
    }

    fn of(weights: Weights, machine: Arc<Machine>) -> Self {
        let (scratch, potentials, lists, hierarchies, all_pairs) = Default::default();
        let (counting_lengths, shortcuts, arc_routes) = Default::default();
        Self {
            weights,
            machine,
            scratch,
            potentials,
            lists,
            hierarchies,
            all_pairs,
            counting_lengths,
            shortcuts,
            arc_routes,
        }
    }

    /// `graph` has this one's edges.
    pub(crate) fn with_costs(&self, graph: Graph) -> Result<Self> {
        let Weights { topology, forced_type, .. } = &self.weights;
        if topology.steps.is_none() {
            // A matrix's topology is its open cells.
            return Self::new(graph, topology.core_degree, *forced_type, self.machine.clone());
        }
        Ok(Self::of(Weights::new(graph, topology.clone(), *forced_type, &self.machine)?, self.machine.clone()))
    }

    pub(crate) fn reversed(&self) -> Result<Self> {
        let Weights { graph, topology, forced_type, .. } = &self.weights;
        Self::new(graph.reversed()?, topology.core_degree, *forced_type, self.machine.clone())
    }

    /// `None` where no cost is negative. A negative cycle is an error.
    pub(crate) fn potentials(&self, meter: &Meter<'_>) -> Result<Option<&Potentials>> {
        let find = || self.potentials.get_or_make(|| Potentials::find(&self.weights, meter));
        self.weights.survey.is_negative().then(find).transpose()
    }

    pub(crate) fn has_lists(&self, exact: LaneType) -> bool {
        self.lists.has(exact)
    }

    pub(crate) fn lists<C: Exact>(&self) -> Result<&Lists<C>> {
        self.lists.get_or_make(C::LANE, || {
            self.machine.require(lists::bytes(&self.weights, C::LANE), |_| {
                (format!("a list of {} edges", self.weights.links()), "Floyd-Warshall needs no such list".to_owned())
            })?;
            // Its callers have had the potentials found, with a chance to cancel.
            Lists::new(&self.weights, self.potentials(&Meter::new(None))?)
        })
    }

    pub(crate) fn counting_lengths(&self) -> Result<&CountingLengths> {
        self.counting_lengths.get_or_make(|| {
            self.weights.refuse_negative_costs("counting shortest routes")?;
            self.machine.require(lists::bytes(&self.weights, LaneType::Wide), |_| {
                (format!("a list of {} edges", self.weights.links()), "use a smaller graph".to_owned())
            })?;
            CountingLengths::new(&self.weights)
        })
    }

    pub(crate) fn has_hierarchy(&self, lane: LaneType) -> bool {
        self.hierarchies.has(lane)
    }

    /// The graph must be ordered. Without `solve_core`, the host does that.
    pub(crate) fn hierarchy<L: Lane>(
        &self,
        work: &Preparation,
        solve_core: Option<SolveCore<'_, L>>,
        meter: &Meter<'_>,
    ) -> Result<&Hierarchy<L>> {
        self.hierarchies.get_or_make(L::LANE, || {
            let forest = self.weights.topology.forest().expect("elimination is chosen only for an ordered graph");
            Hierarchy::new(forest, self.lists()?, work, solve_core, &self.machine, meter)
        })
    }

    pub(crate) fn has_all_pairs(&self, exact: LaneType, on_device: bool) -> bool {
        self.all_pairs[usize::from(on_device)].has(exact)
    }

    /// `L` is the lane in which the host solves it, if no device does.
    pub(crate) fn all_pairs<L: Lane>(&self, device: Option<&Queue>, meter: &Meter<'_>) -> Result<&AllPairs<L::Exact>> {
        let (weights, machine) = (&self.weights, &*self.machine);
        self.all_pairs[usize::from(device.is_some())].get_or_make(L::Exact::LANE, || {
            // Rounded sums cannot judge a cycle, and the matrix has none through an ends-only node.
            if !weights.units.is_exact || !weights.topology.ends_only.is_empty() {
                self.potentials(meter)?;
            }
            let solved = match device {
                Some(queue) => all_pairs::solve_on_device(weights, queue, machine, meter)?,
                None => all_pairs::solve_on_host::<L>(weights, None, machine, meter)?,
            };
            // Either there is a negative cycle, which the potentials name, or only rounding has made one.
            let reweighted = || all_pairs::solve_on_host::<L>(weights, self.potentials(meter)?, machine, meter);
            Ok(solved.map_or_else(reweighted, |solved| Ok(Some(solved)))?.expect("no length is negative"))
        })
    }
}
