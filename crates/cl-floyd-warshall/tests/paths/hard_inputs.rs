//! Small graphs with known answers, of the kinds that solvers get wrong.

use cl_floyd_warshall::{Edge, Error, Graph, NegativeCycle, ShortestPaths, Total};

use crate::graphs::from_edges;
use crate::{Weight, check_variants, plans, queue, solve};

fn solve_edges<T: Weight>(nodes: usize, edges: &[(u32, u32, T)]) -> Result<ShortestPaths<T>, Error> {
    solve(Graph::Edges(&edges.iter().map(|&(from, to, weight)| Edge::new(from, to, weight)).collect::<Vec<_>>()), nodes)
}

fn cycle_of<T: Weight>(nodes: usize, edges: &[(u32, u32, T)]) -> NegativeCycle {
    match solve_edges(nodes, edges) {
        Err(Error::NegativeCycle(cycle)) => cycle,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_graph_of_cormen_et_al() {
    let edges = [(0, 1, 3), (0, 2, 8), (0, 4, -4), (1, 3, 1), (1, 4, 7), (2, 1, 4), (3, 0, 2), (3, 2, -5), (4, 3, 6)];
    let paths = solve_edges(5, &edges).unwrap();
    let rows = [[0, 1, -3, 2, -4], [3, 0, -4, 1, -1], [7, 4, 0, 5, 3], [2, -1, -5, 0, -2], [8, 5, 1, 6, 0]];
    assert_eq!(paths.distances(), rows.as_flattened());
    assert_eq!(paths.route(0, 1), Some(vec![0, 4, 3, 2, 1]));
}

#[test]
fn zero_is_a_cost() {
    assert_eq!(solve_edges(3, &[(0, 1, 0u32), (1, 2, 2), (0, 2, 9)]).unwrap().distance(0, 2), Some(2));
}

#[test]
fn the_cheapest_of_repeated_edges_counts() {
    assert_eq!(solve_edges(2, &[(0, 1, 7u32), (0, 1, 4), (0, 1, 9)]).unwrap().distance(0, 1), Some(4));
}

#[test]
fn a_negative_edge_does_not_shorten_infinity() {
    for weight in [-7, -(1 << 27), -(1 << 30)] {
        assert_eq!(solve_edges(3, &[(1, 2, weight)]).unwrap().distance(0, 2), None);
    }
    // Enough negative edges in one tile to wear the stand-in for infinity down.
    let chain: Vec<_> = (1..16).map(|node| (node, node + 1, -(1 << 27) + 1)).collect();
    assert!(check_variants(&from_edges(150, &chain), 150));
}

#[test]
fn integers_never_pass_through_floats() {
    assert_eq!(solve_edges(3, &[(0, 1, 1u32 << 24), (1, 2, 1)]).unwrap().distance(0, 2), Some((1 << 24) + 1));
    assert_eq!(solve_edges(3, &[(0, 1, 1i64 << 53), (1, 2, 1)]).unwrap().distance(0, 2), Some((1 << 53) + 1));
}

#[test]
fn negative_cycles_are_named() {
    let cycle = cycle_of(3, &[(0, 1, 1), (1, 2, -3), (2, 0, 1)]);
    assert_eq!((cycle.nodes(), cycle.total(), cycle.is_within_rounding()), (&[0, 1, 2][..], Total::Integer(-1), false));
    assert_eq!(cycle.to_string(), "the graph has a negative cycle: 0 -> 1 -> 2 -> 0, with the total -1");
    assert_eq!(cycle_of(2, &[(1, 1, -2.5f32)]).nodes(), [1]);
    let deep = 2 - i64::MAX;
    assert_eq!(cycle_of(2, &[(0, 1, deep), (1, 0, deep)]).total(), Total::Integer(2 * i128::from(deep)));
}

#[test]
fn a_cycle_that_only_rounding_makes_negative_says_so() {
    let cycle = cycle_of(3, &[(0, 1, -0.1), (1, 2, -0.2), (2, 0, 0.3)]);
    assert_eq!(cycle.nodes(), [0, 1, 2]);
    assert!(cycle.to_string().ends_with("within rounding of zero"), "{cycle}");
    assert!(!cycle_of(2, &[(0, 1, -0.1), (1, 0, 0.09)]).is_within_rounding());
}

#[test]
fn a_graph_full_of_negative_cycles_is_no_overflow() {
    assert!(!check_variants(&vec![-1000; 140 * 140], 140));
    assert!(!check_variants(&vec![-1e30f32; 140 * 140], 140));
}

/// `first + rest` is the end of the range, and `step` more is past it.
fn check_range_end<T: Weight + std::ops::Add<Output = T>>(first: T, rest: T, step: T) {
    for plan in plans::<T>(&queue(), 140) {
        let run = |rest| plan.run(Graph::Edges(&[Edge::new(5, 70, first), Edge::new(70, 135, rest)]));
        assert!([*T::RANGE.start(), *T::RANGE.end()].contains(&(first + rest)));
        assert_eq!(run(rest).unwrap().distance(5, 135), Some(first + rest));
        for rest in [rest + step, first + rest] {
            assert!(matches!(run(rest), Err(Error::Overflow { from: 5, to: 135, .. })), "{}", plan.variant());
        }
    }
}

#[test]
fn each_range_ends_where_it_says() {
    check_range_end(30_000u16, 35_533, 1);
    check_range_end(u32::MAX / 2, u32::MAX / 2 - 1, 1);
    check_range_end(i32::MAX / 2, i32::MAX / 2 - 1, 1);
    check_range_end(-i32::MAX / 2, 1 - i32::MAX / 2, -1);
    check_range_end(i64::MAX / 2, i64::MAX / 2 - 1, 1);
    check_range_end(-i64::MAX / 2, 1 - i64::MAX / 2, -1);
    let (single, double) = (f32::MAX.next_down() / 2.0, f64::MAX.next_down() / 2.0);
    check_range_end(single, single, single * f32::EPSILON);
    check_range_end(-double, -double, -double * f64::EPSILON);
}

#[test]
fn a_detour_that_overflows_does_no_harm() {
    let edges = [(1, 0, 60_000u16), (0, 2, 60_000), (1, 139, 1), (139, 2, 1)];
    assert!(check_variants(&from_edges(140, &edges), 140));
}

#[test]
fn zero_cost_cycles_across_tiles_give_simple_routes() {
    let weights = from_edges(140, &[(0, 130, 0u32), (130, 0, 0), (1, 131, 0), (131, 1, 0), (131, 0, 1)]);
    for plan in plans::<u32>(&queue(), 140) {
        assert_eq!(plan.run(Graph::Matrix(&weights)).unwrap().route(1, 130), Some(vec![1, 131, 0, 130]));
    }
}

#[test]
fn an_edge_that_rounding_undercuts_still_carries_routes() {
    let paths = solve_edges(3, &[(2, 0, 0.1f32), (0, 1, 100.0), (1, 0, -100.0)]).unwrap();
    assert!(paths.distance(2, 0) < Some(0.1));
    assert_eq!(paths.route(2, 1), Some(vec![2, 0, 1]));
}

#[test]
fn signed_zeros_and_subnormals_follow_the_textbook() {
    let tiny = if queue().device().info().subnormals { 1e-42f32 } else { 1.0 };
    let edges = [(0, 1, -0.0), (1, 130, -0.0), (0, 2, 0.0), (2, 130, 0.0), (2, 3, -0.0), (3, 3, -0.0), (130, 4, tiny)];
    assert!(check_variants(&from_edges(140, &edges), 140));
}

#[test]
fn nan_and_minus_infinity_are_refused_by_place() {
    for bad in [f32::NAN, -f32::NAN, f32::NEG_INFINITY] {
        for (from, to) in [(130, 7), (9, 9)] {
            for plan in plans::<f32>(&queue(), 140) {
                let refused = plan.run(Graph::Matrix(&from_edges(140, &[(from, to, bad), (139, 0, bad)])));
                assert!(matches!(refused, Err(Error::InvalidWeight { from: f, to: t, .. }) if (f, t) == (from, to)));
            }
        }
        assert!(matches!(
            solve_edges(2, &[(1, 0, 1.0), (1, 0, bad)]),
            Err(Error::InvalidWeight { from: 1, to: 0, .. })
        ));
    }
}
