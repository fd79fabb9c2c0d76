//! `apsp/TYPE/NODES`, on a complete graph with weights in [1, 200). Signed integers are shifted by node potentials,
//! which gives negative edges and no negative cycle. Options: `routes`; `classic`, for weights in [0, 200);
//! `graph=KIND`, for another [`Kind`] of graph.

use std::time::Duration;

use cl_core::{DeviceKind, Queue};
use cl_floyd_warshall::{self as apsp, Plan, Spec};
use cl_verify::{Graph, Shape, Tolerance, compare, compare_shaped, paths, random, reference};
use rayon::prelude::*;

use super::{listed, on_kernels};
use crate::operand::{Audit, Operand};
use crate::problem::{Problem, Result};
use crate::trial::{Algorithm, Setup, Trial, for_element, passing};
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
const SAMPLED_ROWS: usize = 8;
const ROWS_OF_ROUTES: usize = 1024;

fn cases(set: Set, queue: &Queue) -> Vec<String> {
    let kernels = Plan::<u32>::variants(queue, &Spec::new(1));
    let on_every_kernel = |types: &[&str], shapes: &[&str]| on_kernels(&kernels, types, shapes);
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
        ]),
        Set::Bench if queue.limits().kind != DeviceKind::Gpu => listed(&["u32/2048", "f32/2048", "u32/2048/routes"]),
        Set::Bench => listed(&[
            "u32/2048",
            "u32/8192",
            "u32/16384",
            "f32/16384",
            "i32/8192",
            "u16/16384",
            "u32/8192/routes",
            "f32/8192/routes",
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

    weights.par_chunks_mut(nodes.max(1)).enumerate().for_each(|(from, row)| {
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
    let Setup { id, queue, .. } = setup;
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

impl<T: Weight> Solve<T> {
    /// One row from each of `count` equal ranges, and the last.
    fn sample_rows(&self, count: usize) -> Vec<usize> {
        let stride = self.nodes.div_ceil(count).max(1);
        let offsets = random::uniform(self.seed, count, 0..stride as u32);
        let rows = (0..).step_by(stride).zip(offsets).map(|(start, offset)| start + offset as usize);
        rows.filter(|row| row + 1 < self.nodes).chain(self.nodes.checked_sub(1)).collect()
    }

    fn row<'a, C>(&self, matrix: &'a [C], from: usize) -> &'a [C] {
        &matrix[from * self.nodes..][..self.nodes]
    }
}

impl<T: Weight> Trial for Solve<T> {
    fn variant(&self) -> &'static str {
        self.plan.variant()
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
        let (graph, distances) = (Graph::from_matrix(self.matrix.initial(), self.nodes)?, self.matrix.result());
        let error = if self.nodes <= WHOLE_REFERENCE_UP_TO {
            let expected = reference::floyd_warshall(&graph)?;
            passing(compare_shaped(distances, &expected, &Shape::new(&[self.nodes; 2]), Tolerance::bitwise()))?
                .max_absolute_error()
        } else {
            // A search from one node adds floats in another order.
            let is_float = T::NAME.starts_with('f');
            let tolerance =
                if is_float { Tolerance::ulps(self.nodes.isqrt() as u32 / 2) } else { Tolerance::bitwise() };
            let check_row = |from| {
                let search = if T::NAME.starts_with('i') { reference::bellman_ford } else { reference::dijkstra };
                let comparison = passing(compare(self.row(distances, from), &search(&graph, from)?, tolerance));
                Ok(comparison.map_err(|wrong| Problem::Wrong(format!("in row {from}, {wrong}")))?.max_absolute_error())
            };
            let errors: Result<Vec<_>> = self.sample_rows(SAMPLED_ROWS - 1).into_par_iter().map(check_row).collect();
            errors?.into_iter().fold(0.0, f64::max)
        };
        if let Some(predecessors) = &self.predecessors {
            let walk = |from| {
                paths::check_routes_from(&graph, from, self.row(distances, from), self.row(predecessors.result(), from))
            };
            self.sample_rows(ROWS_OF_ROUTES).into_par_iter().try_for_each(walk).map_err(Problem::wrong)?;
        }
        Ok(error)
    }
}
