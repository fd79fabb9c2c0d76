//! What each tolerance accepts, and that the derived ones fit real arithmetic.

use cl_verify::reference::{Hadamard, Scale};
use cl_verify::{Scalar, Tolerance, assert_close, bf16, compare, convert, f16, random};

fn passes<A: Scalar, E: Scalar>(actual: A, expected: E, tolerance: Tolerance) -> bool {
    let alone = compare(&[actual], &[expected], tolerance).passed();
    // A mismatch beside it sends the pair down the element-wise path, which must agree.
    let beside = compare(&[actual, A::default()], &[expected, E::nearest(f64::INFINITY)], tolerance);
    assert_eq!(alone, beside.mismatches() == 1, "{beside}");
    alone
}

/// A Hadamard transform in the arithmetic of a kernel.
pub(crate) fn butterflies(mut data: Vec<f32>, length: usize) -> Vec<f32> {
    for half in (0..length.ilog2()).rev().map(|stage| 1 << stage) {
        for low in (0..data.len()).filter(|index| index & half == 0) {
            (data[low], data[low + half]) = (data[low] + data[low + half], data[low] - data[low + half]);
        }
    }
    data
}

#[test]
fn bounds_are_inclusive_and_add_up() {
    assert!(passes(1.5f32, 1.0, Tolerance::absolute(0.5)) && !passes(1.5f32, 1.0, Tolerance::absolute(0.49)));
    assert!(passes(-5.0f32, -4.0, Tolerance::relative(0.25)) && !passes(-5.0f32, -4.0, Tolerance::relative(0.24)));
    let both = Tolerance::absolute(0.5).with_relative(0.25);
    assert!(passes(5.5f32, 4.0, both) && !passes(5.6f32, 4.0, both));
    assert!(!compare(&[1.1f32; 9], &[1.0; 9], both.with_relative_l2(0.05)).passed());
}

#[test]
fn bitwise_sees_what_exact_does_not() {
    assert!(passes(0.0f32, -0.0f32, Tolerance::exact()) && !passes(0.0f32, -0.0f32, Tolerance::bitwise()));
    let other_nan = f32::from_bits(f32::NAN.to_bits() + 1);
    assert!(passes(f32::NAN, f32::NAN, Tolerance::bitwise()) && !passes(other_nan, f32::NAN, Tolerance::bitwise()));
    assert!(passes(other_nan, f32::NAN, Tolerance::bitwise().with_nan_equal()));
    assert!(compare(&[1.0f32], &[1.0f64], Tolerance::bitwise()).to_string().contains("needs one type"));
}

#[test]
fn ulps_are_steps_of_the_results_type() {
    fn check<T: Scalar>(epsilon: f64) {
        // One step below 2, and two of twice the size above it.
        let (low, high) = (2.0 - epsilon, 2.0 + 4.0 * epsilon);
        for (a, e) in [(low, high), (-high, -low)] {
            assert!(passes(T::nearest(a), e, Tolerance::ulps(3)) && !passes(T::nearest(a), e, Tolerance::ulps(2)));
        }
        assert!(passes(T::nearest(0.1), 0.1, Tolerance::ulps(0)));
        assert!(!passes(T::nearest(0.5), -0.5, Tolerance::ulps(u32::MAX)));
    }
    check::<f16>(f16::EPSILON.into());
    check::<bf16>(bf16::EPSILON.into());
    check::<f32>(f32::EPSILON.into());
    check::<f64>(f64::EPSILON);
    assert!(!passes(0.1f32, 0.1f64, Tolerance::exact()));
    assert!(passes(-0.0f32, 1e-45f32, Tolerance::ulps(1)) && !passes(-0.0f32, 3e-45f32, Tolerance::ulps(1)));
    assert!(passes(-1e-9f32, 1e-9, Tolerance::ulps(1).with_absolute(1e-8)));
    assert!(!passes(f16::MAX, 1e6, Tolerance::ulps(4)));
    assert!(passes(-1i8, 1i8, Tolerance::ulps(2)) && !passes(-1i8, 1i8, Tolerance::ulps(1)));
}

#[test]
fn a_senseless_bound_fails() {
    for bound in [-1.0, f64::NAN] {
        for tolerance in [Tolerance::absolute(bound), Tolerance::relative(bound), Tolerance::relative_l2(bound)] {
            assert!(compare(&[1.0], &[1.0], tolerance).to_string().contains("must be zero or more"));
        }
    }
}

#[test]
fn the_default_follows_the_type_and_the_size_of_the_data() {
    fn check<T: Scalar>(allowed: f64) {
        for unit in [1e-3, 1.0, 1e3] {
            let expected = random::uniform(1, 500, unit..2.0 * unit);
            let off_by = |error: f64| expected.iter().map(|e| T::nearest(e * (1.0 + error))).collect::<Vec<_>>();
            assert_close(&off_by(allowed / 2.0), &expected, Tolerance::default());
            assert_close(&expected, &off_by(0.0), Tolerance::default());
            assert!(!compare(&off_by(allowed * 4.0), &expected, Tolerance::default()).passed());
        }
    }
    check::<f16>(2e-3);
    check::<bf16>(1.6e-2);
    check::<f32>(1e-5);
    check::<f64>(1e-12);
    assert_close(&[1.0f32, 1e-7, -1e-7], &[1.0, 0.0, 0.0], Tolerance::default());
    assert!(!passes(0.0f32, 1e-20, Tolerance::default()));
}

