//! What a comparison measures and reports, above all at the edges.

use std::panic;
use std::sync::mpsc;

use cl_verify::{
    Comparison, Scalar, Shape, Tolerance, Value, assert_close, assert_close_shaped, bf16, compare, compare_shaped,
    convert, f16, random,
};
use proptest::prelude::*;

fn every_kind() -> [Tolerance; 7] {
    [
        Tolerance::exact(),
        Tolerance::default(),
        Tolerance::absolute(f64::INFINITY),
        Tolerance::relative(1e9),
        Tolerance::ulps(u32::MAX),
        Tolerance::relative_l2(1e9),
        Tolerance::butterfly::<f32>(8),
    ]
}

#[test]
fn the_worst_element_is_reported_in_full() {
    let comparison = compare(&[0.0f32, 4.0], &[0.0f32, 5.0], Tolerance::CLASSIC_ABSOLUTE);
    assert_eq!((comparison.passed(), comparison.compared(), comparison.mismatches()), (false, 2, 1));
    assert_eq!((comparison.max_absolute_error(), comparison.max_relative_error()), (1.0, 0.2));
    assert_eq!((comparison.l2_error(), comparison.relative_l2_error()), (1.0, 0.2));
    let worst = comparison.worst().unwrap();
    assert_eq!((worst.index, worst.actual, worst.expected), (1, Value::from(4.0f32), Value::from(5.0f32)));
    assert_eq!((worst.relative_error, worst.ulps), (0.2, Some(1 << 21)));
}

#[test]
fn the_worst_element_is_judged_by_the_tolerance() {
    let worst = |tolerance| compare(&[1010.0f32, 1.5, 2.0], &[1000.0, 1.0, 2.0], tolerance).worst().unwrap().index;
    assert_eq!(worst(Tolerance::absolute(0.1)), 0);
    assert_eq!(worst(Tolerance::relative(1e-3)), 1);
    assert_eq!(worst(Tolerance::ulps(1)), 1);
    assert_eq!(worst(Tolerance::relative(1.0)), 0);
    assert_eq!(compare(&[1], &[1], Tolerance::exact()).worst(), None);
}

#[test]
fn nan_fails_unless_asked_for() {
    for tolerance in every_kind() {
        assert!(!compare(&[f32::NAN], &[f32::NAN], tolerance).passed(), "{tolerance}");
        assert_close(&[f32::NAN, 1.0], &[-f64::NAN, 1.0], tolerance.with_nan_equal());
        for (a, e) in [(f32::NAN, 1.0), (1.0, f32::NAN), (f32::NAN, f32::INFINITY)] {
            let comparison = compare(&[2.0, a], &[2.0, e], tolerance.with_nan_equal());
            assert_eq!((comparison.passed(), comparison.non_finite_mismatches()), (false, 1), "{tolerance}");
            assert_eq!(comparison.max_absolute_error(), f64::INFINITY);
            assert_eq!(comparison.smallest_passing(), []);
        }
    }
}

#[test]
fn infinities_must_agree() {
    let infinity = f32::INFINITY;
    for tolerance in every_kind() {
        assert_close(&[infinity, -infinity, 1.0], &[infinity, -infinity, 1.0], tolerance);
        for (a, e) in [(infinity, -infinity), (f32::MAX, infinity), (infinity, f32::MAX)] {
            assert!(!compare(&[a], &[e], tolerance).passed(), "{a} and {e} under {tolerance}");
        }
    }
    assert!(!compare(&[infinity, 0.0], &[infinity, 1.0], Tolerance::relative_l2(0.5)).passed());
}

#[test]
fn lengths_must_agree() {
    let comparison = compare::<f32, f32>(&[3.0], &[], Tolerance::absolute(10.0));
    assert!(!comparison.passed() && comparison.error().is_some());
    assert_eq!(comparison.to_string(), "cannot compare: the lengths differ: actual has 1 elements and expected has 0");
    for tolerance in every_kind() {
        assert_close::<f32, f32>(&[], &[], tolerance);
    }
}

