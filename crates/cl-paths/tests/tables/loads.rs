//! Loads and betweenness, in every way, against the reference that lists routes and against conservation.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;

use cl_paths::cl_graph::TwoWay;
use cl_paths::{Demand, Edge, Error, Loads, Method, Network, NumberType, Options, Place, Progress, Query};
use cl_verify::reference::Roads;
use cl_verify::{Tolerance, assert_close};

use crate::graphs::{self, Dice};
use crate::towns::{EXACT_PRICES, Prices, Town};
use crate::{Way, edges, way};

const WAYS: [Way; 8] = [
    way(Method::Auto, Place::Host, None, "slots"),
    way(Method::Dijkstra, Place::Host, None, "slots"),
    way(Method::Elimination, Place::Host, None, "slots"),
    way(Method::Elimination, Place::Host, Some(3), "slots"),
    way(Method::Elimination, Place::Host, Some(0), "slots"),
    way(Method::Elimination, Place::Device, None, "slots"),
    way(Method::Elimination, Place::Device, Some(3), "slots"),
    way(Method::Elimination, Place::Device, None, "plain"),
];

/// For large graphs, which a forced core would make dense.
fn without_a_core() -> impl Iterator<Item = Way> {
    WAYS.into_iter().filter(|way| way.core_degree != Some(0))
}

#[track_caller]
fn assert_equal(found: &[f64], expected: &[f64]) {
    assert_close(found, expected, Tolerance::relative(1e-11).with_absolute(1e-10));
}

/// Calls `test` with seeded towns of each of these prices, for each way.
fn for_towns(prices: &[Prices], test: impl Fn(Way, &mut Dice, &Town)) {
    for way in WAYS {
        for &prices in
            prices.iter().filter(|prices| !prices.are_too_wide_to_eliminate() || way.method != Method::Elimination)
        {
            for seed in 0..if way.place == Place::Device { 10 } else { 40 } {
                let dice = &mut Dice::new(10_000 * prices as u64 + seed);
                let town = Town::new(dice, prices);
                println!("{way:?}, {prices:?}, seed {seed}");
                test(way, dice, &town);
            }
        }
    }
}

/// Demand between some origins and destinations, which repeat. Some of its amounts are zero, and its cells repeat too.
struct Trips {
    sources: Vec<usize>,
    targets: Vec<usize>,
    rows: Vec<usize>,
    columns: Vec<usize>,
    amounts: Vec<f64>,
}

impl Trips {
    fn new(dice: &mut Dice, nodes: usize) -> Self {
        let [origins, destinations, count] = [2 * nodes, 2 * nodes, 300].map(|most| 1 + dice.below(most));
        Self {
            sources: dice.list(origins, nodes),
            targets: dice.list(destinations, nodes),
            rows: dice.list(count, origins),
            columns: dice.list(count, destinations),
            amounts: dice.list(count, 20).into_iter().map(|quarters| quarters as f64 / 4.0).collect(),
        }
    }

    fn between_nodes(&self) -> Vec<(usize, usize, f64)> {
        let trip = |at: usize| (self.sources[self.rows[at]], self.targets[self.columns[at]], self.amounts[at]);
        (0..self.amounts.len()).map(trip).collect()
    }

    fn dense(&self) -> Vec<f64> {
        let mut cells = vec![0.0; self.sources.len() * self.targets.len()];
        for (at, amount) in self.amounts.iter().enumerate() {
            cells[self.rows[at] * self.targets.len() + self.columns[at]] += amount;
        }
        cells
    }

    fn sparse(&self) -> Demand<'_> {
        Demand::Sparse { rows: &self.rows, columns: &self.columns, amounts: &self.amounts }
    }

    fn narrow<'a>(&'a self, query: Query<'a>) -> Query<'a> {
        query.with_sources(&self.sources).with_targets(&self.targets)
    }
}

fn each_way(loads: &Loads) -> [Vec<f64>; 2] {
    let forward = loads.forward().to_vec();
    [forward, loads.backward().map_or(vec![0.0; loads.edges().len()], <[f64]>::to_vec)]
}

