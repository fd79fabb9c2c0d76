//! Large graphs of the shapes that break a plain elimination.

use cl_paths::{Edge, Method, Network, Options, Place, Query, Statistics, Table, Total};
use cl_verify::{Tolerance, assert_close, reference};

use crate::graphs::{self, Dice, Pairs};
use crate::{reference_graph, way};

/// Eliminates the graph for both sweeps, and holds some rows and their statistics against the reference.
fn check_elimination(nodes: usize, pairs: &Pairs, core_degree: Option<usize>) {
    let dice = &mut Dice::new(nodes as u64);
    let (edges, sources) = (graphs::with_costs(dice, pairs, 100), dice.list(40, nodes));
    let query = Query::new().with_sources(&sources);
    let searched = Network::from_edges(nodes, &edges).unwrap();
    let expected: Table<i64> = searched.table(&query.with_method(Method::Dijkstra).with_statistics(true)).unwrap();
    if nodes <= 5000 {
        assert_eq!(
            expected.distances()[..nodes],
            reference::dijkstra(&reference_graph(nodes, &edges), sources[0]).unwrap()
        );
    }
    for place in [Place::Host, Place::Device] {
        let way = way(Method::Elimination, place, core_degree, "slots");
        let (network, query) =
            (way.network(nodes, &edges, Options::new()).unwrap(), way.query().with_sources(&sources));
        assert_close(network.table::<i64>(&query).unwrap().distances(), expected.distances(), Tolerance::exact());
        assert_eq!(network.statistics(&query).unwrap().0, expected.statistics().unwrap());
    }
}

#[test]
fn a_long_path_makes_no_chain() {
    check_elimination(100_000, &graphs::both_ways(graphs::path(100_000)), None);
}

#[test]
fn hubs_of_huge_degree_are_not_read_for_each_neighbour() {
    check_elimination(100_000, &graphs::both_ways(graphs::stars(100_000, 1)), None);
    check_elimination(60_000, &graphs::both_ways(graphs::stars(60_000, 3)), None);
}

#[test]
fn a_grid_has_large_fronts_and_many_levels() {
    check_elimination(40_000, &graphs::both_ways(graphs::grid(40_000, 200)), None);
    check_elimination(4900, &graphs::both_ways(graphs::grid(4900, 70)), Some(12));
}

#[test]
fn a_random_graph_leaves_a_dense_core() {
    let pairs = graphs::both_ways(graphs::random(&mut Dice::new(1), 3000, 6000));
    check_elimination(3000, &pairs, None);
    // Without one, its last front is shared among the threads.
    check_elimination(3000, &pairs, Some(usize::MAX));
}

#[test]
fn a_million_components_take_no_n_squared() {
    const NODES: u32 = 2_000_000;
    let edges: Vec<_> = (0..NODES).step_by(2).map(|node| Edge::new(node, node + 1, 3)).collect();
    let (statistics, approach) =
        Network::from_edges(NODES as usize, &edges).unwrap().statistics(&Query::new()).unwrap();
    let all = Statistics::combined(&statistics).unwrap();
    assert_eq!(
        (all.reachable, all.total, all.longest),
        (1_000_000, Total::Integer(3_000_000), Some(Total::Integer(3)))
    );
    assert_eq!(approach.method, Method::Dijkstra);

    check_elimination(50_000, &(0..25_000).map(|pair| (2 * pair, 2 * pair + 1)).collect(), None);
}

#[test]
fn the_estimate_picks_the_method_that_suits_the_graph_and_the_query() {
    let dice = &mut Dice::new(1);
    let method = |nodes: usize, pairs: &Pairs, sources: usize, targets: usize| {
        let dice = &mut Dice::new(2);
        let (sources, targets) = (dice.list(sources, nodes), dice.list(targets, nodes));
        let network = Network::from_edges(nodes, &graphs::with_costs(dice, pairs, 100)).unwrap();
        let query = Query::new().with_sources(&sources).with_targets(&targets).with_place(Place::Host);
        network.table::<u32>(&query).unwrap().approach().method
    };
    let streets = graphs::both_ways(graphs::grid(20_000, 40));
    assert_eq!(method(20_000, &streets, 300, 300), Method::Elimination);
    assert_eq!(method(20_000, &streets, 2, 300), Method::Dijkstra);
    assert_eq!(method(20_000, &streets, 20_000, 1), Method::Dijkstra);
    assert_eq!(method(400, &graphs::random(dice, 400, 100_000), 400, 400), Method::FloydWarshall);
    // Its shortcuts blow up.
    assert_eq!(method(30_000, &graphs::both_ways(graphs::random(dice, 30_000, 60_000)), 60, 60), Method::Dijkstra);
}

#[test]
fn searches_that_go_together_have_the_bits_of_single_ones() {
    const TANGLE: usize = 2000;
    let dice = &mut Dice::new(3);
    let tangle = graphs::both_ways(graphs::random(dice, TANGLE, 3 * TANGLE));
    // A one-way chain leads into the tangle against the order of the passes. A batch that starts on it gives up.
    let chain = (TANGLE..TANGLE + 20_000).map(|node| (node, node - 1));
    for (nodes, pairs) in [(TANGLE, tangle.clone()), (TANGLE + 20_000, tangle.iter().copied().chain(chain).collect())] {
        let whole = graphs::with_costs(dice, &pairs, 100);
        let mut sources = dice.list(100, TANGLE);
        sources[99] = nodes - 1;
        for divisor in [1.0, 7.0] {
            let edges = graphs::converted(&whole, |cost| cost as f64 / divisor);
            let (network, graph) = (Network::from_edges(nodes, &edges).unwrap(), reference_graph(nodes, &edges));
            let query = Query::new().with_sources(&sources).with_method(Method::Dijkstra).with_predecessors(true);
            let table: Table<f64> = network.table(&query).unwrap();
            assert_eq!(table.approach().variant, Some("together"));
            for row in [0, 50, 98, 99] {
                let (distances, before) =
                    (&table.distances()[row * nodes..], &table.predecessors().unwrap()[row * nodes..]);
                assert_close(
                    &distances[..nodes],
                    &reference::dijkstra(&graph, sources[row]).unwrap(),
                    Tolerance::bitwise(),
                );
                cl_verify::paths::check_routes_from(&graph, sources[row], &distances[..nodes], &before[..nodes])
                    .unwrap();
            }
        }
    }
}
