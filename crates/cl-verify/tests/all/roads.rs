//! The reference for loads and betweenness.

use cl_verify::reference::Roads;
use cl_verify::{Tolerance, assert_close};
use proptest::prelude::*;

type Edge = (usize, usize, Option<u128>, Option<u128>);

fn roads(nodes: usize, edges: impl IntoIterator<Item = Edge>) -> Roads {
    let mut roads = Roads::new(nodes);
    edges.into_iter().for_each(|(from, to, cost, back)| roads.add_edge(from, to, cost, back).unwrap());
    roads
}

fn one_way(nodes: usize, edges: &[(usize, usize, u128)]) -> Roads {
    roads(nodes, edges.iter().map(|&(from, to, cost)| (from, to, Some(cost), None)))
}

fn undirected(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Roads {
    roads(nodes, edges.into_iter().map(|(from, to)| (from, to, Some(1), Some(1))))
}

#[test]
fn betweenness_has_the_closed_forms_of_a_path_a_star_and_a_ring() {
    let all = Vec::from_iter(0..6);
    let path = undirected(6, (0..5).map(|node| (node, node + 1))).betweenness(&all, &all).unwrap();
    assert_eq!(path.through, [0, 1, 2, 3, 4, 5].map(|node| f64::from(2 * node * (5 - node))));
    assert_eq!(path.forward, [1, 2, 3, 4, 5].map(|left| f64::from(left * (6 - left))));
    assert_eq!(path.backward, path.forward);

    let star = undirected(6, (1..6).map(|leaf| (0, leaf))).betweenness(&all, &[&all[..], &all].concat()).unwrap();
    assert_eq!((star.edges(), star.through), (vec![10.0; 5], vec![20.0, 0.0, 0.0, 0.0, 0.0, 0.0]));

    // In an even ring of n, a node has (n - 2)² / 4 and an edge n² / 4.
    let ring = undirected(6, (0..6).map(|node| (node, (node + 1) % 6))).betweenness(&all, &all).unwrap();
    assert_eq!((ring.edges(), ring.through), (vec![9.0; 6], vec![4.0; 6]));
}

#[test]
fn trips_split_over_routes_and_not_at_junctions() {
    // Two of the three routes start with edge 0.
    let fork = one_way(4, &[(0, 1, 1), (0, 2, 1), (1, 3, 1), (1, 3, 1), (2, 3, 1), (3, 3, 0)]);
    let traffic = fork.loads(&[(0, 3, 4.0), (3, 0, 1.0), (2, 2, 9.0), (3, 1, 0.0), (0, 3, 2.0)]).unwrap();
    assert_eq!(traffic.forward, [4.0, 2.0, 2.0, 2.0, 2.0, 0.0]);
    assert_eq!((traffic.through, traffic.unrouted), (vec![0.0, 4.0, 2.0, 0.0], vec![1]));
}

#[test]
fn zeros_zones_and_a_limit_narrow_the_routes() {
    let town = one_way(4, &[(0, 1, 0), (1, 0, 0), (1, 3, 4), (0, 2, 1), (2, 3, 3)]);
    assert_eq!(town.routes(0, 3).unwrap(), [[3, 4]]);
    let zoned = town.clone().with_ends_only(&[0, 2, 3]).unwrap();
    assert_eq!(zoned.routes(0, 3).unwrap(), [[0, 2]]);
    assert!(zoned.routes(1, 2).unwrap().is_empty());
    assert_eq!([3, 4].map(|limit| town.clone().with_limit(limit).routes(0, 3).unwrap().len()), [0, 1]);
}

#[test]
fn a_lost_trip_shows_as_an_imbalance() {
    let (line, trips) = (undirected(3, [(0, 1), (2, 1)]), [(0, 2, 5.0)]);
    assert_eq!(line.imbalances([&[5.0, 0.0], &[0.0, 5.0]], &trips).unwrap(), [0.0; 3]);
    assert_eq!(line.imbalances([&[5.0, 0.0], &[0.0, 4.0]], &trips).unwrap(), [0.0, 1.0, -1.0]);
}

#[test]
fn bad_input_and_too_many_routes_are_errors() {
    let pair = undirected(2, [(0, 1)]);
    assert!(pair.clone().add_edge(0, 2, None, None).is_err());
    assert!(pair.clone().add_edge(0, 1, None, Some(u128::MAX)).is_err());
    assert!(pair.loads(&[(0, 2, 1.0)]).is_err() && pair.imbalances([&[], &[]], &[]).is_err());
    assert!(pair.with_ends_only(&[2]).is_err());
    let doubled = one_way(41, &Vec::from_iter((0..80).map(|edge| (edge / 2, edge / 2 + 1, 1))));
    assert!(doubled.routes(0, 1).unwrap_err().to_string().contains("shortest routes leave node 0"));
}

/// Every simple path from the last of `visited` to `to`, as its cost, its edges of zero cost and its edges.
fn simple_paths(edges: &[Edge], zone: usize, visited: &[usize], to: usize) -> Vec<(u128, usize, Vec<usize>)> {
    let here = visited[visited.len() - 1];
    if here == to {
        return vec![(0, 0, Vec::new())];
    }
    let mut paths = Vec::new();
    for (edge, &(source, target, cost, back)) in edges.iter().enumerate() {
        for (start, end, cost) in [(source, target, cost), (target, source, back)] {
            let may_leave = start == here && !visited.contains(&end) && (here != zone || visited.len() == 1);
            let Some(cost) = cost.filter(|_| may_leave) else { continue };
            for (rest, zeros, route) in simple_paths(edges, zone, &[visited, &[end]].concat(), to) {
                paths.push((cost + rest, zeros + usize::from(cost == 0), [vec![edge], route].concat()));
            }
        }
    }
    paths
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn the_routes_are_the_best_of_all_simple_paths(
        edges in prop::collection::vec((0..6usize, 0..6usize, prop::option::of(0..3u128), prop::option::of(0..3u128)), 0..16),
        (from, to, zone) in (0..6usize, 0..6usize, 0..6usize),
    ) {
        let mut paths = simple_paths(&edges, zone, &[from], to);
        paths.sort();
        let best = paths.iter().filter(|path| (path.0, path.1) == (paths[0].0, paths[0].1));
        let expected = Vec::from_iter(best.map(|path| path.2.clone()));
        let network = roads(6, edges.clone()).with_ends_only(&[zone]).unwrap();
        prop_assert_eq!(&network.routes(from, to).unwrap(), &expected);

        let trips = [(from, to, expected.len() as f64)];
        let traffic = network.loads(&trips).unwrap();
        let uses = |edge: usize| expected.iter().filter(|route| route.contains(&edge)).count() as f64;
        prop_assert_eq!(traffic.edges(), Vec::from_iter((0..edges.len()).map(uses)));
        let imbalances = network.imbalances([&traffic.forward, &traffic.backward], &trips).unwrap();
        assert_close(&imbalances, &[0.0; 6], Tolerance::exact());
    }
}