#[test]
fn a_zero_reference_must_be_met_exactly() {
    for tolerance in [Tolerance::CLASSIC_RELATIVE_L2, Tolerance::relative(1e9), Tolerance::default()] {
        assert_close(&[0.0f32, -0.0], &[0.0; 2], tolerance);
        let comparison = compare(&[0.0f32, 1e-30], &[0.0; 2], tolerance);
        assert_eq!((comparison.passed(), comparison.mismatches()), (false, 1), "{tolerance}");
        assert_eq!(comparison.relative_l2_error(), f64::INFINITY);
    }
}

#[test]
fn norms_neither_overflow_nor_underflow() {
    for unit in [5e-324, 1e-300, 1e-160, 3e-141, 1.0, 3e139, 1e160, f64::MAX / 4.0] {
        let comparison = compare(&[3.0 * unit, 3.0 * unit], &[3.0 * unit, 4.0 * unit], Tolerance::relative_l2(0.1));
        assert!((comparison.relative_l2_error() - 0.2).abs() < 1e-15, "{unit}: {comparison}");
        assert!((comparison.l2_error() / unit - 1.0).abs() < 1e-15 && !comparison.passed());
    }
    let opposite = compare(&[f64::MAX; 3], &[f64::MIN; 3], Tolerance::exact());
    assert_eq!((opposite.relative_l2_error(), opposite.max_relative_error()), (2.0, 2.0));
    assert!(!compare(&[f64::MAX], &[f64::MIN], Tolerance::relative(1.5)).passed());
    assert!(!compare(&[1e300, 1e-300], &[1e300, 0.0], Tolerance::relative_l2(0.0)).passed());
}

#[test]
fn integers_are_exact_at_every_width() {
    macro_rules! check {
        ($($type:ident)*) => {$(
            for (a, e) in [($type::MAX, $type::MAX - 1), ($type::MIN, $type::MIN + 1)] {
                let comparison = compare(&[a, e], &[e, e], Tolerance::default());
                assert_eq!((comparison.mismatches(), comparison.max_absolute_error()), (1, 1.0), "{a}");
                assert!(comparison.to_string().contains(&format!("is {a}, expected {e}")));
                assert_close(&[a], &[e], Tolerance::absolute(1.0));
                assert_close(&[a], &[a], Tolerance::bitwise());
            }
            let extremes = compare(&[$type::MIN], &[$type::MAX], Tolerance::exact());
            assert_eq!(extremes.max_absolute_error(), $type::MAX.abs_diff($type::MIN) as f64);
        )*};
    }
    check!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

    let odd = (1i64 << 53) + 1;
    assert!(!compare(&[odd], &[odd - 1], Tolerance::exact()).passed());
    assert_eq!(compare(&[odd], &[odd as f64], Tolerance::exact()).max_absolute_error(), 1.0);
    assert_eq!(compare(&[u128::MAX], &[2f64.powi(128)], Tolerance::exact()).max_absolute_error(), 1.0);
    assert!(!compare(&[16_777_216f32], &[16_777_217], Tolerance::exact()).passed());
    assert!(!compare(&[-1i128], &[u128::MAX], Tolerance::exact()).passed());
    assert_close(&[odd], &[odd as u64], Tolerance::exact());
    assert_eq!([Value::from(-odd), u128::MAX.into()].map(Value::as_i128), [Some(-i128::from(odd)), None]);
}

#[test]
fn narrowing_rounds_once() {
    // Each lies just past a tie, by less than an f32 can hold.
    assert_eq!(f16::nearest(1.0 + 2f64.powi(-11) + 1e-13).as_f64(), 1.0 + 2f64.powi(-10));
    assert_eq!(bf16::nearest(-1.0 - 2f64.powi(-8) - 1e-13).as_f64(), -1.0 - 2f64.powi(-7));
    assert_eq!(f16::nearest(1.0 + 2f64.powi(-11)).as_f64(), 1.0);
    assert_eq!(
        convert::<_, bf16>(&[1e300, f64::NEG_INFINITY, 1e-300]),
        [bf16::INFINITY, bf16::NEG_INFINITY, bf16::ZERO]
    );
    assert!(f16::nearest(f64::NAN).is_nan());
    assert_eq!(convert::<_, u8>(&[-3.0, 2.5, 3.5, 300.0]), [0, 2, 4, 255]);
}

