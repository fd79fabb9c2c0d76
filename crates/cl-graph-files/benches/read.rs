//! The rate at which an edge list becomes a graph, at two sizes a factor of ten apart.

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

fn main() {
    let mut criterion =
        Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).configure_from_args();
    let mut group = criterion.benchmark_group("read_edge_list");
    group.sampling_mode(SamplingMode::Flat);
    for (name, delimiter, decimal_mark) in [("commas", ',', '.'), ("semicolons", ';', ',')] {
        for edges in [1_000_000, 10_000_000] {
            // Made on first use, so that a filter skips it.
            let text = std::cell::LazyCell::new(|| table(edges, delimiter, decimal_mark));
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
