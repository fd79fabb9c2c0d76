//! The classic cases and those of `clkit bench`, through criterion, in device time.

use std::time::Duration;

use cl_core::Queue;
use cl_suite::{Case, CaseId, DEFAULT_SEED, Set, Work, select};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

fn kernels(criterion: &mut Criterion) {
    let queue = Queue::new().unwrap_or_else(|error| panic!("{error}"));
    eprintln!("{}", queue.device());
    let classic = select(Set::Quick, &queue, &["/classic".to_owned()]).unwrap();
    for id in classic.into_iter().chain(select(Set::Bench, &queue, &[]).unwrap()) {
        time(criterion, &queue, &id);
    }
}

fn time(criterion: &mut Criterion, queue: &Queue, id: &CaseId) {
    let (algorithm, rest) = id.as_str().split_once('/').unwrap();
    let mut group = criterion.benchmark_group(algorithm);
    group.sampling_mode(SamplingMode::Flat).throughput(match id.work().unwrap() {
        Work::Bytes(bytes) => Throughput::BytesDecimal(bytes as u64),
        Work::Updates(updates) => Throughput::Elements(updates as u64),
    });
    // Prepared on first use, so that a case which the filter leaves out costs nothing.
    let mut prepared = None;
    group.bench_function(rest, |bencher| {
        let case = prepared.get_or_insert_with(|| {
            Case::prepare(id, queue, DEFAULT_SEED).unwrap_or_else(|problem| panic!("{id}: {problem}"))
        });
        // Before every sample, so that what is verified below is the work of timed runs.
        case.poison().unwrap();
        bencher.iter_custom(|runs| (0..runs).map(|_| case.run().unwrap()).sum());
    });
    if let Some(Err(problem)) = prepared.as_mut().map(Case::verify) {
        panic!("{id}: the time above is that of a wrong result: {problem}");
    }
    group.finish();
}

criterion_group! {
    name = benches;
    // Few samples: device times are steady, and one run can take a second.
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500));
    targets = kernels
}
criterion_main!(benches);
