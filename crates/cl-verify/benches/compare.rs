//! The speed of a passing comparison of 2^26 `f32`, on one core. Throughput counts the bytes of both slices.

use std::time::Duration;

use cl_verify::{Scalar, Tolerance, compare, convert, random};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};

const LEN: usize = 1 << 26;

fn passing<E: Scalar>(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    actual: &[f32],
    expected: &[E],
    tolerance: Tolerance,
) {
    group.throughput(Throughput::BytesDecimal((size_of_val(actual) + size_of_val(expected)) as u64));
    group.bench_function(name, |bencher| bencher.iter(|| assert!(compare(actual, expected, tolerance).passed())));
}

fn main() {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500));
    let mut criterion = brief.measurement_time(Duration::from_secs(2)).configure_from_args();
    let mut group = criterion.benchmark_group("compare/f32/67108864");
    group.sampling_mode(SamplingMode::Flat);

    let expected = random::uniform(1, LEN, -100.0f32..100.0);
    // Every element differs, which is the most work that a pass can take.
    let actual: Vec<f32> = expected.iter().map(|value| value.next_up()).collect();
    passing(&mut group, "default", &actual, &expected, Tolerance::default());
    passing(&mut group, "ulps", &actual, &expected, Tolerance::ulps(2));
    passing(&mut group, "relative-l2", &actual, &expected, Tolerance::CLASSIC_RELATIVE_L2);
    passing(&mut group, "butterfly", &actual, &expected, Tolerance::butterfly::<f32>(4096));
    passing(&mut group, "bitwise", &expected.clone(), &expected, Tolerance::bitwise());
    passing(&mut group, "against-f64", &actual, &convert::<_, f64>(&expected), Tolerance::default());
    group.finish();
    criterion.final_summary();
}
