//! `apsp/TYPE/NODES`, on a complete graph with weights in [1, 200). Signed integers are shifted by node potentials,
//! which gives negative edges and no negative cycle. Options: `routes`; `classic`, for weights in [0, 200);
//! `graph=KIND`, for another [`Kind`] of graph.

use std::time::Duration;

use cl_core::host::each_on_pool;
use cl_core::{DeviceKind, Fallback, Queue};
use cl_floyd_warshall::{self as apsp, Plan, Spec};
use cl_verify::{Graph, Shape, Tolerance, compare, compare_shaped, paths, random, reference};

use super::{listed, on_kernels};
use crate::operand::{Audit, Operand};
use crate::parts;
use crate::problem::{Problem, Result};
use crate::setup::Setup;
use crate::trial::{Algorithm, Trial, for_element, passing};
use crate::{Set, Work};

pub(super) const ALGORITHM: Algorithm = Algorithm {
    name: "apsp",
    options: &["routes", "classic", "graph"],
    cases,
    work: |id| Work::Updates((id.shape()[0] as f64).powi(3)),
    prepare: |setup| for_element!(prepare(setup): u16, u32, i32, i64, f32, f64),
};

const TYPES: [&str; 6] = ["u16", "u32", "i32", "i64", "f32", "f64"];
/// Larger graphs are checked by sampled rows, since the whole reference takes n³ steps on one core.
const WHOLE_REFERENCE_UP_TO: usize = 700;
/// The rows of the smallest tile, of which one is sampled.
const BAND: usize = 32;
/// Rows that are searched with every edge.
const ROWS_ON_ALL_EDGES: usize = 4;
const ROWS_OF_ROUTES: usize = 1024;

fn cases(set: Set, queue: &Queue) -> Vec<String> {
    let mut kernels = Plan::<u32>::variants(queue, &Spec::new(1));
    kernels.retain(|&kernel| kernel != "plain");
    let on_every_kernel = |types: &[&str], shapes: &[&str]| on_kernels(&kernels, types, shapes);
    let on_types = |types: &[&str], shape| types.iter().map(|element| format!("{element}/{shape}")).collect();
    let ids = match set {
        Set::Quick => listed(&[
            "u32/256/routes/classic",
            "u32/1/routes",
            "u32/129/routes/graph=ties/offset=1",
            "u32/333/routes/graph=sparse",
        ]),
        Set::Full => [
            on_every_kernel(
                &TYPES,
                &["129/routes/offset=1", "150/routes/graph=sparse", "140/routes/graph=ties", "135/routes/graph=large"],
            ),
            on_every_kernel(&["u32", "f64"], &["0", "2/routes", "31", "32", "33", "63", "64", "65", "127", "128"]),
            on_every_kernel(&["u32", "f32"], &["255", "256", "257/offset=3", "300/routes/graph=euclidean"]),
            // It has no tile edges to try. Other types get it unforced on a GPU, since their graphs are tiny.
            on_kernels(&["plain"], &["i32", "f32"], &["0", "70/routes/graph=ties/offset=1", "70/routes/graph=large"]),
            on_types(&TYPES, "7/routes/graph=sparse"),
            listed(&["u32/200/host/offset=1", "u32/1100/routes/graph=sparse"]),
        ]
        .concat(),
        // The narrowest tiles keep several rounds affordable, and their source is that of the wide ones.
        Set::Sanitize => listed(&[
            "i64/35/routes/graph=sparse/offset=1/kernel=small-tiles",
            "f64/7/routes/graph=large/kernel=small-tiles",
            "u16/9/routes/kernel=small-tiles",
            "i64/5/routes/graph=ties/kernel=tiles",
            "i32/66/routes/graph=sparse/offset=1/kernel=vectors",
            "f32/7/routes/graph=large/kernel=vectors",
            "i32/9/routes/graph=ties/offset=1/kernel=plain",
        ]),
        Set::Bench if queue.limits().kind != DeviceKind::Gpu => listed(&["u32/2048", "f32/2048", "u32/2048/routes"]),
        Set::Bench => listed(&[
            "u32/2048",
            "u32/8192",
            "u32/16384",
            "u32/16384/host",
            "f32/16384",
            "i32/8192",
            "u16/16384",
            "u32/8192/routes",
            "f32/8192/routes",
            "f64/8192",
        ]),
    };
    ids.into_iter().map(|id| format!("apsp/{id}")).collect()
}

trait Weight: apsp::Weight + cl_verify::Weight {}

impl<T: apsp::Weight + cl_verify::Weight> Weight for T {}

#[derive(Clone, Copy)]
enum Kind {
    Complete,
    /// About three edges a node, so that some pairs are unreachable.
    Sparse,
    /// Sparse with weights of 0 and 1, so that routes tie and cycles cost nothing.
    Ties,
    /// Distances between points in a plane, so that most edges are shortest paths.
    Euclidean,
    /// Complete with weights up to the type's limit, so that detours overflow.
    Large,
}