/// Asserts that every trip but the unrouted ones is carried from its origin to its destination.
#[track_caller]
fn assert_conserved(roads: &Roads, loads: &Loads, trips: &[(usize, usize, f64)]) {
    let [forward, backward] = each_way(loads);
    let taken_back = loads.unrouted().iter().map(|lost| (lost.from, lost.to, -lost.amount));
    let routed = Vec::from_iter(trips.iter().copied().chain(taken_back));
    let imbalances = roads.imbalances([&forward, &backward], &routed).unwrap();
    let total: f64 = trips.iter().map(|trip| trip.2).sum();
    assert_close(&imbalances, &vec![0.0; imbalances.len()], Tolerance::exact().with_absolute(1e-11 * total));
    // No route uses an edge twice.
    assert!(forward.iter().chain(&backward).all(|load| (0.0..=total * (1.0 + 1e-11)).contains(load)));
}

#[test]
fn loads_are_those_of_the_listed_routes() {
    for_towns(&EXACT_PRICES, |way, dice, town| {
        let (network, trips) = (town.network(way), Trips::new(dice, town.graph.nodes()));
        let (listed, dense) = (trips.between_nodes(), trips.dense());
        let expected = town.roads.loads(&listed).unwrap();
        let query = town.query(way).with_unrouted(true);

        let (rows, columns): (Vec<_>, Vec<_>) = listed.iter().map(|&(from, to, _)| (from, to)).unzip();
        let by_node = Demand::Sparse { rows: &rows, columns: &columns, amounts: &trips.amounts };
        for (demand, query, places) in [
            (Demand::Dense(&dense), trips.narrow(query), [&trips.rows, &trips.columns]),
            (trips.sparse(), trips.narrow(query), [&trips.rows, &trips.columns]),
            (by_node, query, [&rows, &columns]),
        ] {
            let loads = network.loads(demand, &query).unwrap();
            let [forward, backward] = each_way(&loads);
            assert_equal(&forward, &expected.forward);
            assert_equal(&backward, &expected.backward);
            assert_equal(loads.edges(), &expected.edges());
            assert_conserved(&town.roads, &loads, &listed);
            assert!([loads.approach().method, Method::Auto].contains(&way.method));
            assert_eq!(loads.approach().device.is_some(), way.place == Place::Device);

            // A sparse demand's repeats come back apart, and a dense one has them summed.
            let (mut lost, mut found) = (BTreeMap::new(), BTreeMap::new());
            for &trip in &expected.unrouted {
                let (from, to, amount) = listed[trip];
                *lost.entry((places[0][trip], places[1][trip], from, to)).or_insert(0.0) += amount;
            }
            for it in loads.unrouted() {
                *found.entry((it.row, it.column, it.from, it.to)).or_insert(0.0) += it.amount;
            }
            assert_eq!(found, lost);
            assert!(loads.unrouted().is_sorted_by_key(|it| (it.row, it.column)));
        }
    });
}

#[test]
fn demand_with_no_route_is_an_error_unless_it_is_asked_for() {
    for_towns(&[Prices::Small], |way, dice, town| {
        let (network, trips) = (town.network(way), Trips::new(dice, town.graph.nodes()));
        let query = trips.narrow(town.query(way));
        let kept = network.loads(trips.sparse(), &query.with_unrouted(true)).unwrap();
        match (network.loads(trips.sparse(), &query), kept.unrouted()) {
            (Ok(loads), []) => assert_eq!(loads.edges(), kept.edges()),
            (Err(Error::NoRoute { from, to, amount, pairs, total, .. }), all @ [first, ..]) => {
                assert_eq!((from, to, amount), (first.from, first.to, first.amount));
                assert_eq!((pairs, total), (all.len(), all.iter().map(|lost| lost.amount).sum()));
            }
            (found, lost) => panic!("{found:?} beside {lost:?}"),
        }
    });
}

