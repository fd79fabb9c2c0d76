//! The ways to call the solver, and the ways to call it wrongly.

use std::ops::ControlFlow;

use cl_core::DeviceKind;
use cl_floyd_warshall::{Buffer, Edge, Error, Graph, Plan, Progress, Spec, shortest_paths};
use cl_verify::reference;

use crate::graphs::{self, Kind};
use crate::{plans, queue, solve};

fn solved_graph(nodes: usize, seed: u64) -> (Vec<u32>, Vec<u32>) {
    let weights = graphs::matrix(Kind::Complete, nodes, seed);
    let distances = reference::floyd_warshall(&cl_verify::Graph::from_matrix(&weights, nodes).unwrap()).unwrap();
    (weights, distances)
}

#[track_caller]
fn assert_refused<R>(result: Result<R, Error>, words: &str) {
    let message = result.map(drop).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn every_entry_point_agrees() {
    let (weights, expected) = solved_graph(150, 1);
    for queue in [queue(), queue().with_limits(|limits| limits.shares_host_memory = false)] {
        let routed = shortest_paths(&queue, &weights, 150).unwrap();
        assert_eq!(routed.distances(), expected);

        let plan = Plan::new(&queue, &Spec::new(150)).unwrap();
        let plain = plan.run(Graph::Edges(&graphs::edges(&weights, 150))).unwrap();
        assert_eq!(plain.route(0, 1), None);
        assert_eq!(plain.into_matrices(), (expected.clone(), None));

        let mut host = weights.clone();
        plan.run_in_place(&mut host).unwrap();
        assert_eq!(host, expected);

        let mut device = Buffer::from_slice(&queue, &weights).unwrap();
        plan.run_on_device(&mut device, None, |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(device.to_vec().unwrap(), expected);
    }
}

#[test]
fn graphs_of_no_node_and_of_one() {
    assert_eq!(solve::<u32>(Graph::Edges(&[]), 0).unwrap().distance(0, 0), None);
    let one = solve(Graph::Matrix(&[9u32]), 1).unwrap();
    assert_eq!((one.distance(0, 0), one.route(0, 0), one.route(0, 1)), (Some(0), Some(vec![0]), None));
}

#[test]
fn routes_are_the_same_every_time() {
    let weights = graphs::matrix::<u32>(Kind::Ties, 200, 2);
    let graph = cl_verify::Graph::from_matrix(&weights, 200).unwrap();
    for plan in plans::<u32>(&queue(), 200) {
        let [first, second] = [(); 2].map(|()| plan.run(Graph::Matrix(&weights)).unwrap());
        cl_verify::paths::check_shortest(&graph, first.distances(), first.predecessors().unwrap()).unwrap();
        assert!(first == second);
    }
}

#[test]
fn progress_counts_to_its_total_and_a_cancelled_plan_runs_again() {
    let (weights, expected) = solved_graph(300, 3);
    let plan = Plan::new(&queue(), &Spec::new(300).with_routes(true)).unwrap();
    let mut calls = 0;
    let cancelled = plan.run_with_progress(Graph::Matrix(&weights), |_| {
        calls += 1;
        ControlFlow::Break(())
    });
    assert_eq!((cancelled, calls), (Err(Error::Cancelled), 1));

    let mut reports = Vec::new();
    let solved = plan.run_with_progress(Graph::Matrix(&weights), |progress| {
        reports.push((progress.done, progress.total));
        ControlFlow::Continue(())
    });
    assert_eq!(solved.unwrap().distances(), expected);
    let total = reports.len() as u64;
    assert!(total > 2 && reports.into_iter().eq((1..=total).map(|done| (done, total))));
}

#[test]
fn progress_counts_to_its_total_on_a_reordered_graph_too() {
    let edges = graphs::edges(&graphs::matrix::<u32>(Kind::Banded, 700, 4), 700);
    let (plan, mut reports) = (Plan::new(&queue(), &Spec::new(700).with_routes(true)).unwrap(), Vec::new());
    let solved = plan.run_with_progress(Graph::Edges(&edges), |progress| {
        reports.push((progress.done, progress.total));
        ControlFlow::Continue(())
    });
    assert!(solved.unwrap() == plan.run(Graph::Edges(&edges)).unwrap());
    let total = reports.len() as u64;
    assert!(total > 2 && reports.into_iter().eq((1..=total).map(|done| (done, total))));
    let stop_at_last = |progress: Progress| {
        if progress.done == total { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert_eq!(plan.run_with_progress(Graph::Edges(&edges), stop_at_last), Err(Error::Cancelled));
}

#[test]
fn a_long_round_is_split_into_several_launches() {
    const NODES: usize = 1000;
    let ring: Vec<_> = (0..NODES).map(|node| (node, (node + 1) % NODES, 1.0f64)).collect();
    let queue = queue().with_limits(|limits| limits.compute_units = 1);
    let (plan, mut steps) = (Plan::new(&queue, &Spec::new(NODES)).unwrap(), 0);
    let solved = plan.run_with_progress(Graph::Matrix(&graphs::from_edges(NODES, &ring)), |progress| {
        steps = progress.total;
        ControlFlow::Continue(())
    });
    assert!(steps >= 2 * NODES.div_ceil(64) as u64, "{steps}");
    let around = (0..NODES * NODES).map(|at| ((at + NODES - at / NODES) % NODES) as f64);
    assert!(solved.unwrap().distances().iter().copied().eq(around));
}

#[test]
fn routes_are_split_into_several_launches_on_a_small_device() {
    let weights = graphs::matrix::<f64>(Kind::Sparse, 350, 6);
    let graph = cl_verify::Graph::from_matrix(&weights, 350).unwrap();
    for plan in plans::<f64>(&queue().with_limits(|limits| limits.compute_units = 1), 350) {
        let solved = plan.run(Graph::Matrix(&weights)).unwrap();
        cl_verify::paths::check_shortest(&graph, solved.distances(), solved.predecessors().unwrap()).unwrap();
    }
}

#[test]
fn each_pending_solve_reports_its_own_error() {
    let queue = queue();
    let plan = Plan::<i32>::new(&queue, &Spec::new(2)).unwrap();
    let [mut cyclic, mut fine] = [-2, 2].map(|back| Buffer::from_slice(&queue, &[0, 1, back, 0]).unwrap());
    let (first, second) = (plan.enqueue_in_place(&mut cyclic).unwrap(), plan.enqueue_in_place(&mut fine).unwrap());
    second.wait().unwrap();
    assert!(matches!(first.wait(), Err(Error::NegativeCycleThrough { node: 1, .. })));
}

#[test]
fn errors_name_the_original_nodes_of_a_reordered_graph() {
    let edges = [Edge::new(290, 4, u32::MAX / 2), Edge::new(4, 17, u32::MAX / 2 + 9)];
    assert!(matches!(solve(Graph::Edges(&edges), 300), Err(Error::Overflow { from: 290, to: 17, .. })));
}

#[test]
fn threads_share_a_plan() {
    let plan = Plan::new(&queue(), &Spec::new(200).with_routes(true)).unwrap();
    std::thread::scope(|scope| {
        for seed in 0..4 {
            let (plan, (weights, expected)) = (&plan, solved_graph(200, seed));
            scope.spawn(move || {
                (0..5).for_each(|_| assert!(plan.run(Graph::Matrix(&weights)).unwrap().distances() == expected))
            });
        }
    });
}

#[test]
fn a_gpu_with_tiny_groups_still_solves() {
    let weights = graphs::matrix::<i32>(Kind::Shifted, 70, 5);
    let graph = cl_verify::Graph::from_matrix(&weights, 70).unwrap();
    for group in [48, 1] {
        let queue = queue().with_limits(|limits| (limits.kind, limits.max_work_group_size) = (DeviceKind::Gpu, group));
        let solved = shortest_paths(&queue, &weights, 70).unwrap();
        cl_verify::paths::check_shortest(&graph, solved.distances(), solved.predecessors().unwrap()).unwrap();
        assert_refused(Plan::<u32>::with_variant(&queue, &Spec::new(70), "tiles"), "larger work-groups");
    }
}

#[test]
fn what_does_not_fit_is_refused_with_both_sizes() {
    let small = queue().with_limits(|limits| (limits.max_allocation, limits.global_memory) = (1 << 20, 3 << 19));
    assert_refused(
        Plan::<u32>::new(&small, &Spec::new(513)),
        "needs 1052676 bytes (1.0 MiB), but the device allows 1048576",
    );
    assert_refused(Plan::<u16>::new(&small, &Spec::new(513).with_routes(true)), "predecessor matrix");
    assert_refused(Plan::<u32>::new(&small, &Spec::new(500).with_routes(true)), "allows 1572864");
    for nodes in [1 << 31, usize::MAX] {
        assert_refused(Plan::<f32>::new(&queue(), &Spec::new(nodes).with_routes(true)), "but the device allows");
    }
}

#[test]
fn wrong_arguments_are_errors() {
    let queue = queue();
    let plan = Plan::<u32>::new(&queue, &Spec::new(2)).unwrap();
    let buffer = |len| Buffer::filled(&queue, len, 0u32).unwrap();
    assert_refused(plan.run(Graph::Matrix(&[0; 5])), "not 2 x 2");
    assert_refused(plan.run(Graph::Edges(&[Edge::new(0, 2, 1)])), "a graph of 2 nodes");
    assert_refused(plan.run_in_place(&mut [0; 3]), "not 2 x 2");
    assert_refused(plan.enqueue_in_place(&mut buffer(3)), "not 2 x 2");
    assert_refused(plan.enqueue_with_routes(&mut buffer(4), &mut buffer(4)), "with_routes");
    assert_refused(plan.enqueue_in_place(&mut Buffer::filled(&crate::queue(), 4, 0).unwrap()), "another queue");
    assert_refused(
        plans::<u32>(&queue, 2)[0].enqueue_with_routes(&mut buffer(4), &mut buffer(3)),
        "predecessor matrix",
    );
    assert_refused(Plan::<u32>::with_variant(&queue, &Spec::new(2), "fastest"), "there are tiles");
    assert_refused(Plan::<f64>::new(&queue.with_limits(|limits| limits.f64 = false), &Spec::new(2)), "no f64");
}
