//! Ends-only nodes, limits, second costs, nearest origins and components.

use cl_paths::{Edge, Error, Graph, NO_PREDECESSOR, Network, Options, Place, Query, Table, Total, Weight};
use cl_verify::reference;

use crate::graphs::{self, Dice};
use crate::{ON_HOST, Way, all_ways, edges, reference_graph};

/// Calls `test` with seeded graphs that have many ties, and their ends-only nodes.
fn for_seeds(ways: impl Iterator<Item = Way>, test: impl Fn(Way, &mut Dice, usize, &[Edge<i64>], &[usize])) {
    for way in ways {
        for seed in 0..if way.place == Place::Device { 8 } else { 30 } {
            let dice = &mut Dice::new(seed);
            let nodes = 2 + dice.below(40);
            let pairs = graphs::any_shape(dice, nodes);
            let mut edges = graphs::with_costs(dice, &pairs, 4);
            if seed % 2 == 1 {
                graphs::tilt(dice, nodes, &mut edges);
            }
            let zones = dice.list(if seed % 3 == 0 { 0 } else { nodes / 4 }, nodes);
            println!("{way:?}, seed {seed}");
            test(way, dice, nodes, &edges, &zones);
        }
    }
}

/// The distances from a node, where no other zone has an edge out.
fn expected_row(nodes: usize, edges: &[Edge<i64>], zones: &[usize], from: usize) -> Vec<i64> {
    let is_open = |edge: &&Edge<i64>| edge.from as usize == from || !zones.contains(&(edge.from as usize));
    let open: Vec<_> = edges.iter().filter(is_open).copied().collect();
    reference::bellman_ford(&reference_graph(nodes, &open), from).unwrap()
}

#[test]
fn routes_keep_within_a_limit_and_out_of_ends_only_nodes() {
    for_seeds(all_ways(), |way, dice, nodes, edges, zones| {
        let network = way.network(nodes, edges, Options::new().with_ends_only(zones)).unwrap();
        let limit = [-3, 0, 4, 100, i64::MAX - 2][dice.below(5)];
        let query = way.query().with_limit(limit);
        let table: Table<i64> = network.table(&query.with_predecessors(true).with_statistics(true)).unwrap();
        assert_eq!(network.statistics(&query).unwrap().0, table.statistics().unwrap());
        let into_one: Table<i64> = network.table(&query.with_targets(&[1])).unwrap();

        for from in 0..nodes {
            assert_eq!(into_one.distance(from, 0), table.distance(from, 1));
            for (to, expected) in expected_row(nodes, edges, zones, from).into_iter().enumerate() {
                let expected = Some(expected).filter(|&distance| distance <= limit);
                assert_eq!(table.distance(from, to), expected, "{from} to {to}");
                let mut routes = Vec::from_iter(table.route(from, to).filter(|_| expected.is_some()));
                if (from + to) % 16 == 0 {
                    let route = network.route_with(from, to, &query).unwrap().0;
                    assert_eq!(
                        route.as_ref().map(|route| route.distance()),
                        expected.map(|cost| Total::Integer(cost.into()))
                    );
                    routes.extend(route.map(|route| route.nodes().to_vec()));
                }
                assert_eq!(routes.is_empty(), expected.is_none());
                for route in routes {
                    let cost = |leg: &[usize]| network.cost(leg[0], leg[1]).unwrap().to_f64() as i64;
                    assert_eq!((route[0], route[route.len() - 1]), (from, to));
                    assert_eq!(Some(route.windows(2).map(cost).sum()), expected);
                    assert!(route.iter().skip(1).rev().skip(1).all(|node| !zones.contains(node)), "{route:?}");
                }
            }
        }
    });
}

#[test]
fn nodes_beyond_the_limit_have_no_predecessor() {
    for way in ON_HOST {
        let network = way.network(3, &edges(&[(0, 1, 0.1), (1, 2, 5.0)]), Options::new()).unwrap();
        let query = way.query().with_sources(&[0]).with_limit(0.1).with_predecessors(true);
        let table: Table<f64> = network.table(&query).unwrap();
        assert_eq!(table.distances(), [0.0, 0.1, f64::NO_EDGE]);
        assert_eq!(table.predecessors().unwrap(), [NO_PREDECESSOR, 0, NO_PREDECESSOR]);
    }
}

