//! The graph with its costs checked, and turned into lengths.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use cl_graph::{Adjacency, CostType, Costs, Graph, Step, TwoWay, each_cost_type, memory};

use super::survey::{Printed, Survey};
use super::units::{HEADROOM, Units};
use crate::cost::with_type;
use crate::length::{EXACT_IN_F64, LaneType, Length};
use crate::machine::Machine;
use crate::topology::shape::Topology;
use crate::{Error, NumberType, Result, Total, Weight};

const CLOSED: f64 = f64::INFINITY;

/// One direction of an edge, seen from its start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) to: u32,
    /// Infinity if it is closed.
    pub(crate) length: f64,
    /// `None` for the free edge from an ends-only node's start.
    pub(crate) edge: Option<usize>,
    /// The cost as it was given, unless that is closed.
    pub(crate) cost: Option<Total>,
}

impl Link {
    /// The length, with every digit if it is a whole number.
    #[inline]
    pub(crate) fn whole(&self) -> i128 {
        if let Some(Total::Integer(whole)) = self.cost { whole } else { self.length as i128 }
    }
}

pub(crate) struct Weights {
    pub(crate) graph: Graph,
    pub(crate) topology: Arc<Topology>,
    pub(crate) survey: Survey,
    pub(crate) units: Units,
    /// One for each of the graph's `along` columns.
    pub(crate) along_units: Vec<Units>,
    pub(crate) forced_type: Option<NumberType>,
    /// The length of each of the topology's steps.
    pub(crate) lists: Option<Arc<Adjacency<f64>>>,
    bound_through_hub: OnceLock<Option<f64>>,
}

impl Weights {
    pub(crate) fn new(
        graph: Graph,
        topology: Arc<Topology>,
        forced_type: Option<NumberType>,
        machine: &Machine,
    ) -> Result<Self> {
        let (nodes, printed) = (graph.nodes(), printed(&graph));
        let mut costs = topology.steps.as_ref().map(|steps| costs_of(&graph, steps.values())).transpose()?;
        let survey = match topology.steps.as_ref().zip(costs.as_mut()) {
            Some((steps, costs)) => Survey::of_lists(steps, costs, printed),
            None => {
                let survey = Survey::of_matrix(graph.costs(), nodes, printed, machine)?;
                let ways = if *graph.two_way() == TwoWay::No { 1 } else { 2 };
                Survey { edges: ways * survey.edges, path_bound: ways as f64 * survey.path_bound, ..survey }
            }
        };
        let units = Units::new(&survey, printed, nodes, forced_type);
        costs.iter_mut().for_each(|costs| units.make_lengths(costs));
        let lists = topology.steps.as_ref().zip(costs).map(|(steps, lengths)| steps.with_values(lengths));
        let lists = lists.transpose()?.map(Arc::new);
        let (along_units, bound_through_hub) = Default::default();
        let mut weights = Self { graph, topology, survey, units, along_units, forced_type, lists, bound_through_hub };
        weights.check_costs()?;
        weights.along_units = weights.check_along()?;
        Ok(weights)
    }

    /// The nodes, starts included.
    pub(crate) fn nodes(&self) -> usize {
        self.topology.nodes()
    }

    /// No fewer than the links of all nodes.
    pub(crate) fn links(&self) -> usize {
        self.lists.as_ref().map_or(self.survey.edges, |lists| lists.edges()) + self.topology.ends_only.len()
    }

    /// About the memory that the graph, its topology and its lengths take.
    pub(crate) fn bytes(&self) -> u128 {
        let columns = [Some(self.graph.costs()), self.graph.backward_costs()].into_iter().flatten();
        let an_edge = columns.map(|costs| costs.number_type().bytes()).sum::<usize>() + 8 * self.graph.along().len();
        let listed =
            self.lists.as_ref().map_or(0, |lists| 8 * (self.graph.edges() + lists.nodes()) + 20 * lists.edges());
        (self.graph.edges() * an_edge + listed) as u128
    }

    /// Calls `visit` with each edge that leaves one of the user's nodes. A list's closed edges are among them.
    #[inline]
    pub(crate) fn each_given(&self, from: u32, mut visit: impl FnMut(Link)) {
        let Some((steps, lists)) = self.topology.steps.as_ref().zip(self.lists.as_ref()) else {
            return self.each_in_row(from, &mut visit);
        };
        for ((to, step), &length) in steps.edges_from(from).zip(&lists.values()[steps.span(from)]) {
            let cost = self.graph.cost_of(step).filter(|_| to != from || length != CLOSED);
            visit(Link { to, length, edge: Some(step.edge()), cost });
        }
    }

