//! Every variant and type against the reference, around every tile edge, with every route walked.

use cl_floyd_warshall::{Error, Graph, Total};
use cl_verify::{paths, random, reference};
use proptest::prelude::*;

use crate::graphs::{self, KINDS, Kind};
use crate::{Weight, check_variants, seeded, solve};

const TILE_EDGES: [usize; 17] = [0, 1, 2, 3, 31, 32, 33, 63, 64, 65, 96, 127, 128, 129, 255, 256, 257];

fn check_type<T: Weight>() {
    for (turn, nodes) in TILE_EDGES.into_iter().enumerate() {
        check_variants(&graphs::matrix::<T>(KINDS[turn % KINDS.len()], nodes, turn as u64), nodes);
    }
    for kind in KINDS {
        let solved = check_variants(&graphs::matrix::<T>(kind, 139, 7), 139);
        assert!(solved || matches!(kind, Kind::Long), "{kind:?} should have a solution");
    }
    // More shortest edges a node than a list holds.
    assert!(check_variants(&graphs::matrix::<T>(Kind::Euclidean, 330, 8), 330));
    assert!(check_variants(&graphs::matrix::<T>(Kind::Crowded, 330, 9), 330));
}

macro_rules! types {
    ($($name:ident: $type:ty),*) => {$(
        #[test]
        fn $name() {
            check_type::<$type>();
        }
    )*};
}

types!(every_u16: u16, every_u32: u32, every_i32: i32, every_i64: i64, every_f32: f32, every_f64: f64);

/// A few nodes with edges, spread over several tiles.
fn scattered<T: Weight>(edges: &[(usize, usize, T)]) -> Vec<T> {
    graphs::from_edges(132, &edges.iter().map(|&(from, to, weight)| (from * 26, to * 26, weight)).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_graph_matches_the_reference(nodes in 4..200usize, kind in prop::sample::select(&KINDS), seed: u64) {
        check_variants(&graphs::matrix::<i32>(kind, nodes, seed), nodes);
        check_variants(&graphs::matrix::<f32>(kind, nodes, seed), nodes);
    }

    #[test]
    fn overflow_is_reported_exactly_when_a_distance_does_not_fit(
        unsigned in prop::collection::vec((0..6usize, 0..6usize, 0..=u16::MAX), 0..14),
        signed in prop::collection::vec((0..5usize, 0..5usize, any::<i32>()), 0..8),
    ) {
        check_variants(&scattered(&unsigned), 132);
        // Edges lead upwards only, so that no cycle competes with the overflow.
        let acyclic: Vec<_> = signed.iter().map(|&(a, b, weight)| (a.min(b), a.max(b) + 1, weight)).collect();
        check_variants(&scattered(&acyclic), 132);
    }

    #[test]
    fn float_cycles_that_cancel_keep_their_routes(
        edges in prop::collection::vec((0..6usize, 0..6usize, 0..3u8), 4..16),
        potentials in prop::array::uniform6(-1000.0..1000.0f32),
    ) {
        let shift = |&(from, to, cost): &(usize, usize, u8)| (from, to, potentials[from] - potentials[to] + f32::from(cost) * 0.1);
        let weights = scattered(&edges.iter().map(shift).collect::<Vec<_>>());
        if !check_variants(&weights, 132) {
            let named = solve(Graph::Matrix(&weights), 132);
            prop_assert!(matches!(&named, Err(Error::NegativeCycle(cycle)) if cycle.is_within_rounding()), "{:?}", named.map(drop));
        }
    }

    #[test]
    fn a_named_cycle_is_real(nodes in 2..300usize, seed: u64, as_edges: bool) {
        let mut weights = graphs::matrix::<i32>(Kind::Shifted, nodes, seed);
        let ends = random::uniform(seed, 2, 0..nodes as u32);
        let (a, b) = (ends[0] as usize, ends[1] as usize);
        (weights[a * nodes + b], weights[b * nodes + a]) = (1000, -1001);
        let edges = graphs::edges(&weights, nodes);

        let solved = solve(if as_edges { Graph::Edges(&edges) } else { Graph::Matrix(&weights) }, nodes);
        let Err(Error::NegativeCycle(cycle)) = solved else { panic!("{:?}", solved.map(drop)) };
        let legs = cycle.nodes().iter().zip(cycle.nodes().iter().cycle().skip(1));
        let total: i128 = legs.map(|(from, to)| i128::from(weights[from * nodes + to])).sum();
        prop_assert!(total < 0);
        prop_assert_eq!(cycle.total(), Total::Integer(total));
        prop_assert_eq!(cycle.nodes().iter().collect::<std::collections::HashSet<_>>().len(), cycle.nodes().len());
    }

    #[test]
    fn reordering_a_sparse_graph_changes_no_result(
        nodes in 256..400usize,
        kind in prop::sample::select(&[Kind::Sparse, Kind::Banded, Kind::Ties, Kind::Shifted]),
        seed: u64,
        as_edges: bool,
    ) {
        let weights = graphs::matrix::<i32>(kind, nodes, seed);
        let edges = graphs::edges(&weights, nodes);
        let solved = solve(if as_edges { Graph::Edges(&edges) } else { Graph::Matrix(&weights) }, nodes).unwrap();
        let graph = cl_verify::Graph::from_matrix(&weights, nodes).unwrap();
        prop_assert!(solved.distances() == reference::floyd_warshall(&graph).unwrap());
        paths::check_routes(&graph, solved.distances(), solved.predecessors().unwrap()).unwrap();
    }
}
