//! Number types, overflows and negative cycles.

use cl_paths::{Cost, Error, Graph, Method, Network, NumberType, Options, Place, Query, Total, Weight};

use crate::{ON_DEVICE, ON_HOST, Way, all_ways, edges};

fn distance<C: Cost, T: Cost>(
    way: Way,
    listed: &[(u32, u32, C)],
    forced: Option<NumberType>,
    ends: [usize; 2],
) -> Result<T, Error> {
    let nodes = listed.iter().map(|edge| edge.0.max(edge.1)).max().unwrap() as usize + 1;
    let options = forced.map_or(Options::new(), |forced| Options::new().with_number_type(forced));
    let query = way.query().with_sources(&ends[..1]).with_targets(&ends[1..]);
    Ok(way.network(nodes, &edges(listed), options)?.table::<T>(&query)?.distances()[0])
}

fn overflow(outcome: Result<impl std::fmt::Debug, Error>) -> (usize, usize, NumberType) {
    match outcome {
        Err(Error::Overflow { from, to, number_type, .. }) => (from, to, number_type),
        other => panic!("no overflow: {other:?}"),
    }
}

#[test]
fn the_fastest_exact_type_is_chosen_whatever_the_costs_came_in() {
    let chosen = |cost: f64| Network::from_edges(2, &edges(&[(0, 1, cost)])).unwrap().number_type();
    use NumberType::{F64, I32, I64, U16, U32};
    assert_eq!([16383.0, 16384.0, -1.0, 2e9, -3e8, 0.5, 1e18].map(chosen), [U16, U32, I32, I64, I64, F64, F64]);

    // The nodes' heaviest edges sum to too much, but the first node is near them all.
    let star: Vec<_> = (1..100).flat_map(|node| [(0, node, 500), (node, 0, 500)]).collect();
    assert_eq!(Network::from_edges(100, &edges(&star)).unwrap().number_type(), U16);
}

#[test]
fn only_a_distance_that_was_asked_for_overflows() {
    let long = [(0, 1, 40_000u32), (1, 2, 40_000), (2, 3, 1)];
    for way in all_ways() {
        assert_eq!(distance(way, &long, Some(NumberType::U16), [1, 3]), Ok(40_001u16), "{way:?}");
        assert_eq!(overflow(distance::<_, f64>(way, &long, Some(NumberType::U16), [0, 2])), (0, 2, NumberType::U16));
        assert_eq!(overflow(distance::<_, u16>(way, &long, None, [0, 3])), (0, 3, NumberType::U16));
        assert_eq!(overflow(distance::<_, u32>(way, &[(0, 1, -1)], None, [0, 1])), (0, 1, NumberType::U32));

        let network = way.network(4, &edges(&long), Options::new().with_number_type(NumberType::U16)).unwrap();
        assert_eq!(overflow(network.statistics(&way.query())), (0, 2, NumberType::U16));
        assert_eq!(overflow(network.route_with(0, 2, &way.query())), (0, 2, NumberType::U16));
        assert_eq!(overflow(network.nearest(&way.query().with_sources(&[0]))), (0, 2, NumberType::U16));
        let within_limit = network.table::<u16>(&way.query().with_sources(&[0]).with_limit(50_000)).unwrap();
        assert_eq!(within_limit.distances(), [0, 40_000, u16::NO_EDGE, u16::NO_EDGE]);
    }
}

#[test]
fn integers_are_exact_to_the_ends_of_i64() {
    const HUGE: i64 = i64::MAX - 3;
    // The shortcut from 0 to 2 overflows, and the distance from 0 to 3 does not.
    let graph = [(0, 1, HUGE), (1, 2, HUGE), (2, 3, -HUGE), (3, 4, 1), (4, 5, 1)];
    for way in ON_HOST.into_iter().chain([ON_DEVICE[0]]) {
        assert_eq!(distance(way, &graph, None, [0, 4]), Ok(HUGE + 1), "{way:?}");
        assert_eq!(distance(way, &graph, None, [2, 5]), Ok(2 - HUGE));
        assert_eq!(overflow(distance::<_, i64>(way, &graph, None, [0, 2])), (0, 2, NumberType::I64));
        assert_eq!(overflow(distance::<_, i64>(way, &graph, None, [0, 5])), (0, 5, NumberType::I64));
        assert_eq!(distance(way, &[(0, 1, 16_777_216), (1, 2, 1)], None, [0, 2]), Ok(16_777_217.0));
    }
}

