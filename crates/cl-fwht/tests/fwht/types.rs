//! What is particular to each element type.

use cl_fwht::{Buffer, Error, Plan, Scalar, Scale, Spec, bf16, f16};
use cl_verify::reference::Hadamard;
use cl_verify::{Tolerance, assert_close, convert, random};

use crate::case::{Case, rows};
use crate::queue;

/// The output of each variant that takes its shape as an argument.
fn outputs<T: Scalar>(spec: &Spec, input: &[T]) -> [Vec<T>; 2] {
    ["block", "tile"].map(|variant| {
        let mut data = input.to_vec();
        Plan::with_variant(&queue(), spec, variant).unwrap().run_in_place(&mut data).unwrap();
        data
    })
}

#[test]
fn every_type_on_one_pass() {
    let case = Case { signs: true, offsets: [1, 0], gaps: [0, 3], ..rows(5, 4096) };
    case.check::<f64>(&queue());
    case.check::<i32>(&queue());
    case.check::<f16>(&queue());
    case.check::<bf16>(&queue());
}

/// The partial sums here are integers that 16 bits cannot hold, so a rounding between passes would show.
#[test]
fn halves_are_rounded_once() {
    rows(1, 1 << 18).check_variants::<bf16>(&queue(), &["block", "tile"]);
    rows(3, 14336).check_variants::<f16>(&queue(), &["block", "fused"]);
}

#[test]
fn f16_sums_beyond_its_range_do_not_overflow() {
    let mut expected = vec![f16::ZERO; 4096];
    expected[0] = f16::from_f32(1280.0);
    for actual in outputs(&Spec::new(4096).with_scale(Scale::Orthonormal), &[f16::from_f32(20.0); 4096]) {
        assert_eq!(actual, expected);
    }
}

#[test]
fn every_half_value_rounds_as_on_the_host() {
    fn check<T: Scalar + cl_verify::Scalar>(value_of: fn(u16) -> T) {
        // Each row is a value and three zeros, and the scale makes ties, overflows and subnormal f16 results.
        let is_portable = |value: &T| !(1e-45..1e-37).contains(&value.as_f64().abs());
        let values: Vec<T> = (0..=u16::MAX).map(value_of).filter(is_portable).collect();
        let input: Vec<T> =
            values.iter().flat_map(|&value| [value, T::default(), T::default(), T::default()]).collect();
        let expected: Vec<T> = values.iter().flat_map(|value| [T::nearest(value.as_f64() * 1.5); 4]).collect();
        for actual in outputs(&Spec::new(4).with_batch(values.len()).with_scale(Scale::By(1.5)), &input) {
            assert_close(&actual, &expected, Tolerance::exact().with_nan_equal());
        }
    }
    check(f16::from_bits);
    check(bf16::from_bits);
}

#[test]
fn i32_wraps_in_buffers_and_is_refused_in_slices() {
    let input = random::bits::<i32>(3, 1 << 14);
    let exact = Hadamard::new(1 << 14).apply_exact(&input).unwrap();
    for variant in ["block", "tile"] {
        let queue = queue();
        let plan = Plan::with_variant(&queue, &Spec::new(1 << 14), variant).unwrap();
        let mut data = Buffer::from_slice(&queue, &input).unwrap();
        plan.enqueue_in_place(&mut data).unwrap();
        assert_eq!(data.to_vec().unwrap(), exact.iter().map(|&value| value as i32).collect::<Vec<_>>());
        assert!(matches!(plan.run(&input, &mut input.clone()), Err(Error::Overflow(_))));
        assert!(matches!(plan.run_in_place(&mut input.clone()), Err(Error::Overflow(_))));
    }
    rows(3, 108 * 32).check_variants::<i32>(&queue(), &["block"]);
}

#[test]
fn f64_keeps_its_precision() {
    let input = random::uniform(4, 1 << 15, -1.0f64..1.0);
    let expected = Hadamard::new(1 << 15).with_scale(cl_verify::reference::Scale::Orthonormal).apply(&input).unwrap();
    for actual in outputs(&Spec::new(1 << 15).with_scale(Scale::Orthonormal), &convert::<_, f64>(&input)) {
        assert_close(&actual, &expected, Tolerance::relative_l2(1e-15));
    }
}