#[test]
fn the_least_second_cost_counts_where_routes_tie() {
    /// More than any route's second cost, so that one integer orders both.
    const RADIX: i64 = 1 << 20;
    for_seeds(ON_HOST.into_iter(), |way, dice, nodes, edges, zones| {
        let seconds: Vec<f64> = dice.list(edges.len(), 50).into_iter().map(|second| second as f64).collect();
        let both = edges
            .iter()
            .zip(&seconds)
            .map(|(edge, &second)| Edge { weight: edge.weight * RADIX + second as i64, ..*edge });
        let both: Vec<_> = both.collect();
        let network =
            way.network(nodes, edges, Options::new().with_ends_only(zones).with_second_costs(&seconds)).unwrap();
        let table: Table<i64> = network.table(&way.query()).unwrap();
        for from in 0..nodes {
            for (to, expected) in expected_row(nodes, &both, zones, from).into_iter().enumerate() {
                let expected =
                    (expected != i64::NO_EDGE).then(|| (expected.div_euclid(RADIX), expected.rem_euclid(RADIX) as f64));
                let second = table.second_costs().unwrap()[from * nodes + to];
                assert_eq!(table.distance(from, to).map(|distance| (distance, second)), expected);
                assert_eq!(second == f64::INFINITY, expected.is_none());
                if to == 0 {
                    let route = network.route_with(from, to, &way.query()).unwrap().0;
                    assert_eq!(route.and_then(|route| route.second_cost()), expected.map(|(_, second)| second));
                }
            }
        }
    });
}

#[test]
fn a_second_cost_is_finite_and_not_negative() {
    let network = |seconds: &[f64]| {
        Network::new(2, Graph::Edges(&[Edge::new(0, 1, 1)]), &Options::new().with_second_costs(seconds))
    };
    for second in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(network(&[second]), Err(Error::InvalidSecondCost { from: 0, to: 1, .. })));
    }
    assert!(matches!(network(&[]), Err(Error::InvalidInput(_))));
}

#[test]
fn the_nearest_origin_is_the_destination_itself_or_else_the_first_that_ties() {
    for_seeds(ON_HOST[..3].iter().copied(), |way, dice, nodes, edges, zones| {
        let network = way.network(nodes, edges, Options::new().with_ends_only(zones)).unwrap();
        let (sources, limit) = (dice.list(4, nodes), [2, 1000][dice.below(2)]);
        let rows: Vec<_> = sources.iter().map(|&from| expected_row(nodes, edges, zones, from)).collect();
        let found = network.nearest(&way.query().with_sources(&sources).with_limit(limit)).unwrap();
        for (to, found) in found.into_iter().enumerate() {
            let offers = sources.iter().zip(&rows).map(|(&from, row)| (row[to], from));
            let best = offers.filter(|offer| offer.0 <= limit).min_by_key(|&(distance, from)| (distance, from != to));
            assert_eq!(found.map(|found| (found.distance.to_f64() as i64, found.origin)), best, "to {to}");
        }
    });
}

#[test]
fn components_are_the_nodes_that_reach_each_other() {
    for_seeds(ON_HOST[..1].iter().copied(), |_, _, nodes, edges, _| {
        let mut matrix = vec![i64::NO_EDGE; nodes * nodes];
        edges.iter().for_each(|edge| matrix[edge.from as usize * nodes + edge.to as usize] = 1);
        let mirrored: Vec<_> =
            (0..nodes * nodes).map(|at| matrix[at].min(matrix[at % nodes * nodes + at / nodes])).collect();
        for network in [Network::from_edges(nodes, edges).unwrap(), Network::from_matrix(nodes, &matrix).unwrap()] {
            for (found, matrix) in [(network.strong_components(), &matrix), (network.weak_components(), &mirrored)] {
                let all = reference::floyd_warshall(&cl_verify::Graph::from_matrix(matrix, nodes).unwrap()).unwrap();
                let found = found.unwrap();
                for (one, other) in (0..nodes * nodes).map(|at| (at / nodes, at % nodes)) {
                    let mutual = all[one * nodes + other].max(all[other * nodes + one]) != i64::NO_EDGE;
                    assert_eq!(found.labels()[one] == found.labels()[other], mutual);
                }
                assert_eq!(found.sizes().iter().sum::<usize>(), nodes);
                let most = found.sizes().iter().max().unwrap();
                assert_eq!(
                    found.sizes().iter().position(|size| size == most),
                    found.largest().map(|label| label as usize)
                );
            }
        }
    });
}

#[test]
fn a_matrix_gives_the_same_answers_as_its_edges() {
    for_seeds(all_ways(), |way, _, nodes, edges, zones| {
        let mut matrix = vec![i32::NO_EDGE; nodes * nodes];
        for edge in edges {
            let cell = &mut matrix[edge.from as usize * nodes + edge.to as usize];
            *cell = (edge.weight as i32).min(*cell);
        }
        let network = Network::new(nodes, Graph::Matrix(&matrix), &Options::new().with_ends_only(zones)).unwrap();
        let expected: Vec<_> = (0..nodes).flat_map(|from| expected_row(nodes, edges, zones, from)).collect();
        assert_eq!(network.table::<i64>(&way.query()).unwrap().distances(), expected);
        assert_eq!(network.table::<i64>(&Query::new()).unwrap().distances(), expected);
    });
}
