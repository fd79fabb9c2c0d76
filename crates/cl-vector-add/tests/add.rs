//! Addition on the default device. The suite's full set covers every type on every kernel.

use cl_vector_add::{Buffer, Error, Plan, Queue, add, bf16, f16};
use cl_verify::{Tolerance, assert_close, random, reference};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn every_plan<T: cl_vector_add::Number>(queue: &Queue) -> impl Iterator<Item = Plan<T>> {
    Plan::<T>::variants(queue).into_iter().map(|name| Plan::with_variant(queue, name).unwrap())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_offsets_and_length_leave_the_rest_untouched(len in 0..700usize, starts in [0..40usize, 0..40, 0..40]) {
        let queue = Queue::new().unwrap();
        let [a, b, old] = [1, 2, 3].map(|seed| random::bits::<u8>(seed, 750));
        let [in_a, in_b, in_sum] = starts.map(|start| start..start + len);
        let mut expected = old.clone();
        expected[in_sum.clone()].copy_from_slice(&reference::add(&a[in_a.clone()], &b[in_b.clone()]).unwrap());
        for plan in every_plan(&queue) {
            let [a, b, mut sum] = [&a, &b, &old].map(|values| Buffer::from_slice(&queue, values).unwrap());
            plan.enqueue(a.view(in_a.clone())?, b.view(in_b.clone())?, sum.view_mut(in_sum.clone())?)?;
            assert_close(&sum.to_vec()?, &expected, Tolerance::exact());
        }
    }
}

#[test]
fn short_floats_round_to_even_and_keep_infinity_and_nan() {
    fn check<T: cl_vector_add::Number + cl_verify::Scalar>(tie: f64, largest: f64) {
        let (infinity, nan) = (f64::INFINITY, f64::NAN);
        let pairs = [[tie, 1.0, tie], [tie, 3.0, tie + 4.0], [largest, largest, infinity], [infinity, -infinity, nan]];
        let [a, b, expected] = [0, 1, 2].map(|part| pairs.map(|pair| T::nearest(pair[part])).repeat(50));
        for plan in every_plan::<T>(&Queue::new().unwrap()) {
            let mut sum = a.clone();
            plan.run_in_place(&mut sum, &b).unwrap();
            assert_close(&sum, &expected, Tolerance::exact().with_nan_equal());
        }
    }
    check::<f16>(2048.0, f16::MAX.into());
    check::<bf16>(256.0, bf16::MAX.into());
}

#[test]
fn signed_integers_wrap() {
    assert_eq!(add(&Queue::new().unwrap(), &[i8::MAX, i8::MIN], &[1, -1]).unwrap(), [i8::MIN, i8::MAX]);
}

#[test]
fn overlapping_host_slices_are_added_in_pieces() {
    let values = random::bits::<u8>(4, 100_003);
    for shares in [true, false] {
        let queue = Queue::new()
            .unwrap()
            .with_limits(|limits| (limits.max_allocation, limits.shares_host_memory) = (4096, shares));
        for (a, b) in [(&values[..], &values[..]), (&values[1..], &values[..100_002])] {
            assert_close(&add(&queue, a, b).unwrap(), &reference::add(a, b).unwrap(), Tolerance::exact());
        }
    }
}

#[test]
fn long_slices_that_must_be_copied_are_added_in_lanes() {
    let queue = Queue::new().unwrap().with_limits(|limits| limits.shares_host_memory = false);
    let [mut a, b] = [5, 6].map(|seed| random::bits::<u8>(seed, 20_000_003));
    let expected = reference::add(&a, &b).unwrap();
    assert!(add(&queue, &a, &b).unwrap() == expected);
    Plan::new(&queue).unwrap().run_in_place(&mut a, &b).unwrap();
    assert!(a == expected);
}

#[test]
fn misuse_is_an_error_that_says_which() {
    let queue = Queue::new().unwrap();
    let plan = Plan::<u8>::new(&queue).unwrap();
    let [mut ours, theirs] = [&queue, &Queue::new().unwrap()].map(|queue| Buffer::new(queue, 2).unwrap());
    let refusals: [(Error, &str); 5] = [
        (add(&queue, &[1u8], &[]).unwrap_err(), "differ in length: 1 and 0"),
        (plan.run(&[1], &[2], &mut []).unwrap_err(), "the output has 0 elements"),
        (plan.enqueue_in_place(&mut ours, &theirs).unwrap_err(), "the second operand belongs to another queue"),
        (Plan::<f64>::new(&queue.with_limits(|limits| limits.f64 = false)).unwrap_err(), "no f64"),
        (Plan::<u8>::with_variant(&queue, "fastest").unwrap_err(), "there are vectors, blocks"),
    ];
    for (error, cause) in refusals {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
