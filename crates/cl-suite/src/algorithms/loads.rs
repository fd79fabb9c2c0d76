//! `loads/f64/NODES`: the backward sweep on the device, for the betweenness of a grid of streets with many ties and some
//! costs of zero. Options: `demand`, for loads in place of betweenness; `origins=N`, for only so many; `core=DEGREE`, to
//! leave a dense core; `wide`, for distances past 32 bits; `diamonds`, for a chain whose routes double at every third
//! node, and soon pass what a float can count.
//!
//! The network is prepared beforehand. A run is a whole query, so it is timed by the wall clock.

use std::time::{Duration, Instant};

use cl_core::{DeviceKind, Fallback, Queue};
use cl_paths::{Approach, Demand, Edge, Graph, Method, Network, Place, Query};
use cl_verify::reference::Roads;
use cl_verify::{Tolerance, compare, random};

use super::networks::{self, Found, nodes_of, origins, spread, streets};
use super::{listed, on_kernels};
use crate::Set;
use crate::operand::Audit;
use crate::problem::Result;
use crate::setup::Setup;
use crate::trial::{Algorithm, Trial, passing};

pub(super) const ALGORITHM: Algorithm = Algorithm {
    name: "loads",
    options: &["demand", "origins", "core", "wide", "diamonds"],
    cases,
    work: networks::work,
    prepare,
};

/// The reference lists every route, which only a small grid allows.
const LISTED_UP_TO: usize = 500;
/// Up to this many pairs, a larger case is held against Brandes' method. Beyond, it is held against the host's sweep.
const SEARCHED_UP_TO: usize = 1 << 24;

fn cases(set: Set, queue: &Queue) -> Vec<String> {
    let ids = match set {
        Set::Quick => listed(&["f64/400"]),
        Set::Full => [
            on_kernels(
                &["slots"],
                &["f64"],
                &["300/core=4", "300/demand/wide/origins=131", "3400/diamonds/origins=70"],
            ),
            on_kernels(&["plain"], &["f64"], &["200/demand/core=3"]),
            listed(&["f64/1", "f64/2", "f64/30000/origins=300"]),
        ]
        .concat(),
        Set::Sanitize => listed(&[
            "f64/16/core=2/origins=5/kernel=slots",
            "f64/12/demand/wide/origins=3/kernel=slots",
            "f64/12/origins=2/kernel=plain",
        ]),
        Set::Bench if queue.limits().kind != DeviceKind::Gpu => Vec::new(),
        Set::Bench => listed(&["f64/131072"]),
    };
    ids.into_iter().map(|id| format!("loads/{id}")).collect()
}

struct Loading {
    network: Network,
    edges: Vec<Edge<i64>>,
    sources: Vec<usize>,
    /// From each origin to every node.
    demand: Option<Vec<f64>>,
    is_listed: bool,
    /// The edges' loads, and then the nodes' betweenness or else the places of the demand that has no route.
    found: Found,
    approach: Approach,
}

fn prepare(setup: &Setup) -> Result<Box<dyn Trial>> {
    let (id, nodes) = (setup.id, nodes_of(setup)?);
    if id.element() != "f64" {
        return Err(id.invalid("the type must be f64"));
    }
    let (sources, has_demand) = (spread(origins(id)?, nodes), id.has("demand"));
    let bytes_a_node = 1024 + if has_demand { sources.len().saturating_mul(16) } else { 0 };
    setup.require_room::<u8>(&[nodes.saturating_mul(bytes_a_node)])?;

    let mut edges = if id.has("diamonds") { diamonds(nodes) } else { streets(setup, nodes, 0..9) };
    if id.has("wide") {
        edges.iter_mut().for_each(|edge| edge.weight <<= 28);
    }
    let network = Network::new(nodes, Graph::Edges(&edges), &networks::options(setup)?)?;
    let demand = has_demand.then(|| random::uniform(setup.seed_for(2), sources.len() * nodes, 0.0..10.0));
    let no_demand = demand.as_ref().map(|_| &[][..]);
    let (_, approach) = solve(&network, &[], no_demand, Method::Elimination, Place::Device)?;
    let is_listed = nodes <= LISTED_UP_TO && !id.has("diamonds");
    Ok(Box::new(Loading { network, edges, sources, demand, is_listed, found: Found::default(), approach }))
}

/// Every third node leads to the next such by two others.
fn diamonds(nodes: usize) -> Vec<Edge<i64>> {
    let sides = (3..nodes as u32).step_by(3).flat_map(|end| [(end - 3, end - 2, end), (end - 3, end - 1, end)]);
    sides.flat_map(|(start, side, end)| [Edge::new(start, side, 1), Edge::new(side, end, 1)]).collect()
}

fn solve(
    network: &Network,
    sources: &[usize],
    demand: Option<&[f64]>,
    method: Method,
    place: Place,
) -> Result<(Vec<f64>, Approach)> {
    let query = Query::new().with_sources(sources).with_method(method).with_place(place).with_unrouted(true);
    let Some(demand) = demand else {
        let betweenness = network.betweenness(&query)?;
        return Ok(([betweenness.edges(), betweenness.nodes()].concat(), betweenness.approach().clone()));
    };
    let loads = network.loads(Demand::Dense(demand), &query)?;
    let unrouted = loads.unrouted().iter().map(|trip| (trip.row * network.nodes() + trip.column) as f64);
    Ok((loads.edges().iter().copied().chain(unrouted).collect(), loads.approach().clone()))
}

impl Loading {
    fn by_listing_routes(&self) -> Result<Vec<f64>> {
        let (nodes, mut roads) = (self.network.nodes(), Roads::new(self.network.nodes()));
        for edge in &self.edges {
            roads.add_edge(edge.from as usize, edge.to as usize, Some(edge.weight as u128), None)?;
        }
        let Some(demand) = &self.demand else {
            let traffic = roads.betweenness(&self.sources, &Vec::from_iter(0..nodes))?;
            return Ok([traffic.forward, traffic.through].concat());
        };
        let trips = demand.iter().enumerate().map(|(at, &amount)| (self.sources[at / nodes], at % nodes, amount));
        let traffic = roads.loads(&Vec::from_iter(trips))?;
        Ok(traffic.forward.iter().copied().chain(traffic.unrouted.iter().map(|&at| at as f64)).collect())
    }
}

impl Trial for Loading {
    fn variant(&self) -> &'static str {
        self.approach.variant.unwrap_or_default()
    }

    fn fallbacks(&self) -> Vec<Fallback> {
        self.approach.fallbacks.clone()
    }

    fn operands(&mut self) -> Vec<&mut dyn Audit> {
        vec![&mut self.found]
    }

    fn run(&mut self) -> Result<Duration> {
        let started = Instant::now();
        (self.found.0, self.approach) =
            solve(&self.network, &self.sources, self.demand.as_deref(), Method::Elimination, Place::Device)?;
        Ok(started.elapsed())
    }

    fn verify(&self) -> Result<f64> {
        let is_searched = self.sources.len() * self.network.nodes() <= SEARCHED_UP_TO;
        let on_host = if is_searched { Method::Dijkstra } else { Method::Elimination };
        let expected = match self.is_listed {
            true => self.by_listing_routes()?,
            false => solve(&self.network, &self.sources, self.demand.as_deref(), on_host, Place::Host)?.0,
        };
        // A node's value is a difference, of sums as large as the number of nodes.
        let tolerance = Tolerance::relative(1e-11).with_absolute(1e-11 * self.network.nodes() as f64);
        Ok(passing(compare(&self.found.0, &expected, tolerance))?.max_absolute_error())
    }
}