#[test]
fn betweenness_is_that_of_the_listed_routes() {
    for_towns(&EXACT_PRICES, |way, dice, town| {
        let (network, chosen) = (town.network(way), Trips::new(dice, town.graph.nodes()));
        let (all, query) = (Vec::from_iter(0..town.graph.nodes()), town.query(way));
        let share = if *town.graph.two_way() == TwoWay::All { 0.5 } else { 1.0 };
        let scaled = |values: &[f64]| Vec::from_iter(values.iter().map(|value| share * value));
        for (query, origins, destinations) in
            [(query, &all, &all), (chosen.narrow(query), &chosen.sources, &chosen.targets)]
        {
            let (found, expected) =
                (network.betweenness(&query).unwrap(), town.roads.betweenness(origins, destinations).unwrap());
            assert_equal(found.edges(), &scaled(&expected.edges()));
            assert_equal(found.nodes(), &scaled(&expected.through));
            assert!(found.nodes().iter().all(|&through| through >= 0.0));
        }
    });
}

#[test]
fn where_rounding_decides_ties_every_trip_still_takes_a_shortest_route() {
    for_towns(&[Prices::Sevenths, Prices::BesideVast, Prices::Scattered], |way, dice, town| {
        let (network, trips) = (town.network(way), Trips::new(dice, town.graph.nodes()));
        let (listed, query) = (trips.between_nodes(), trips.narrow(town.query(way)).with_unrouted(true));
        let (loads, expected) = (network.loads(trips.sparse(), &query).unwrap(), town.roads.loads(&listed).unwrap());
        assert_conserved(&town.roads, &loads, &listed);
        let lost: f64 = loads.unrouted().iter().map(|lost| lost.amount).sum();
        assert_eq!(lost, expected.unrouted.iter().map(|&trip| listed[trip].2).sum());

        // Whichever routes tie, they cost the same in all.
        let graph = &town.graph;
        let cost_of = |ways: [&[f64]; 2]| {
            let columns = [graph.costs(), graph.backward_costs().unwrap_or(graph.costs())];
            let used = (0..2).flat_map(|way| (0..graph.edges()).map(move |edge| (way, edge)));
            let used = used.filter(|&(way, edge)| ways[way][edge] > 0.0);
            used.map(|(way, edge)| ways[way][edge] * columns[way].get(edge).unwrap().to_f64()).sum::<f64>()
        };
        let [forward, backward] = each_way(&loads);
        assert_equal(&[cost_of([&forward, &backward])], &[cost_of([&expected.forward, &expected.backward])]);
    });
}

#[test]
fn a_vast_cost_blurs_no_route_that_avoids_it() {
    for_towns(&[Prices::BesideVast], |way, dice, town| {
        let (roads, trips) = (town.roads.clone().with_limit(1 << 90), Trips::new(dice, town.graph.nodes()));
        let expected = roads.loads(&trips.between_nodes()).unwrap();
        let mut amounts = trips.amounts.clone();
        expected.unrouted.iter().for_each(|&trip| amounts[trip] = 0.0);
        let trips = Trips { amounts, ..trips };
        let loads = town.network(way).loads(trips.sparse(), &trips.narrow(way.query())).unwrap();
        assert_equal(loads.edges(), &expected.edges());
    });
}

/// A square of one-way streets each way, with costs below `bound`.
fn grid(dice: &mut Dice, side: usize, bound: usize) -> Vec<Edge<i64>> {
    graphs::with_costs(dice, &graphs::both_ways(graphs::grid(side * side, side)), bound)
}

