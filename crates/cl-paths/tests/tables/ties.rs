//! Exact decimals, and answers that nothing but the call decides.

use cl_paths::cl_graph::Graph;
use cl_paths::{Decay, Error, Method, Network, NumberType, Options, Query, Table, Total};

use crate::cases::{Unit, for_cases};
use crate::graphs::{self, Dice};
use crate::{ON_HOST, all_ways, edges};

#[test]
fn decimals_are_summed_as_they_are_printed() {
    for way in all_ways() {
        let row = |network: Network, query: Query<'_>| {
            network.table::<f64>(&query.with_sources(&[0])).unwrap().into_distances()
        };
        let tenths = way.network(3, &edges(&[(0, 1, 0.1), (1, 2, 0.2)]), Options::new()).unwrap();
        assert_eq!(tenths.statistics(&way.query()).unwrap().0[0].total, Total::Float(0.4));
        assert_eq!(row(tenths, way.query().with_limit(0.3)), [0.0, 0.1, 0.3], "{way:?}");
        let singles = way.network(3, &edges(&[(0, 1, 100.1f32), (1, 2, 0.600001)]), Options::new()).unwrap();
        assert_eq!(row(singles, way.query()), [0.0, 100.1, 100.700001]);
        let singles = way.network(3, &edges(&[(0, 1, 0.5f32), (1, 2, 0.2)]), Options::new()).unwrap();
        assert_eq!(row(singles, way.query().with_limit(0.7f32)), [0.0, 0.5, 0.7]);
        let cycle = way.network(3, &edges(&[(0, 1, 0.3), (1, 2, -0.1), (2, 0, -0.2)]), Options::new()).unwrap();
        assert_eq!(row(cycle, way.query()), [0.0, 0.3, 0.2]);

        let negative = way.network(3, &edges(&[(0, 1, 0.3), (1, 2, -0.1), (2, 0, -0.3)]), Options::new()).unwrap();
        let Err(Error::NegativeCycle(cycle)) = negative.table::<f64>(&way.query()) else { panic!("{way:?}") };
        assert_eq!((cycle.nodes(), cycle.total()), (&[0, 1, 2][..], Total::Float(-0.1)));
    }
}

#[test]
fn every_method_judges_a_cycle_of_other_floats_by_its_exact_sum() {
    for way in all_ways() {
        // Each order of summing gives zero.
        let below_zero = edges(&[(0, 1, 1.0), (1, 2, -1e-17), (2, 3, 1.0), (3, 0, -2.0)]);
        let network = way.network(4, &below_zero, Options::new()).unwrap();
        for outcome in [network.table::<f64>(&way.query()).map(drop), network.route(1, 0).map(drop)] {
            assert!(matches!(outcome, Err(Error::NegativeCycle(cycle)) if cycle.is_within_rounding()), "{way:?}");
        }
        // The textbook loop's order gives less than zero.
        let zero = edges(&[(0, 1, 1e-20), (1, 2, 1.0), (2, 3, -1.0), (3, 0, -1e-20)]);
        let table = way.network(4, &zero, Options::new()).unwrap().table::<f64>(&way.query()).unwrap();
        assert_eq!([table.distance(1, 2), table.distance(2, 2)], [Some(1.0), Some(0.0)]);
    }
}

#[test]
fn a_limit_from_one_method_keeps_that_distance_in_every_other() {
    let dice = &mut Dice::new(1);
    let streets = graphs::with_costs(dice, &graphs::both_ways(graphs::grid(200, 4)), 1000);
    let streets = graphs::converted(&streets, |cost| cost as f64 / 7.0);
    let networks = ON_HOST.map(|way| (way, way.network(200, &streets, Options::new()).unwrap()));
    let row = |index: usize, query: Query<'_>| {
        networks[index].1.table::<f64>(&query.with_sources(&[0])).unwrap().into_distances()
    };
    let rows = Vec::from_iter((0..ON_HOST.len()).map(|index| row(index, ON_HOST[index].query())));
    assert!(rows.iter().any(|row| *row != rows[0]));
    for (to, &limit) in rows.iter().flat_map(|row| row.iter().enumerate().step_by(9)) {
        (0..ON_HOST.len()).for_each(|index| assert!(row(index, ON_HOST[index].query().with_limit(limit))[to] <= limit));
    }
}

