//! Nodes, the edges between them, and what each edge costs.

use std::sync::Arc;

use crate::{Adjacency, Costs, Error, Result, Total, each_cost_type, memory};

/// A solver may hold a node twice, and a [`Step`] has a bit for its direction.
const MOST: usize = i32::MAX as usize;

/// Which edges also run from their target to their source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TwoWay {
    /// None does.
    #[default]
    No,
    /// All do.
    All,
    /// Those that are marked do.
    Marked(Vec<bool>),
}

impl TwoWay {
    /// Whether an edge does.
    #[inline]
    pub fn includes(&self, edge: usize) -> bool {
        match self {
            Self::No => false,
            Self::All => true,
            Self::Marked(marks) => marks.get(edge) == Some(&true),
        }
    }
}

/// One direction of one edge of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step(u32);

impl Step {
    /// The edge's number.
    #[inline(always)]
    pub fn edge(self) -> usize {
        (self.0 / 2) as usize
    }

    /// Whether it runs from the edge's target to its source.
    #[inline(always)]
    pub fn is_backward(self) -> bool {
        self.0 % 2 == 1
    }
}

/// A graph as it was given: a list of edges, or a square matrix whose every cell is an edge.
///
/// Clones share their columns. Only the shape is checked here; a solver refuses the costs that it cannot take.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    nodes: usize,
    /// The sources and the targets. A matrix has none, since they would be several times its size.
    ends: Option<[Arc<Vec<u32>>; 2]>,
    two_way: Arc<TwoWay>,
    costs: Arc<Costs>,
    backward_costs: Option<Arc<Costs>>,
    along: Arc<[Vec<f64>]>,
    ends_only: Arc<[u32]>,
}

impl Graph {
    /// One-way edges between nodes that are numbered from 0. There are fewer than 2^31 of each.
    pub fn from_edges(nodes: usize, sources: Vec<u32>, targets: Vec<u32>, costs: impl Into<Costs>) -> Result<Self> {
        Self::new(nodes, Some([sources, targets].map(Arc::new)), costs.into())
    }

    /// A row-major matrix of costs. The edge from `from` to `to` has the number `from * nodes + to`.
    pub fn from_matrix(nodes: usize, cells: impl Into<Costs>) -> Result<Self> {
        Self::new(nodes, None, cells.into())
    }

    fn new(nodes: usize, ends: Option<[Arc<Vec<u32>>; 2]>, costs: Costs) -> Result<Self> {
        if nodes > MOST {
            return invalid(format!("a network has at most {MOST} nodes, not {nodes}"));
        }
        let count = costs.len();
        match &ends {
            Some([sources, targets]) => check_ends(nodes, sources, targets, count)?,
            None if nodes.checked_mul(nodes) == Some(count) => {}
            None => return invalid(format!("the matrix has {count} cells, which is not {nodes} x {nodes}")),
        }
        let (two_way, along, ends_only) = Default::default();
        Ok(Self { nodes, ends, two_way, costs: Arc::new(costs), backward_costs: None, along, ends_only })
    }

    /// Lets edges run both ways, at the same cost unless there are [backward costs](Self::with_backward_costs).
    pub fn with_two_way(self, two_way: TwoWay) -> Result<Self> {
        if let TwoWay::Marked(marks) = &two_way {
            self.check_column("marks of two-way edges", marks.len())?;
        }
        let backward_costs = self.backward_costs.filter(|_| two_way != TwoWay::No);
        Ok(Self { two_way: Arc::new(two_way), backward_costs, ..self })
    }

    /// Sets what each [two-way](Self::with_two_way) edge costs from its target to its source. A one-way edge has a
    /// place among them too, which is not read.
    pub fn with_backward_costs(self, costs: impl Into<Costs>) -> Result<Self> {
        let costs = costs.into();
        if *self.two_way == TwoWay::No {
            return invalid("only two-way edges have a cost each way, and this graph has none".to_owned());
        }
        if self.ends.is_none() {
            return invalid("a matrix has a cell for each way, and so no backward costs".to_owned());
        }
        self.check_column("backward costs", costs.len())?;
        Ok(Self { backward_costs: Some(Arc::new(costs)), ..self })
    }

    /// Sets the columns that are summed along routes, such as length and toll. Each has a value for each edge.
    pub fn with_along(self, columns: Vec<Vec<f64>>) -> Result<Self> {
        columns.iter().try_for_each(|column| self.check_column("second costs", column.len()))?;
        Ok(Self { along: columns.into(), ..self })
    }

    /// Sets the nodes that routes may start or end at but not pass through, such as a transport model's zones.
    pub fn with_ends_only(self, nodes: &[usize]) -> Result<Self> {
        let mut ends_only = self.checked_nodes("ends-only node", nodes)?;
        ends_only.sort_unstable();
        ends_only.dedup();
        Ok(Self { ends_only: ends_only.into(), ..self })
    }

    /// The same graph with other costs, which two-way edges have both ways.
    pub fn with_costs(&self, costs: impl Into<Costs>) -> Result<Self> {
        let costs = costs.into();
        self.check_column("costs", costs.len())?;
        Ok(Self { costs: Arc::new(costs), backward_costs: None, ..self.clone() })
    }

