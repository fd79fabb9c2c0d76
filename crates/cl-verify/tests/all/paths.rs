//! The shortest-path checks, on right answers and on planted faults.

use cl_verify::paths::{NO_PREDECESSOR, Problem, check_routes, check_routes_from, check_shortest, check_shortest_from};
use cl_verify::{Graph, Weight, random};
use proptest::prelude::*;

const NONE: u32 = NO_PREDECESSOR;

/// The textbook solver, with its predecessors.
fn solve<W: Weight + std::ops::Add<Output = W>>(weights: &[W], n: usize) -> (Vec<W>, Vec<u32>) {
    let mut d: Vec<W> = (0..n * n).map(|at| if at / n == at % n { W::default() } else { weights[at] }).collect();
    let direct = |at: usize| if at / n == at % n || d[at] == W::ABSENT { NONE } else { (at / n) as u32 };
    let mut p: Vec<u32> = (0..n * n).map(direct).collect();
    for (k, i, j) in (0..n * n * n).map(|step| (step / (n * n), step / n % n, step % n)) {
        if d[i * n + k] != W::ABSENT && d[k * n + j] != W::ABSENT && d[i * n + k] + d[k * n + j] < d[i * n + j] {
            (d[i * n + j], p[i * n + j]) = (d[i * n + k] + d[k * n + j], p[k * n + j]);
        }
    }
    (d, p)
}

/// Two tied routes from 0 to 3, a dearer direct edge, and node 4 out of reach.
fn diamond() -> Graph<'static, u32> {
    Graph::from_edges(5, [(0, 1, 1), (0, 2, 2), (1, 3, 2), (2, 3, 1), (0, 3, 7), (4, 0, 1)]).unwrap()
}

#[test]
fn either_side_of_a_tie_is_accepted() {
    for before in [1, 2] {
        assert_eq!(check_shortest_from(&diamond(), 0, &[0, 1, 2, 3, NONE], &[NONE, 0, 0, before, NONE]), Ok(()));
    }
}

#[test]
fn each_fault_is_reported_as_what_it_is() {
    for (distances, predecessors, to, problem) in [
        ([0, 1, 2, 4, NONE], [NONE, 0, 0, 1, NONE], 3, Problem::Length),
        ([0, 1, 2, 3, NONE], [NONE, 0, 0, 0, NONE], 3, Problem::Length),
        ([1, 1, 2, 3, NONE], [NONE, 0, 0, 1, NONE], 0, Problem::Length),
        ([0, 1, 2, 3, NONE], [NONE, 0, 1, 1, NONE], 2, Problem::MissingEdge),
        ([0, 1, 2, 3, NONE], [0, 0, 0, 1, NONE], 0, Problem::Predecessor),
        ([0, 1, 2, 3, NONE], [NONE, 0, 0, NONE, NONE], 3, Problem::Predecessor),
        ([0, 1, 2, 3, NONE], [NONE, 0, 0, 5, NONE], 3, Problem::Predecessor),
        ([0, 1, 2, 3, NONE], [NONE, 0, 0, 4, NONE], 3, Problem::Predecessor),
        ([0, 1, 2, 3, NONE], [NONE, 0, 0, 1, 0], 4, Problem::Predecessor),
        ([0, 1, 2, 3, NONE], [NONE, 0, 0, 3, NONE], 3, Problem::Loop),
        ([0, 1, 2, 7, NONE], [NONE, 0, 0, 0, NONE], 3, Problem::NotShortest),
        ([0, 1, 2, NONE, NONE], [NONE, 0, 0, NONE, NONE], 3, Problem::NotShortest),
    ] {
        let error = check_shortest_from(&diamond(), 0, &distances, &predecessors).unwrap_err();
        assert_eq!((error.from, error.to, error.problem), (0, to, problem), "{error}");
        let walked = check_routes_from(&diamond(), 0, &distances, &predecessors);
        assert_eq!(walked, if problem == Problem::NotShortest { Ok(()) } else { Err(error) });
    }
    assert_eq!(check_routes(&diamond(), &[0; 25], &[0; 5]).unwrap_err().problem, Problem::Size);
    assert_eq!(check_routes_from(&diamond(), 5, &[0; 5], &[0; 5]).unwrap_err().problem, Problem::Size);
}

#[test]
fn a_loop_of_zero_cost_is_found_though_the_distances_are_right() {
    let graph = Graph::from_edges(4, [(0, 2, 0u32), (2, 0, 0), (1, 3, 0), (3, 1, 0), (3, 0, 1)]).unwrap();
    assert_eq!(check_shortest_from(&graph, 1, &[1, 0, 1, 0], &[3, NONE, 0, 1]), Ok(()));
    let error = check_routes_from(&graph, 1, &[1, 0, 1, 0], &[2, NONE, 0, 1]).unwrap_err();
    assert_eq!(error.to_string(), "the route from 1 to 0 loops for ever through the nodes [0, 2]");
}

#[test]
fn a_wrapped_sum_is_not_a_length() {
    let graph = Graph::from_edges(3, [(0, 1, 40_000u16), (1, 2, 40_000)]).unwrap();
    let wrapped = 40_000u16.wrapping_mul(2);
    assert_eq!(
        check_routes_from(&graph, 0, &[0, 40_000, wrapped], &[NONE, 0, 1]).unwrap_err().problem,
        Problem::Length
    );
}

/// Walking each route afresh would take 10^11 steps.
#[test]
fn a_row_takes_linear_time() {
    let n = 500_000;
    let graph = Graph::from_edges(n, (1..n).map(|node| (node, node - 1, 1u32))).unwrap();
    let distances: Vec<u32> = (0..n as u32).rev().collect();
    let predecessors: Vec<u32> = (1..n as u32).chain([NONE]).collect();
    assert_eq!(check_shortest_from(&graph, n - 1, &distances, &predecessors), Ok(()));
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn a_right_answer_passes_and_any_changed_distance_fails(seed: u64, n in 2usize..20, cell: prop::sample::Index) {
        let drawn = random::uniform(seed, n * n, 0.0f32..4.0);
        let floats: Vec<f32> = drawn.iter().map(|&weight| if weight < 1.0 { weight } else { f32::INFINITY }).collect();
        let integers: Vec<i64> = drawn.iter().map(|&w| if w < 1.0 { (w * 3.0) as i64 } else { i64::MAX }).collect();
        let at = cell.index(n * n);

        let (graph, (mut distances, predecessors)) = (Graph::from_matrix(&integers, n).unwrap(), solve(&integers, n));
        prop_assert_eq!(check_shortest(&graph, &distances, &predecessors), Ok(()));
        distances[at] -= 1;
        prop_assert_eq!(check_routes(&graph, &distances, &predecessors).unwrap_err().from, at / n);

        let (graph, (mut distances, predecessors)) = (Graph::from_matrix(&floats, n).unwrap(), solve(&floats, n));
        prop_assert_eq!(check_shortest(&graph, &distances, &predecessors), Ok(()));
        distances[at] = distances[at].min(100.0) + 1e-4;
        prop_assert!(check_routes(&graph, &distances, &predecessors).is_err());
    }
}