fn weights<T: Weight>(setup: &Setup, nodes: usize) -> Result<Vec<T>> {
    let kind = match setup.id.text_of("graph") {
        None => Kind::Complete,
        Some("sparse") => Kind::Sparse,
        Some("ties") => Kind::Ties,
        Some("euclidean") => Kind::Euclidean,
        Some("large") => Kind::Large,
        Some(_) => return Err(setup.id.invalid("the graph must be one of sparse, ties, euclidean, large")),
    };
    let range = match kind {
        Kind::Large => T::default()..*T::RANGE.end(),
        _ => T::nearest(if setup.id.has("classic") { 0.0 } else { 1.0 })..T::nearest(200.0),
    };
    let mut weights = random::uniform(setup.seed_for(0), nodes * nodes, range);
    let [xs, ys] = [1, 2].map(|input| random::uniform(setup.seed_for(input), nodes, 0.0..1000.0f64));
    let (row_seeds, shifted) = (random::bits(setup.seed_for(4), nodes), T::NAME.starts_with('i'));

    each_on_pool(weights.chunks_mut(nodes.max(1)).enumerate(), |(from, row)| {
        if matches!(kind, Kind::Sparse | Kind::Ties) {
            let chances = random::uniform(row_seeds[from], nodes, 0..nodes as u32);
            row.iter_mut().zip(chances).filter(|&(_, chance)| chance >= 3).for_each(|(cell, _)| *cell = T::NO_EDGE);
        }
        let mut change = |change: &dyn Fn(usize, f64) -> f64| {
            let edges = row.iter_mut().enumerate().filter(|(_, cell)| **cell != T::NO_EDGE);
            edges.for_each(|(to, cell)| *cell = T::nearest(change(to, cell.as_f64())));
        };
        match kind {
            Kind::Ties => change(&|_, weight| (weight / 200.0).round()),
            Kind::Euclidean => change(&|to, _| (xs[from] - xs[to]).hypot(ys[from] - ys[to])),
            Kind::Complete | Kind::Sparse if shifted => {
                change(&|to, weight| weight + xs[from].floor() - xs[to].floor())
            }
            _ => {}
        }
        row[from] = T::default();
    });
    Ok(weights)
}

struct Solve<T> {
    plan: Plan<T>,
    nodes: usize,
    matrix: Operand<T>,
    predecessors: Option<Operand<u32>>,
    on_host: bool,
    seed: u64,
}

fn prepare<T: Weight>(setup: &Setup) -> Result<Box<dyn Trial>> {
    let (id, queue) = (setup.id, setup.queue()?);
    let [nodes] = id.dimensions(["NODES"])?;
    let (spec, on_host) = (Spec::new(nodes).with_routes(id.has("routes")), setup.on_host());
    if on_host && spec.routes() {
        return Err(id.invalid("a host case runs in place, without routes"));
    }
    let plan = setup.kernel().map_or_else(|| Plan::new(queue, &spec), |name| Plan::with_variant(queue, &spec, name))?;
    setup.require_room::<T>(&vec![nodes * nodes; 1 + usize::from(spec.routes())])?;
    let matrix = Operand::<T>::in_place(setup, weights(setup, nodes)?)?;
    let predecessors = spec.routes().then(|| Operand::output(setup, nodes * nodes)).transpose()?;
    Ok(Box::new(Solve { plan, nodes, matrix, predecessors, on_host, seed: setup.seed_for(3) }))
}

impl From<apsp::Error> for Problem {
    fn from(error: apsp::Error) -> Self {
        match error {
            apsp::Error::Core(error) => error.into(),
            // Every case's graph has a solution.
            other => Self::wrong(other),
        }
    }
}

/// One row from each range of `stride`, and the last row.
fn sample_rows(nodes: usize, stride: usize, seed: u64) -> Vec<usize> {
    let stride = stride.max(1);
    let offsets = random::uniform(seed, nodes.div_ceil(stride), 0..stride as u32);
    let rows = (0..).step_by(stride).zip(offsets).map(|(start, offset)| start + offset as usize);
    rows.filter(|row| row + 1 < nodes).chain(nodes.checked_sub(1)).collect()
}

fn row<C>(matrix: &[C], nodes: usize, from: usize) -> &[C] {
    &matrix[from * nodes..][..nodes]
}

