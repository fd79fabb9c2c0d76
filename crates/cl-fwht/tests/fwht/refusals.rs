//! Bad requests are errors that name the cause.

use cl_fwht::{Buffer, Factor, MAX_LENGTH, Order, Plan, Result, Scale, Spec, transform};

use crate::queue;

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn invalid_specs() {
    let two = Factor::new(2, &[1, 1, -1, 1]).unwrap();
    for (spec, cause) in [
        (Spec::new(3), "is a multiple of 4. Pad it with zeros; the nearest supported lengths are 2 and 4"),
        (Spec::new(92), "your own of order 92 would. Transform it as 23 separate blocks of 4, or pad it"),
        (Spec::new(92), "are 88 and 96"),
        (Spec::new(30208), "no built-in factor suits it, though your own of order 236 would"),
        (Spec::new(257 * 64), "order 1028 or more, and the largest is 1024. Transform it as 257 separate blocks of 64"),
        (Spec::new(MAX_LENGTH - 1), "are 1069547520 and 1073741824"),
        (Spec::new(MAX_LENGTH * 2), "the longest transform"),
        (Spec::new(usize::MAX).with_factor(two.clone()), "the longest transform"),
        (Spec::new(12).with_factor(two.clone()), "nearest such are 8 and 16"),
        (Spec::new(1).with_factor(two.clone()), "nearest such is 2"),
        (Spec::new(12).with_order(Order::Sequency), "sequency order is defined for a power of two only"),
        (Spec::new(8).with_order(Order::Dyadic).with_factor(two), "not with a factor"),
        (Spec::new(8).with_input_length(9), "never cropped"),
        (Spec::new(8).with_row_strides(7, 8), "the input's rows overlap"),
        (Spec::new(8).with_columns(20).with_row_strides(20, 19), "the output's rows overlap"),
        (Spec::new(8).with_batch(usize::MAX), "too many elements"),
        (Spec::new(8).with_columns(usize::MAX), "too many elements"),
        (Spec::new(4).with_signs(&[1, 1, 1]), "needs as many signs, not 3"),
        (Spec::new(2).with_signs(&[1, 0]), "sign 1 is 0"),
        (Spec::new(2).with_scale(Scale::By(f64::NAN)), "outside f32's range"),
        (Spec::new(2).with_scale(Scale::By(1e39)), "outside f32's range"),
        (Spec::new(2).with_scale(Scale::By(0.0)).with_inverse(true), "no inverse"),
    ] {
        assert_refused(Plan::<f32>::new(&queue(), &spec), cause);
        assert!(Plan::<f32>::variants(&queue(), &spec).is_empty());
    }
}

#[test]
fn i32_stays_exact() {
    assert_refused(Plan::<i32>::new(&queue(), &Spec::new(4).with_scale(Scale::Orthonormal)), "a scale is a float");
    assert_refused(Plan::<i32>::new(&queue(), &Spec::new(4).with_inverse(true)), "an inverse divides");
}

#[test]
fn invalid_factors() {
    assert_refused(Factor::new(2, &[1, 1, -1, -1]), "rows 0 and 1 have the dot product -2");
    assert_refused(Factor::new(2, &[1, 0, 0, 1]), "entry [0, 1] of the factor is 0");
    assert_refused(Factor::new(2, &[1, 1, 1]), "has 4 entries, not 3");
    assert_refused(Factor::new(0, &[]), "1 to 1024");
    assert_refused(Factor::new(usize::MAX, &[]), "1 to 1024");
}

#[test]
fn what_the_device_lacks() {
    assert_refused(Plan::<f64>::new(&queue().with_limits(|limits| limits.f64 = false), &Spec::new(4)), "no f64");
    assert_refused(Plan::<f32>::new(&queue().with_limits(|limits| limits.local_memory = 0), &Spec::new(12)), "local");
    assert_refused(Plan::<f32>::with_variant(&queue(), &Spec::new(4), "fused"), "no variant \"fused\"");
}

#[test]
fn unsuitable_operands() {
    let (queue, other) = (queue(), queue());
    let plan = Plan::<f32>::new(&queue, &Spec::new(4).with_batch(2).with_row_strides(4, 5)).unwrap();
    let buffer = |queue, len| Buffer::filled(queue, len, 0.0f32).unwrap();
    assert_refused(plan.enqueue(&buffer(&queue, 7), &mut buffer(&queue, 9)), "the input is too short");
    assert_refused(plan.enqueue(&buffer(&queue, 8), &mut buffer(&queue, 8)), "the output is too short");
    assert_refused(plan.enqueue(&buffer(&other, 8), &mut buffer(&queue, 9)), "another queue");
    assert_refused(plan.enqueue_in_place(&mut buffer(&queue, 9)), "equal strides");
    assert_refused(plan.run(&[0.0; 8], &mut [0.0; 8]), "the output is too short");
    assert_refused(plan.run_in_place(&mut [0.0; 9]), "equal strides");
    assert_refused(
        transform(&queue, &[0.0f32; 8], &Spec::new(4)),
        "the input has 8 elements, but the spec describes 4",
    );
}