#[test]
fn the_bits_depend_neither_on_the_threads_nor_on_earlier_queries() {
    const NODES: usize = 18 * 18;
    let dice = &mut Dice::new(1);
    let (wholes, trips) = (grid(dice, 18, 5), Trips::new(dice, NODES));
    let dense = Vec::from_iter(trips.dense().iter().map(|amount| amount + 1.0 / 3.0));
    for divisor in [1.0, 7.0] {
        let edges = graphs::converted(&wholes, |cost| cost as f64 / divisor);
        for way in WAYS {
            let answers = |network: &Network| {
                let loads = network.loads(Demand::Dense(&dense), &trips.narrow(way.query())).unwrap();
                let (nodes, edges) = network.betweenness(&way.query()).unwrap().into_parts();
                [loads.into_edges(), nodes, edges].concat()
            };
            let [fresh, used] =
                [1, 2].map(|threads| way.network(NODES, &edges, Options::new().with_threads(threads)).unwrap());
            used.table::<f64>(&Query::new().with_method(Method::Elimination).with_place(Place::Host)).unwrap();
            used.betweenness(&way.query().with_sources(&[3, 77]).with_limit(2)).unwrap();
            let expected = answers(&fresh);
            assert_close(&answers(&used), &expected, Tolerance::bitwise());
            assert_close(&answers(&used), &expected, Tolerance::bitwise());
        }
    }
}

#[test]
fn the_ways_agree_where_routes_are_too_many_to_list() {
    const NODES: usize = 30 * 30;
    let dice = &mut Dice::new(2);
    let edges = grid(dice, 30, 3);
    let between = |way: Way| {
        let network = way.network(NODES, &edges, Options::new()).unwrap();
        let (nodes, edges) = network.betweenness(&way.query()).unwrap().into_parts();
        [nodes, edges].concat()
    };
    let by_brandes = between(WAYS[1]);
    WAYS.into_iter().for_each(|way| assert_equal(&between(way), &by_brandes));
}

#[test]
fn new_costs_give_what_a_fresh_network_does() {
    for_towns(&[Prices::Tenths], |way, _, town| {
        let closed = Vec::from_iter((0..town.graph.edges()).map(|edge| [0.5, f64::INFINITY][edge % 2]));
        let earlier = town.network(way).with_costs(closed).unwrap();
        earlier.betweenness(&way.query()).unwrap();
        let forward = town.graph.costs().clone();
        let reopened = match town.graph.backward_costs() {
            Some(backward) => earlier.with_costs_each_way(forward, backward.clone()),
            None => earlier.with_costs(forward),
        };
        let [found, expected] =
            [reopened.unwrap(), town.network(way)].map(|it| it.betweenness(&town.query(way)).unwrap());
        assert_eq!(found.into_parts(), expected.into_parts());
    });
}

#[test]
fn more_routes_than_a_float_can_count_still_split_evenly() {
    // Each diamond doubles the routes. One more edge ties with them all, and so has a share of 1 in 2^1200.
    const DIAMONDS: u32 = 1200;
    let (last, nodes) = (3 * DIAMONDS, 3 * DIAMONDS as usize + 1);
    let diamond = |top: u32| [(top, top + 1), (top, top + 2), (top + 1, top + 3), (top + 2, top + 3)];
    let mut chain = Vec::from_iter((0..last).step_by(3).flat_map(diamond).map(|(from, to)| Edge::new(from, to, 1)));
    chain.push(Edge::new(0, last, 2 * DIAMONDS));
    for way in without_a_core() {
        let network = way.network(nodes, &chain, Options::new()).unwrap();
        // A trip that ends early has few routes beside those that go on.
        let demand = Demand::Sparse { rows: &[0, 0], columns: &[nodes - 1, 3], amounts: &[8.0, 2.0] };
        let expected = [vec![5.0; 4], vec![4.0; chain.len() - 5], vec![0.0]].concat();
        assert_equal(network.loads(demand, &way.query()).unwrap().edges(), &expected);

        let through = network.betweenness(&way.query()).unwrap().into_parts().0;
        let expected = (0..nodes).map(|node| {
            let top = (node - node % 3) as f64;
            let after = last as f64 - top;
            if node % 3 == 0 { top * after } else { (top + 1.0) * (after - 2.0) / 2.0 }
        });
        assert_equal(&through, &Vec::from_iter(expected));
    }
}

