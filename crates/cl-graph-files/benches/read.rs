//! The rate at which a text file becomes a graph, at two sizes a factor of ten apart.

use std::fmt::Write;
use std::time::Duration;

use cl_graph_files::Options;
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A graph that a GPU solves in a fraction of a second.
const NODES: u32 = 10_000;

/// Random edges between named stops, with two decimals to a weight.
fn table(edges: usize, delimiter: char, decimal_mark: char) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut text = format!("from{delimiter}to{delimiter}minutes\n");
    for _ in 0..edges {
        let [from, to, whole, hundredths] = [NODES, NODES, 200, 100].map(|end| random.random_range(0..end));
        writeln!(text, "Stop {from}{delimiter}Stop {to}{delimiter}{whole}{decimal_mark}{hundredths:02}").unwrap();
    }
    text
}

/// A road network's shape: a few edges a node, to nodes close by.
fn roads(edges: usize, as_matrix_market: bool) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let nodes = edges * 2 / 5;
    let banner = format!("%%MatrixMarket matrix coordinate integer general\n{nodes} {nodes} {edges}\n");
    let mut text = if as_matrix_market { banner } else { String::new() };
    for edge in 0..edges {
        let from = edge * 2 / 5;
        let (to, cost) = ((from + random.random_range(1..1000)) % nodes, random.random_range(100..3000));
        writeln!(text, "{} {} {cost}", from + 1, to + 1).unwrap();
    }
    text
}

fn main() {
    let mut criterion =
        Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).configure_from_args();
    let mut group = criterion.benchmark_group("read");
    group.sampling_mode(SamplingMode::Flat);
    let commas: fn(usize) -> String = |edges| table(edges, ',', '.');
    let files = [
        ("commas", commas),
        ("semicolons", |edges| table(edges, ';', ',')),
        ("roads", |edges| roads(edges, false)),
        ("matrix_market", |edges| roads(edges, true)),
    ];
    for (name, write) in files {
        for edges in [1_000_000, 10_000_000] {
            // Made on first use, so that a filter skips it.
            let text = std::cell::LazyCell::new(|| write(edges));
            group.throughput(Throughput::Elements(edges as u64));
            group.bench_function(BenchmarkId::new(name, edges), |bencher| {
                let (bytes, options) = (text.as_bytes(), Options::default());
                bencher.iter(|| cl_graph_files::read_from(bytes, &options).unwrap());
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