/// Compares a row of every band with a search from its node, and so a part of every tile. Returns the largest error.
///
/// Searching so many rows is affordable only without the edges that the result says are detours. If it is wrong in
/// that, the searches find longer paths than it has. A few rows are searched with all edges, to rest on no such claim.
fn check_sampled_rows<T: Weight>(weights: &[T], distances: &[T], nodes: usize, seed: u64) -> Result<f64> {
    // A search from one node adds floats in another order.
    let is_float = T::NAME.starts_with('f');
    let tolerance = if is_float { Tolerance::ulps(nodes.isqrt() as u32 / 2) } else { Tolerance::bitwise() };
    let check_rows = |stride, graph: &Graph<'_, T>, search: Search<T>| {
        let rows = sample_rows(nodes, stride, seed);
        parts::worst(rows.len(), &|sample| {
            let from = rows[sample];
            let comparison = passing(compare(row(distances, nodes, from), &search(graph, from)?, tolerance));
            Ok(comparison.map_err(|wrong| Problem::Wrong(format!("in row {from}, {wrong}")))?.max_absolute_error())
        })
    };

    let whole = Graph::from_matrix(weights, nodes)?;
    let search = if T::NAME.starts_with('i') { reference::bellman_ford } else { reference::dijkstra };
    let error = check_rows(nodes.div_ceil(ROWS_ON_ALL_EDGES - 1), &whole, search)?;

    let is_useful = |&at: &usize| weights[at] != T::NO_EDGE && weights[at] <= distances[at];
    let useful = (0..weights.len()).filter(is_useful);
    // As a list, more would take more memory than the matrix.
    if useful.clone().count() > weights.len() / 8 {
        return Ok(error.max(check_rows(BAND, &whole, search)?));
    }
    let edges: Vec<_> = useful.map(|at| (at / nodes, at % nodes, weights[at])).collect();
    Ok(error.max(check_rows(BAND, &Graph::from_edges(nodes, edges)?, reference::bellman_ford)?))
}

type Search<T> = fn(&Graph<'_, T>, usize) -> std::result::Result<Vec<T>, cl_verify::Error>;

impl<T: Weight> Trial for Solve<T> {
    fn variant(&self) -> &'static str {
        self.plan.variant()
    }

    fn fallbacks(&self) -> Vec<Fallback> {
        self.plan.fallbacks()
    }

    fn operands(&mut self) -> Vec<&mut dyn Audit> {
        let predecessors = self.predecessors.iter_mut().map(|operand| operand as _);
        [&mut self.matrix as _].into_iter().chain(predecessors).collect()
    }

    fn run(&mut self) -> Result<Duration> {
        let Self { plan, matrix, .. } = self;
        let pending = match &mut self.predecessors {
            _ if self.on_host => return Ok(plan.run_in_place(matrix.slice_mut()).map(|()| Duration::ZERO)?),
            Some(predecessors) => plan.enqueue_with_routes(matrix.view_mut(), predecessors.view_mut())?,
            None => plan.enqueue_in_place(matrix.view_mut())?,
        };
        Ok(pending.wait()?.device_time()?)
    }

    fn verify(&self) -> Result<f64> {
        let (nodes, weights, distances) = (self.nodes, self.matrix.initial(), self.matrix.result());
        let graph = || Graph::from_matrix(weights, nodes);
        let error = if nodes <= WHOLE_REFERENCE_UP_TO {
            let expected = reference::floyd_warshall(&graph()?)?;
            passing(compare_shaped(distances, &expected, &Shape::new(&[nodes; 2]), Tolerance::bitwise()))?
                .max_absolute_error()
        } else {
            check_sampled_rows(weights, distances, nodes, self.seed)?
        };
        if let Some(predecessors) = &self.predecessors {
            let (graph, predecessors) = (graph()?, predecessors.result());
            let sources = sample_rows(nodes, nodes.div_ceil(ROWS_OF_ROUTES), self.seed);
            parts::worst(sources.len(), &|sample| {
                let from = sources[sample];
                let (distances, predecessors) = (row(distances, nodes, from), row(predecessors, nodes, from));
                paths::check_routes_from(&graph, from, distances, predecessors).map(|()| 0.0).map_err(Problem::wrong)
            })?;
        }
        Ok(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_one_bad_tile_is_caught() {
        const NODES: usize = 7 * BAND + 5;
        // Few of the first graph's edges are shortest paths, and all of the second's.
        for range in [1..200u32, 100..200] {
            let weights = random::uniform(1, NODES * NODES, range);
            let right = reference::floyd_warshall(&Graph::from_matrix(&weights, NODES).unwrap()).unwrap();
            assert_eq!(check_sampled_rows(&weights, &right, NODES, 0).ok(), Some(0.0));
            let tiles = NODES.div_ceil(BAND);
            for tile in 0..tiles * tiles {
                let mut wrong = right.clone();
                for at in (0..wrong.len()).filter(|at| at / NODES / BAND * tiles + at % NODES / BAND == tile) {
                    wrong[at] = if tile % 2 == 0 { wrong[at] + 1 } else { wrong[at].saturating_sub(1) };
                }
                let checked = check_sampled_rows(&weights, &wrong, NODES, tile as u64);
                assert!(matches!(checked, Err(Problem::Wrong(_))), "tile {tile}");
            }
        }
    }
}
