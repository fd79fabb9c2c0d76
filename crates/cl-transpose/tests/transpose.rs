//! Every kernel against the reference, on the preferred device and on imitations of others.

use cl_core::{DeviceKind, Limits};
use cl_transpose::{Buffer, Element, Error, Plan, Queue, Spec, transpose};
use cl_verify::{random, reference};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Elements after the last that must stay as they are.
const BORDER: usize = 40;

#[derive(Debug, Clone, Copy)]
struct Case {
    extent: [usize; 3],
    /// For the input and for the output: the offset, the padding of a row, and that of a matrix.
    gaps: [[usize; 3]; 2],
}

impl Case {
    fn dense(batch: usize, rows: usize, columns: usize) -> Self {
        Self { extent: [batch, rows, columns], gaps: [[0; 3]; 2] }
    }

    fn square(self) -> Self {
        let [batch, rows, _] = self.extent;
        Self { extent: [batch, rows.min(300), rows.min(300)], gaps: [self.gaps[1]; 2] }
    }

    fn spec_and_reference(&self) -> (Spec, reference::Transpose) {
        let ([batch, rows, columns], [input, output]) = (self.extent, self.gaps);
        let (from, to) = (columns + input[1], rows + output[1]);
        let (next_from, next_to) = (rows * from + input[2], columns * to + output[2]);
        let spec = Spec::new(rows, columns).with_batch(batch).with_row_strides(from, to);
        let reference = reference::Transpose::new(rows, columns).with_batch(batch).with_row_strides(from, to);
        (spec.with_batch_strides(next_from, next_to), reference.with_batch_strides(next_from, next_to))
    }
}

/// Tall, wide, middling and tiny shapes, with sides around powers of two, and each gap absent half of the time.
fn cases() -> impl Strategy<Value = Case> {
    let side = || prop_oneof![1..300usize, (4..9u32, 0..3usize).prop_map(|(power, step)| (1 << power) + step - 1)];
    let extent = prop_oneof![
        [1..3usize, 1..6000, 1..40],
        [1..3usize, 1..40, 1..6000],
        [1..400usize, 1..20, 1..20],
        (1..3usize, side(), side()).prop_map(<[usize; 3]>::from),
    ];
    let gap = || prop_oneof![Just(0), 1..36usize];
    let gaps = || prop_oneof![[gap(), gap(), gap()], gap().prop_map(|offset| [offset, 0, 0])];
    (extent, [gaps(), gaps()]).prop_map(|(extent, gaps)| Case { extent, gaps })
}

