//! Results below `f32`: a small systematic fault fails and is named, honest rounding passes, and no hint misleads.

use cl_verify::{
    Cause, Comparison, Scalar, Shape, Tolerance, bf16, compare_shaped, convert, f8e4m3, f8e5m2, f16, random,
};

const SIDE: usize = 96;
const LEN: usize = SIDE * SIDE;

/// Values of one sign, of both, close together, over many binades, and mostly zero.
fn references(seed: u64) -> [Vec<f64>; 5] {
    let uniform = |low, high| random::uniform(seed, LEN, low..high);
    let wide = uniform(-3.0, 4.0).into_iter().map(f64::exp).collect();
    let sparse = uniform(-6.0, 3.0).into_iter().map(|value| value.max(0.0)).collect();
    [uniform(0.0, 1.0), uniform(-30.0, 30.0), uniform(1.0, 4.0), wide, sparse]
}

fn judged<A: Scalar, E: Scalar>(actual: &[f64], expected: &[f64], sizes: &[usize]) -> Comparison {
    compare_shaped(&convert::<_, A>(actual), &convert::<_, E>(expected), &Shape::new(sizes), Tolerance::default())
}

fn map(values: &[f64], change: impl Fn(usize, f64) -> f64) -> Vec<f64> {
    values.iter().enumerate().map(|(index, &value)| change(index, value)).collect()
}

fn hints(comparison: &Comparison) -> String {
    comparison.hints().iter().map(|hint| format!("{hint}\n")).collect()
}

fn truncated(value: f64, bits: i32) -> f64 {
    f64::from_bits(value.to_bits() >> (53 - bits) << (53 - bits))
}

#[test]
fn a_small_factor_fails_and_is_named() {
    fn check<T: Scalar>(factors: &[f64]) {
        for (expected, &factor) in references(1).iter().flat_map(|data| factors.iter().map(move |by| (data, by))) {
            let actual = map(expected, |_, value| value * factor);
            for comparison in
                [judged::<T, f32>(&actual, expected, &[LEN]), judged::<T, T>(&actual, expected, &[SIDE; 2])]
            {
                let is_close = |found: f64| (found - factor).abs() < 0.1 * (factor - 1.0).abs();
                let causes: Vec<_> = comparison.hints().iter().map(|hint| hint.cause).collect();
                assert!(matches!(causes[..], [Cause::Scale { factor }] if is_close(factor)), "{factor}: {comparison}");
                assert!(!comparison.passed());
            }
        }
    }
    check::<bf16>(&[1.01, 0.99, 1.015, 1.03, 0.95]);
    check::<f16>(&[1.0013, 0.998, 1.01]);
    check::<f8e4m3>(&[1.125, 0.85, 2.0]);
    check::<f8e5m2>(&[1.3, 0.7]);

    let expected = &references(2)[1];
    let report = judged::<bf16, f32>(&map(expected, |_, value| 1.01 * value), expected, &[LEN]).to_string();
    assert!(report.contains("too large") && report.ends_with("actual is expected times 1.01"), "{report}");
}

#[test]
fn a_small_offset_fails_and_is_named() {
    let expected = random::uniform(1, LEN, -2.0..2.0);
    let comparison = judged::<bf16, f32>(&map(&expected, |_, value| value + 0.012), &expected, &[LEN]);
    assert_eq!(hints(&comparison), "actual is expected plus 0.012\n", "{comparison}");
}

#[test]
fn a_few_percent_on_some_lines_is_named_and_located() {
    type Place = (fn(usize) -> bool, &'static [usize], &'static str);
    let places: [Place; 5] = [
        (|at| (10..14).contains(&(at / SIDE)), &[SIDE, SIDE], "rows 10 to 13"),
        (|at| at % SIDE == 7, &[SIDE, SIDE], "column 7"),
        (|at| at % 2 == 1, &[SIDE, SIDE], "the last column of every 2"),
        (|at| at / SIDE >= 40, &[SIDE, SIDE], "from row 40 on"),
        (|at| at / (8 * SIDE) % 4 == 2, &[3, 4, 8, SIDE], "slice 2 along axis 1"),
    ];
    for expected in &references(3)[..4] {
        for ((is_faulty, sizes, place), factor) in
            places.iter().flat_map(|place| [0.97, 1.02, 1.05].map(|by| (place, by)))
        {
            let actual = map(expected, |at, value| if is_faulty(at) { value * factor } else { value });
            let comparison = judged::<bf16, f32>(&actual, expected, sizes);
            let hints = hints(&comparison);
            assert!(hints.contains(&format!("times {factor}\n")) && hints.contains(place), "{place}: {comparison}");
        }
    }
}