#[test]
fn a_shape_gives_coordinates_and_skips_padding() {
    let (rows, columns, stride) = (6, 301, 310);
    let expected = random::uniform(1, rows * columns, 0i32..1000);
    let mut actual: Vec<i32> = expected.chunks(columns).flat_map(|row| [row, &[-1; 9]].concat()).collect();
    let shape = Shape::new(&[2, 3, columns]).with_row_strides(stride, columns);
    assert_close_shaped(&actual, &expected, &shape, Tolerance::exact());
    assert_close_shaped(&actual[..actual.len() - 9], &expected, &shape, Tolerance::exact());

    actual[4 * stride + 7] += 1;
    let comparison = compare_shaped(&actual, &expected, &shape, Tolerance::exact());
    let first = comparison.first_mismatch().unwrap();
    assert_eq!((first.index, &first.coordinates[..]), (4 * columns + 7, &[1, 1, 7][..]));
}

#[test]
fn a_shape_that_does_not_fit_is_a_failure() {
    let reason =
        |shape: Shape| compare_shaped(&[0; 6], &[0; 6], &shape, Tolerance::exact()).error().unwrap().to_string();
    assert!(reason(Shape::new(&[2, 4])).contains("actual has 6 elements"));
    assert!(reason(Shape::new(&[2, 2])).contains("takes 4"));
    assert!(reason(Shape::new(&[2, 3]).with_row_strides(3, 2)).contains("expected has a stride of 2"));
    assert!(reason(Shape::new(&[usize::MAX, 3, 2])).contains("too large"));
    assert!(reason(Shape::new(&[3, 2]).with_row_strides(usize::MAX, 2)).contains("too large"));
    assert_close_shaped::<u8, u8>(&[], &[], &Shape::new(&[4, 0]), Tolerance::exact());
    assert_close_shaped(&[1], &[1], &Shape::new(&[]), Tolerance::exact());
}

#[test]
fn the_report_is_short_however_much_is_wrong() {
    let [actual, expected] = [1, 2].map(|seed| random::bits::<f64>(seed, 300_000));
    let report = compare(&actual, &expected, Tolerance::default()).to_string();
    assert!(report.lines().count() <= 10 && report.len() < 1000, "{report}");
}

#[test]
fn an_assertion_reports_at_the_callers_line() {
    let (sender, panics) = mpsc::channel();
    let (this_thread, usual_hook) = (std::thread::current().id(), panic::take_hook());
    panic::set_hook(Box::new(move |info| {
        if std::thread::current().id() == this_thread {
            _ = sender.send(info.to_string());
        }
        usual_hook(info);
    }));
    let (line, _) = (line!(), panic::catch_unwind(|| assert_close(&[1], &[2], Tolerance::exact())));
    let message = panics.try_recv().unwrap();
    assert!(message.contains(&format!("{}:{line}:", file!())) && message.contains("[0] is 1, expected 2"), "{message}");
}

#[test]
fn a_modulus_bounds_complex_errors() {
    let (actual, expected) = ([1.0, 1.0, 33.0, 44.0], [1.0, 1.0, 30.0, 40.0]);
    let by_modulus = |tolerance: Tolerance| compare(&actual, &expected, tolerance.with_modulus());
    assert!(by_modulus(Tolerance::absolute(5.0)).passed() && by_modulus(Tolerance::relative(0.1)).passed());
    // Each part alone is within this.
    let failure = by_modulus(Tolerance::absolute(4.5));
    assert_eq!((failure.mismatches(), failure.compared(), failure.worst().unwrap().index), (1, 2, 3));
    assert_eq!((failure.max_absolute_error(), failure.max_relative_error(), failure.l2_error()), (5.0, 0.1, 5.0));
    assert!(failure.smallest_passing().into_iter().all(|tolerance| compare(&actual, &expected, tolerance).passed()));
    assert_eq!(by_modulus(Tolerance::absolute(9.0)).worst().unwrap().index, 3);

    let exact = Tolerance::exact().with_modulus();
    assert!(!compare(&[f64::NAN, 1.0], &[f64::NAN, 1.0], exact).passed());
    assert_close(&[f64::NAN, 1.0, f64::INFINITY, 2.0], &[5.0, f64::NAN, f64::INFINITY, 2.0], exact.with_nan_equal());
    assert!(compare(&[1.0; 3], &[1.0; 3], exact).error().is_some());
}