    fn each_in_row(&self, from: u32, visit: &mut dyn FnMut(Link)) {
        let (nodes, two_way) = (self.graph.nodes(), self.graph.two_way());
        each_cost_type!(self.graph.costs(), cells => {
            let mut offer = |to: usize, edge: usize| _ = self.cell_link(from, to as u32, edge, cells[edge]).map(&mut *visit);
            (0..nodes).for_each(|to| offer(to, from as usize * nodes + to));
            let column = (0..if *two_way == TwoWay::No { 0 } else { nodes }).map(|to| (to, to * nodes + from as usize));
            column.filter(|&(_, edge)| two_way.includes(edge)).for_each(|(to, edge)| offer(to, edge));
        });
    }

    /// NaN counts as an edge, so that it is found.
    #[inline(always)]
    fn cell_link<T: CostType>(&self, from: u32, to: u32, edge: usize, cost: T) -> Option<Link> {
        let is_idle_loop = from == to && cost >= T::default();
        let link =
            || Link { to, length: self.units.length(cost.to_float()), edge: Some(edge), cost: Some(cost.as_total()) };
        (cost != T::CLOSED && !is_idle_loop).then(link)
    }

    /// As `each_given`, in the graph whose ends-only nodes are split. A start's free edge comes last.
    #[inline]
    pub(crate) fn each_from(&self, from: u32, mut visit: impl FnMut(Link)) {
        let original = self.topology.original(from);
        if self.topology.start_of(original) == from {
            self.each_given(original, &mut visit);
        }
        if original != from {
            visit(Link { to: original, length: 0.0, edge: None, cost: None });
        }
    }

    /// The open edge from one of the user's nodes to another that costs least, and then has the least `along`.
    pub(crate) fn cheapest(&self, from: u32, to: u32) -> Option<Link> {
        let mut cheapest: Option<Link> = None;
        let along = |link: Link| (0..self.along_units.len()).map(move |column| self.along(column, link.edge));
        let mut offer = |link: Link| {
            let beats = |best: Link| link.cost < best.cost || (link.cost == best.cost && along(link).lt(along(best)));
            if link.to == to && link.cost.is_some() && cheapest.is_none_or(beats) {
                cheapest = Some(link);
            }
        };
        if self.lists.is_some() {
            self.each_given(from, offer);
            return cheapest;
        }
        let [forward, backward] =
            [(from, to), (to, from)].map(|(row, at)| row as usize * self.graph.nodes() + at as usize);
        for edge in std::iter::once(forward).chain(self.graph.two_way().includes(backward).then_some(backward)) {
            each_cost_type!(self.graph.costs(), cells => self.cell_link(from, to, edge, cells[edge])).map(&mut offer);
        }
        cheapest
    }

    /// The edge of the link that `each_from` gives at `place`.
    #[inline]
    pub(crate) fn edge_at(&self, from: u32, to: u32, place: usize) -> Option<usize> {
        let from = self.topology.original(from);
        match &self.topology.steps {
            Some(steps) => steps.values()[steps.span(from)].get(place).map(|step| step.edge()),
            None => self.cheapest(from, to)?.edge,
        }
    }

    /// An edge's value in an `along` column, in that column's units.
    #[inline]
    pub(crate) fn along(&self, column: usize, edge: Option<usize>) -> f64 {
        edge.map_or(0.0, |edge| self.along_units[column].length(self.graph.along()[column][edge]))
    }

    /// Whether the costs came in an integer type.
    pub(crate) fn came_as_integers(&self) -> bool {
        printed(&self.graph) == Printed::Whole
    }

    /// The first open edge for which `wanted` holds: its number, its ends and its cost.
    fn find(&self, wanted: impl Fn(usize, Total) -> bool) -> Option<(usize, [usize; 2], Total)> {
        let mut first: Option<(usize, [usize; 2], Total)> = None;
        for from in 0..self.graph.nodes() {
            self.each_given(from as u32, |link| {
                let Some((edge, cost)) = link.edge.zip(link.cost) else { return };
                if first.is_none_or(|(lowest, ..)| edge < lowest) && wanted(edge, cost) {
                    first = Some((edge, [from, link.to as usize], cost));
                }
            });
        }
        first
    }