#[test]
fn countless_routes_past_the_limit_spoil_nothing_within_it() {
    const STEPS: u32 = 1500;
    let doubled = Vec::from_iter((0..2 * STEPS).map(|edge| Edge::new(edge / 2, edge / 2 + 1, 1)));
    let mut expected = vec![1.5; doubled.len()];
    for end in [0, doubled.len() - 2] {
        expected[end..][..2].fill(1.0);
    }
    for way in without_a_core() {
        let network = way.network(STEPS as usize + 1, &doubled, Options::new()).unwrap();
        assert_equal(network.betweenness(&way.query().with_limit(2)).unwrap().edges(), &expected);
    }
}

#[test]
fn a_limit_keeps_what_is_just_within_it() {
    let mut zeros = Vec::from_iter((0..3000).map(|node| Edge::new(node, node + 1, 0.0)));
    zeros.push(Edge::new(3000, 3001, 1.0 / 3.0));
    let vast = 10i64.pow(18);
    for way in without_a_core() {
        let network = way.network(3002, &zeros, Options::new()).unwrap();
        let query = way.query().with_sources(&[0]).with_targets(&[3000, 3001]).with_limit(0.0);
        assert_equal(network.betweenness(&query).unwrap().edges(), &[vec![1.0; 3000], vec![0.0]].concat());

        let network = way.network(3, &edges(&[(0, 1, vast), (1, 2, 3)]), Options::new()).unwrap();
        for (limit, expected) in [(vast + 3, [2.0, 2.0]), (vast + 2, [1.0, 1.0])] {
            assert_equal(network.betweenness(&way.query().with_limit(limit)).unwrap().edges(), &expected);
        }
    }
}

#[test]
fn costs_of_zero_alone_need_no_grid() {
    for way in WAYS {
        let options = Options::new().with_number_type(NumberType::F32);
        let network = way.network(3, &edges(&[(0, 1, 0.0), (1, 2, 0.0), (0, 2, 0.0)]), options).unwrap();
        assert_equal(network.betweenness(&way.query()).unwrap().edges(), &[1.0; 3]);
    }
}

#[test]
fn a_branch_with_few_routes_keeps_its_trips_beside_one_with_countless() {
    // From node 0, doubled edges lead one way and single edges the other, so counts at one distance lie 2^2500 apart.
    const STEPS: u32 = 2500;
    let doubled = (0..2 * STEPS).map(|edge| Edge::new(edge / 2, edge / 2 + 1, 1));
    let single = (0..STEPS).map(|step| Edge::new(if step == 0 { 0 } else { STEPS + step }, STEPS + step + 1, 1));
    let (edges, ends) = (Vec::from_iter(doubled.chain(single)), [STEPS as usize, 2 * STEPS as usize]);
    for way in without_a_core() {
        let network = way.network(ends[1] + 1, &edges, Options::new()).unwrap();
        let loads = network.loads(Demand::Dense(&[6.0, 3.0]), &way.query().with_sources(&[0]).with_targets(&ends));
        assert_equal(loads.unwrap().edges(), &vec![3.0; edges.len()]);
    }
}

#[test]
fn amounts_of_any_size_are_carried() {
    let fork = edges(&[(0, 1, 1), (1, 2, 1), (0, 2, 2), (3, 4, 1)]);
    for way in WAYS {
        let network = way.network(5, &fork, Options::new()).unwrap();
        let demand = Demand::Sparse { rows: &[0, 3], columns: &[2, 4], amounts: &[1e300, 1e-300] };
        let loads = network.loads(demand, &way.query()).unwrap();
        assert_close(loads.edges(), &[5e299, 5e299, 5e299, 1e-300], Tolerance::relative(1e-15));
        assert_eq!(loads.backward(), None);
    }
}

