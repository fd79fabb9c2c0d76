//! Seeded graphs and queries.

use cl_paths::{Cost, Edge, Method, NumberType, Options, Place, Table, Total};
use cl_verify::{Tolerance, assert_close, paths, reference};

use crate::graphs::{self, Dice};
use crate::{ON_HOST, Way, all_ways, reference_graph, way};

/// Holds a table, its blocks, its routes and its statistics against the textbook loop. `error` is the absolute one
/// allowed beside the relative one of the number type.
fn check<T: Cost + cl_verify::Weight>(
    way: Way,
    dice: &mut Dice,
    nodes: usize,
    edges: &[Edge<T>],
    options: Options<'_>,
    error: f64,
) {
    let graph = reference_graph(nodes, edges);
    let all = reference::floyd_warshall(&graph).unwrap();
    let [rows, columns] = [1 + dice.below(2 * nodes), dice.below(2 * nodes)];
    let (sources, mut targets) = (dice.list(rows, nodes), dice.list(columns, nodes));
    if dice.below(2) == 0 {
        targets.sort_unstable();
        targets.dedup();
    }
    let expected: Vec<T> =
        sources.iter().flat_map(|from| targets.iter().map(|to| all[from * nodes + to]).collect::<Vec<_>>()).collect();

    let network = way.network(nodes, edges, options).unwrap();
    let epsilon = match network.number_type() {
        NumberType::F32 => f32::EPSILON.into(),
        NumberType::F64 => f64::EPSILON,
        _ => 0.0,
    };
    let relative = nodes as f64 * epsilon;
    let is_exact = epsilon == 0.0 || way.method == Method::FloydWarshall;
    let tolerance = if is_exact { Tolerance::exact() } else { Tolerance::relative(relative).with_absolute(error) };
    let query = way.query().with_sources(&sources).with_targets(&targets);
    let table: Table<T> = network.table(&query).unwrap();
    assert_close(table.distances(), &expected, tolerance);
    assert_eq!(table.approach().device.is_some(), way.place == Place::Device);
    assert!([table.approach().method, Method::Auto].contains(&way.method));

    let mut joined = Vec::new();
    let in_blocks = network.for_each_block(&query.with_block_rows(1 + dice.below(40)), |block: &Table<T>| {
        assert_eq!(block.sources(), &sources[block.first_row()..][..block.rows()]);
        joined.extend_from_slice(block.distances());
        Ok::<(), cl_paths::Error>(())
    });
    in_blocks.unwrap();
    assert_eq!(joined, table.distances());

    let with_statistics: Table<T> = network.table(&query.with_statistics(true)).unwrap();
    for statistics in [with_statistics.statistics().unwrap(), &network.statistics(&query).unwrap().0] {
        for ((&from, found), row) in sources.iter().zip(statistics).zip(0..) {
            let others = (0..targets.len()).filter(|&column| targets[column] != from);
            let distances: Vec<f64> = others.filter_map(|column| Some(table.distance(row, column)?.as_f64())).collect();
            let close =
                |found: f64, expected: f64, size: f64| (found - expected).abs() <= 2.0 * (relative + 1e-15) * size;
            let size = distances.iter().map(|distance| distance.abs() + error / relative.max(1e-300)).sum();
            assert_eq!(found.reachable, distances.len() as u64);
            assert_eq!(matches!(found.total, Total::Integer(_)), epsilon == 0.0);
            assert!(close(found.total.to_f64(), distances.iter().sum(), size), "{found:?}");
            let longest = distances.iter().copied().reduce(f64::max);
            assert_eq!(found.longest.is_some(), longest.is_some());
            assert!(found.longest.zip(longest).is_none_or(|(found, longest)| close(found.to_f64(), longest, size)));
        }
    }

    let routed: Table<T> = network.table(&way.query().with_sources(&sources).with_predecessors(true)).unwrap();
    let rows = routed.distances().chunks(nodes).zip(routed.predecessors().unwrap().chunks(nodes));
    for ((row, &from), (distances, predecessors)) in sources.iter().enumerate().zip(rows) {
        assert_close(distances, &all[from * nodes..][..nodes], tolerance);
        if error == 0.0 {
            paths::check_routes_from(&graph, from, distances, predecessors).unwrap();
        }
        for to in 0..nodes {
            let length = |route: Vec<usize>| {
                route.windows(2).map(|leg| network.cost(leg[0], leg[1]).unwrap().to_f64()).sum::<f64>()
            };
            let (walked, distance) = (routed.route(row, to).map(length), routed.distance(row, to).map(T::as_f64));
            assert_eq!(walked.is_some(), distance.is_some());
            assert!(walked.zip(distance).is_none_or(
                |(walked, distance)| (walked - distance).abs() <= error + (relative + 1e-14) * distance.abs()
            ));
        }
    }
}

