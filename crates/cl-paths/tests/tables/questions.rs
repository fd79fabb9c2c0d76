//! Every question, by every method, against the reference.

use std::ops::ControlFlow;

use cl_paths::cl_graph::{Graph, TwoWay};
use cl_paths::{Decay, Error, Method, NO_PREDECESSOR, Network, Options, Progress, Query, Table};

use crate::cases::{Case, Unit, for_cases};
use crate::graphs::{self, Dice};
use crate::{ON_HOST, edges};

fn cost_of(sums: &Option<Vec<i64>>) -> Option<i64> {
    sums.as_ref().map(|sums| sums[0])
}

/// Holds sums along a route against the reference. Among sevenths, rounding may decide which routes tie.
#[track_caller]
fn assert_along(case: &Case, found: impl Iterator<Item = f64>, expected: &Option<Vec<i64>>) {
    for (column, found) in found.enumerate().filter(|_| case.unit != Unit::Seventh || expected.is_none()) {
        assert_eq!(found, expected.as_ref().map_or(f64::INFINITY, |sums| Unit::Tenth.of(sums[column + 1])));
    }
}

#[test]
fn a_table_has_the_least_sums_and_new_costs_give_what_a_fresh_network_does() {
    for_cases(|way, dice, case| {
        let (answers, fresh, reopened) = (case.answers(), case.fresh(way), case.reopened(way));
        let (sources, targets) = (dice.list(12, case.nodes), dice.list(5, case.nodes));
        for predecessors in [false, true] {
            let query = case.query(way).with_sources(&sources).with_targets(&targets).with_predecessors(predecessors);
            let table: Table<f64> = fresh.table(&query).unwrap();
            for (at, &found) in table.distances().iter().enumerate() {
                let expected = &answers[sources[at / targets.len()]][targets[at % targets.len()]];
                case.assert_distance(found, cost_of(expected));
                assert_eq!(table.along().len(), case.along.len());
                assert_along(case, table.along().iter().map(|sums| sums[at]), expected);
            }
            let bare: Table<f64> = fresh.table(&query.with_along(false)).unwrap();
            assert!(bare.along().is_empty() && (case.unit == Unit::Seventh || bare.distances() == table.distances()));
            let again: Table<f64> = reopened.table(&query).unwrap();
            assert_eq!((again.distances(), again.along()), (table.distances(), table.along()));
            assert_eq!(again.predecessors(), table.predecessors());
        }

        let turned: Table<f64> = fresh.reversed().unwrap().table(&case.query(way)).unwrap();
        for (at, &found) in turned.distances().iter().enumerate() {
            case.assert_distance(found, cost_of(&answers[at % case.nodes][at / case.nodes]));
        }
    });
}

#[test]
fn a_route_is_a_simple_path_of_open_edges_with_the_distance_and_the_sums_of_its_pair() {
    for_cases(|way, dice, case| {
        let (answers, network, query) = (case.answers(), case.fresh(way), case.query(way));
        // With two destinations, searches start from those.
        let (origins, few) = (dice.list(40, case.nodes), dice.below(2) == 0);
        let destinations = dice.list(40, if few { 2 } else { case.nodes });
        let distances = network.pairs::<f64>(&origins, &destinations, &query).unwrap().0;
        let routes = network.routes::<f64>(&origins, &destinations, &query).unwrap();
        for (pair, (&from, &to)) in origins.iter().zip(&destinations).enumerate() {
            let (expected, edges) = (&answers[from][to], routes.edges_of(pair));
            case.assert_distance(distances[pair], cost_of(expected));
            case.assert_distance(routes.distances[pair], cost_of(expected));
            assert_along(case, routes.along.iter().map(|sums| sums[pair]), expected);
            let mut nodes = Vec::from_iter(routes.nodes_of(pair).iter().map(|&node| node as usize));
            if expected.is_none() {
                assert!(nodes.is_empty() && edges.is_empty());
                continue;
            }
            assert_eq!((nodes[0], nodes[edges.len()], nodes.len()), (from, to, edges.len() + 1));
            let cost = edges.iter().zip(nodes.windows(2)).map(|(&edge, leg)| case.cost(edge, leg[0], leg[1])).sum();
            assert_eq!(Some(cost), cost_of(expected));
            for (column, sums) in case.along.iter().zip(&routes.along) {
                assert_eq!(sums[pair], Unit::Tenth.of(edges.iter().map(|&edge| column[edge]).sum()));
            }
            assert!(nodes.iter().skip(1).rev().skip(1).all(|node| !case.zones.contains(node)));
            nodes.sort_unstable();
            assert!(nodes.is_sorted_by(|one, other| one < other), "{nodes:?}");
        }
    });
}

