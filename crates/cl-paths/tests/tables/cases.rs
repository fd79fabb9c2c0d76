//! Seeded networks with all that a user's table can hold, and their right answers.

use cl_paths::cl_graph::{Costs, Graph, TwoWay};
use cl_paths::{Network, Options, Place, Query, Weight};
use cl_verify::reference;

use crate::graphs::{self, Dice};
use crate::{Way, all_ways};

/// More than any route's sum of a column, so that one integer orders a cost and all its columns.
const RADIX: i64 = 1 << 10;

/// What a whole cost of the reference stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unit {
    One,
    Tenth,
    HundredthInF32,
    /// No sum of these is exact.
    Seventh,
}

impl Unit {
    pub(crate) fn of(self, whole: i64) -> f64 {
        let divisor = [1.0, 10.0, 100.0, 7.0][self as usize];
        if whole == i64::NO_EDGE { f64::INFINITY } else { whole as f64 / divisor }
    }

    fn column(self, wholes: &[i64]) -> Costs {
        match self {
            Self::One => wholes.into(),
            Self::HundredthInF32 => Vec::from_iter(wholes.iter().map(|&whole| self.of(whole) as f32)).into(),
            _ => Vec::from_iter(wholes.iter().map(|&whole| self.of(whole))).into(),
        }
    }
}

/// It has parallel edges, loops, zeros, ties, closed and two-way edges, and perhaps negative costs and zones.
pub(crate) struct Case {
    pub(crate) nodes: usize,
    pub(crate) ends: Vec<(usize, usize)>,
    two_way: Vec<bool>,
    /// Each way.
    costs: [Vec<i64>; 2],
    /// In tenths.
    pub(crate) along: Vec<Vec<i64>>,
    pub(crate) zones: Vec<usize>,
    pub(crate) unit: Unit,
    pub(crate) limit: Option<i64>,
}

impl Case {
    fn new(dice: &mut Dice, seed: u64) -> Self {
        let nodes = 2 + dice.below(if seed.is_multiple_of(5) { 90 } else { 30 });
        let mut ends = graphs::any_shape(dice, nodes);
        ends.truncate(8 * nodes);
        ends.extend(graphs::random(dice, nodes, 3).into_iter().chain(ends[..ends.len() / 4].to_vec()).chain([(1, 1)]));
        let unit = [Unit::One, Unit::Tenth, Unit::HundredthInF32, Unit::Seventh][seed as usize % 4];
        let is_tilted = seed % 3 == 1;
        let heights = dice.list(nodes, if is_tilted { 9 } else { 1 });
        // Rounding could make a cycle of zero negative.
        let least = i64::from(is_tilted && unit == Unit::Seventh);
        let costs = [1, -1].map(|direction| {
            let tilt = |&(from, to): &(usize, usize)| direction * (heights[from] as i64 - heights[to] as i64);
            let cost =
                |(ends, die): (_, usize)| if die == 8 { i64::NO_EDGE } else { least + die as i64 % 4 + tilt(ends) };
            ends.iter().zip(dice.list(ends.len(), 9)).map(cost).collect()
        });
        let mut column = |bound| Vec::from_iter(dice.list(ends.len(), bound).into_iter().map(|value| value as i64));
        let two_way = column(4).into_iter().map(|die| die == 0).collect();
        let along = (0..seed / 4 % 4).map(|_| column(3)).collect();
        let zones = dice.list(nodes / 5 * (seed as usize / 2 % 2), nodes);
        let limit = [None, None, Some(-1), Some(0), Some(3), Some(7)][dice.below(6)];
        Self { nodes, ends, two_way, costs, along, zones, unit, limit }
    }

    fn graph(&self, [forward, backward]: [Costs; 2]) -> Graph {
        let (sources, targets) = self.ends.iter().map(|&(from, to)| (from as u32, to as u32)).unzip();
        let tenths = |column: &Vec<i64>| column.iter().map(|&value| Unit::Tenth.of(value)).collect();
        Graph::from_edges(self.nodes, sources, targets, forward)
            .and_then(|graph| graph.with_two_way(TwoWay::Marked(self.two_way.clone())))
            .and_then(|graph| graph.with_backward_costs(backward))
            .and_then(|graph| graph.with_along(self.along.iter().map(tenths).collect()))
            .and_then(|graph| graph.with_ends_only(&self.zones))
            .unwrap()
    }

