//! How long each kind of work takes, from counts alone, so that the same query always gets the same method.
//!
//! Times are seconds on one core of a recent server with AVX2, unless a device is named. Only their ratios matter, and
//! they need only be right within a factor of two.

use cl_core::{DeviceKind, Limits};

const NANOSECOND: f64 = 1e-9;

/// Drivers are not even listed for a job that the host does in less than this.
pub(crate) const WORTH_A_DRIVER: f64 = 0.5;

/// The threads that a job with rounded sums is planned for.
pub(crate) const PLANNED_THREADS: usize = 4;

/// [`WORTH_A_DRIVER`] for such a job. A machine with a GPU usually has at least twice as many cores as it is planned for.
pub(crate) const WORTH_A_DRIVER_AS_PLANNED: f64 = 2.0 * WORTH_A_DRIVER;

/// The two parts of elimination after its ordering, as wall time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Preparation {
    pub(crate) fronts: f64,
    pub(crate) core: f64,
}

/// The size of an elimination.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub(crate) nodes: usize,
    pub(crate) core: usize,
    pub(crate) arcs: usize,
    pub(crate) longest_front: usize,
    /// The steps of all fronts.
    pub(crate) work: f64,
}

/// What a job's searches are like.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    /// The share of the nodes that one settles.
    pub(crate) share: f64,
    /// The nodes that wait in its heap.
    pub(crate) frontier: f64,
    /// The passes that a batch of them would take together, where that may pay.
    pub(crate) passes: Option<usize>,
}

impl Sample {
    /// That of a connected road network.
    pub(crate) fn typical(nodes: usize) -> Self {
        Self { share: 1.0, frontier: (nodes as f64).sqrt(), passes: None }
    }
}

/// The threads that are worth starting for this much of one thread's work. Starting one takes about a third of its least.
pub(crate) fn threads_worth(seconds: f64) -> usize {
    const LEAST_WORK_A_THREAD: f64 = 150e-6;
    (seconds / LEAST_WORK_A_THREAD) as usize
}

/// Listing a graph's edges.
pub(crate) fn listing(edges: usize) -> f64 {
    edges as f64 * 6.0 * NANOSECOND
}

/// One search of Dijkstra's. A large frontier costs more steps in the heap, and misses the cache too.
pub(crate) fn search(nodes: usize, edges: usize, sample: Sample) -> f64 {
    let misses = if nodes > 50_000 && sample.frontier > 4000.0 { 2.0 } else { 1.0 };
    let settling = 12.0 + 8.0 * (1.0 + sample.frontier).log2();
    sample.share * (nodes as f64 * settling * misses + edges as f64 * edge_cost(nodes, edges)) * NANOSECOND
}

/// In nanoseconds. Long lists of edges are read at the pace of a loop, and short ones at that of a missed branch.
fn edge_cost(nodes: usize, edges: usize) -> f64 {
    1.0 + 3.0 / (1.0 + edges as f64 / (50 * nodes.max(1)) as f64)
}

/// One origin's part of a batch of searches that go together. The late passes change few nodes.
pub(crate) fn together(nodes: usize, edges: usize, passes: usize, lane_bytes: usize) -> f64 {
    let misses = if nodes * lane_bytes > 1 << 19 { 2.0 } else { 1.0 };
    passes as f64 * (0.25 * nodes as f64 + 0.04 * misses * (edges * lane_bytes) as f64) * NANOSECOND
}

/// Copying the region of a batch of neighbours, passing over it, and turning it into rows.
pub(crate) fn region(nodes: f64, edges_a_node: f64) -> f64 {
    nodes * (60.0 + 25.0 * edges_a_node) * NANOSECOND
}

/// Finding one row's predecessors from its lengths.
pub(crate) fn walk(nodes: usize, edges: usize) -> f64 {
    (8.0 * nodes as f64 + 1.5 * edges as f64) * NANOSECOND
}

/// Storing or summing the cells of a table, most of which is the first touch of its memory.
pub(crate) fn cells(count: f64) -> f64 {
    count * 2.0 * NANOSECOND
}

/// An ordering that has taken `groups` and read `entries` of its lists.
pub(crate) fn ordering(nodes: usize, groups: usize, entries: u64) -> f64 {
    (80.0 * nodes as f64 + 280.0 * groups as f64 + 5.0 * entries as f64) * NANOSECOND
}

/// A dissection whose pieces have had these many entries in their lists.
pub(crate) fn dissection(entries: u64) -> f64 {
    entries as f64 * 15.0 * NANOSECOND
}

/// The ordering of a graph that is like a road network, and the size that it would find.
pub(crate) fn hoped_for_ordering(nodes: usize, edges: usize) -> (f64, Size) {
    let size = Size { nodes, arcs: 3 * edges, work: 300.0 * nodes as f64 + 50.0 * edges as f64, ..Size::default() };
    (ordering(nodes, nodes, 12 * edges as u64) + 2.0 * listing(edges), size)
}

/// Both passes over the fronts, as wall time. The top of the forest and the listing of arcs get one thread.
pub(crate) fn fronts(size: Size, lane_bytes: usize, threads: usize) -> f64 {
    let alone = size.work * (1.1 + lane_bytes as f64 / 16.0) * NANOSECOND;
    alone * (0.4 + 0.6 / threads as f64)
}

/// Add-and-min updates of the host's Floyd-Warshall.
pub(crate) fn dense_updates(lane_bytes: usize, updates: f64) -> f64 {
    let unvectorised = if lane_bytes > size_of::<f64>() { 6.0 } else { 1.0 };
    updates * lane_bytes as f64 * unvectorised * 0.014 * NANOSECOND
}