#[test]
fn a_float_sum_that_overflows_is_not_unreachable() {
    for way in all_ways() {
        let graph = [(0, 1, 1e308), (1, 2, 1e308), (2, 3, 0.5), (4, 0, 0.25)];
        assert_eq!(overflow(distance::<_, f64>(way, &graph, None, [0, 2])), (0, 2, NumberType::F64), "{way:?}");
        assert_eq!(distance(way, &graph, None, [2, 3]), Ok(0.5));
        assert_eq!(distance(way, &graph, None, [3, 0]), Ok(f64::INFINITY));
        assert_eq!(overflow(distance::<_, f32>(way, &graph, None, [0, 1])), (0, 1, NumberType::F32));
        let falling = [(0, 1, -1e308), (1, 2, -1e308)];
        assert_eq!(overflow(distance::<_, f64>(way, &falling, None, [0, 2])), (0, 2, NumberType::F64));
    }
    for way in ON_HOST {
        let graph = [(0, 1, 3e38f32), (1, 2, 3e38)];
        assert_eq!(overflow(distance::<_, f64>(way, &graph, Some(NumberType::F32), [0, 2])), (0, 2, NumberType::F32));
        assert_eq!(distance(way, &graph, Some(NumberType::F32), [1, 2]), Ok(3e38f32));
    }
}

#[test]
fn a_cost_that_the_type_cannot_hold_is_refused() {
    use NumberType::{F32, I32, I64, U16, U32};
    for (cost, number_type) in [(65535.0, U16), (-1.0, U32), (0.5, I32), (1e19, I64), (1e39, F32), (1e-50, F32)] {
        let refused = distance::<_, f64>(ON_HOST[0], &[(0, 1, cost)], Some(number_type), [0, 1]);
        assert!(matches!(refused, Err(Error::CostOutOfRange { from: 0, to: 1, .. })), "{cost}: {refused:?}");
    }
    assert_eq!(distance(ON_HOST[0], &[(0, 1, 1e18)], Some(I64), [0, 1]), Ok(10i64.pow(18)));
    for cost in [f64::NAN, f64::NEG_INFINITY] {
        assert!(matches!(
            Network::from_edges(2, &edges(&[(1, 0, cost)])),
            Err(Error::InvalidCost { from: 1, to: 0, .. })
        ));
        assert!(matches!(Network::from_matrix(1, &[cost]), Err(Error::InvalidCost { from: 0, to: 0, .. })));
    }
    let fractional = distance::<_, i64>(ON_HOST[0], &[(0, 1, 0.5)], None, [0, 1]);
    assert!(matches!(fractional, Err(Error::InvalidInput(_))));
}

#[test]
fn a_negative_cycle_is_named_even_where_no_origin_reaches_it() {
    for way in all_ways() {
        for ends_only in [&[][..], &[3]] {
            let graph = edges(&[(0, 1, 1), (2, 3, 1), (3, 4, -3), (4, 2, 1)]);
            let network = way.network(5, &graph, Options::new().with_ends_only(ends_only)).unwrap();
            let query = way.query().with_sources(&[0]);
            let errors = [network.table::<i32>(&query).err(), network.nearest(&query).err(), network.route(0, 1).err()];
            for error in errors {
                let Some(Error::NegativeCycle(cycle)) = error else { panic!("{way:?}: {error:?}") };
                assert_eq!((cycle.nodes(), cycle.total()), (&[2, 3, 4][..], Total::Integer(-1)));
            }
        }
        let looped = distance::<_, f64>(way, &[(0, 1, 1.0), (1, 1, -0.5)], None, [0, 1]);
        assert!(matches!(looped, Err(Error::NegativeCycle(cycle)) if cycle.nodes() == [1]));
    }
}

#[test]
fn negative_floats_need_no_matrix() {
    let graph: Vec<_> = (1..1000).map(|node| (node - 1, node, -0.5)).collect();
    let network = Network::new(1000, Graph::Edges(&edges(&graph)), &Options::new()).unwrap();
    let table = network.table::<f64>(&Query::new().with_sources(&[0]).with_place(Place::Host)).unwrap();
    assert_eq!((table.distance(0, 999), table.approach().method), (Some(-499.5), Method::Dijkstra));
}
