//! The Rust peers. A group is named after its peer and a function after clkit's case, which is how `peers.py` pairs them.

use std::hint::black_box;
use std::time::Duration;

use cl_verify::random;
use criterion::{BatchSize, Bencher, Criterion, SamplingMode, criterion_main};
use petgraph::graph::DiGraph;

fn time(criterion: &mut Criterion, peer: &str, case: &str, routine: impl FnMut(&mut Bencher)) {
    criterion.benchmark_group(peer).sampling_mode(SamplingMode::Flat).bench_function(case, routine);
}

fn transposition(criterion: &mut Criterion) {
    const SIDE: usize = 8000;
    let input = random::uniform(1, SIDE * SIDE, 0.0f32..10.0);
    let mut output = input.clone();
    time(criterion, "transpose crate", &format!("transpose/f32/{SIDE}x{SIDE}"), |bencher| {
        bencher.iter(|| transpose::transpose(&input, black_box(&mut output), SIDE, SIDE));
    });
}

fn hadamard(criterion: &mut Criterion) {
    for (batch, length) in [(16384, 4096), (1, 1 << 26)] {
        let input = random::uniform(1, batch * length, -1.0f32..1.0);
        time(criterion, "fwht crate", &format!("fwht/f32/{batch}x{length}"), |bencher| {
            let transform = |data: &mut Vec<f32>| data.chunks_mut(length).try_for_each(fwht::fwht_slice).unwrap();
            bencher.iter_batched_ref(|| input.clone(), transform, BatchSize::PerIteration);
        });
    }
}

fn shortest_paths(criterion: &mut Criterion) {
    // At 2048 nodes, criterion's fewest samples would take minutes.
    const NODES: u32 = 512;
    let weights = random::uniform(1, (NODES * NODES) as usize, 1..200u32);
    let edges = (0..).zip(weights).map(|(cell, weight)| (cell / NODES, cell % NODES, weight));
    let graph = DiGraph::<(), u32>::from_edges(edges.filter(|(from, to, _)| from != to));
    time(criterion, "petgraph", &format!("apsp/u32/{NODES}"), |bencher| {
        bencher.iter_with_large_drop(|| petgraph::algo::floyd_warshall(&graph, |edge| *edge.weight()).unwrap());
    });
}

fn benches() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = criterion.measurement_time(Duration::from_secs(2)).configure_from_args();
    transposition(&mut criterion);
    hadamard(&mut criterion);
    shortest_paths(&mut criterion);
}

criterion_main!(benches);
