use std::collections::BTreeSet;

use cl_verify::random;

use super::*;

type Lists = Vec<Vec<u32>>;

fn lists(nodes: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Lists {
    let mut sets = vec![BTreeSet::new(); nodes];
    for (one, other) in pairs.into_iter().filter(|(one, other)| one != other) {
        sets[one].insert(other as u32);
        sets[other].insert(one as u32);
    }
    sets.into_iter().map(Vec::from_iter).collect()
}

/// Each cell is joined to its eight neighbours.
fn raster(height: usize, width: usize) -> Vec<(usize, usize)> {
    let squares = (0..(height - 1) * width).filter(|cell| cell % width + 1 < width);
    let corners = squares.map(|cell| [cell, cell + 1, cell + width, cell + width + 1]);
    corners.flat_map(|[a, b, c, d]| [(a, b), (a, c), (a, d), (b, c), (b, d), (c, d)]).collect()
}

fn random_pairs(seed: u64, nodes: usize, count: usize) -> Vec<(usize, usize)> {
    random::uniform(seed, 2 * count, 0..nodes as u32)
        .chunks(2)
        .map(|ends| (ends[0] as usize, ends[1] as usize))
        .collect()
}

fn dissect(graph: &Lists, hubs: &[u32], threads: usize) -> Option<(Order, Vec<u32>)> {
    let mut dissection = Dissection::new(graph.len(), |node| &graph[node as usize], hubs).unwrap();
    while !dissection.is_done() {
        dissection.cut_pieces(threads, &Meter::new(None)).unwrap().then_some(())?;
    }
    Some((dissection.order().unwrap(), dissection.core))
}

/// Replays an order on the graph: every node but the core's goes once, and each group lists just the neighbours it has.
fn check(graph: &Lists, (order, core): &(Order, Vec<u32>)) {
    let mut group_of = vec![usize::MAX; graph.len()];
    for (group, taken) in order.taken.iter().enumerate() {
        for &node in order.own(taken) {
            assert_eq!(std::mem::replace(&mut group_of[node as usize], group), usize::MAX);
        }
    }
    let left: Vec<u32> = (0..graph.len() as u32).filter(|&node| group_of[node as usize] == usize::MAX).collect();
    assert!(left.len() == core.len() && left.iter().all(|node| core.contains(node)));

    let mut inherited = vec![Vec::new(); order.taken.len()];
    for (group, taken) in order.taken.iter().enumerate() {
        let joined = order.own(taken).iter().flat_map(|&node| &graph[node as usize]).chain(&inherited[group]);
        let later: BTreeSet<u32> = joined.copied().filter(|&node| group_of[node as usize] > group).collect();
        assert_eq!(later.len(), order.others(taken).len());
        assert_eq!(later, order.others(taken).iter().copied().collect());
        let parent = later.iter().map(|&node| group_of[node as usize]).min();
        if let Some(parent) = parent.and_then(|parent| inherited.get_mut(parent)) {
            parent.extend(later);
        }
    }
}

fn last_cut((order, _): &(Order, Vec<u32>)) -> usize {
    order.own(order.taken.last().unwrap()).len()
}

#[test]
fn any_graph_gets_a_whole_order_whatever_the_threads() {
    let kept = random::uniform(1, 20_000, 0..3_u32);
    let torn = raster(50, 60).into_iter().zip(kept).filter(|&(_, kept)| kept == 0).map(|(pair, _)| pair);
    let with_hub = raster(30, 30).into_iter().chain((0..900).map(|cell| (cell, 900)));
    let clique = (0..300).flat_map(|one| (0..one).map(move |other| (one, other)));
    let graphs = [
        (lists(3000, torn), None),
        (lists(901, with_hub), Some(900)),
        (lists(300, clique), None),
        (lists(2000, raster(2, 1000)), None),
        (lists(1000, (1..1000).map(|leaf| (0, leaf))), None),
        (lists(1600, [raster(40, 40), random_pairs(2, 1600, 30)].concat()), None),
        (lists(1000, random_pairs(3, 1000, 1500)), None),
    ];
    for (mut graph, hub) in graphs {
        hub.inspect(|&hub| graph[hub as usize].clear());
        let [alone, shared] = [1, 3].map(|threads| dissect(&graph, hub.as_slice(), threads).unwrap());
        check(&graph, &alone);
        assert_eq!(alone.0.listed, shared.0.listed);
    }
}

#[test]
fn a_raster_is_cut_straight_across_however_it_is_numbered() {
    for (height, width, stride) in [(70, 70, 1), (70, 70, 1237), (30, 200, 1237)] {
        let renumbered = |cell: usize| (cell * stride + stride / 2) % (height * width);
        let pairs = raster(height, width).into_iter().map(|(one, other)| (renumbered(one), renumbered(other)));
        assert_eq!(last_cut(&dissect(&lists(height * width, pairs), &[], 1).unwrap()), height);
    }
}

#[test]
fn a_cut_finds_the_gaps_in_a_slanting_wall() {
    const WIDTH: usize = 120;
    let is_wall = |cell: usize| {
        let (row, column) = (cell / WIDTH, cell % WIDTH);
        (50 + row / 2..53 + row / 2).contains(&column) && row % 10 != 5
    };
    let pairs = raster(40, WIDTH).into_iter().filter(|&(one, other)| !is_wall(one) && !is_wall(other));
    let graph = lists(40 * WIDTH, pairs);
    let pieces = Piece::of_graph(graph.len(), |node| &graph[node as usize], &[]).unwrap();
    let cut = find_cut(&pieces[0], &Meter::new(None)).unwrap();
    assert_eq!(cut.unwrap().len(), 4);
}

#[test]
fn long_links_stay_in_the_core_and_widen_no_cut() {
    let ferries = (0..8).map(|ferry| (ferry * 211 + 205, 5700 - ferry * 313));
    let coast = (0..200).map(|cell| (cell, 6000));
    let found = dissect(&lists(6001, raster(30, 200).into_iter().chain(ferries).chain(coast)), &[], 1).unwrap();
    assert_eq!(found.1.len(), 9);
    assert!(last_cut(&found) <= 30);
}

#[test]
fn a_tangle_is_no_mesh() {
    assert!(dissect(&lists(6000, random_pairs(4, 6000, 18_000)), &[], 1).is_none());
}