    fn columns(&self) -> [Costs; 2] {
        self.costs.each_ref().map(|costs| self.unit.column(costs))
    }

    pub(crate) fn fresh(&self, way: Way) -> Network {
        Network::from_graph(self.graph(self.columns()), &way.options(Options::new())).unwrap()
    }

    /// From a network that had every other edge closed, and was prepared so.
    pub(crate) fn reopened(&self, way: Way) -> Network {
        let closed = || Vec::from_iter((0..self.ends.len()).map(|edge| [0.5, f64::INFINITY][edge % 2])).into();
        let earlier = Network::from_graph(self.graph([closed(), closed()]), &way.options(Options::new())).unwrap();
        earlier.prepare(&way.query()).unwrap();
        let [forward, backward] = self.columns();
        earlier.with_costs_each_way(forward, backward).unwrap()
    }

    pub(crate) fn query(&self, way: Way) -> Query<'static> {
        self.limit.map_or(way.query(), |limit| way.query().with_limit(self.unit.of(limit)))
    }

    /// An edge's cost from one node to another. It panics unless the edge is open that way.
    pub(crate) fn cost(&self, edge: usize, from: usize, to: usize) -> i64 {
        let is_forward = self.ends[edge] == (from, to);
        assert!(is_forward || (self.two_way[edge] && self.ends[edge] == (to, from)), "{edge}: {from} to {to}");
        let cost = self.costs[usize::from(!is_forward)][edge];
        assert_ne!(cost, i64::NO_EDGE);
        cost
    }

    /// For each pair within the limit, its cost and then its sum of each column.
    pub(crate) fn answers(&self) -> Vec<Vec<Option<Vec<i64>>>> {
        let packed =
            |cost: i64, edge: usize| self.along.iter().fold(cost, |packed, column| packed * RADIX + column[edge]);
        let mut arcs = Vec::new();
        for (edge, &(from, to)) in self.ends.iter().enumerate() {
            let ways = [(from, to, self.costs[0][edge]), (to, from, self.costs[1][edge])];
            let open = ways.into_iter().take(1 + usize::from(self.two_way[edge])).filter(|way| way.2 != i64::NO_EDGE);
            arcs.extend(open.map(|(from, to, cost)| (from, to, packed(cost, edge))));
        }
        let unpacked = |mut packed: i64| {
            let mut sums = Vec::new();
            for _ in &self.along {
                sums.insert(0, packed.rem_euclid(RADIX));
                packed = packed.div_euclid(RADIX);
            }
            sums.insert(0, packed);
            Some(sums).filter(|sums| self.limit.is_none_or(|limit| sums[0] <= limit))
        };
        let row = |from: usize| {
            let open = arcs.iter().copied().filter(|arc| arc.0 == from || !self.zones.contains(&arc.0));
            let row = reference::bellman_ford(&cl_verify::Graph::from_edges(self.nodes, open).unwrap(), from).unwrap();
            row.into_iter().map(|packed| (packed != i64::NO_EDGE).then(|| unpacked(packed))?).collect()
        };
        (0..self.nodes).map(row).collect()
    }

    /// Decimals must give the very float that is nearest.
    #[track_caller]
    pub(crate) fn assert_distance(&self, found: f64, expected: Option<i64>) {
        let expected = expected.map_or(f64::INFINITY, |whole| self.unit.of(whole));
        let is_close = self.unit == Unit::Seventh && (found - expected).abs() < 1e-13;
        assert!(found == expected || is_close, "{found} is not {expected}");
    }
}

/// Calls `test` with seeded cases, for each way.
pub(crate) fn for_cases(test: impl Fn(Way, &mut Dice, &Case)) {
    for way in all_ways() {
        for seed in (0..48).step_by(if way.place == Place::Device { 5 } else { 1 }) {
            let dice = &mut Dice::new(seed);
            let mut case = Case::new(dice, seed);
            // With negative costs, rounding is not relative to a limit that is near zero.
            case.limit = case.limit.filter(|_| case.unit != Unit::Seventh || seed % 3 != 1);
            println!("{way:?}, seed {seed}");
            test(way, dice, &case);
        }
    }
}
