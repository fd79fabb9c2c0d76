//! The host's own code, which needs no device.

use std::sync::atomic::{AtomicUsize, Ordering};

use cl_fwht::{Cores, Error, Factor, HostPlan, Order, Scalar, Scale, Spec, bf16, f16, transform_on_host};
use cl_verify::reference::{self, Hadamard};
use cl_verify::{Tolerance, assert_close, random};
use proptest::prelude::*;

use crate::case::{Case, columns, rows};
use crate::layouts::{cases, seeded};

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_mix_of_features(case in cases(&[1, 1, 1, 1, 12, 20, 28, 140]), adjoint: bool, number_type in 0..7) {
        let case = Case { adjoint, ..case };
        match number_type {
            0 => case.check_with_no_queue::<f16>(),
            1 => case.check_with_no_queue::<bf16>(),
            2 => Case { inverse: false, ..case }.check_with_no_queue::<i32>(),
            3 => case.check_with_no_queue::<f64>(),
            _ => case.check_with_no_queue::<f32>(),
        }
    }
}

#[test]
fn several_passes() {
    for long in [rows(3, 1 << 17), columns(1, 1 << 16, 3), columns(2, 4096, 70)] {
        let signed = Case { signs: true, ..long.clone() };
        long.check_with_no_queue::<f32>();
        Case { padding: 77, gaps: [1, 2], ..signed.clone() }.check_with_no_queue::<bf16>();
        Case { order: Order::Sequency, adjoint: true, in_place: true, ..signed.clone() }.check_with_no_queue::<f64>();
        Case { order: Order::Dyadic, gaps: [0, 5], ..long }.check_with_no_queue::<i32>();
        Case { adjoint: true, gaps: [0, 3], in_place: true, ..signed }.check_with_no_queue::<f32>();
    }
    rows(1, 12 << 14).check_with_no_queue::<f32>();
    Case { inverse: true, signs: true, ..columns(1, 28 << 7, 40) }.check_with_no_queue::<f16>();
}

#[test]
fn large_factors_and_own_ones() {
    for case in [rows(2, 11008), rows(5, 1020), rows(1, 684 * 16), columns(1, 344, 19)] {
        case.check_with_no_queue::<f32>();
        Case { inverse: true, ..case }.check_with_no_queue::<f64>();
    }
    let skew = [1, 1, 1, 1, -1, 1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1];
    for (order, entries) in [(1, &[-1][..]), (2, &[1, 1, -1, 1]), (4, &skew)] {
        for (length, adjoint) in [(order, false), (order, true), (64, true)] {
            let factor = Some(Factor::new(order, entries).unwrap());
            Case { factor, adjoint, ..rows(7, length) }.check_with_no_queue::<f32>();
        }
    }
}

#[test]
fn empty_batches() {
    for spec in [Spec::new(0), Spec::new(8).with_batch(0), Spec::new(8).with_columns(0)] {
        assert_eq!(transform_on_host::<f32>(&[], &spec).unwrap(), []);
    }
    assert_eq!(transform_on_host::<i32>(&[], &Spec::new(2).with_input_length(0)).unwrap(), [0, 0]);
}

#[test]
fn f32_is_accurate_and_has_the_same_bits_everywhere() {
    for (length, batch) in [(1 << 20, 1), (29568, 2), (11008, 3), (768, 900)] {
        let spec = Spec::new(length).with_batch(batch).with_scale(Scale::Orthonormal);
        let input = random::uniform(1, length * batch, -1.0f32..1.0);
        let actual = transform_on_host(&input, &spec).unwrap();
        let exact = Hadamard::new(length).with_batch(batch).with_factor(spec.factor().unwrap().entries());
        let exact = exact.with_scale(reference::Scale::Orthonormal).apply(&input).unwrap();
        assert_close(&actual, &exact, Tolerance::relative_l2(1e-6));
        for (variant, threads) in HostPlan::<f32>::variants().into_iter().zip([5, 1, 2]) {
            let mut data = input.clone();
            HostPlan::with_variant(&spec, variant).unwrap().with_threads(threads).run_in_place(&mut data).unwrap();
            assert_close(&data, &actual, Tolerance::bitwise());
        }
    }
}