#[test]
fn honest_rounding_passes() {
    fn check<T: Scalar>(bits: i32) {
        for expected in references(4) {
            let cut = map(&expected, |_, value| truncated(value, bits));
            // A constant that the whole kernel shares, and one for each row, each rounded to 16 bits.
            let half_step = 2f64.powi(-bits.max(8));
            let shared = map(&expected, |_, value| value * (1.0 + half_step));
            let by_row = map(&expected, |at, value| value * (1.0 + 2.0 * half_step * ((at / SIDE) as f64).sin()));
            for actual in [&expected, &cut, &shared, &by_row] {
                for comparison in
                    [judged::<T, f64>(actual, &expected, &[SIDE; 2]), judged::<T, T>(actual, &expected, &[LEN])]
                {
                    assert!(comparison.passed(), "{comparison}");
                }
            }
        }
    }
    check::<bf16>(8);
    check::<f16>(11);
    check::<f8e4m3>(4);
    check::<f8e5m2>(3);
}

#[test]
fn a_lean_of_few_or_equal_values_is_no_evidence() {
    let few = random::uniform(1, 20, 1.0..9.0);
    let nearly_equal = random::uniform(1, 5000, 1.7..1.701);
    for expected in [few, vec![1.7; 5000], nearly_equal, [0.3, 1.7, 5.0].repeat(2000)] {
        let comparison = judged::<bf16, f32>(&map(&expected, |_, value| 1.011 * value), &expected, &[expected.len()]);
        assert!(comparison.passed(), "{comparison}");
    }
}

#[test]
fn a_tolerance_of_the_callers_own_allows_a_lean() {
    let expected = random::uniform(1, LEN, 1.0..9.0);
    let actual: Vec<bf16> = convert(&map(&expected, |_, value| 1.01 * value));
    cl_verify::assert_close(&actual, &expected, Tolerance::relative(0.016));
}

#[test]
fn a_missing_term_is_counted_and_no_share_is_made_up() {
    for (low, missing) in [(-1.0, 1), (-1.0, 8), (0.0, 4)] {
        let [a, b] = [1, 2].map(|seed| random::uniform(seed, SIDE * 200, low..1.0));
        let product = |terms: usize| {
            (0..LEN)
                .map(|at| (0..terms).map(|k| a[at / SIDE * 200 + k] * b[at % SIDE * 200 + k]).sum())
                .collect::<Vec<f64>>()
        };
        let comparison = judged::<bf16, f32>(&product(200 - missing), &product(200), &[SIDE; 2]);
        let causes: Vec<_> = comparison.hints().iter().map(|hint| hint.cause).collect();
        assert!(causes == [Cause::LowRank { rank: missing }] || (low == 0.0 && causes.is_empty()), "{comparison}");
        assert!(!comparison.passed() && !comparison.to_string().contains("part in"));
    }
}

#[test]
fn results_that_happen_to_fit_a_narrower_type_are_not_blamed_on_it() {
    let expected = random::uniform(1, 2000, 8.0..16.0);
    let noise = random::uniform(2, 2000, -2.0..2.0);
    let whole_numbers = map(&expected, |at, value| (value + noise[at]).round().min(16.0));
    let other_halves = map(&expected, |at, value| bf16::nearest(value + 0.2 * noise[at]).into());
    for actual in [whole_numbers, other_halves] {
        let comparison = judged::<f32, f32>(&actual, &expected, &[2000]);
        assert!(!comparison.passed() && comparison.hints().is_empty(), "{comparison}");
    }
    let expected = random::uniform(1, 2000, -16.0..16.0);
    let through_fp8 = map(&expected, |_, value| f8e4m3::nearest(value).into());
    assert!(hints(&judged::<bf16, f32>(&through_fp8, &expected, &[2000])).contains("passed through f8e4m3"));
}

#[test]
fn a_widened_result_is_judged_by_the_type_that_it_came_from() {
    let expected = &references(5)[1];
    let actual = map(expected, |_, value| bf16::nearest(1.03 * value).into());
    assert_eq!(hints(&judged::<f32, f32>(&actual, expected, &[LEN])), "actual is expected times 1.03\n");
}

#[test]
fn cancelled_terms_are_allowed_for_but_a_mask_is_not_a_term() {
    let expected = random::uniform(1, LEN, -300.0..300.0);
    let noise = random::uniform(2, LEN, -5e-4..5e-4);
    assert!(judged::<f32, f64>(&map(&expected, |at, value| value + noise[at]), &expected, &[SIDE; 2]).passed());
    assert!(!judged::<f32, f64>(&map(&expected, |at, value| value + 20.0 * noise[at]), &expected, &[SIDE; 2]).passed());
    for mask in [1e30, -1e30] {
        let masked = map(&expected, |at, value| if at % 3 == 0 { value } else { mask });
        assert!(!judged::<f32, f64>(&map(&masked, |_, value| value + 0.1), &masked, &[SIDE; 2]).passed());
    }
}
