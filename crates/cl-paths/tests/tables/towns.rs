//! Seeded networks with no negative costs, each beside the reference that lists its routes.

use cl_paths::cl_graph::{Costs, Graph, TwoWay};
use cl_paths::{Network, Options, Query};
use cl_verify::reference::Roads;

use crate::Way;
use crate::graphs::{self, Dice};

/// The costs that a town has. The reference has each as a whole number of some unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Prices {
    /// From 0 to 3, so with many ties.
    Small,
    AllOne,
    Tenths,
    HundredthsInF32,
    /// Sums pass 32 bits.
    Billions,
    /// Sums pass 53 bits, and differ in their last.
    Huge,
    /// Floats with all their digits, which tie nowhere.
    Arbitrary,
    /// Floats that are no short decimals, and tie where their sums are exact.
    Binary,
    /// Sums tie but for rounding, so which routes count is open.
    Sevenths,
    /// As `Arbitrary`, with a few costs of 1e30, beyond which rounding makes all routes tie.
    BesideVast,
    /// Zeros, and floats of every size, so that adding one may change no sum.
    Scattered,
}

use Prices::*;

pub(crate) const EXACT_PRICES: [Prices; 8] =
    [Small, AllOne, Tenths, HundredthsInF32, Billions, Huge, Arbitrary, Binary];
/// The cost of 1e30, in the reference.
const VAST: u128 = 1 << 100;

impl Prices {
    /// Whether they span too wide a range for any method but Brandes'.
    pub(crate) fn are_too_wide_to_eliminate(self) -> bool {
        [Huge, Scattered].contains(&self)
    }

    fn draw(self, dice: &mut Dice) -> u128 {
        let small = dice.below(4) as u128;
        match self {
            AllOne => 1,
            Billions => small * 1_000_000_007,
            Huge => (small << 53) + dice.below(2) as u128,
            BesideVast if dice.below(10) == 0 => VAST,
            Arbitrary | BesideVast => (1 << 20) + dice.below(1 << 30) as u128,
            Scattered => small << dice.below(90),
            Small | Tenths | HundredthsInF32 | Binary | Sevenths => small,
        }
    }

    fn as_float(self, whole: u128) -> f64 {
        match self {
            _ if whole == VAST => 1e30,
            Tenths => whole as f64 / 10.0,
            HundredthsInF32 => whole as f64 / 100.0,
            Arbitrary | BesideVast => whole as f64 / 123_456_789.0,
            Binary => whole as f64 / 4096.0,
            Sevenths | Scattered => whole as f64 / 7.0,
            Small | AllOne | Billions | Huge => whole as f64,
        }
    }

    fn column(self, costs: &[Option<u128>]) -> Costs {
        let floats = costs.iter().map(|cost| cost.map_or(f64::INFINITY, |whole| self.as_float(whole)));
        match self {
            Small | Billions | Huge => {
                Vec::from_iter(costs.iter().map(|cost| cost.map_or(i64::MAX, |it| it as i64))).into()
            }
            HundredthsInF32 => Vec::from_iter(floats.map(|cost| cost as f32)).into(),
            _ => Vec::from_iter(floats).into(),
        }
    }
}

/// It has parallel, closed and looping edges, and perhaps two-way ones, zones and a limit. It may be a matrix.
pub(crate) struct Town {
    pub(crate) graph: Graph,
    pub(crate) roads: Roads,
    prices: Prices,
    limit: Option<u128>,
}

impl Town {
    pub(crate) fn new(dice: &mut Dice, prices: Prices) -> Self {
        // Equal costs in a larger town have too many routes to list.
        let most = if prices == AllOne { 18 } else { [90, 36, 36, 36][dice.below(4)] };
        let nodes = 1 + dice.below(most);
        let mut ends = graphs::any_shape(dice, nodes);
        ends.truncate(8 * nodes);
        let twins = Vec::from_iter(ends.iter().copied().filter(|_| dice.below(12) == 0));
        ends.extend(graphs::random(dice, nodes, 3).into_iter().chain(twins).chain([(0, 0)]));
        let cost = |dice: &mut Dice| (dice.below(12) > 0).then(|| prices.draw(dice));
        let mut forward = Vec::from_iter(ends.iter().map(|_| cost(dice)));

        let is_matrix = dice.below(5) == 0;
        let mut graph = if is_matrix {
            let mut cells = vec![None; nodes * nodes];
            ends.iter().zip(&forward).for_each(|(&(from, to), &cost)| cells[from * nodes + to] = cost);
            (ends, forward) = ((0..cells.len()).map(|cell| (cell / nodes, cell % nodes)).collect(), cells);
            Graph::from_matrix(nodes, prices.column(&forward)).unwrap()
        } else {
            let (sources, targets) = ends.iter().map(|&(from, to)| (from as u32, to as u32)).unzip();
            Graph::from_edges(nodes, sources, targets, prices.column(&forward)).unwrap()
        };
        let two_way = match dice.below(4) {
            0 => TwoWay::All,
            1 => TwoWay::Marked(ends.iter().map(|_| dice.below(3) == 0).collect()),
            _ => TwoWay::No,
        };
        graph = graph.with_two_way(two_way.clone()).unwrap();
        let mut backward = forward.clone();
        if two_way != TwoWay::No && !is_matrix && dice.below(2) == 0 {
            backward = ends.iter().map(|_| cost(dice)).collect();
            graph = graph.with_backward_costs(prices.column(&backward)).unwrap();
        }
        if dice.below(4) == 0 {
            // It would break ties, if loads heeded it.
            graph = graph.with_along(vec![(0..ends.len()).map(|edge| (edge % 3) as f64).collect()]).unwrap();
        }

        let mut roads = Roads::new(nodes);
        for (edge, &(from, to)) in ends.iter().enumerate() {
            roads.add_edge(from, to, forward[edge], backward[edge].filter(|_| two_way.includes(edge))).unwrap();
        }
        let zone_count = nodes / 4 * dice.below(2);
        let zones = dice.list(zone_count, nodes);
        let is_limited = ![BesideVast, Scattered].contains(&prices) && dice.below(3) == 0;
        let limit = is_limited.then(|| (0..3).map(|_| prices.draw(dice)).sum());
        let roads = roads.with_ends_only(&zones).unwrap().with_limit(limit.unwrap_or(u128::MAX));
        Self { graph: graph.with_ends_only(&zones).unwrap(), roads, prices, limit }
    }

    pub(crate) fn network(&self, way: Way) -> Network {
        Network::from_graph(self.graph.clone(), &way.options(Options::new())).unwrap()
    }

    pub(crate) fn query(&self, way: Way) -> Query<'static> {
        match self.limit {
            None => way.query(),
            Some(limit) if self.prices == Huge => way.query().with_limit(limit as i64),
            Some(limit) => way.query().with_limit(self.prices.as_float(limit)),
        }
    }
}
