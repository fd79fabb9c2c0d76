//! The user's graph, checked and kept in a form that no longer depends on its type.

use std::sync::Arc;

use crate::adjacency::Adjacency;
use crate::cost::{Matrix, for_each_variant};
use crate::machine::{self, Machine};
use crate::{Cost, Edge, Error, Graph, Result, Total, parallel};

/// From here on, `f64` skips whole numbers.
pub(crate) const EXACT_IN_F64: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
/// Ends-only nodes are held twice, and a node's number is a `u32`.
const MOST_NODES: usize = i32::MAX as usize;
/// The least that a search takes for each node.
const BYTES_A_NODE: u128 = 32;
/// The cells that one thread copies at a time.
const TASK_CELLS: usize = 1 << 20;

#[derive(Debug)]
pub(crate) enum Edges {
    /// `wholes` has the costs again, if `f64` would round one of them.
    Lists {
        lists: Arc<Adjacency<f64>>,
        wholes: Option<Vec<i64>>,
    },
    Matrix(Matrix),
}

/// An edge, seen from its start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) to: u32,
    pub(crate) cost: f64,
    /// The exact cost, if it is a whole number.
    pub(crate) whole: i64,
    pub(crate) second: f64,
}

#[derive(Debug)]
pub(crate) struct Input {
    pub(crate) nodes: usize,
    pub(crate) edges: Edges,
    /// In the order of the lists or the matrix.
    pub(crate) seconds: Option<Vec<f64>>,
    pub(crate) given_as_floats: bool,
}

impl Input {
    pub(crate) fn new<T: Cost>(
        nodes: usize,
        graph: Graph<'_, T>,
        seconds: Option<&[f64]>,
        machine: &Machine,
    ) -> Result<Self> {
        if nodes > MOST_NODES {
            return Err(Error::invalid(format!("a network has at most {MOST_NODES} nodes, not {nodes}")));
        }
        machine.require(nodes as u128 * BYTES_A_NODE, |allowed| {
            (format!("a network of {nodes} nodes"), format!("at most {} nodes fit", u128::from(allowed) / BYTES_A_NODE))
        })?;
        let (edges, seconds) = match graph {
            Graph::Edges(edges) => from_list(nodes, edges, seconds)?,
            Graph::Matrix(cells) => (from_matrix(nodes, cells, seconds, machine)?, seconds.map(<[f64]>::to_vec)),
            _ => return Err(Error::invalid("a network is made from edges or from a matrix")),
        };
        Ok(Self { nodes, edges, seconds, given_as_floats: T::TYPE.is_float() })
    }

    /// Calls `visit` with each edge that leaves `from`, other than a loop that costs zero or more.
    #[inline]
    pub(crate) fn each_from(&self, from: u32, mut visit: impl FnMut(Link)) {
        let second = |at: usize| self.seconds.as_ref().map_or(0.0, |seconds| seconds[at]);
        match &self.edges {
            Edges::Lists { lists, wholes } => {
                for (at, (to, cost)) in lists.span(from).zip(lists.edges_from(from)) {
                    let whole = wholes.as_ref().map_or(cost as i64, |wholes| wholes[at]);
                    visit(Link { to, cost, whole, second: second(at) });
                }
            }
            Edges::Matrix(matrix) => self.each_in_row(matrix, from, &mut visit),
        }
    }

    fn each_in_row(&self, matrix: &Matrix, from: u32, visit: &mut dyn FnMut(Link)) {
        let row = from as usize * self.nodes..(from as usize + 1) * self.nodes;
        let seconds = self.seconds.as_ref().map(|seconds| &seconds[row.clone()]);
        for_each_variant!(Matrix, matrix, cells => {
            for (to, &cost) in (0..).zip(&cells[row]).filter(|&(to, &cost)| is_edge(from, to, cost)) {
                visit(Link { second: seconds.map_or(0.0, |seconds| seconds[to as usize]), ..link_of(to, cost) });
            }
        });
    }

    /// The cheapest edge from one node to another.
    pub(crate) fn link(&self, from: u32, to: u32) -> Option<Link> {
        let mut cheapest: Option<Link> = None;
        let mut offer = |link: Link| {
            if link.to == to && cheapest.is_none_or(|best| (link.cost, link.whole) < (best.cost, best.whole)) {
                cheapest = Some(link);
            }
        };
        match &self.edges {
            Edges::Lists { .. } => self.each_from(from, offer),
            Edges::Matrix(matrix) => for_each_variant!(Matrix, matrix, cells => {
                let cell = cells[from as usize * self.nodes + to as usize];
                if is_edge(from, to, cell) {
                    offer(link_of(to, cell));
                }
            }),
        }
        cheapest
    }