    /// `purpose` is what cannot take them.
    pub(crate) fn refuse_negative_costs(&self, purpose: &str) -> Result<()> {
        match self.survey.is_negative().then(|| self.find(|_, cost| cost.to_f64() < 0.0)).flatten() {
            Some((edge, _, cost)) => {
                Err(Error::invalid(format!("{purpose} needs costs of 0 or more, and edge {edge} costs {}", tidy(cost))))
            }
            None => Ok(()),
        }
    }

    fn check_costs(&self) -> Result<()> {
        let survey = &self.survey;
        if !survey.heaviest.is_finite()
            && let Some((edge, [from, to], _)) = self.find(|_, cost| !cost.to_f64().is_finite())
        {
            return Err(Error::InvalidCost { edge, from, to });
        }
        let Some(number_type) = self.forced_type.filter(|&forced| forced != NumberType::F64) else { return Ok(()) };
        let extremes_fit = [survey.lowest, survey.heaviest].iter().all(|&cost| holds(number_type, Total::Float(cost)));
        match (survey.is_fractional() || !extremes_fit)
            .then(|| self.find(|_, cost| !holds(number_type, cost)))
            .flatten()
        {
            Some((edge, [from, to], cost)) => {
                Err(Error::CostOutOfRange { edge, from, to, cost: tidy(cost), number_type })
            }
            None => Ok(()),
        }
    }

    /// Returns each column's units. The values of closed edges do not matter.
    fn check_along(&self) -> Result<Vec<Units>> {
        let is_valid = |value: &f64| (0.0..f64::INFINITY).contains(value);
        let units_of = |(column, values): (usize, &Vec<f64>)| {
            let mut valid = Cow::from(values);
            if !values.iter().all(is_valid) {
                if let Some((edge, [from, to], _)) = self.find(|edge, _| !is_valid(&values[edge])) {
                    return Err(Error::InvalidSecondCost { edge, from, to, column, cost: values[edge] });
                }
                valid =
                    memory::collected(values.iter().map(|value| if is_valid(value) { *value } else { 0.0 }))?.into();
            }
            Ok(Units::of_along(&valid, self.graph.nodes()))
        };
        self.graph.along().iter().enumerate().map(units_of).collect()
    }
}

/// The types that the methods work in.
impl Weights {
    /// Whether the lengths are integers that `f64` might round.
    pub(crate) fn is_wide(&self) -> bool {
        self.units.is_whole && !self.is_below(EXACT_IN_F64 / HEADROOM)
    }

    /// The type that the user is told of.
    pub(crate) fn number_type(&self) -> NumberType {
        self.forced_type.unwrap_or_else(|| if self.units.is_whole { self.fastest_type() } else { NumberType::F64 })
    }

    /// The fastest type of `cl-floyd-warshall` that holds every length.
    pub(crate) fn fastest_type(&self) -> NumberType {
        match (self.takes_integers(), self.survey.is_negative()) {
            (false, _) if self.units.is_f32 => NumberType::F32,
            (false, _) => NumberType::F64,
            (true, false) if self.is_below(u16::FULL_SPEED_BELOW.into()) => NumberType::U16,
            (true, false) if self.is_below(u32::FULL_SPEED_BELOW.into()) => NumberType::U32,
            (true, true) if self.is_below(i32::FULL_SPEED_BELOW.into()) => NumberType::I32,
            (true, _) => NumberType::I64,
        }
    }

    /// The narrowest lane for lengths that are reweighted, which can double them.
    pub(crate) fn lane(&self) -> LaneType {
        let room = f64::from(u32::FAR) / if self.survey.is_negative() { 2.0 } else { 1.0 };
        if self.takes_integers() && self.is_below(room) { LaneType::U32 } else { self.widest_lane() }
    }

    /// The narrowest lane for the host's Floyd-Warshall, which takes negative lengths as they are.
    pub(crate) fn dense_lane(&self) -> LaneType {
        /// Twice this is still exact in `f32`.
        const WHOLE_IN_F32: f64 = (1 << (f32::MANTISSA_DIGITS - 1)) as f64;
        match (self.takes_integers(), self.survey.is_negative()) {
            (true, false) if self.is_below(u16::FAR.into()) => LaneType::U16,
            (true, false) if self.is_below(u32::FAR.into()) => LaneType::U32,
            (true, true) if self.is_below(WHOLE_IN_F32) => LaneType::F32,
            _ => self.widest_lane(),
        }
    }