#[test]
fn the_largest_float_and_a_rounded_integer_overflow_only_where_they_are_asked_for() {
    for way in all_ways() {
        let graph = edges(&[(0, 1, f64::MAX), (1, 2, 1.5), (2, 3, f64::MAX)]);
        let network = way.network(4, &graph, Options::new()).unwrap();
        let distances = network.pairs::<f64>(&[0, 0, 1], &[1, 2, 2], &way.query()).unwrap().0;
        assert_eq!(distances, [f64::MAX, f64::MAX, 1.5], "{way:?}");
        assert_eq!(network.table::<f64>(&way.query().with_sources(&[1])).unwrap().distances()[2..], [1.5, f64::MAX]);
        assert!(matches!(network.table::<f64>(&way.query()), Err(Error::Overflow { from: 0, to: 3, .. })));
    }
    const ODD: i64 = (1 << 53) + 1;
    for way in ON_HOST {
        let (network, query) = (way.network(2, &edges(&[(0, 1, ODD)]), Options::new()).unwrap(), way.query());
        let in_floats = [
            network.table::<f64>(&query).map(drop),
            network.pairs::<f64>(&[0], &[1], &query).map(drop),
            network.within::<f64>(&query).map(drop),
            network.k_nearest::<f64>(2, &query).map(drop),
        ];
        for outcome in in_floats {
            assert!(matches!(outcome, Err(Error::Overflow { from: 0, to: 1, number_type: NumberType::F64, .. })));
        }
        assert_eq!(network.routes::<i64>(&[0], &[1], &query).unwrap().distances, [ODD]);
        assert_eq!(network.within::<i64>(&query).unwrap().distances, [0, ODD, 0]);
        assert_eq!(network.k_nearest::<i64>(2, &query).unwrap().distances[2..], [0, ODD]);
    }
}

#[test]
fn exact_costs_give_the_same_routes_by_every_method() {
    for_cases(|way, dice, case| {
        let (origins, destinations) = (dice.list(9, case.nodes), Vec::from_iter((0..9).map(|at| at % case.nodes)));
        let routes = |way| {
            let (network, query) = (case.fresh(way), case.query(way).with_sources(&origins).with_predecessors(true));
            let routes = network.routes::<f64>(&origins, &destinations, &query).unwrap();
            (network.table::<f64>(&query).unwrap().into_parts(), routes.edges)
        };
        if case.unit != Unit::Seventh {
            assert_eq!(routes(way), routes(ON_HOST[1]));
        }
    });
}

#[test]
fn rounded_answers_depend_neither_on_the_threads_nor_on_earlier_queries() {
    const NODES: usize = 3000;
    let dice = &mut Dice::new(1);
    let ends = graphs::both_ways(graphs::grid(NODES, 10));
    let mut sevenths =
        |bound| Vec::from_iter(dice.list(ends.len(), bound).into_iter().map(|die| (1 + die) as f64 / 7.0));
    let (costs, along) = (sevenths(4), vec![sevenths(2), sevenths(50)]);
    let (sources, targets) = ends.iter().map(|&(from, to)| (from as u32, to as u32)).unzip();
    let graph = Graph::from_edges(NODES, sources, targets, costs).unwrap().with_along(along.clone()).unwrap();
    let network = |threads| Network::from_graph(graph.clone(), &Options::new().with_threads(threads)).unwrap();
    let used = network(2);
    used.prepare(&Query::new().with_method(Method::Elimination)).unwrap();

    for count in [1, 8, 30, 100] {
        let (origins, destinations) = (dice.list(count, NODES), dice.list(count, NODES));
        let query = Query::new().with_sources(&origins);
        let answers = |network: &Network| {
            let table: Table<f64> = network.table(&query.with_targets(&destinations)).unwrap();
            let sums = network.accessibility(&along[1][..NODES], 1, Decay::None, &query.with_limit(40)).unwrap();
            (
                table,
                network.statistics(&query).unwrap(),
                network.routes::<f64>(&origins, &destinations, &query).unwrap(),
                sums,
            )
        };
        let first = answers(&network(1));
        assert!(first == answers(&used), "{count}");
        for (column, sums) in along.iter().zip(&first.2.along) {
            let walked =
                (0..count).map(|pair| first.2.edges_of(pair).iter().fold(0.0, |sum, &edge| sum + column[edge]));
            assert!(walked.eq(sums.iter().copied()));
        }
    }
}
