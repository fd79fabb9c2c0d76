//! The graph as the methods see it.
//!
//! An ends-only node is split in two. Its own number keeps the edges that arrive. A *start*, numbered past the user's
//! nodes, gets the edges that leave, and a free edge to it. So no route can pass through.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::OnceLock;

use crate::input::{EXACT_IN_F64, Edges, Input, Link};
use crate::machine::{self, Machine};
use crate::survey::Survey;
use crate::{Cost, Edge, Error, Graph, NumberType, Options, Result, Total, parallel};

#[derive(Debug)]
pub(crate) struct Model {
    pub(crate) input: Input,
    pub(crate) survey: Survey,
    pub(crate) machine: Machine,
    pub(crate) forced_type: Option<NumberType>,
    pub(crate) core_degree: Option<usize>,
    pub(crate) variant: Option<&'static str>,
    /// A power of two that multiplies every cost, so that no sum overflows a float. It is 1 unless costs are enormous.
    pub(crate) scale: f64,
    /// Sorted.
    pub(crate) ends_only: Vec<u32>,
    bound_through_hub: OnceLock<Option<f64>>,
}

impl Model {
    pub(crate) fn new(input: Input, machine: Machine, options: &Options<'_>) -> Result<Self> {
        let survey = input.survey(&machine)?;
        let mut ends_only = check_nodes(options.ends_only, input.nodes)?;
        ends_only.sort_unstable();
        ends_only.dedup();
        let variant = options.variant.map(|name| {
            let known = Options::VARIANTS.iter().copied().find(|&known| known == name);
            known.ok_or_else(|| Error::invalid(format!("no variant {name:?}; there are {:?}", Options::VARIANTS)))
        });
        if let Some(number_type) = options.number_type {
            check_costs(&input, &survey, number_type)?;
        }
        Ok(Self {
            scale: scale(&survey, input.nodes, options.number_type),
            input,
            survey,
            machine,
            forced_type: options.number_type,
            core_degree: options.core_degree,
            variant: variant.transpose()?,
            ends_only,
            bound_through_hub: OnceLock::new(),
        })
    }

    /// The nodes, starts included.
    pub(crate) fn nodes(&self) -> usize {
        self.input.nodes + self.ends_only.len()
    }

    /// No fewer than the edges, those of the starts included.
    pub(crate) fn edges(&self) -> usize {
        self.survey.edges + self.ends_only.len()
    }

    /// Where routes from one of the user's nodes begin.
    #[inline]
    pub(crate) fn start_of(&self, node: u32) -> u32 {
        self.ends_only.binary_search(&node).map_or(node, |place| (self.input.nodes + place) as u32)
    }

    /// The user's node that a node stands for.
    #[inline]
    pub(crate) fn original(&self, node: u32) -> u32 {
        (node as usize).checked_sub(self.input.nodes).map_or(node, |place| self.ends_only[place])
    }

    /// Calls `visit` with each edge that leaves `from`. Its cost is rounded to the number type, and scaled.
    #[inline]
    pub(crate) fn each_from(&self, from: u32, mut visit: impl FnMut(Link)) {
        let original = self.original(from);
        if self.start_of(original) != from {
            return;
        }
        if original != from {
            visit(Link { to: original, cost: 0.0, whole: 0, second: 0.0 });
        }
        let rounds = self.is_f32();
        self.input.each_from(original, |link| {
            visit(Link { cost: if rounds { link.cost as f32 as f64 } else { link.cost } * self.scale, ..link });
        });
    }

    /// Whether the methods see just the edges that the user gave.
    pub(crate) fn is_as_given(&self) -> bool {
        self.ends_only.is_empty() && self.scale == 1.0
    }

    /// Whether distances are exact integers.
    pub(crate) fn is_whole(&self) -> bool {
        self.forced_type.map_or(!self.survey.fractional, |forced| !forced.is_float())
    }

    pub(crate) fn is_f32(&self) -> bool {
        self.forced_type == Some(NumberType::F32)
    }

    pub(crate) fn has_seconds(&self) -> bool {
        self.input.seconds.is_some()
    }

    /// Whether the distances are integers that `f64` might round. Reweighting can double them.
    pub(crate) fn is_wide(&self) -> bool {
        self.is_whole() && !self.is_below(EXACT_IN_F64 / 4.0)
    }

    pub(crate) fn number_type(&self) -> NumberType {
        self.forced_type.unwrap_or_else(|| self.fastest_type())
    }

    pub(crate) fn fastest_type(&self) -> NumberType {
        match NumberType::fastest(&self.survey, self.survey.path_bound) {
            NumberType::U16 => NumberType::U16,
            _ => NumberType::fastest(&self.survey, self.bound()),
        }
    }

    /// Whether every cost and every distance is certainly below `magnitude`.
    pub(crate) fn is_below(&self, magnitude: f64) -> bool {
        self.survey.path_bound < magnitude || (self.survey.heaviest < magnitude && self.bound() < magnitude)
    }

    fn bound(&self) -> f64 {
        let through_hub = self.bound_through_hub.get_or_init(|| self.find_bound_through_hub());
        through_hub.map_or(self.survey.path_bound, |bound| bound.max(self.survey.heaviest).min(self.survey.path_bound))
    }