    fn widest_lane(&self) -> LaneType {
        match (self.is_wide(), self.units.is_f32) {
            (true, _) => LaneType::Wide,
            (false, true) => LaneType::F32,
            (false, false) => LaneType::F64,
        }
    }

    fn takes_integers(&self) -> bool {
        self.units.is_exact && self.forced_type != Some(NumberType::F64)
    }

    /// Whether the length of every edge and every shortest route is certainly below `magnitude`.
    pub(crate) fn is_below(&self, magnitude: f64) -> bool {
        // A decimal may be a little more than the `f32` that it came as.
        let factor = self.units.factor * if self.units.is_whole { 1.0 } else { 1.0 + f64::from(f32::EPSILON) };
        let through_hub = || *self.bound_through_hub.get_or_init(|| self.find_bound_through_hub());
        self.survey.path_bound * factor < magnitude
            || (self.survey.heaviest * factor < magnitude && through_hub().is_some_and(|bound| bound < magnitude))
    }

    /// With exact lengths of zero or more, no pair is further apart than by way of the first node. `None` if some node
    /// has no way to it or from it.
    fn find_bound_through_hub(&self) -> Option<f64> {
        if !self.units.is_exact || self.survey.is_negative() || !self.topology.ends_only.is_empty() {
            return None;
        }
        let nodes = self.graph.nodes();
        let Some(lists) = &self.lists else {
            let outward = farthest(nodes, |from, visit| self.each_given(from, |link| visit(link.to, link.length)))?;
            let inward = farthest(nodes, |to, visit| {
                (0..nodes as u32).for_each(|from| _ = self.cheapest(from, to).inspect(|link| visit(from, link.length)));
            });
            return Some(outward + inward?);
        };
        let along = |lists: &Adjacency<f64>| {
            farthest(nodes, |from, visit| lists.edges_from(from).for_each(|(to, length)| visit(to, length)))
        };
        Some(along(lists)? + along(&lists.reversed(0.0).ok()?)?)
    }
}

fn printed(graph: &Graph) -> Printed {
    let types = || [Some(graph.costs()), graph.backward_costs()].into_iter().flatten().map(Costs::number_type);
    match types().any(NumberType::is_float) {
        false => Printed::Whole,
        true if types().all(|number_type| number_type == NumberType::F32) => Printed::AsF32,
        true => Printed::AsF64,
    }
}

/// Each step's cost, or infinity.
fn costs_of(graph: &Graph, steps: &[Step]) -> Result<Vec<f64>> {
    Ok(match graph.backward_costs() {
        None => each_cost_type!(graph.costs(), costs => {
            memory::collected(steps.iter().map(|step| costs[step.edge()].to_float()))?
        }),
        Some(_) => memory::collected(steps.iter().map(|&step| graph.cost_of(step).map_or(CLOSED, Total::to_f64)))?,
    })
}

/// A cost, as an integer if it is certainly one.
pub(crate) fn tidy(cost: Total) -> Total {
    let float = cost.to_f64();
    if float.fract() == 0.0 && float.abs() < EXACT_IN_F64 { Total::Integer(cost.floor()) } else { cost }
}

/// Whether a type holds a cost: exactly or, in `f32`, as a finite number that is zero only if the cost is.
fn holds(number_type: NumberType, cost: Total) -> bool {
    let (float, whole) = (cost.to_f64(), cost.floor());
    if number_type.is_float() {
        return (float as f32).is_finite() && (float as f32 == 0.0) == (float == 0.0);
    }
    float.fract() == 0.0 && with_type!(number_type, T => T::from_whole(whole).if_open()) == Some(Total::Integer(whole))
}

/// Is called with the far end and the length of each edge at a node.
type Visit<'a> = &'a mut dyn FnMut(u32, f64);

/// The longest path in a breadth-first tree from the first node, if the tree has every node.
fn farthest(nodes: usize, each_edge: impl Fn(u32, Visit<'_>)) -> Option<f64> {
    let mut seen = memory::filled(nodes, false).ok()?;
    *seen.first_mut()? = true;
    let (mut unseen, mut farthest, mut queue) = (nodes - 1, 0f64, VecDeque::from([(0, 0.0)]));
    while unseen > 0 {
        let (node, so_far) = queue.pop_front()?;
        each_edge(node, &mut |next, length| {
            if length != CLOSED && !std::mem::replace(&mut seen[next as usize], true) {
                (unseen, farthest) = (unseen - 1, farthest.max(so_far + length));
                queue.push_back((next, so_far + length));
            }
        });
    }
    Some(farthest)
}