    /// An edge's cost, as an integer if it is certainly one.
    pub(crate) fn total(&self, link: Link) -> Total {
        if self.is_whole(link) { Total::Integer(link.whole.into()) } else { Total::Float(link.cost) }
    }

    #[inline]
    fn is_whole(&self, link: Link) -> bool {
        !self.given_as_floats || (link.whole as f64 == link.cost && link.cost.abs() < EXACT_IN_F64)
    }

    /// The edges or cells that a pass over the graph reads.
    pub(crate) fn size(&self) -> usize {
        match &self.edges {
            Edges::Lists { lists, .. } => lists.edges(),
            Edges::Matrix(_) => self.nodes * self.nodes,
        }
    }

    /// The first edge for which `wanted` holds, with its start.
    pub(crate) fn find(&self, wanted: impl Fn(Link) -> bool) -> Option<(usize, Link)> {
        (0..self.nodes).find_map(|from| {
            let mut found = None;
            self.each_from(from as u32, |link| found = found.or(wanted(link).then_some((from, link))));
            found
        })
    }
}

/// NaN counts as an edge, so that the survey finds it.
#[inline(always)]
pub(crate) fn is_edge<T: Cost>(from: u32, to: u32, cost: T) -> bool {
    cost != T::NO_EDGE && (from != to || cost.partial_cmp(&T::default()).is_none_or(|order| order.is_lt()))
}

fn link_of<T: Cost>(to: u32, cost: T) -> Link {
    Link { to, cost: cost.to_float(), whole: cost.to_whole(), second: 0.0 }
}

fn from_list<T: Cost>(nodes: usize, edges: &[Edge<T>], seconds: Option<&[f64]>) -> Result<(Edges, Option<Vec<f64>>)> {
    check_seconds(edges.len(), seconds)?;
    if let Some(Edge { from, to, .. }) = edges.iter().find(|edge| edge.from.max(edge.to) as usize >= nodes) {
        return Err(Error::invalid(format!("the edge from {from} to {to} leaves a graph of {nodes} nodes")));
    }
    let present = edges.iter().enumerate().filter(|(_, edge)| is_edge(edge.from, edge.to, edge.weight));
    let lists = present.clone().map(|(_, edge)| (edge.from, edge.to, edge.weight.to_float()));
    let lists = Arc::new(Adjacency::grouped(nodes, lists, 0.0)?);

    let rounded = !T::TYPE.is_float() && lists.costs.iter().any(|cost| cost.abs() >= EXACT_IN_F64);
    let wholes = present.clone().map(|(_, edge)| (edge.from, edge.to, edge.weight.to_whole()));
    let wholes = rounded.then(|| Adjacency::grouped(nodes, wholes, 0)).transpose()?.map(|lists| lists.costs);
    let seconds = seconds.map(|seconds| present.map(|(at, edge)| (edge.from, edge.to, seconds[at])));
    let seconds = seconds.map(|seconds| Adjacency::grouped(nodes, seconds, 0.0)).transpose()?.map(|lists| lists.costs);
    Ok((Edges::Lists { lists, wholes }, seconds))
}

fn from_matrix<T: Cost>(nodes: usize, cells: &[T], seconds: Option<&[f64]>, machine: &Machine) -> Result<Edges> {
    if nodes.checked_mul(nodes) != Some(cells.len()) {
        return Err(Error::invalid(format!("the matrix has {} cells, which is not {nodes} x {nodes}", cells.len())));
    }
    check_seconds(cells.len(), seconds)?;
    let mut copy = machine::zeroed(cells.len())?;
    let pieces = copy.chunks_mut(TASK_CELLS).zip(cells.chunks(TASK_CELLS));
    parallel::each(machine.threads, pieces, |(copy, cells)| {
        copy.copy_from_slice(cells);
        Ok(())
    })?;
    Ok(Edges::Matrix(T::into_matrix(copy)))
}

fn check_seconds(costs: usize, seconds: Option<&[f64]>) -> Result<()> {
    match seconds.map(<[f64]>::len) {
        Some(seconds) if seconds != costs => Err(Error::invalid(format!("{costs} costs have {seconds} second costs"))),
        _ => Ok(()),
    }
}