/// Calls `test` with seeded graphs, for each way.
fn for_seeds(ways: impl Iterator<Item = Way>, test: impl Fn(Way, &mut Dice, usize, Vec<Edge<i64>>)) {
    for way in ways {
        for seed in 0..if way.place == Place::Device { 12 } else { 40 } {
            let dice = &mut Dice::new(seed);
            let nodes = 1 + dice.below(if seed % 4 == 0 { 150 } else { 40 });
            let pairs = graphs::any_shape(dice, nodes);
            let bound = [2, 10, 1000, 1 << 28][dice.below(4)];
            let edges = graphs::with_costs(dice, &pairs, bound);
            println!("{way:?}, seed {seed}");
            test(way, dice, nodes, edges);
        }
    }
}

#[test]
fn whole_costs_are_exact() {
    for_seeds(all_ways(), |way, dice, nodes, mut edges| {
        if dice.below(2) == 0 {
            graphs::tilt(dice, nodes, &mut edges);
        }
        check(way, dice, nodes, &edges, Options::new(), 0.0);
    });
}

#[test]
fn acyclic_graphs_take_any_negative_costs() {
    for_seeds(ON_HOST.into_iter(), |way, dice, nodes, mut edges| {
        let heights = dice.list(nodes, nodes);
        edges.retain(|edge| heights[edge.from as usize] < heights[edge.to as usize]);
        check(way, dice, nodes, &graphs::converted(&edges, |cost| cost % 100 - 60), Options::new(), 0.0);
    });
}

#[test]
fn costs_beyond_f64_are_exact() {
    for_seeds(ON_HOST.into_iter(), |way, dice, nodes, edges| {
        let mut edges = graphs::converted(&edges, |cost| (cost % 16) * ((1 << 51) + 1));
        graphs::tilt(dice, nodes, &mut edges);
        check(way, dice, nodes, &edges, Options::new(), 0.0);
    });
}

#[test]
fn fractional_costs_are_within_rounding() {
    for_seeds(all_ways(), |way, dice, nodes, edges| {
        let options = Options::new().with_number_type(NumberType::F64);
        check(way, dice, nodes, &graphs::converted(&edges, |cost| cost as f64 / 7.0), options, 0.0);
    });
}

#[test]
fn f32_is_within_its_rounding() {
    let plain = way(Method::Elimination, Place::Device, Some(3), "plain");
    for_seeds(ON_HOST.into_iter().chain([plain]), |way, dice, nodes, edges| {
        let options = Options::new().with_number_type(NumberType::F32);
        check(way, dice, nodes, &graphs::converted(&edges, |cost| cost as f32 / 7.0), options, 0.0);
    });
}

#[test]
fn negative_fractional_costs_are_within_the_stated_bound() {
    for_seeds(all_ways(), |way, dice, nodes, edges| {
        // No cycle is within rounding of zero.
        let mut edges = graphs::converted(&edges, |cost| 1 + cost % 100);
        graphs::tilt(dice, nodes, &mut edges);
        let edges = graphs::converted(&edges, |cost| cost as f64 / 7.0);
        let error = 4.0 * nodes as f64 * f64::EPSILON * 500.0 / 7.0;
        check(way, dice, nodes, &edges, Options::new().with_number_type(NumberType::F64), error);
    });
}

#[test]
fn floats_do_not_depend_on_the_threads_or_on_the_sweep() {
    let dice = &mut Dice::new(1);
    let edges = graphs::with_costs(dice, &graphs::both_ways(graphs::grid(3000, 50)), 1000);
    let (edges, sources) = (graphs::converted(&edges, |cost| cost as f64 / 7.0), dice.list(300, 3000));
    let solve = |place, threads| {
        let way = way(Method::Elimination, place, None, "slots");
        let network = way.network(3000, &edges, Options::new().with_threads(threads)).unwrap();
        network.table::<f64>(&way.query().with_sources(&sources)).unwrap().into_distances()
    };
    let on_one_thread = solve(Place::Host, 1);
    assert_close(&solve(Place::Host, 2), &on_one_thread, Tolerance::bitwise());
    assert_close(&solve(Place::Device, 2), &on_one_thread, Tolerance::bitwise());
}