#[test]
fn no_default_hides_one_wrong_element() {
    let expected = random::uniform(1, 11_000_000, 1.0f32..123.0);
    let mut actual = expected.clone();
    actual[5_000_001] = 0.0;
    let norm_too = Tolerance::default().with_relative_l2(1e-3);
    for tolerance in [Tolerance::default(), norm_too, Tolerance::CLASSIC_RELATIVE_L2, Tolerance::butterfly::<f16>(64)] {
        let comparison = compare(&actual, &expected, tolerance);
        assert_eq!((comparison.passed(), comparison.mismatches()), (false, 1), "{comparison}");
        assert!(comparison.relative_l2_error() < 1e-3 && comparison.worst().unwrap().index == 5_000_001);
    }
    for expected in [[1e30, 1.0, 1.0], [1e30, 1e30, 1.0]] {
        assert!(!compare(&[expected[0], expected[1], 1.1], &expected, Tolerance::default()).passed());
    }
}

#[test]
fn the_classic_hadamard_passes_its_derived_bound_but_not_an_absolute_one() {
    let input = random::uniform(1, 1024, 0.0f32..255.0);
    let (actual, expected) = (butterflies(input.clone(), 1024), Hadamard::new(1024).apply(&input).unwrap());
    assert_close(&actual, &expected, Tolerance::butterfly::<f32>(1024));
    assert_close(&actual, &expected, Tolerance::CLASSIC_RELATIVE_L2);
    assert!((5..100).contains(&compare(&actual, &expected, Tolerance::CLASSIC_ABSOLUTE).mismatches()));
}

#[test]
fn the_butterfly_bound_admits_rounding_and_little_else() {
    fn check<T: Scalar>(input: &[f32], length: usize, scale: f32) {
        let transform = Hadamard::new(length).with_batch(input.len() / length).with_scale(Scale::By(scale.into()));
        let expected = transform.apply(input).unwrap();
        let computed = butterflies(input.to_vec(), length);
        let mut actual: Vec<T> = computed.iter().map(|value| T::nearest((value * scale).into())).collect();
        assert_close(&actual, &expected, Tolerance::butterfly::<T>(length));
        actual[0] = T::nearest(expected[0] * 1.05 + 1e-6);
        assert!(!compare(&actual, &expected, Tolerance::butterfly::<T>(length)).passed());
    }
    for length in [1, 2, 4, 64, 1 << 14] {
        let mut input = random::uniform(length as u64, 1 << 15, 0.1f32..1.0);
        let orthonormal = 1.0 / (length as f32).sqrt();
        check::<f16>(&input, length, orthonormal);
        check::<f16>(&input, length, 1e-6);
        check::<bf16>(&input, length, orthonormal);
        // One row far larger than the rest must not be held to their scale.
        input[..length].iter_mut().for_each(|value| *value *= 1e6);
        check::<f32>(&input, length, orthonormal);
    }
    assert_eq!(Tolerance::butterfly::<i32>(64), Tolerance::exact());
}

#[test]
fn the_sum_bounds_admit_a_running_total_but_not_a_lost_term() {
    let terms = 500;
    for (low, tolerance) in [(0.5, Tolerance::sum::<f32>(terms)), (-1.0, Tolerance::signed_sum::<f32>(terms, 1.0))] {
        let input = random::uniform(2, 200 * terms, low..1.0f32);
        let expected: Vec<f64> = convert::<_, f64>(&input).chunks(terms).map(|row| row.iter().sum()).collect();
        let sums = |skip| input.chunks(terms).map(|row| row[skip..].iter().sum()).collect::<Vec<f32>>();
        assert_close(&sums(0), &expected, tolerance);
        assert!(compare(&sums(1), &expected, tolerance).mismatches() > 190);
        assert_close(&convert::<_, f16>(&sums(0)), &expected, Tolerance::signed_sum::<f16>(terms, 1.0));
    }
    // Each small term is lost in full, which is the worst case.
    let small = f32::EPSILON / 2.0;
    let total = (1..terms).fold(1.0, |total, _| total + small);
    let exact = 1.0 + (terms - 1) as f64 * f64::from(small);
    assert!(passes(total, exact, Tolerance::sum::<f32>(terms)) && !passes(total, exact, Tolerance::sum::<f32>(490)));
}

#[test]
fn a_looser_bound_on_elements_changes_no_other_bound() {
    assert!(compare(&[1.000001f32], &[1.0f32], Tolerance::default().with_ulps(1)).passed());
    assert!(!compare(&[1.1f32; 8], &[1.0f32; 8], Tolerance::butterfly::<f32>(8).with_absolute(1.0)).passed());
}

#[test]
fn poison_is_no_result_even_where_nan_is_expected() {
    let (tolerance, poison) = (Tolerance::exact().with_nan_equal(), cl_verify::guard::poison::<f32>());
    assert!(!compare(&[poison], &[f32::NAN], tolerance).passed());
    assert!(compare(&[poison, f32::NAN], &[poison, -f32::NAN], tolerance).passed());
}