    /// The same graph with each edge turned round. Edges of a list keep their numbers, and a matrix is transposed.
    pub fn reversed(&self) -> Result<Self> {
        if let Some([sources, targets]) = self.ends.clone() {
            return Ok(Self { ends: Some([targets, sources]), ..self.clone() });
        }
        let costs = each_cost_type!(&*self.costs, cells => transposed(cells, self.nodes)?.into());
        let along = self.along.iter().map(|cells| transposed(cells, self.nodes)).collect::<Result<_>>()?;
        let two_way = match &*self.two_way {
            TwoWay::Marked(marks) => Arc::new(TwoWay::Marked(transposed(marks, self.nodes)?)),
            _ => self.two_way.clone(),
        };
        Ok(Self { costs: Arc::new(costs), along, two_way, ..self.clone() })
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// The number of edges that were given: a list's rows, or a matrix's cells.
    pub fn edges(&self) -> usize {
        self.costs.len()
    }

    /// The sources and the targets of a list's edges. `None` for a matrix.
    pub fn ends(&self) -> Option<(&[u32], &[u32])> {
        self.ends.as_ref().map(|[sources, targets]| (&sources[..], &targets[..]))
    }

    /// An edge's source and target, if there is such an edge.
    pub fn ends_of(&self, edge: usize) -> Option<(u32, u32)> {
        (edge < self.edges()).then(|| match self.ends() {
            Some((sources, targets)) => (sources[edge], targets[edge]),
            None => ((edge / self.nodes) as u32, (edge % self.nodes) as u32),
        })
    }

    /// Which edges run both ways.
    pub fn two_way(&self) -> &TwoWay {
        &self.two_way
    }

    /// What each edge costs from its source to its target.
    #[inline]
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// What two-way edges cost the other way, if that was given apart.
    #[inline]
    pub fn backward_costs(&self) -> Option<&Costs> {
        self.backward_costs.as_deref()
    }

    /// What a step costs. `None` if that way is closed.
    #[inline]
    pub fn cost_of(&self, step: Step) -> Option<Total> {
        self.backward_costs().filter(|_| step.is_backward()).unwrap_or(&self.costs).get(step.edge())
    }

    /// The columns that are summed along routes.
    pub fn along(&self) -> &[Vec<f64>] {
        &self.along
    }

    /// The nodes that routes may not pass through, in rising order.
    #[inline]
    pub fn ends_only(&self) -> &[u32] {
        &self.ends_only
    }

    /// The steps that leave each node of a list, in the order of their edges, with the closed ones and the loops. They
    /// do not depend on the costs. `None` for a matrix, whose rows serve as they are.
    pub fn adjacency(&self) -> Result<Option<Adjacency<Step>>> {
        let Some((sources, targets)) = self.ends() else { return Ok(None) };
        if *self.two_way == TwoWay::No && sources.is_sorted() {
            let steps = memory::collected((0..sources.len() as u32).map(|edge| Step(2 * edge)))?;
            return Adjacency::of_sorted(self.nodes, sources, targets, steps).map(Some);
        }
        let forward = (0..).zip(sources.iter().zip(targets)).map(|(edge, (&from, &to))| (from, to, Step(2 * edge)));
        if *self.two_way == TwoWay::No {
            return Adjacency::grouped(self.nodes, forward, Step(0)).map(Some);
        }
        let both_ways = forward.flat_map(|(from, to, step)| {
            let ways = if self.two_way.includes(step.edge()) { 2 } else { 1 };
            [(from, to, step), (to, from, Step(step.0 + 1))].into_iter().take(ways)
        });
        Adjacency::grouped(self.nodes, both_ways, Step(0)).map(Some)
    }

    /// Nodes as `u32`, or an error that names the first that the graph lacks. `role` says what they are, as in "origin".
    pub fn checked_nodes(&self, role: &str, nodes: &[usize]) -> Result<Vec<u32>> {
        match nodes.iter().position(|&node| node >= self.nodes) {
            Some(row) => {
                invalid(format!("there is no node {} in a graph of {} nodes ({role} {row})", nodes[row], self.nodes))
            }
            None => memory::collected(nodes.iter().map(|&node| node as u32)),
        }
    }

    fn check_column(&self, what: &str, len: usize) -> Result<()> {
        let (edges, kind) = (self.edges(), if self.ends.is_some() { "edges" } else { "cells" });
        if len == edges { Ok(()) } else { invalid(format!("there are {len} {what} for {edges} {kind}")) }
    }
}

fn invalid<T>(message: String) -> Result<T> {
    Err(Error::InvalidInput(message))
}

fn check_ends(nodes: usize, sources: &[u32], targets: &[u32], costs: usize) -> Result<()> {
    if sources.len() != costs || targets.len() != costs {
        return invalid(format!("there are {} sources and {} targets for {costs} costs", sources.len(), targets.len()));
    }
    if costs > MOST {
        return invalid(format!("a list has at most {MOST} edges, not {costs}"));
    }
    match sources.iter().zip(targets).position(|(&from, &to)| from.max(to) as usize >= nodes) {
        Some(edge) => {
            let (from, to) = (sources[edge], targets[edge]);
            invalid(format!("the edge from {from} to {to} leaves a graph of {nodes} nodes (edge {edge})"))
        }
        None => Ok(()),
    }
}

fn transposed<T: Copy + Default>(cells: &[T], side: usize) -> Result<Vec<T>> {
    /// A band of this many rows stays in the cache while its columns are read.
    const BAND: usize = 32;
    let mut turned = memory::filled(cells.len(), T::default())?;
    for first in (0..side).step_by(BAND) {
        for column in 0..side {
            (first..side.min(first + BAND)).for_each(|row| turned[column * side + row] = cells[row * side + column]);
        }
    }
    Ok(turned)
}