/// What a sweep covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub(crate) nodes: usize,
    pub(crate) edges: usize,
    pub(crate) columns: usize,
    pub(crate) lane_bytes: usize,
}

impl Sweep {
    /// The nodes that the columns depend on, and their arcs after pruning.
    fn steps_and_arcs(&self, size: Size) -> (f64, f64) {
        steps_and_arcs(self.nodes, size.arcs.min(2 * self.edges), self.columns)
    }

    /// How many nodes of the core an origin enters it at.
    fn entries(size: Size) -> f64 {
        (size.core as f64).sqrt().min(30.0)
    }

    /// Rising from one origin.
    pub(crate) fn rise(&self) -> f64 {
        (200.0 + 2.0 * (self.nodes as f64).sqrt()) * NANOSECOND
    }

    /// One pair: a rise from each end, which few others share, and for a route the lengths beside it.
    pub(crate) fn pair(&self, size: Size, routes: bool) -> f64 {
        let crossing = Self::entries(size).powi(2) * 3.0 * NANOSECOND;
        crossing + self.rise() * if routes { 150.0 } else { 5.0 }
    }

    /// One origin on the host.
    pub(crate) fn on_host(&self, size: Size) -> f64 {
        let (steps, arcs) = self.steps_and_arcs(size);
        let in_vectors = (steps + arcs + Self::entries(size) * size.core as f64) * 2.5;
        self.rise() + (0.25 * steps + size.core as f64) * NANOSECOND + dense_updates(self.lane_bytes, in_vectors)
    }

    /// One origin on a GPU, without the rise. A table's cells cross the link and are copied again.
    pub(crate) fn on_device(&self, size: Size, limits: &Limits, downloads: bool) -> f64 {
        let (steps, arcs) = self.steps_and_arcs(size);
        let lane_moves = steps + arcs + Self::entries(size) * size.core as f64;
        let link = if downloads { (self.columns * self.lane_bytes) as f64 * 0.1 } else { 0.0 };
        (lane_moves * self.lane_bytes as f64 * 0.015 / gpu_units(limits) + link) * NANOSECOND
    }
}

/// Of a hierarchy's nodes and arcs, those that this many destinations depend on.
fn steps_and_arcs(nodes: usize, arcs: usize, destinations: usize) -> (f64, f64) {
    let nodes = nodes.max(1) as f64;
    let steps = (4.0 * destinations as f64 + 10.0 * nodes.sqrt()).min(nodes);
    (steps, arcs as f64 * (steps / nodes).powf(0.75))
}

/// One origin of Brandes' method. Where all edges cost the same, it searches `by_levels`, with no heap.
pub(crate) fn brandes(nodes: usize, edges: usize, sample: Sample, by_levels: bool) -> f64 {
    let searching = if by_levels { 0.0 } else { search(nodes, edges, sample) };
    searching + 3.0 * sample.share * walk(nodes, edges)
}

/// A pass over a hierarchy's arcs, and over the pairs of them that meet at a lower node.
pub(crate) fn unpacking(arcs: usize, pairs: f64) -> f64 {
    (20.0 * arcs as f64 + 2.5 * pairs) * NANOSECOND
}

/// What a backward sweep covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loading {
    pub(crate) nodes: usize,
    /// Those that lead down.
    pub(crate) arcs: usize,
    pub(crate) goals: usize,
}

impl Loading {
    /// The moves out and back for one origin: on the way up, and on the tour.
    fn moves(&self) -> f64 {
        let [(_, rise), (steps, arcs)] = [0, self.goals].map(|goals| steps_and_arcs(self.nodes, self.arcs, goals));
        2.0 * (rise + arcs) + steps
    }

    /// One origin on the host.
    pub(crate) fn on_host(&self) -> f64 {
        self.moves() * 0.5 * NANOSECOND
    }

    /// All origins on a device. Each takes its moves in turn, however few origins there are.
    pub(crate) fn on_device(&self, origins: usize, limits: &Limits, uploads_demand: bool) -> f64 {
        const DEMAND_A_BATCH: f64 = (1 << 25) as f64;
        let demand = if uploads_demand { origins as f64 * self.goals as f64 } else { 0.0 };
        let batches = (demand / DEMAND_A_BATCH).ceil().max(1.0);
        let a_move = (220.0 * batches + origins as f64 * 0.3 / gpu_units(limits)) * NANOSECOND;
        driver(limits) + listing(12 * self.arcs) + self.moves() * a_move + 4.0 * cells(demand)
    }
}

/// Starting a device's driver, and loading kernels that are already in its cache.
pub(crate) fn driver(limits: &Limits) -> f64 {
    if limits.kind == DeviceKind::Cpu { 0.1 } else { 0.4 }
}

/// Floyd-Warshall on a device, transfers included.
pub(crate) fn dense_on_device(limits: &Limits, nodes: usize, bytes: usize) -> f64 {
    let cells = (nodes as f64).powi(2);
    let updates = cells * nodes as f64;
    let solve = match limits.kind {
        DeviceKind::Cpu => dense_updates(bytes, updates) / limits.compute_units as f64,
        _ => updates * if bytes == 8 { 0.03 } else { 0.0022 * bytes as f64 } / gpu_units(limits) * NANOSECOND,
    };
    solve + cells * bytes as f64 * 0.2 * NANOSECOND
}

/// A GPU's size, in multiprocessors of an H100. An integrated GPU's compute units are far smaller.
fn gpu_units(limits: &Limits) -> f64 {
    limits.compute_units as f64 / if limits.shares_host_memory { 10.0 } else { 1.0 }
}
