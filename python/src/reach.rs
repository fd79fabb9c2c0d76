//! The part of a SciPy matrix that lies within a limit of some origins.
//!
//! `clkit.csgraph` makes a network for each call. Of a large graph, that takes far longer than a short search, so it
//! makes one of this part alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cl_graph::memory;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::calls;
use crate::columns::{damaged_matrix, pass_over};
use crate::errors::from_graph;

/// A part with more than one in so many of the edges saves too little.
const SMALLEST_SAVING: usize = 4;
/// The network decides what is in reach, so the part has whatever rounding could bring there.
const ROOM_FOR_ROUNDING: f64 = 1.0 + 1e-6;

/// A CSR matrix's `indptr`, `indices` and `data`.
type Matrix<'py> = (PyReadonlyArray1<'py, i32>, PyReadonlyArray1<'py, i32>, PyReadonlyArray1<'py, f64>);
type Exported<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<f64>>);

struct Rows<'a> {
    starts: &'a [i32],
    targets: &'a [i32],
    costs: &'a [f64],
}

#[derive(Default)]
struct Part {
    sources: Vec<i64>,
    targets: Vec<i64>,
    costs: Vec<f64>,
}

/// The sources, targets and costs of the matrices' edges that a route within the limit can use. `None` if they are
/// many, or a cost is negative.
#[pyfunction]
pub(crate) fn edges_in_reach<'py>(
    matrices: Vec<Matrix<'py>>,
    origins: PyReadonlyArray1<'py, usize>,
    limit: f64,
) -> PyResult<Option<Exported<'py>>> {
    let borrowed = matrices.iter().map(|(starts, targets, costs)| {
        Ok(Rows { starts: starts.as_slice()?, targets: targets.as_slice()?, costs: costs.as_slice()? })
    });
    let (py, matrices, origins) = (origins.py(), borrowed.collect::<PyResult<Vec<_>>>()?, origins.as_slice()?);
    let edges = matrices.iter().map(|rows| rows.costs.len()).sum();
    let part = calls::run(py, pass_over(edges), |_| {
        search(&matrices, origins, limit * ROOM_FOR_ROUNDING, edges / SMALLEST_SAVING)
    })??;
    Ok(part.map(|part| (part.sources.into_pyarray(py), part.targets.into_pyarray(py), part.costs.into_pyarray(py))))
}

/// Dijkstra's method from all the origins at once.
fn search(matrices: &[Rows<'_>], origins: &[usize], limit: f64, most_edges: usize) -> PyResult<Option<Part>> {
    // Unlike `any`, this has no branch, and so is vectorised.
    if matrices.iter().any(|rows| rows.costs.iter().fold(false, |found, &cost| found | (cost < 0.0))) {
        return Ok(None);
    }
    let nodes = matrices.first().map_or(0, |rows| rows.starts.len().saturating_sub(1));
    let mut is_settled = memory::filled(nodes, false).map_err(from_graph)?;
    // Floats that are not negative have the order of their bits.
    let mut waiting: BinaryHeap<_> = origins.iter().map(|&origin| Reverse((0f64.to_bits(), origin))).collect();
    let mut part = Part::default();
    while let Some(Reverse((bits, from))) = waiting.pop() {
        if std::mem::replace(is_settled.get_mut(from).ok_or_else(damaged_matrix)?, true) {
            continue;
        }
        for rows in matrices {
            for (to, cost) in rows.edges_from(from).ok_or_else(damaged_matrix)? {
                let distance = f64::from_bits(bits) + cost;
                if distance <= limit {
                    part.sources.push(from as i64);
                    part.targets.push(to as i64);
                    part.costs.push(cost);
                    if is_settled.get(to) != Some(&true) {
                        waiting.push(Reverse((distance.to_bits(), to)));
                    }
                }
            }
        }
        if part.costs.len() > most_edges {
            return Ok(None);
        }
    }
    Ok(Some(part))
}

impl Rows<'_> {
    fn edges_from(&self, node: usize) -> Option<impl Iterator<Item = (usize, f64)>> {
        let span = *self.starts.get(node)? as usize..*self.starts.get(node + 1)? as usize;
        let targets = self.targets.get(span.clone())?.iter().map(|&to| to as usize);
        Some(targets.zip(self.costs.get(span)?.iter().copied()))
    }
}
