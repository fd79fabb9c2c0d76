//! The input of the shortest-path references and checks.

use std::ops::Add;

use crate::error::require;
use crate::{Error, Scalar};

/// An edge weight: `u16`, `u32`, `u64`, `i32`, `i64`, `f32` or `f64`. Sealed.
pub trait Weight: Scalar + Summable {
    /// Means "no edge" among weights and "unreachable" among distances: the type's largest value, or infinity.
    const ABSENT: Self;
}

pub(crate) use sealed::Summable;

mod sealed {
    use super::{Add, Scalar};

    #[doc(hidden)]
    pub trait Summable: Sized {
        /// What paths are summed in: a float's own type, or an integer so wide that no path overflows it.
        type Total: Scalar + Add<Output = Self::Total>;
        /// The total of no path at all, above that of any path.
        const NO_PATH: Self::Total;

        fn to_total(self) -> Self::Total;
        /// The total as a finite distance, if it fits.
        fn from_total(total: Self::Total) -> Option<Self>;
    }
}

macro_rules! weights {
    ($($type:ident in $total:ident, $absent:ident;)*) => {$(
        impl Weight for $type {
            const ABSENT: Self = Self::$absent;
        }

        impl Summable for $type {
            type Total = $total;
            const NO_PATH: $total = $total::$absent;

            #[inline]
            fn to_total(self) -> $total {
                if self == Self::ABSENT { Self::NO_PATH } else { self.into() }
            }

            #[inline]
            fn from_total(total: $total) -> Option<Self> {
                ($total::from(Self::MIN)..$total::from(Self::ABSENT)).contains(&total).then_some(total as Self)
            }
        }
    )*};
}

weights! {
    u16 in i64, MAX;
    u32 in i64, MAX;
    i32 in i64, MAX;
    u64 in i128, MAX;
    i64 in i128, MAX;
    f32 in f32, INFINITY;
    f64 in f64, INFINITY;
}

/// A directed graph with nodes numbered from 0.
///
/// Zero is a cost, and [`Weight::ABSENT`] is no edge. An edge from a node to itself matters only if it is negative,
/// when it is a negative cycle.
///
/// ```
/// use cl_verify::{Graph, reference};
///
/// let graph = Graph::from_edges(3, [(0, 1, 0u32), (1, 2, 2), (0, 2, 9)])?;
/// assert_eq!(reference::dijkstra(&graph, 0)?, [0, 0, 2]);
/// # Ok::<(), cl_verify::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph<'a, W> {
    nodes: usize,
    edges: Edges<'a, W>,
    /// The least weight, self-loops that are not negative aside.
    lightest: W,
}

#[derive(Clone, Debug)]
enum Edges<'a, W> {
    Matrix(&'a [W]),
    /// Sorted, with one edge for each pair.
    List(Vec<(usize, usize, W)>),
}

impl<'a, W: Weight> Graph<'a, W> {
    /// Borrows a row-major matrix in which `weights[from * nodes + to]` is the edge from `from` to `to`.
    ///
    /// # Errors
    ///
    /// If the matrix is not `nodes` by `nodes`, or a weight is NaN or minus infinity.
    pub fn from_matrix(weights: &'a [W], nodes: usize) -> Result<Self, Error> {
        let len = weights.len();
        require!(nodes.checked_mul(nodes) == Some(len), "{len} weights are not a {nodes} x {nodes} matrix");
        let rows = weights.chunks(nodes.max(1)).enumerate();
        let edges = rows.flat_map(|(from, row)| row.iter().enumerate().map(move |(to, &weight)| (from, to, weight)));
        Ok(Self { nodes, lightest: lightest(edges)?, edges: Edges::Matrix(weights) })
    }

    /// Collects `(from, to, weight)` edges. The cheapest of repeated edges counts.
    ///
    /// # Errors
    ///
    /// If there are 2^32 nodes or more, an edge names a node that does not exist, or a weight
    /// is NaN or minus infinity.
    pub fn from_edges(nodes: usize, edges: impl IntoIterator<Item = (usize, usize, W)>) -> Result<Self, Error> {
        require!(nodes <= u32::MAX as usize, "a graph has at most {} nodes, not {nodes}", u32::MAX);
        let mut edges: Vec<_> = edges.into_iter().collect();
        for &(from, to, _) in &edges {
            require!(from < nodes && to < nodes, "the edge from {from} to {to} is outside a graph of {nodes} nodes");
        }
        let lightest = lightest(edges.iter().copied())?;
        edges.sort_unstable_by(|a, b| a.partial_cmp(b).expect("no weight is NaN"));
        edges.dedup_by_key(|&mut (from, to, _)| (from, to));
        Ok(Self { nodes, lightest, edges: Edges::List(edges) })
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    pub(crate) fn lightest(&self) -> W {
        self.lightest
    }

    pub(crate) fn edge(&self, from: usize, to: usize) -> Option<W> {
        let weight = match &self.edges {
            Edges::Matrix(weights) => weights[from * self.nodes + to],
            Edges::List(edges) => edges[edges.binary_search_by_key(&(from, to), |edge| (edge.0, edge.1)).ok()?].2,
        };
        (weight != W::ABSENT).then_some(weight)
    }

    /// The `(to, weight)` of each edge that leaves `from`.
    pub(crate) fn edges_from(&self, from: usize) -> impl Iterator<Item = (usize, W)> {
        let (row, list): (&[W], &[(usize, usize, W)]) = match &self.edges {
            Edges::Matrix(weights) => (&weights[from * self.nodes..][..self.nodes], &[]),
            Edges::List(edges) => {
                let [start, end] = [from, from + 1].map(|node| edges.partition_point(|edge| edge.0 < node));
                (&[], &edges[start..end])
            }
        };
        let listed = list.iter().map(|&(_, to, weight)| (to, weight));
        row.iter().copied().enumerate().chain(listed).filter(|&(_, weight)| weight != W::ABSENT)
    }
}

fn lightest<W: Weight>(mut edges: impl Iterator<Item = (usize, usize, W)>) -> Result<W, Error> {
    edges.try_fold(W::ABSENT, |lightest, (from, to, weight)| {
        require!(weight.as_f64() > f64::NEG_INFINITY, "the edge from {from} to {to} has weight {weight:?}");
        Ok(if weight < lightest && (from != to || weight < W::default()) { weight } else { lightest })
    })
}
