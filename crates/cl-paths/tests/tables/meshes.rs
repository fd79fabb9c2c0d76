//! Graphs that are large enough to be dissected, or ordered in stages, and fronts of many strips and bands.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use cl_paths::{Edge, Error, Graph, Method, Network, Options, Place, Query, Table};
use cl_verify::{Tolerance, assert_close};

use crate::graphs::{self, Dice, Pairs};

const SIDE: usize = 17;
const NODES: usize = SIDE * SIDE * SIDE;

/// A cube's edges, one way.
fn cube() -> Pairs {
    let along =
        |step: usize| (0..NODES).filter(move |node| node % (step * SIDE) >= step).map(move |node| (node - step, node));
    [1, SIDE, SIDE * SIDE].into_iter().flat_map(along).collect()
}

fn with_twins(edges: Vec<Edge<i64>>) -> Vec<Edge<i64>> {
    edges.iter().flat_map(|edge| [*edge, Edge::new(edge.to, edge.from, edge.weight)]).collect()
}

fn table(edges: &[Edge<f64>], method: Method, options: &Options<'_>) -> Table<f64> {
    let sources = Dice::new(1).list(24, NODES);
    let query = Query::new().with_sources(&sources).with_method(method).with_place(Place::Host);
    Network::new(NODES, Graph::Edges(edges), options).unwrap().table(&query).unwrap()
}

#[test]
fn a_mesh_has_the_distances_of_a_search_whatever_its_costs_and_the_threads() {
    let dice = &mut Dice::new(2);
    let mut torn = graphs::both_ways(cube());
    torn.retain(|_| dice.below(4) > 0);
    let mut nearly_symmetric = with_twins(graphs::with_costs(dice, &cube(), 100));
    nearly_symmetric.push(Edge::new(NODES as u32 - 1, 0, 1));
    let meshes = [
        with_twins(graphs::with_costs(dice, &cube(), 100)),
        nearly_symmetric,
        graphs::with_costs(dice, &torn, 100),
        // Nearly every arc ties with a detour: with no cost of zero, and with cycles of them.
        graphs::both_ways(cube()).iter().map(|&(from, to)| Edge::new(from as u32, to as u32, 1)).collect(),
        with_twins(graphs::with_costs(dice, &cube(), 3)),
    ];
    // Whole lanes, and floats whose sums are exact.
    for (edges, unit) in meshes.iter().flat_map(|edges| [(edges, 1.0), (edges, 1.0 / 1024.0)]) {
        let edges = graphs::converted(edges, |cost| cost as f64 * unit);
        let searched = table(&edges, Method::Dijkstra, &Options::new());
        let eliminated = table(&edges, Method::Elimination, &Options::new());
        assert_close(eliminated.distances(), searched.distances(), Tolerance::bitwise());
    }

    let rounded = graphs::converted(&meshes[2], |cost| (cost as f64).sqrt());
    let [alone, shared] =
        [1, 4].map(|threads| table(&rounded, Method::Elimination, &Options::new().with_threads(threads)));
    assert_close(shared.distances(), alone.distances(), Tolerance::bitwise());
}

#[test]
fn arcs_that_tie_only_by_rounding_do_not_stand_in_for_each_other() {
    // Each layer lies 1e30 from the next, and that swallows every cost within a layer.
    let cost = |&(from, to): &(usize, usize)| if from.abs_diff(to) == SIDE * SIDE { 1e30 } else { 0.5 };
    let edges: Vec<_> =
        graphs::both_ways(cube()).iter().map(|pair| Edge::new(pair.0 as u32, pair.1 as u32, cost(pair))).collect();
    let [searched, eliminated] =
        [Method::Dijkstra, Method::Elimination].map(|method| table(&edges, method, &Options::new()));
    let mut both = eliminated.distances().iter().zip(searched.distances());
    assert!(both.all(|(ours, theirs)| (ours - theirs).abs() <= 1e-14 * theirs));
}

#[test]
fn a_large_street_plan_is_ordered_block_by_block() {
    const JUNCTIONS: usize = 140_000;
    let dice = &mut Dice::new(4);
    let mut streets = graphs::grid(JUNCTIONS, 20);
    let mut chances = dice.list(streets.len(), 10).into_iter();
    streets.retain(|_| chances.next() > Some(2));
    let edges = graphs::with_costs(dice, &graphs::both_ways(streets), 100);
    let (network, sources) = (Network::from_edges(JUNCTIONS, &edges).unwrap(), dice.list(4, JUNCTIONS));
    let [searched, eliminated] = [Method::Dijkstra, Method::Elimination].map(|method| {
        network.table::<i64>(&Query::new().with_sources(&sources).with_method(method).with_place(Place::Host)).unwrap()
    });
    assert_close(eliminated.distances(), searched.distances(), Tolerance::exact());
}

#[test]
fn preparing_a_mesh_can_be_cancelled_at_any_point() {
    let edges = graphs::with_costs(&mut Dice::new(3), &graphs::both_ways(cube()), 100);
    let reports = AtomicUsize::new(0);
    let cancelled_at = |last: usize| {
        reports.store(0, Ordering::Relaxed);
        let watch = |_| match reports.fetch_add(1, Ordering::Relaxed) == last {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let network = Network::from_edges(NODES, &edges).unwrap();
        let query = Query::new().with_sources(&[0]).with_method(Method::Elimination).with_place(Place::Host);
        let outcome = network.table::<i64>(&query.with_progress(&watch));
        (outcome, network.table::<i64>(&query).unwrap())
    };
    let whole = cancelled_at(usize::MAX).0.unwrap();
    let count = reports.load(Ordering::Relaxed);
    for last in [0, count / 4, count / 2, 3 * count / 4] {
        let (outcome, again) = cancelled_at(last);
        assert!(matches!(outcome, Err(Error::Cancelled)), "at report {last} of {count}");
        assert_eq!(again.distances(), whole.distances());
    }
}