fn for_cases(count: u32, check: impl Fn(Case)) {
    let config = Config {
        cases: count,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&cases(), |case| {
        check(case);
        Ok(())
    });
    result.unwrap();
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Call {
    Enqueue,
    EnqueueInPlace,
    Run,
    RunInPlace,
}

fn noise<T: Element>(seed: u64, len: usize) -> Vec<T> {
    bytemuck::pod_collect_to_vec(&random::bits::<u8>(seed, len * size_of::<T>()))
}

/// Compares the whole output, so a write to padding or to the border fails too.
fn check<T: Element>(queue: &Queue, case: Case, variant: Option<&str>, call: Call) {
    let in_place = matches!(call, Call::EnqueueInPlace | Call::RunInPlace);
    let case = if in_place { case.square() } else { case };
    let ((spec, reference), [[from, ..], [to, ..]]) = (case.spec_and_reference(), case.gaps);
    let plan = match variant {
        Some(name) if !Plan::<T>::variants(queue, &spec).contains(&name) => return,
        Some(name) => Plan::with_variant(queue, &spec, name).unwrap(),
        None => Plan::new(queue, &spec).unwrap(),
    };
    let mut output = noise::<T>(1, to + plan.output_len() + BORDER);
    let input = if in_place { output.clone() } else { noise(2, from + plan.input_len()) };
    let mut expected = output.clone();
    reference.apply(&input[from..], &mut expected[to..]).unwrap();
    match call {
        Call::Run => plan.run(&input[from..], &mut output[to..]).unwrap(),
        Call::RunInPlace => plan.run_in_place(&mut output[to..]).unwrap(),
        Call::Enqueue | Call::EnqueueInPlace => {
            let [source, mut target] = [&input, &output].map(|values| Buffer::from_slice(queue, values).unwrap());
            let view = target.view_mut(to..).unwrap();
            if in_place { plan.enqueue_in_place(view) } else { plan.enqueue(source.view(from..).unwrap(), view) }
                .unwrap();
            target.read(&mut output).unwrap();
        }
    }
    let wrong = output.iter().zip(&expected).position(|(actual, expected)| actual != expected);
    assert_eq!(wrong, None, "{call:?} of {} bytes by {}: {case:?}", size_of::<T>(), plan.variant());
}

fn queue_with(change: impl FnOnce(&mut Limits)) -> Queue {
    Queue::new().unwrap().with_limits(change)
}

fn check_variants<T: Element>() {
    // Little local memory puts block edges within these shapes.
    let queue = queue_with(|limits| limits.local_memory = 32 << 10);
    for_cases(100, |case| {
        for &variant in EVERY_VARIANT {
            check::<T>(&queue, case, Some(variant), Call::Enqueue);
            check::<T>(&queue, case, Some(variant), Call::EnqueueInPlace);
        }
    });
}

#[test]
fn a_plan_for_work_in_place_builds_that_kernel_and_can_still_work_apart() {
    let (queue, spec) = (queue_with(|limits| limits.kind = DeviceKind::Gpu), Spec::new(129, 129));
    let queue = queue.with_limits(|limits| limits.local_memory = 32 << 10);
    let plan = Plan::<u32>::new_in_place(&queue, &spec).unwrap();
    assert_eq!([Plan::<u32>::new(&queue, &spec).unwrap().variant(), plan.variant()], ["few-columns", "tiles"]);

    let input = noise::<u32>(1, 129 * 129);
    let (mut in_place, mut apart) = (input.clone(), vec![0; input.len()]);
    plan.run_in_place(&mut in_place).unwrap();
    plan.run(&input, &mut apart).unwrap();
    let expected = reference::transpose(&input, 129, 129).unwrap();
    assert!(in_place == expected && apart == expected);

    let refusal = Plan::<u32>::new_in_place(&queue, &Spec::new(2, 3)).unwrap_err();
    assert!(refusal.to_string().contains("only a square"), "{refusal}");
}

const EVERY_VARIANT: &[&str] = &["tiles", "few-columns", "few-rows", "small-matrices", "blocks", "plain"];

#[test]
fn every_variant_moves_single_bytes() {
    check_variants::<u8>();
}

#[test]
fn every_variant_moves_four_bytes() {
    check_variants::<u32>();
}

#[test]
fn both_families_move_the_other_sizes() {
    let queue = queue_with(|limits| limits.local_memory = 32 << 10);
    for_cases(50, |case| {
        for variant in ["tiles", "blocks"].map(Some) {
            check::<u16>(&queue, case, variant, Call::Enqueue);
            check::<u64>(&queue, case, variant, Call::Enqueue);
            check::<u128>(&queue, case, variant, Call::Enqueue);
            check::<[u64; 4]>(&queue, case, variant, Call::Enqueue);
        }
    });
}

#[test]
fn a_small_matrix_can_force_every_variant() {
    let queue = Queue::new().unwrap();
    let expected = if queue.limits().max_work_group_size >= 32 { EVERY_VARIANT } else { &["blocks", "plain"] };
    assert_eq!(Plan::<f32>::variants(&queue, &Spec::new(9, 7)), expected);
}

#[test]
fn a_gpu_with_small_groups_is_right() {
    for limit in [48, 1] {
        let queue = queue_with(|limits| {
            (limits.kind, limits.max_work_group_size, limits.local_memory) = (DeviceKind::Gpu, limit, 32 << 10);
        });
        for_cases(60, |case| check::<u32>(&queue, case, None, Call::Enqueue));
    }
}

#[test]
fn host_slices_go_in_pieces_with_and_without_shared_memory() {
    for (shares, max_allocation) in [(true, 1 << 30), (true, 300_000), (true, 9000), (false, 1 << 30), (false, 9000)] {
        let queue = queue_with(|limits| (limits.shares_host_memory, limits.max_allocation) = (shares, max_allocation));
        for_cases(25, |case| {
            [Call::Run, Call::RunInPlace].into_iter().for_each(|call| check::<u32>(&queue, case, None, call))
        });
        check::<u32>(&queue, Case::dense(2, 280, 290), None, Call::Run);
    }
}

#[test]
fn outputs_large_enough_to_bypass_a_cpu_cache_are_right() {
    let queue = Queue::new().unwrap();
    for [batch, rows, columns] in
        [[1, 2048, 2112], [1, 2047, 2113], [1, 1_500_001, 3], [1, 3, 1_500_001], [50_000, 9, 11]]
    {
        for offset in [0, 5] {
            let case = Case { gaps: [[offset, 0, 0]; 2], ..Case::dense(batch, rows, columns) };
            check::<u8>(&queue, case, None, Call::Enqueue);
            check::<u32>(&queue, case, None, Call::Enqueue);
        }
    }
}

#[test]
fn tall_matrices_go_in_bands_of_tiles() {
    let queue = queue_with(|limits| limits.local_memory = 32 << 10);
    check::<u32>(&queue, Case::dense(2, 50_001, 70), Some("tiles"), Call::Enqueue);
}

#[test]
fn nothing_to_move_is_legal() {
    let queue = Queue::new().unwrap();
    for case in [Case::dense(0, 3, 3), Case::dense(2, 0, 3), Case::dense(2, 3, 0)] {
        for call in [Call::Enqueue, Call::EnqueueInPlace, Call::Run, Call::RunInPlace] {
            check::<u32>(&queue, case, None, call);
        }
    }
    assert_eq!(transpose::<u32>(&queue, &[], usize::MAX, 0).unwrap(), []);
}

#[test]
fn floats_keep_their_bits() {
    let (signalling_nan, subnormal, negative_zero, one) = (0x7f80_0001, 1, 0x8000_0000, 0x3f80_0000);
    let input = [signalling_nan, subnormal, negative_zero, one].map(f32::from_bits);
    let output = transpose(&Queue::new().unwrap(), &input, 2, 2).unwrap();
    assert_eq!(bytemuck::cast_slice::<f32, u32>(&output), [signalling_nan, negative_zero, subnormal, one]);
}

#[track_caller]
fn assert_refused<R: std::fmt::Debug>(result: Result<R, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn bad_specs_name_their_fault() {
    let queue = Queue::new().unwrap();
    let (plan, spec) = (|spec: Spec| Plan::<u32>::new(&queue, &spec), Spec::new(2, 5));
    assert!(plan(spec.with_row_strides(5, 2)).is_ok());
    assert_refused(plan(spec.with_row_strides(5, 1)), "the output's rows overlap");
    assert_refused(plan(spec.with_row_strides(4, 2)), "the input's rows overlap");
    assert_refused(plan(spec.with_batch(2).with_batch_strides(10, 9)), "the output's matrices overlap");
    assert_refused(plan(Spec::new(usize::MAX, 2)), "size overflows");
    assert_refused(plan(spec.with_batch(usize::MAX)), "size overflows");
    assert_refused(plan(spec.with_row_strides(5, usize::MAX)), "the output's size overflows");
    assert_refused(Plan::<u32>::with_variant(&queue, &spec, "fastest"), "there are tiles");
    assert_refused(Plan::<u32>::with_variant(&queue, &Spec::new(999, 999), "small-matrices"), "cannot run this shape");
}

#[test]
fn bad_operands_name_their_fault() {
    let queue = Queue::new().unwrap();
    let plan = Plan::<u32>::new(&queue, &Spec::new(2, 5)).unwrap();
    let buffer = |len| Buffer::<u32>::new(&queue, len).unwrap();
    assert_refused(transpose(&queue, &[0u32; 11], 2, 5), "11 elements, not 2 x 5");
    assert_refused(plan.run(&[0; 9], &mut [0; 10]), "the input is too short");
    assert_refused(plan.run(&[0; 10], &mut [0; 9]), "the output is too short");
    assert_refused(plan.enqueue(&buffer(9), &mut buffer(10)), "the input is too short");
    assert_refused(plan.enqueue(&buffer(10), &mut buffer(9)), "the output is too short");
    let mut foreign = Buffer::new(&Queue::new().unwrap(), 10).unwrap();
    assert_refused(plan.enqueue(&buffer(10), &mut foreign), "the output belongs to another queue");
    assert_refused(plan.run_in_place(&mut [0; 10]), "only a square");
    let square = |spec: Spec| Plan::<u32>::new(&queue, &spec).unwrap();
    assert_refused(square(Spec::new(2, 2).with_row_strides(2, 3)).run_in_place(&mut [0; 6]), "the same strides");
    assert_refused(square(Spec::new(2, 2)).enqueue_in_place(&mut buffer(3)), "the data is too short");
}
