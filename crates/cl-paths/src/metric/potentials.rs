//! Johnson's potentials, which leave no length negative.
//!
//! A node's *potential* is its least distance to any node, which is zero or less. An edge's length, plus the potential
//! of its end and less that of its start, is never negative, and all routes between two nodes change alike. A search in
//! those lengths also knows when nothing more can come within a limit, since a potential is all that a route can gain.

use cl_floyd_warshall::{Edge, Error as SolveError, Graph, potentials};
use cl_graph::{Adjacency, memory};

use super::weights::{Link, Weights};
use crate::length::Exact;
use crate::machine::{fetching_ahead, prefetch_edges};
use crate::progress::Meter;
use crate::{Cost, Error, Result};

/// Those of the user's nodes.
pub(crate) struct Potentials {
    pub(crate) floats: Vec<f64>,
    /// The same with every digit, if the lengths are wide.
    wholes: Vec<i128>,
    /// The node with the lowest.
    pub(crate) lowest: u32,
    /// If the graph is acyclic, its nodes in an order in which every edge leads onward.
    pub(crate) acyclic_order: Option<Vec<u32>>,
}

impl Potentials {
    /// Fails for a negative cycle, which it judges by sums that are not rounded.
    pub(super) fn find(weights: &Weights, meter: &Meter<'_>) -> Result<Self> {
        let lists = weights.lists.as_deref().filter(|_| !weights.is_wide());
        let Some((lists, order)) = lists.zip(lists.map(acyclic_order).transpose()?.flatten()) else {
            return Self::by_bellman_ford(weights, meter);
        };
        let mut floats = memory::zeroed::<f64>(lists.nodes())?;
        for node in fetching_ahead(lists, order.iter().rev().copied()) {
            let onward = lists.edges_from(node).map(|(to, length)| length + floats[to as usize]);
            floats[node as usize] = onward.fold(0.0, f64::min);
        }
        let lowest = (0..floats.len()).min_by(|&one, &other| floats[one].total_cmp(&floats[other])).unwrap_or(0) as u32;
        Ok(Self { floats, wholes: Vec::new(), lowest, acyclic_order: Some(order) })
    }

    fn by_bellman_ford(weights: &Weights, meter: &Meter<'_>) -> Result<Self> {
        let (nodes, units) = (weights.graph.nodes(), weights.units);
        // Ends-only nodes are not split, so that no cycle is missed.
        let each_turned = |visit: &mut dyn FnMut(u32, Link)| {
            (0..nodes as u32)
                .for_each(|from| weights.each_given(from, |link| visit(link.to, Link { to: from, ..link })));
        };
        let go_on = || meter.advance(0.0).is_ok();
        let found = match units.is_exact {
            true => potentials(Typed::<i64>::new(nodes, weights.links(), &each_turned)?.as_graph(), nodes, &go_on),
            false => potentials(Typed::<f64>::new(nodes, weights.links(), &each_turned)?.as_graph(), nodes, &go_on),
        };
        let found = found.map_err(|error| match error {
            SolveError::NegativeCycle(cycle) => {
                Error::NegativeCycle(cycle.turned_back((!units.is_whole).then_some(units.factor)))
            }
            other => other.into(),
        })?;
        let wide = if weights.is_wide() { &found[..] } else { &[] };
        let lowest = (0..nodes).reduce(|lowest, node| if found[node] < found[lowest] { node } else { lowest });
        Ok(Self {
            floats: memory::collected(found.iter().map(|potential| potential.to_f64()))?,
            wholes: memory::collected(wide.iter().map(|potential| potential.floor()))?,
            lowest: lowest.unwrap_or(0) as u32,
            acyclic_order: None,
        })
    }

    /// The magnitude of a node's potential.
    pub(crate) fn depth<C: Exact>(&self, node: u32) -> C {
        C::new(self.floats[node as usize].abs(), if C::IS_WIDE { -self.wholes[node as usize] } else { 0 }, 0.0)
    }

    /// What turns a reweighted length between two of the user's nodes into their distance.
    #[inline]
    pub(crate) fn gain<C: Exact>(&self, from: u32, to: u32) -> C {
        let whole = if C::IS_WIDE { self.wholes[from as usize] - self.wholes[to as usize] } else { 0 };
        C::new(self.floats[from as usize] - self.floats[to as usize], whole, 0.0)
    }
}

/// By Kahn's method. `None` if the open edges have a cycle.
fn acyclic_order(lists: &Adjacency<f64>) -> Result<Option<Vec<u32>>> {
    let mut arriving = memory::zeroed::<u32>(lists.nodes())?;
    for (&to, &length) in lists.ends().iter().zip(lists.values()) {
        arriving[to as usize] += u32::from(length < f64::INFINITY);
    }
    let (mut order, mut done) = (memory::reserved(lists.nodes())?, 0);
    order.extend((0..lists.nodes() as u32).filter(|&node| arriving[node as usize] == 0));
    while let Some(&node) = order.get(done) {
        for (to, _) in lists.edges_from(node).filter(|&(_, length)| length < f64::INFINITY) {
            prefetch_edges(lists, to);
            arriving[to as usize] -= 1;
            order.extend((arriving[to as usize] == 0).then_some(to));
        }
        done += 1;
    }
    Ok((order.len() == lists.nodes()).then_some(order))
}

/// A graph in a form and a type that `cl-floyd-warshall` takes.
pub(super) enum Typed<T> {
    Edges(Vec<Edge<T>>),
    Matrix(Vec<T>),
}

/// Calls its argument with the start of each link, and the link.
type EachLink<'a> = &'a dyn Fn(&mut dyn FnMut(u32, Link));

impl<T: Cost> Typed<T> {
    /// Takes the smaller form. `T` must hold the lengths.
    pub(super) fn new(nodes: usize, links: usize, each_link: EachLink<'_>) -> Result<Self> {
        let weight = |link: Link| match T::TYPE.is_float() || link.length == f64::INFINITY {
            true => T::from_float(link.length),
            false => T::from_whole(link.whole()),
        };
        if links.saturating_mul(size_of::<Edge<T>>()) <= nodes.saturating_mul(nodes).saturating_mul(size_of::<T>()) {
            let mut edges = memory::reserved(links)?;
            each_link(&mut |from, link| edges.push(Edge::new(from, link.to, weight(link))));
            return Ok(Self::Edges(edges));
        }
        let mut cells = memory::filled(nodes * nodes, T::NO_EDGE)?;
        each_link(&mut |from, link| {
            let cell = &mut cells[from as usize * nodes + link.to as usize];
            *cell = if weight(link) < *cell { weight(link) } else { *cell };
        });
        Ok(Self::Matrix(cells))
    }

    pub(super) fn as_graph(&self) -> Graph<'_, T> {
        match self {
            Self::Edges(edges) => Graph::Edges(edges),
            Self::Matrix(cells) => Graph::Matrix(cells),
        }
    }
}