#[test]
fn within_and_accessibility_count_just_what_is_in_reach() {
    for_cases(|way, dice, case| {
        let (answers, network, every_node) = (case.answers(), case.fresh(way), Vec::from_iter(0..case.nodes));
        let (sources, listed) = (dice.list(20, case.nodes), dice.list(4, case.nodes));
        let values = Vec::from_iter(dice.list(2 * case.nodes, 3).into_iter().map(|value| value as f64));
        let from_sources = case.query(way).with_sources(&sources);
        for (query, targets) in [(from_sources, &every_node), (from_sources.with_targets(&listed), &listed)] {
            let near = network.within::<f64>(&query).unwrap();
            let cells = (0..sources.len()).flat_map(|row| (0..targets.len()).map(move |column| (row, column)));
            let cost = |(row, column): (usize, usize)| cost_of(&answers[sources[row]][targets[column]]);
            assert!(near.iter().map(|(row, column, _)| (row, column)).eq(cells.filter(|&cell| cost(cell).is_some())));
            near.iter().for_each(|(row, column, found)| case.assert_distance(found, cost((row, column))));

            let limit = case.limit.map_or(0.0, |limit| case.unit.of(limit));
            let linear = if limit > 0.0 { Decay::Linear } else { Decay::None };
            for (decay, columns) in [(Decay::None, 2), (linear, 1), (Decay::Exponential(0.25), 2)] {
                let values = &values[..columns * case.nodes];
                let share = |distance: f64| match decay {
                    Decay::Linear => 1.0 - distance / limit,
                    Decay::Exponential(rate) => (-rate * distance).exp(),
                    _ => 1.0,
                };
                for (at, found) in
                    network.accessibility(values, columns, decay, &query).unwrap().0.into_iter().enumerate()
                {
                    let term = |to: usize| {
                        let distance = case.unit.of(cost_of(&answers[sources[at / columns]][to])?);
                        Some(share(distance) * values[to * columns + at % columns])
                    };
                    let expected: f64 = (0..case.nodes).filter(|to| targets.contains(to)).filter_map(term).sum();
                    assert!((found - expected).abs() < 1e-10, "{decay:?}: {found} is not {expected}");
                }
            }
        }
    });
}

#[test]
fn the_k_nearest_are_by_distance_then_the_destination_itself_then_the_order_of_the_query() {
    for_cases(|way, dice, case| {
        let (answers, network) = (case.answers(), case.fresh(way));
        let (sources, targets) = (dice.list(24, case.nodes), dice.list(3, case.nodes));
        let distinct =
            Vec::from_iter((0..24).filter(|&at| !sources[..at].contains(&sources[at])).map(|at| sources[at]));
        // The last is picked from a table.
        for k in [1, 3, 10] {
            let found =
                network.k_nearest::<f64>(k, &case.query(way).with_sources(&sources).with_targets(&targets)).unwrap();
            for (column, &to) in targets.iter().enumerate() {
                let offers = distinct.iter().filter_map(|&from| Some((cost_of(&answers[from][to])?, from)));
                let mut expected = Vec::from_iter(offers);
                expected.sort_by_key(|&(cost, from)| (cost, from != to));
                for place in 0..k {
                    let (origin, expected) = (found.origins[column * k + place], expected.get(place));
                    case.assert_distance(found.distances[column * k + place], expected.map(|offer| offer.0));
                    if case.unit != Unit::Seventh {
                        assert_eq!(origin, expected.map_or(NO_PREDECESSOR, |offer| offer.1 as u32), "k {k}, to {to}");
                    }
                }
            }
        }
    });
}

#[test]
fn the_nearest_of_many_origins_are_those_of_the_table() {
    const NODES: usize = 6000;
    let dice = &mut Dice::new(2);
    let streets = graphs::with_costs(dice, &graphs::both_ways(graphs::grid(NODES, 60)), 5);
    let (network, sources) =
        (Network::from_edges(NODES, &streets).unwrap(), Vec::from_iter((0..NODES).rev().step_by(7)));
    let query = Query::new().with_sources(&sources);
    let found = network.k_nearest::<u32>(3, &query).unwrap();
    let targets = dice.list(300, NODES);
    let table: Table<u32> = network.table(&query.with_targets(&targets)).unwrap();
    for (column, &to) in targets.iter().enumerate() {
        let mut rows = Vec::from_iter(0..sources.len());
        rows.sort_by_key(|&row| (table.distance(row, column), sources[row] != to));
        assert!(rows[..3].iter().map(|&row| sources[row] as u32).eq(found.origins[3 * to..][..3].iter().copied()));
    }
}

#[test]
fn neighbours_that_share_a_region_have_the_bits_of_single_searches() {
    const NODES: usize = 6000;
    let dice = &mut Dice::new(1);
    let mut streets = graphs::with_costs(dice, &graphs::both_ways(graphs::grid(NODES, 60)), 10_000);
    for (divisor, zones) in [(1.0, 0), (7.0, 0), (10.0, 300)] {
        if zones > 0 {
            graphs::tilt(dice, NODES, &mut streets);
        }
        let (streets, zones) = (graphs::converted(&streets, |cost| cost as f64 / divisor), dice.list(zones, NODES));
        let network = ON_HOST[1].network(NODES, &streets, Options::new().with_ends_only(&zones)).unwrap();
        let query = ON_HOST[1].query().with_limit(30_000.0 / divisor);
        let near = network.within::<f64>(&query).unwrap();
        assert_eq!(near.approach.variant, Some("nearby"));
        for from in dice.list(60, NODES) {
            let alone = network.within::<f64>(&query.with_sources(&[from])).unwrap();
            let row = near.row_starts[from]..near.row_starts[from + 1];
            assert_eq!((&near.columns[row.clone()], &near.distances[row]), (&alone.columns[..], &alone.distances[..]));
        }
    }
}

