//! The suite's cases on the default device, alone and from many threads.

use std::thread;
use std::time::Instant;

use cl_core::{Buffer, Queue};
use cl_suite::check::{self, Options, Status};
use cl_suite::{Case, DEFAULT_SEED, Set, select};
use cl_verify::{Graph, Tolerance, assert_close, random, reference};

const THREADS: u64 = 8;

fn assert_passes(id: &str, queue: &Queue, options: &Options) {
    let outcome = check::run(&id.parse().unwrap(), queue, options, || ()).unwrap();
    assert_eq!(outcome.status, Status::Passed, "{id}: {}", outcome.message.unwrap_or_default());
}

#[test]
fn the_quick_set_passes() {
    let queue = Queue::new().unwrap();
    for id in select(Set::Quick, &queue, &[]).unwrap() {
        assert_passes(id.as_str(), &queue, &Options::default());
    }
}

#[test]
fn every_listed_case_is_well_formed_on_both_kinds_of_device() {
    for kind in [cl_core::DeviceKind::Cpu, cl_core::DeviceKind::Gpu] {
        let queue = Queue::new().unwrap().with_limits(|limits| limits.kind = kind);
        for id in [Set::Full, Set::Sanitize, Set::Bench].into_iter().flat_map(|set| select(set, &queue, &[]).unwrap()) {
            id.work().unwrap();
        }
    }
}

#[test]
fn device_time_agrees_with_the_wall_clock() {
    for id in ["add/f32/30000000", "fwht/f32/1x16777216"] {
        let mut case = Case::prepare(&id.parse().unwrap(), &Queue::new().unwrap(), DEFAULT_SEED).unwrap();
        // Other tests share the device, so only an undisturbed run comes close.
        let mut share_of_wall_time = || {
            let started = Instant::now();
            let share = case.run().unwrap().div_duration_f64(started.elapsed());
            assert!(share <= 1.01, "{id}: the device took {share} of the wall time");
            share
        };
        assert!((0..500).any(|_| share_of_wall_time() > 0.7), "{id}: the device time misses part of the work");
    }
}

/// On PoCL 3.1 the `Queue`s share one queue of the driver's, and this tests that workaround.
#[test]
fn threads_with_a_queue_each_get_right_results() {
    thread::scope(|scope| {
        for seed in 0..THREADS {
            scope.spawn(move || {
                let (queue, options) = (Queue::new().unwrap(), Options { seed, ..Options::default() });
                // Sizes differ between threads, which is what makes PoCL 3.1 abort.
                for size in (0..12).map(|round| 40 + 13 * seed + round) {
                    assert_passes(&format!("add/f32/{}/host", size * 999), &queue, &options);
                    assert_passes(&format!("transpose/f32/{size}x301"), &queue, &options);
                    assert_passes(&format!("fwht/f32/{size}x4096"), &queue, &options);
                    assert_passes(&format!("apsp/u32/{size}/routes"), &queue, &options);
                }
            });
        }
    });
}

#[test]
fn threads_that_share_a_queue_and_its_plans_get_right_results() {
    const SIDE: usize = 256;
    let queue = Queue::new().unwrap();
    let add = cl_vector_add::Plan::<f32>::new(&queue).unwrap();
    let transpose = cl_transpose::Plan::<f32>::new(&queue, &cl_transpose::Spec::new(SIDE, SIDE)).unwrap();
    let fwht = cl_fwht::Plan::<f32>::new(&queue, &cl_fwht::Spec::new(SIDE * SIDE)).unwrap();
    let apsp = cl_floyd_warshall::Plan::<u32>::new(&queue, &cl_floyd_warshall::Spec::new(SIDE)).unwrap();
    let shared_input = random::uniform(0, SIDE * SIDE, 0.0f32..1.0);

    let work = |seed: u64| {
        let input = random::uniform(seed, SIDE * SIDE, 0.0f32..1.0);
        let mut output = vec![0.0; input.len()];
        add.run(&input, &shared_input, &mut output).unwrap();
        assert_close(&output, &reference::add(&input, &shared_input).unwrap(), Tolerance::bitwise());
        transpose.run(&input, &mut output).unwrap();
        assert_close(&output, &reference::transpose(&input, SIDE, SIDE).unwrap(), Tolerance::bitwise());

        let mut data = Buffer::from_slice(&queue, &input).unwrap();
        fwht.enqueue_in_place(&mut data).unwrap();
        let spectrum = reference::Hadamard::new(input.len()).apply(&input).unwrap();
        assert_close(&data.to_vec().unwrap(), &spectrum, Tolerance::butterfly::<f32>(input.len()));

        let weights = random::uniform(seed, SIDE * SIDE, 1..200u32);
        let mut distances = weights.clone();
        apsp.run_in_place(&mut distances).unwrap();
        let expected = reference::floyd_warshall(&Graph::from_matrix(&weights, SIDE).unwrap()).unwrap();
        assert_close(&distances, &expected, Tolerance::exact());
    };
    thread::scope(|scope| {
        for thread in 1..=THREADS {
            scope.spawn(move || (0..6).for_each(|round| work(100 * thread + round)));
        }
    });
}
