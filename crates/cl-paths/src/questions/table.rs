//! Distances from origins to destinations.

use super::statistics::Statistics;
use crate::{Approach, Cost, NO_PREDECESSOR};

/// The distances from a query's origins to its destinations, or a block of their rows.
///
/// Whole distances are exact, or else an [overflow](crate::Error::Overflow). Only `f32` rounds them.
#[derive(Debug, Clone, PartialEq)]
pub struct Table<T> {
    pub(crate) distances: Vec<T>,
    pub(crate) shape: Shape,
    pub(crate) extras: Extras,
    pub(crate) approach: Approach,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Shape {
    pub(crate) first_row: usize,
    pub(crate) sources: Vec<usize>,
    pub(crate) columns: usize,
    pub(crate) nodes: usize,
}

/// What a table may have beside its distances.
#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Extras {
    pub(crate) along: Vec<Vec<f64>>,
    pub(crate) predecessors: Option<Vec<u32>>,
    pub(crate) statistics: Option<Vec<Statistics>>,
}

impl<T: Cost> Table<T> {
    /// The origin of each row.
    pub fn sources(&self) -> &[usize] {
        &self.shape.sources
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.shape.sources.len()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.shape.columns
    }

    /// Where a block's first row stands among the query's origins; 0 in a whole table.
    pub fn first_row(&self) -> usize {
        self.shape.first_row
    }

    /// The row-major distances, with [`NO_EDGE`](crate::Weight::NO_EDGE) where there is no route.
    pub fn distances(&self) -> &[T] {
        &self.distances
    }

    /// One row of the [distances](Self::distances). `None` if there is no such row.
    pub fn row(&self, row: usize) -> Option<&[T]> {
        (row < self.rows()).then(|| &self.distances[row * self.columns()..][..self.columns()])
    }

    /// The distance in a row and a column. `None` if there is no route, or no such cell.
    pub fn distance(&self, row: usize, column: usize) -> Option<T> {
        self.row(row)?.get(column).copied().filter(|&distance| distance != T::NO_EDGE)
    }

    /// The second costs summed along each route, laid out as the distances are, with infinity where there is no route.
    /// `None` if the network [has none](crate::Options::with_second_costs).
    pub fn second_costs(&self) -> Option<&[f64]> {
        self.extras.along.first().map(Vec::as_slice)
    }

    /// The same for each of the graph's [`along`](cl_graph::Graph::with_along) columns. A pair's sums are all along one
    /// route, which is also that of the predecessors.
    pub fn along(&self) -> &[Vec<f64>] {
        &self.extras.along
    }

    /// Takes the [sums](Self::along) out of the table, without copying.
    pub fn take_along(&mut self) -> Vec<Vec<f64>> {
        std::mem::take(&mut self.extras.along)
    }

    /// For each row and every node of the network, the node before it on the route from that row's origin, or
    /// [`NO_PREDECESSOR`]. `None` unless the query [asked for them](crate::Query::with_predecessors).
    pub fn predecessors(&self) -> Option<&[u32]> {
        self.extras.predecessors.as_deref()
    }

    /// The nodes of a shortest route from a row's origin to any node, with both ends. `None` if there is no route, no
    /// such row or node, or no predecessors.
    pub fn route(&self, row: usize, to: usize) -> Option<Vec<usize>> {
        let (&from, nodes) = (self.sources().get(row)?, self.shape.nodes);
        walk(&self.predecessors()?[row * nodes..][..nodes], from, to)
    }

    /// Each row's statistics. `None` unless the query [asked for them](crate::Query::with_statistics).
    pub fn statistics(&self) -> Option<&[Statistics]> {
        self.extras.statistics.as_deref()
    }

    /// How it was found.
    pub fn approach(&self) -> &Approach {
        &self.approach
    }

    /// The [distances](Self::distances), without copying.
    pub fn into_distances(self) -> Vec<T> {
        self.distances
    }

    /// The [distances](Self::distances), [second costs](Self::second_costs) and [predecessors](Self::predecessors),
    /// without copying.
    pub fn into_parts(self) -> (Vec<T>, Option<Vec<f64>>, Option<Vec<u32>>) {
        (self.distances, self.extras.along.into_iter().next(), self.extras.predecessors)
    }
}

/// Follows one origin's predecessors back from `to`.
fn walk(predecessors: &[u32], from: usize, to: usize) -> Option<Vec<usize>> {
    let before =
        |&node: &usize| predecessors.get(node).filter(|&&node| node != NO_PREDECESSOR).map(|&node| node as usize);
    // The bound only matters on a device that computes wrongly.
    let mut route: Vec<_> = std::iter::successors(Some(to), before).take(predecessors.len()).collect();
    route.reverse();
    (route.first() == Some(&from)).then_some(route)
}