#[test]
fn every_16_bit_value_is_rounded_to_nearest_even() {
    fn check<T: Scalar + cl_verify::Scalar>(value_of: fn(u16) -> T) {
        let input: Vec<T> = (0..=u16::MAX).map(value_of).collect();
        let expected: Vec<T> = input.iter().map(|value| T::nearest(value.as_f64() * 1.5)).collect();
        let actual = transform_on_host(&input, &Spec::new(1).with_batch(1 << 16).with_scale(Scale::By(1.5))).unwrap();
        assert_close(&actual, &expected, Tolerance::exact().with_nan_equal());
    }
    check(f16::from_bits);
    check(bf16::from_bits);
}

#[test]
fn a_result_that_fits_is_finite() {
    fn check<T: Scalar + cl_verify::Scalar>(largest: f64) {
        for (length, scale) in [(2, Scale::Length), (4096, Scale::Length), (1 << 17, Scale::Length)]
            .into_iter()
            .chain([(64, Scale::Orthonormal), (11008, Scale::Orthonormal), (344, Scale::By(0.9))])
        {
            // The input whose results are all near the largest number, or else that is so itself.
            let spec = Spec::new(length).with_scale(scale);
            let mut input: Vec<f64> = random::signs(2, length);
            if scale != Scale::Length {
                input = transform_on_host(&input, &spec.clone().with_inverse(true)).unwrap();
            }
            let expected = transform_on_host(&input, &spec).unwrap();
            let gain = largest / input.iter().chain(&expected).fold(0.0, |most, value| value.abs().max(most));
            let input: Vec<T> = input.iter().map(|value| T::nearest(value * gain)).collect();
            let actual: Vec<f64> =
                transform_on_host(&input, &spec).unwrap().iter().map(|y| y.as_f64() / gain).collect();
            assert_close(&actual, &expected, Tolerance::relative_l2(1e-2));
        }
    }
    check::<f32>(3e38);
    check::<bf16>(3e38);
    check::<f64>(1.7e308);
}

#[test]
fn tiny_values_keep_their_bits() {
    let tiny = 1.234_567_8e-37f32;
    let means = transform_on_host(&[tiny; 4096], &Spec::new(4096).with_scale(Scale::Length)).unwrap();
    assert_eq!(means[..2], [tiny, 0.0]);
}

#[test]
fn i32_is_exact_to_its_limits_and_refused_beyond() {
    let half = 1 << 30;
    assert_eq!(transform_on_host(&[half, half - 1], &Spec::new(2)).unwrap(), [i32::MAX, 1]);
    assert_eq!(transform_on_host(&[-half, -half], &Spec::new(2)).unwrap(), [i32::MIN, 0]);
    let negated = Spec::new(1).with_signs(&[-1]);
    for (input, spec) in
        [(vec![half, half], Spec::new(2)), (vec![i32::MIN], negated), (vec![1 << 14; 1 << 17], Spec::new(1 << 17))]
    {
        let mut data = input.clone();
        let result = HostPlan::new(&spec).unwrap().run_in_place(&mut data);
        assert!(matches!(result, Err(Error::Overflow(_))), "{result:?}");
        assert!(data == input, "the data changed");
    }
}

#[test]
fn bad_requests_are_refused() {
    let message = |result: cl_fwht::Result<()>| result.unwrap_err().to_string();
    let plan = HostPlan::<f32>::new(&Spec::new(4).with_batch(2).with_row_strides(4, 5)).unwrap();
    assert!(message(plan.run(&[0.0; 7], &mut [0.0; 9])).contains("the input is too short"));
    assert!(message(plan.run(&[0.0; 8], &mut [0.0; 8])).contains("the output is too short"));
    assert!(message(plan.run_in_place(&mut [0.0; 9])).contains("equal strides"));
    assert!(message(transform_on_host(&[0.0f32; 8], &Spec::new(4)).map(drop)).contains("the spec describes 4"));
    assert!(message(HostPlan::<f32>::with_variant(&Spec::new(4), "tile").map(drop)).contains("plain"));
}

#[test]
fn one_long_transform_can_be_cancelled() {
    let questions = AtomicUsize::new(0);
    let is_cancelled = || questions.fetch_add(1, Ordering::Relaxed) > 0;
    let plan = HostPlan::new(&Spec::new(1 << 22)).unwrap().with_cores(Cores::all().with_cancellation(&is_cancelled));
    assert_eq!(plan.run_in_place(&mut vec![0.0f32; 1 << 22]), Err(Error::Cancelled));
}