#[test]
fn nothing_to_load_is_no_error() {
    for way in WAYS {
        let empty = way.network::<u32>(0, &[], Options::new()).unwrap();
        assert!(empty.loads(Demand::Dense(&[]), &way.query()).unwrap().edges().is_empty());
        assert!(empty.betweenness(&way.query()).unwrap().nodes().is_empty());
        let pair = way.network(2, &edges(&[(0, 1, 1)]), Options::new()).unwrap();
        for query in [way.query().with_sources(&[]), way.query().with_targets(&[])] {
            assert_eq!(pair.loads(Demand::Dense(&[]), &query).unwrap().edges(), [0.0]);
            assert_eq!(pair.betweenness(&query).unwrap().edges(), [0.0]);
        }
        assert_eq!(pair.betweenness(&way.query().with_limit(-1)).unwrap().edges(), [0.0]);
    }
}

#[test]
fn bad_demand_negative_costs_and_floyd_warshall_are_refused() {
    let network = Network::from_edges(2, &edges(&[(0, 1, 1)])).unwrap();
    let sparse = |rows, columns, amounts| Demand::Sparse { rows, columns, amounts };
    for demand in [
        Demand::Dense(&[0.0; 3]),
        Demand::Dense(&[0.0, -1.0, 0.0, 0.0]),
        Demand::Dense(&[0.0, f64::NAN, 0.0, 0.0]),
        sparse(&[0], &[1], &[f64::INFINITY]),
        sparse(&[2], &[1], &[1.0]),
        sparse(&[0], &[2], &[1.0]),
        sparse(&[0, 0], &[1], &[1.0]),
    ] {
        assert!(matches!(network.loads(demand, &Query::new()), Err(Error::InvalidInput(_))), "{demand:?}");
    }
    let (downhill, all_pairs) =
        (network.with_costs(vec![-1]).unwrap(), Query::new().with_method(Method::FloydWarshall));
    for (network, query) in [(&downhill, Query::new()), (&network, all_pairs)] {
        assert!(matches!(network.loads(Demand::Dense(&[0.0, 1.0, 0.0, 0.0]), &query), Err(Error::InvalidInput(_))));
        assert!(matches!(network.betweenness(&query), Err(Error::InvalidInput(_))));
    }
}

#[test]
fn elimination_refuses_sums_that_a_float_would_round() {
    let network = Network::from_edges(3, &edges(&[(0, 1, 1i64 << 53), (1, 2, 1), (0, 2, (1 << 53) + 2)])).unwrap();
    assert!(matches!(network.betweenness(&WAYS[2].query()), Err(Error::InvalidInput(_))));
    assert_eq!(network.betweenness(&Query::new()).unwrap().edges(), [2.0, 2.0, 0.0]);
}

#[test]
fn a_cancelled_query_leaves_the_network_as_it_was() {
    let edges = grid(&mut Dice::new(3), 20, 5);
    for way in WAYS {
        let [network, fresh] = [(); 2].map(|()| way.network(400, &edges, Options::new()).unwrap());
        let demand = vec![1.0; 400 * 400];
        for has_demand in [false, true] {
            let ask = |query: &Query<'_>| match has_demand {
                true => network.loads(Demand::Dense(&demand), query).err(),
                false => network.betweenness(query).err(),
            };
            // It is stopped ever later, until only the last report is left, which is too late.
            for allowed in (0..).map(|doublings| (1 << doublings) - 1) {
                let reports = Mutex::new(Vec::new());
                let stop = |now: Progress| {
                    let mut reports = reports.lock().unwrap();
                    reports.push(now.done);
                    if reports.len() > allowed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                };
                let error = ask(&way.query().with_progress(&stop));
                let reports = reports.into_inner().unwrap();
                assert!(reports.is_sorted(), "{way:?}: {reports:?}");
                if error.is_none() {
                    assert!(allowed > 0 && reports.len() <= allowed + 1, "{way:?} went on after {allowed} reports");
                    assert_eq!(reports.last(), Some(&1.0));
                    break;
                }
                assert_eq!(error, Some(Error::Cancelled));
            }
        }
        let [found, expected] = [network, fresh].map(|it| it.betweenness(&way.query()).unwrap().into_parts());
        assert_eq!(found, expected);
    }
}
