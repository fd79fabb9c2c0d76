//! The 8-bit floats: their values, their rounding, and comparisons of them.

use cl_verify::guard::{self, Guarded};
use cl_verify::{Cause, Scalar, Tolerance, assert_close, compare, convert, f8e4m3, f8e5m2, f16, random};

#[test]
fn every_code_has_the_value_of_the_specification() {
    for bits in 0..=255u8 {
        let (exponent, fraction) = (i32::from(bits >> 3 & 15), f64::from(bits & 7) / 8.0);
        let magnitude = match (exponent, bits & 0x7F) {
            (_, 0x7F) => f64::NAN,
            (0, _) => fraction * 2f64.powi(-6),
            _ => (1.0 + fraction) * 2f64.powi(exponent - 7),
        };
        let expected = [if bits < 128 { magnitude } else { -magnitude }, f16::from_bits(u16::from(bits) << 8).into()];
        let actual = [f8e4m3::from_bits(bits).to_f64(), f8e5m2::from_bits(bits).to_f64()];
        assert_close(&actual, &expected, Tolerance::exact().with_nan_equal());
    }
    assert_eq!([f8e4m3::EPSILON, f8e4m3::MIN_POSITIVE, f8e4m3::MAX].map(f64::from), [0.125, 1.0 / 64.0, 448.0]);
    assert_eq!([f8e5m2::EPSILON, f8e5m2::MIN_POSITIVE, f8e5m2::MAX].map(f64::from), [0.25, 1.0 / 16384.0, 57344.0]);
}

#[test]
fn rounding_is_to_the_nearest_with_ties_to_even() {
    fn check<T: Scalar>(from_bits: fn(u8) -> T, largest: u8) {
        for bits in 0..largest {
            let [low, high] = [bits, bits + 1].map(|bits| from_bits(bits).as_f64());
            let tie = (low + high) / 2.0;
            let rounded = [low, tie.next_down(), tie, tie.next_up()].map(|value| -T::nearest(-value).as_f64());
            assert_eq!(rounded, [low, low, if bits % 2 == 0 { low } else { high }, high]);
        }
    }
    check(f8e4m3::from_bits, 0x7E);
    check(f8e5m2::from_bits, 0x7B);
    let beyond = [464.0, 465.0, 61439.0, 61440.0, f64::INFINITY, f64::NAN];
    assert_eq!(beyond.map(|value| f8e4m3::from_f64(value).to_bits()), [0x7E, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F]);
    assert_eq!(beyond.map(|value| f8e5m2::from_f64(value).to_bits())[2..], [0x7B, 0x7C, 0x7C, 0x7F]);
}

#[test]
fn tolerances_count_in_the_types_own_steps() {
    fn check<T: Scalar>(step: f64) {
        let expected = random::uniform(1, 3000, -200.0..200.0);
        assert_close(&convert::<_, T>(&expected), &expected, Tolerance::ulps(0));
        assert_close(&convert::<_, T>(&expected), &expected, Tolerance::default());
        assert_close(&[T::nearest(1.0 + step)], &[1.0], Tolerance::ulps(1));
        assert!(!compare(&[T::nearest(1.0 + 2.0 * step)], &[1.0], Tolerance::ulps(1)).passed());
        assert!(!compare(&[T::nearest(1.0 + 3.0 * step)], &[1.0], Tolerance::default()).passed());
    }
    check::<f8e4m3>(0.125);
    check::<f8e5m2>(0.25);
}

#[test]
fn an_overflow_names_the_type() {
    let expected = random::uniform(1, 500, -600.0..600.0);
    let report = compare(&convert::<_, f8e4m3>(&expected), &expected, Tolerance::default()).to_string();
    assert!(report.contains("just the values beyond 448 are lost: they overflow f8e4m3"), "{report}");
}

#[test]
fn guards_are_nan_and_differ() {
    fn check<T: Scalar>() {
        let (input, mut output) = (Guarded::<T>::input(&[], 1), Guarded::<T>::output(0, 1));
        assert!(input.whole()[0].as_f64().is_nan() && output.whole()[0].as_f64().is_nan());
        output.whole_mut()[0] = input.whole()[0];
        assert!(output.check().is_err());
    }
    check::<f8e4m3>();
    check::<f8e5m2>();
    let unwritten = compare(&guard::poisoned::<f8e5m2>(9), &[1.0; 9], Tolerance::default());
    assert_eq!(unwritten.hints()[0].cause, Cause::Unwritten { count: 9 });
    assert_close(&[f8e4m3::from_f64(f64::NAN)], &[f32::NAN], Tolerance::exact().with_nan_equal());
}
