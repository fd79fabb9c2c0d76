//! A graph on the host, and its way into a matrix.

use std::borrow::Cow;

use cl_core::host::each_on_pool;

use crate::{Error, Result, Total, Weight};

/// A directed edge between nodes numbered from 0. The numbers are `u32`, as predecessors are, to keep long lists small.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edge<T> {
    /// Where it starts.
    pub from: u32,
    /// Where it ends.
    pub to: u32,
    /// What it costs. [`Weight::NO_EDGE`] leaves the edge out.
    pub weight: T,
}

impl<T> Edge<T> {
    /// The edge from `from` to `to`.
    pub const fn new(from: u32, to: u32, weight: T) -> Self {
        Self { from, to, weight }
    }
}

/// A directed graph in host memory. The [`Spec`](crate::Spec) gives its number of nodes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Graph<'a, T> {
    /// A row-major square matrix of weights, with [`Weight::NO_EDGE`] where there is no edge.
    Matrix(&'a [T]),
    /// Edges in any order. The cheapest of repeated edges counts.
    Edges(&'a [Edge<T>]),
}

/// Cells that one thread fills at a time.
const TASK_CELLS: usize = 1 << 18;

pub(crate) fn check_matrix_len(what: &str, len: usize, nodes: usize) -> Result<()> {
    if nodes.checked_mul(nodes) == Some(len) {
        return Ok(());
    }
    Err(Error::invalid(format!("{what} has {len} elements, which is not {nodes} x {nodes}")))
}

fn is_invalid<T: Weight>(weight: T) -> bool {
    matches!(weight.to_total(), Total::Float(weight) if weight.is_nan() || weight == f64::NEG_INFINITY)
}

impl<'a, T: Weight> Graph<'a, T> {
    /// The device checks a matrix's weights.
    pub(crate) fn check(&self, nodes: usize) -> Result<()> {
        match self {
            Self::Matrix(weights) => check_matrix_len("the weight matrix", weights.len(), nodes),
            Self::Edges(edges) => edges.iter().try_for_each(|edge| {
                let (from, to) = (edge.from as usize, edge.to as usize);
                if from >= nodes || to >= nodes {
                    return Err(Error::invalid(format!(
                        "the edge from {from} to {to} leaves a graph of {nodes} nodes"
                    )));
                }
                if is_invalid(edge.weight) { Err(Error::InvalidWeight { from, to }) } else { Ok(()) }
            }),
        }
    }

    /// What [`check`](Self::check) leaves to the device.
    pub(crate) fn check_matrix_weights(&self, nodes: usize) -> Result<()> {
        let Self::Matrix(weights) = self else { return Ok(()) };
        let invalid = weights.iter().position(|&weight| is_invalid(weight));
        invalid.map_or(Ok(()), |at| Err(Error::InvalidWeight { from: at / nodes, to: at % nodes }))
    }

    /// Its edges, unless there are more than `limit`.
    pub(crate) fn edges_up_to(&self, nodes: usize, limit: usize) -> Option<Cow<'a, [Edge<T>]>> {
        let edges: Cow<_> = match *self {
            Self::Edges(edges) => edges.into(),
            Self::Matrix(weights) => {
                let present = weights.iter().enumerate().filter(|&(_, &weight)| weight != T::NO_EDGE);
                let edge = |(at, &weight)| Edge::new((at / nodes) as u32, (at % nodes) as u32, weight);
                present.map(edge).take(limit + 1).collect()
            }
        };
        (edges.len() <= limit).then_some(edges)
    }

    pub(crate) fn to_matrix(self, nodes: usize) -> Result<Vec<T>> {
        let mut matrix = cl_core::host::zeroed(nodes * nodes)?;
        let tasks = matrix.chunks_mut(TASK_CELLS);
        match self {
            Self::Matrix(weights) => {
                each_on_pool(tasks.zip(weights.chunks(TASK_CELLS)), |(cells, weights)| cells.copy_from_slice(weights));
            }
            Self::Edges(edges) => {
                each_on_pool(tasks, |cells| cells.fill(T::NO_EDGE));
                for edge in edges {
                    let cell = &mut matrix[edge.from as usize * nodes + edge.to as usize];
                    if edge.weight < *cell {
                        *cell = edge.weight;
                    }
                }
            }
        }
        Ok(matrix)
    }
}