#[test]
fn a_route_through_a_matrix_names_its_cells() {
    const X: f64 = f64::INFINITY;
    let graph = Graph::from_matrix(3, vec![0.0, 1.0, 9.0, X, 0.0, X, X, 2.0, 0.0]).unwrap();
    for way in ON_HOST {
        let route = |network: &Network| network.route_with(0, 2, &way.query()).unwrap().0.unwrap().edges().to_vec();
        let network = Network::from_graph(graph.clone(), &Options::new()).unwrap();
        assert_eq!(route(&network), [2]);
        assert_eq!(route(&network.with_costs(vec![0.0, 1.0, 9.0, X, 0.0, 3.0, X, X, 0.0]).unwrap()), [1, 5]);
        let two_way = graph.clone().with_two_way(TwoWay::All).unwrap();
        assert_eq!(route(&Network::from_graph(two_way, &Options::new()).unwrap()), [1, 7]);
    }
}

#[test]
fn a_wrong_argument_is_refused_with_its_row() {
    let (network, query) = (Network::from_edges(3, &edges(&[(0, 1, 1.0), (1, 2, 1.0)])).unwrap(), Query::new());
    let closed = network.graph().with_costs(vec![1.0, f64::INFINITY]).unwrap().with_along(vec![vec![0.0, f64::NAN]]);
    let reach = |values: &[f64], decay| network.accessibility(values, 1, decay, &query).map(drop);
    let refusals = [
        (network.with_costs(vec![1.0, f64::NAN]).map(drop), "edge 1, from node 1 to node 2"),
        (network.with_costs(vec![1]).map(drop), "1 costs for 2 edges"),
        (network.with_costs_each_way(vec![1, 1], vec![1, 1]).map(drop), "only two-way edges"),
        (Network::from_graph(closed.unwrap(), &Options::new()).unwrap().with_costs(vec![1, 1]).map(drop), "of edge 1"),
        (network.pairs::<f64>(&[0, 1], &[0], &query).map(drop), "2 origins for 1 destinations"),
        (network.routes::<f64>(&[0, 1], &[0, 3], &query).map(drop), "(destination 1)"),
        (reach(&[0.0, 0.0, f64::NAN], Decay::None), "row 2"),
        (reach(&[0.0], Decay::None), "1 values"),
        (reach(&[0.0; 3], Decay::Linear), "needs a finite limit"),
        (reach(&[0.0; 3], Decay::Exponential(-1.0)), "rate"),
        (network.k_nearest::<f64>(0, &query).map(drop), "at least 1"),
        (network.k_nearest::<f64>(usize::MAX, &query).map(drop), "ask for fewer"),
    ];
    for (outcome, words) in refusals {
        assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(words)), "{words}: {outcome:?}");
    }
    assert!(network.routes::<f64>(&[], &[], &query).unwrap().is_empty());
    assert_eq!(network.within::<f64>(&query.with_sources(&[])).unwrap().row_starts, [0]);
    assert_eq!(network.accessibility(&[], 0, Decay::None, &query).unwrap().0, []);
}

#[test]
fn every_question_can_be_cancelled_and_keeps_within_memory() {
    const NODES: usize = 40_000;
    let streets = graphs::with_costs(&mut Dice::new(1), &graphs::both_ways(graphs::grid(NODES, 20)), 100);
    let network = ON_HOST[0].network(NODES, &streets, Options::new().with_memory(12 << 20)).unwrap();
    let stop = |_: Progress| ControlFlow::Break(());
    let query = Query::new().with_progress(&stop);
    let outcomes = [
        network.pairs::<f64>(&[0], &[1], &query).map(drop),
        network.routes::<f64>(&[0], &[1], &query).map(drop),
        network.within::<f64>(&query.with_sources(&[0])).map(drop),
        network.accessibility(&[1.0; NODES], 1, Decay::None, &query.with_sources(&[0])).map(drop),
        network.k_nearest::<f64>(2, &query.with_sources(&[0, 1])).map(drop),
    ];
    assert_eq!(outcomes.to_vec(), vec![Err(Error::Cancelled); 5]);

    let sources = Vec::from_iter(0..200);
    let query = Query::new().with_sources(&sources);
    assert!(matches!(network.within::<f64>(&query), Err(Error::TooLarge { .. })));
    assert!(matches!(network.statistics(&query.with_method(Method::Elimination)), Err(Error::TooLarge { .. })));
    assert_eq!(network.table::<f64>(&query.with_targets(&sources)).unwrap().approach().method, Method::Dijkstra);
}