    /// With whole costs of zero or more, no pair is further apart than by way of the first node. `None` if some node has
    /// no way to it or from it.
    fn find_bound_through_hub(&self) -> Option<f64> {
        if self.survey.fractional || self.survey.negative() || !self.ends_only.is_empty() {
            return None;
        }
        let input = &self.input;
        let outward = farthest(input.nodes, |from, visit| input.each_from(from, |link| visit(link.to, link.cost)))?;
        let inward = match &input.edges {
            Edges::Lists { lists, .. } => {
                let reversed = lists.reversed(0.0).ok()?;
                farthest(input.nodes, |to, visit| reversed.edges_from(to).for_each(|(from, cost)| visit(from, cost)))
            }
            Edges::Matrix(_) => farthest(input.nodes, |to, visit| {
                (0..input.nodes as u32)
                    .for_each(|from| _ = input.link(from, to).inspect(|link| visit(from, link.cost)));
            }),
        }?;
        Some(outward + inward)
    }

    /// A distance, as the kind of number that the network reports.
    pub(crate) fn total(&self, distance: f64) -> Total {
        if self.is_whole() { Total::Integer(distance as i128) } else { Total::Float(distance) }
    }

    /// The graph that the methods see, in `T`, which must hold its costs.
    pub(crate) fn to_graph<T: Cost>(&self) -> Result<Typed<'_, T>> {
        if let Edges::Matrix(matrix) = &self.input.edges
            && let Some(cells) = T::in_matrix(matrix).filter(|_| self.is_as_given())
        {
            return Ok(Typed::Matrix(cells.into()));
        }
        let nodes = self.nodes();
        if self.edges().saturating_mul(size_of::<Edge<T>>())
            <= nodes.saturating_mul(nodes).saturating_mul(size_of::<T>())
        {
            let mut edges = machine::reserved(self.edges())?;
            (0..nodes as u32).for_each(|from| self.each_from(from, |link| edges.push(edge_of(from, link))));
            return Ok(Typed::Edges(edges));
        }
        let mut cells = machine::zeroed(nodes * nodes)?;
        parallel::each(self.machine.threads, (0..).zip(cells.chunks_mut(nodes)), |(from, row): (u32, &mut [T])| {
            row.fill(T::NO_EDGE);
            self.each_from(from, |link| {
                let (cell, cost) = (&mut row[link.to as usize], edge_of(from, link).weight);
                *cell = if cost < *cell { cost } else { *cell };
            });
            Ok(())
        })?;
        Ok(Typed::Matrix(cells.into()))
    }
}

/// A graph in the type that `cl-floyd-warshall` is to take it in.
pub(crate) enum Typed<'a, T: Clone> {
    Edges(Vec<Edge<T>>),
    Matrix(Cow<'a, [T]>),
}

impl<T: Cost> Typed<'_, T> {
    pub(crate) fn as_graph(&self) -> Graph<'_, T> {
        match self {
            Self::Edges(edges) => Graph::Edges(edges),
            Self::Matrix(cells) => Graph::Matrix(cells),
        }
    }
}

#[inline]
pub(crate) fn edge_of<T: Cost>(from: u32, link: Link) -> Edge<T> {
    let cost = if T::TYPE.is_float() { T::from_float(link.cost) } else { T::from_whole(link.whole.into()) };
    Edge::new(from, link.to, cost)
}

/// Refuses a node that the graph does not have.
pub(crate) fn check_nodes(listed: &[usize], nodes: usize) -> Result<Vec<u32>> {
    match listed.iter().find(|&&node| node >= nodes) {
        Some(node) => Err(Error::invalid(format!("there is no node {node} in a graph of {nodes} nodes"))),
        None => Ok(listed.iter().map(|&node| node as u32).collect()),
    }
}

fn check_costs(input: &Input, survey: &Survey, number_type: NumberType) -> Result<()> {
    let in_range = [survey.lowest, survey.heaviest].iter().all(|cost| number_type.range().contains(cost));
    if number_type == NumberType::F64 || (in_range && !survey.fractional) {
        return Ok(());
    }
    input.find(|link| !number_type.holds(link)).map_or(Ok(()), |(from, link)| {
        Err(Error::CostOutOfRange { from, to: link.to as usize, cost: input.total(link), number_type })
    })
}

fn scale(survey: &Survey, nodes: usize, forced: Option<NumberType>) -> f64 {
    // Two reweighted routes are added, and each can be twice the bound.
    const HEADROOM: f64 = 8.0;
    let room = if forced == Some(NumberType::F32) { f32::MAX.into() } else { f64::MAX } / HEADROOM;
    if survey.path_bound < room {
        return 1.0;
    }
    let excess = (survey.path_bound / room).min(survey.heaviest / room * nodes as f64);
    (-excess.log2().ceil()).exp2()
}

/// Calls its second argument with the far end and the cost of each edge at its first.
type Visit<'a> = &'a mut dyn FnMut(u32, f64);

/// The longest path in a breadth-first tree from the first node, if the tree has every node.
fn farthest(nodes: usize, each_edge: impl Fn(u32, Visit<'_>)) -> Option<f64> {
    let mut seen = vec![false; nodes];
    *seen.first_mut()? = true;
    let (mut unseen, mut farthest, mut queue) = (nodes - 1, 0f64, VecDeque::from([(0, 0.0)]));
    while unseen > 0 {
        let (node, length) = queue.pop_front()?;
        each_edge(node, &mut |next, cost| {
            if !std::mem::replace(&mut seen[next as usize], true) {
                (unseen, farthest) = (unseen - 1, farthest.max(length + cost));
                queue.push_back((next, length + cost));
            }
        });
    }
    Some(farthest)
}