#[test]
fn the_map_counts_every_mismatch_in_its_place() {
    let expected = vec![0; 3 * 400 * 700];
    let mut actual = expected.clone();
    actual[..700].fill(1);
    actual[3 * 400 * 700 - 1] = -9;
    let comparison = compare_shaped(&actual, &expected, &Shape::new(&[3, 400, 700, 1]), Tolerance::exact());
    let map = comparison.map().unwrap();
    assert_eq!((map.extent(), map.cell_size(), map.grid_size()), ((1200, 700), (4, 2), (300, 350)));
    assert_eq!(map.cells().iter().map(|cell| cell.mismatches).sum::<usize>(), 701);
    assert_eq!(map.cells().last().unwrap().largest_error, 9.0);
    let text = map.to_string();
    assert_eq!(text.lines().nth(1).unwrap(), "+".repeat(44));
    assert!(text.ends_with("...+") && comparison.to_string().contains("each mark covers 128 x 16"), "{text}");
    assert!(compare(&expected, &expected, Tolerance::exact()).map().is_none());
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn the_measures_follow_their_definitions(seed: u64, len in 1usize..1500, noise in 1e-7..1e-2f64) {
        let expected = random::uniform(seed, len, 0.5..100.0f64);
        let offsets = random::uniform(!seed, len, -noise..noise);
        let actual: Vec<f32> = expected.iter().zip(offsets).map(|(e, offset)| (e + offset) as f32).collect();
        let pairs = || actual.iter().zip(&expected).map(|(&a, &e)| (a, e, (f64::from(a) - e).abs()));
        let l2 = pairs().map(|pair| pair.2.powi(2)).sum::<f64>().sqrt();
        for bound in [0.0, noise / 2.0, 1.0] {
            let comparison = compare(&actual, &expected, Tolerance::absolute(bound));
            prop_assert_eq!(comparison.mismatches(), pairs().filter(|pair| pair.2 > bound).count());
            prop_assert_eq!(comparison.max_absolute_error(), pairs().map(|pair| pair.2).fold(0.0, f64::max));
            prop_assert_eq!(comparison.worst().unwrap().absolute_error, comparison.max_absolute_error());
            prop_assert_eq!(comparison.max_relative_error(), pairs().map(|pair| pair.2 / pair.1).fold(0.0, f64::max));
            let ulps = pairs().map(|(a, e, _)| u64::from(a.to_bits().abs_diff((e as f32).to_bits()))).max();
            prop_assert_eq!(comparison.max_ulps(), ulps);
            prop_assert!((comparison.l2_error() / l2 - 1.0).abs() < 1e-6);
        }
    }

    /// Unpadded `f32` results have a fast route of their own, which a padded copy does not take.
    #[test]
    fn a_lone_oddity_is_measured(seed: u64, at in 600usize..2100, odd in 0usize..12, kind in 0usize..7) {
        let unit = [1.0, 1.0, 1e-25, 1e25][seed as usize % 4];
        let mut expected = random::uniform(seed, 2100, -unit..unit);
        let mut actual: Vec<f32> = expected.iter().map(|value: &f32| value.next_up()).collect();
        let e = expected[at];
        (actual[at], expected[at]) = [
            (e, e), (-e, e), (e * 1.000_001, e), (e * 0.999_98, e), (f32::NAN, e), (f32::NAN, f32::NAN),
            (e, f32::INFINITY), (1e-45, 0.0), (-1e-45, 1e-45), (f32::MAX, f32::MIN), (-0.0, 0.0),
            (1.0f32.next_up(), 1.0),
        ][odd];
        let tolerance = [Tolerance::ulps(1), Tolerance::relative(2e-7), every_kind()[kind]][seed as usize % 3];
        let padded: Vec<f32> = actual.chunks(7).flat_map(|row| [row, &[0.0]].concat()).collect();
        let shape = Shape::new(&[300, 7]).with_row_strides(8, 7);
        let doubles: Vec<f64> = expected.iter().map(|&e| f64::from(e) * (1.0 + 1e-8)).collect();
        for (fast, exact) in [
            (compare(&actual, &expected, tolerance), compare_shaped(&padded, &expected, &shape, tolerance)),
            (compare(&actual, &doubles, tolerance), compare_shaped(&padded, &doubles, &shape, tolerance)),
        ] {
            prop_assert_eq!((fast.mismatches(), fast.max_ulps()), (exact.mismatches(), exact.max_ulps()));
            let measures = |c: &Comparison| [c.max_absolute_error(), c.max_relative_error(), c.relative_l2_error()];
            assert_close(&measures(&fast), &measures(&exact), Tolerance::relative(1e-6));
        }

        let mut copy = expected.clone();
        copy[at] = actual[at];
        let same_bits = actual[at].to_bits() == expected[at].to_bits();
        prop_assert_eq!(compare(&copy, &expected, Tolerance::bitwise()).passed(), same_bits);
    }

    #[test]
    fn the_smallest_passing_tolerances_pass_and_are_tight(seed: u64, len in 1usize..40, wild: bool) {
        let make = |seed| if wild { random::bits(seed, len) } else { random::uniform(seed, len, 1.0f32..2.0) };
        let (actual, expected) = (make(seed), make(!seed));
        let passes = |tolerance| compare(&actual, &expected, tolerance).passed();
        let comparison = compare(&actual, &expected, Tolerance::exact());
        prop_assert!(comparison.smallest_passing().into_iter().all(passes), "{}", comparison);
        if !wild {
            prop_assert_eq!(comparison.smallest_passing().len(), 4);
            prop_assert!(!passes(Tolerance::absolute(comparison.max_absolute_error() * 0.999)));
            prop_assert!(!passes(Tolerance::relative(comparison.max_relative_error() * 0.999)));
            prop_assert!(!passes(Tolerance::relative_l2(comparison.relative_l2_error() * 0.999)));
            prop_assert!(!passes(Tolerance::ulps(comparison.max_ulps().unwrap() as u32 - 1)));
        }
    }

    #[test]
    fn any_data_gets_a_report(seed: u64, rows in 0usize..9, columns in 0usize..9, kind in 0usize..7) {
        const ODD: [f64; 10] = [0.0, -0.0, 1.0, 5e-324, f64::MAX, f64::MIN, f64::NAN, f64::INFINITY, 7e4, 1e-200];
        let draw = |seed| random::uniform(seed, rows * columns, 0..1 + seed as usize % 10);
        let pick = |seed| draw(seed).into_iter().map(|at| ODD[at]);
        let (actual, expected): (Vec<_>, Vec<_>) = (pick(seed).collect(), pick(!seed).collect());
        let (shape, tolerance) = (Shape::new(&[rows, columns]), every_kind()[kind]);
        for comparison in [
            compare_shaped(&actual, &expected, &shape, tolerance),
            compare_shaped(&convert::<_, f16>(&actual), &expected, &shape, tolerance),
            compare_shaped(&actual, &expected, &shape, if columns % 2 == 0 { tolerance.with_modulus() } else { tolerance }),
            compare_shaped(&convert::<_, i128>(&actual), &expected, &shape, tolerance),
        ] {
            prop_assert_eq!(comparison.to_string().lines().next().unwrap().contains("match"), comparison.passed());
            prop_assert!(!comparison.relative_l2_error().is_nan() && !comparison.max_relative_error().is_nan());
        }
    }
}
