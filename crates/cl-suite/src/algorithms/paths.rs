//! `paths/TYPE/NODES`: elimination's sweep on the device, for the statistics of all pairs of a grid of streets with some
//! left out. Options: `table`, for distances in place of statistics; `origins=N`, for only so many; `core=DEGREE`, to
//! leave a dense core.
//!
//! The network is prepared beforehand. A run is a whole query, so it is timed by the wall clock.

use std::time::{Duration, Instant};

use cl_core::{DeviceKind, Fallback, Queue};
use cl_paths::{Approach, Cost, Edge, Graph, Method, Network, NumberType, Place, Query, Statistics};
use cl_verify::{Shape, Tolerance, compare_shaped, reference};

use super::networks::{self, Found, nodes_of, origins, spread, streets};
use super::{listed, on_kernels};
use crate::Set;
use crate::operand::Audit;
use crate::parts;
use crate::problem::Result;
use crate::setup::Setup;
use crate::trial::{Algorithm, Trial, for_element, passing};

pub(super) const ALGORITHM: Algorithm = Algorithm {
    name: "paths",
    options: &["table", "origins", "core"],
    cases,
    work: networks::work,
    prepare: |setup| for_element!(prepare(setup): u32, f32, f64),
};

/// Up to this many pairs, every row is held against the reference. Beyond, some are, and all against the host's sweep.
const WHOLE_REFERENCE_UP_TO: usize = 1 << 22;
const SAMPLED_ROWS: usize = 8;
/// A count, a sum and a largest distance.
const FIGURES: usize = 3;

fn cases(set: Set, queue: &Queue) -> Vec<String> {
    let ids = match set {
        Set::Quick => listed(&["u32/1500/origins=300"]),
        Set::Full => [
            on_kernels(&["slots"], &["u32", "f32", "f64"], &["1400/core=6", "1400/table/origins=600/core=6"]),
            on_kernels(&["plain"], &["u32"], &["1400/core=6", "700/table"]),
            listed(&["u32/1", "u32/2/table", "f64/30000/origins=1000", "u32/30000/table/origins=257"]),
        ]
        .concat(),
        Set::Sanitize => listed(&[
            "u32/40/core=3/origins=5/kernel=slots",
            "f64/30/table/origins=3/kernel=slots",
            "f32/20/origins=2/kernel=plain",
        ]),
        Set::Bench if queue.limits().kind != DeviceKind::Gpu => Vec::new(),
        Set::Bench => listed(&["u32/262144", "f64/262144"]),
    };
    ids.into_iter().map(|id| format!("paths/{id}")).collect()
}

struct Sweep<T> {
    network: Network,
    edges: Vec<Edge<T>>,
    sources: Vec<usize>,
    is_table: bool,
    /// A row for each origin: its distances, or its statistics.
    found: Found,
    approach: Approach,
}

fn prepare<T: Cost + cl_verify::Weight>(setup: &Setup) -> Result<Box<dyn Trial>> {
    let (id, nodes) = (setup.id, nodes_of(setup)?);
    let (origins, is_table) = (origins(id)?, id.has("table"));
    let bytes_a_node = 256;
    setup.require_room::<u8>(&[
        nodes.saturating_mul(bytes_a_node + if is_table { origins.saturating_mul(8) } else { 0 })
    ])?;

    let number_type = [NumberType::U32, NumberType::F32].into_iter().find(|known| known.to_string() == id.element());
    let options = networks::options(setup)?.with_number_type(number_type.unwrap_or(NumberType::F64));
    let edges = streets(setup, nodes, T::default()..T::nearest(1000.0));
    let network = Network::new(nodes, Graph::Edges(&edges), &options)?;
    // On the host, since the core's Floyd-Warshall has cases of its own.
    network.statistics(&query(&[], Place::Host))?;
    let (_, approach) = solve(&network, &[], is_table, Place::Device)?;

    let sources = spread(origins, nodes);
    Ok(Box::new(Sweep { network, edges, sources, is_table, found: Found::default(), approach }))
}

fn query(sources: &[usize], place: Place) -> Query<'_> {
    Query::new().with_sources(sources).with_method(Method::Elimination).with_place(place)
}

fn solve(network: &Network, sources: &[usize], is_table: bool, place: Place) -> Result<(Vec<f64>, Approach)> {
    if is_table {
        let table = network.table(&query(sources, place))?;
        let approach = table.approach().clone();
        return Ok((table.into_distances(), approach));
    }
    let figures = |origin: &Statistics| {
        [origin.reachable as f64, origin.total.to_f64(), origin.longest.map_or(0.0, |longest| longest.to_f64())]
    };
    let (statistics, approach) = network.statistics(&query(sources, place))?;
    Ok((statistics.iter().flat_map(figures).collect(), approach))
}

impl<T: Cost + cl_verify::Weight> Sweep<T> {
    fn expected_row(&self, graph: &cl_verify::Graph<'_, T>, from: usize) -> Result<Vec<f64>> {
        let widened = |distance: T| if distance == T::NO_EDGE { f64::INFINITY } else { distance.as_f64() };
        let row: Vec<f64> = reference::dijkstra(graph, from)?.into_iter().map(widened).collect();
        let reached = row.iter().copied().filter(|distance| distance.is_finite());
        let figures = [reached.clone().count() as f64 - 1.0, reached.clone().sum(), reached.fold(0.0, f64::max)];
        Ok(if self.is_table { row } else { figures.to_vec() })
    }

    fn compare(&self, found: &[f64], expected: &[f64]) -> Result<f64> {
        // A route has about as many edges as the grid is wide, and each rounds once.
        let epsilon = match self.network.number_type() {
            NumberType::F32 => f32::EPSILON.into(),
            NumberType::F64 => f64::EPSILON,
            _ => 0.0,
        };
        let tolerance = Tolerance::relative(epsilon * (8 + self.network.nodes().isqrt()) as f64);
        let shape = Shape::new(&[expected.len() / self.columns(), self.columns()]);
        Ok(passing(compare_shaped(found, expected, &shape, tolerance))?.max_absolute_error())
    }

    fn columns(&self) -> usize {
        if self.is_table { self.network.nodes() } else { FIGURES }
    }
}

impl<T: Cost + cl_verify::Weight> Trial for Sweep<T> {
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
        (self.found.0, self.approach) = solve(&self.network, &self.sources, self.is_table, Place::Device)?;
        Ok(started.elapsed())
    }

    fn verify(&self) -> Result<f64> {
        let edges = self.edges.iter().map(|edge| (edge.from as usize, edge.to as usize, edge.weight));
        let (graph, rows) = (cl_verify::Graph::from_edges(self.network.nodes(), edges)?, self.sources.len());
        let mut step = 1;
        if rows * self.network.nodes() > WHOLE_REFERENCE_UP_TO {
            self.compare(&self.found.0, &solve(&self.network, &self.sources, self.is_table, Place::Host)?.0)?;
            step = rows.div_ceil(SAMPLED_ROWS);
        }
        let expected =
            parts::each(rows.div_ceil(step), &|sample| self.expected_row(&graph, self.sources[sample * step]))?;
        let found: Vec<f64> = self.found.0.chunks(self.columns()).step_by(step).flatten().copied().collect();
        self.compare(&found, &expected.concat())
    }
}
