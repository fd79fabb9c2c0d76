//! Each hint on a planted bug, and no hint on noise.

use cl_verify::reference::{Hadamard, Order, Transpose, transpose};
use cl_verify::{
    Cause, Comparison, Scalar, Shape, Tolerance, bf16, compare, compare_shaped, convert, f16, guard, random,
};

fn data(seed: u64, len: usize) -> Vec<f64> {
    random::uniform(seed, len, -100.0..100.0)
}

fn causes(comparison: &Comparison) -> Vec<Cause> {
    assert!(!comparison.passed(), "{comparison}");
    comparison.hints().iter().map(|hint| hint.cause).collect()
}

/// Comparisons of `actual`, rounded to several types, under the tolerances that suit each.
fn variants(actual: &[f64], expected: &[f64], dimensions: &[usize]) -> Vec<Comparison> {
    let shape = Shape::new(dimensions);
    let single: Vec<f32> = convert(actual);
    vec![
        compare_shaped(actual, expected, &shape, Tolerance::exact()),
        compare_shaped(&single, expected, &shape, Tolerance::default()),
        compare_shaped(&single, expected, &shape, Tolerance::ulps(2)),
        compare_shaped(&single, expected, &shape, Tolerance::CLASSIC_RELATIVE_L2),
        compare_shaped(&convert::<_, f16>(actual), expected, &shape, Tolerance::default()),
    ]
}

#[track_caller]
fn assert_causes(actual: &[f64], expected: &[f64], dimensions: &[usize], planted: &[Cause]) {
    for comparison in variants(actual, expected, dimensions) {
        assert_eq!(causes(&comparison), planted, "{comparison}");
    }
}

/// The reference, with wrong values wherever `is_wrong(row, column)`.
fn spoil(expected: &[f64], rows: usize, columns: usize, is_wrong: impl Fn(usize, usize) -> bool) -> Vec<f64> {
    let offsets = random::uniform(99, expected.len(), 10.0..50.0);
    let offset = |index: usize| if is_wrong(index / columns % rows, index % columns) { offsets[index] } else { 0.0 };
    expected.iter().enumerate().map(|(index, value)| value + offset(index)).collect()
}

#[test]
fn a_constant_scale_or_sign() {
    let expected = data(1, 4 * 256);
    for (factor, text) in [
        (-1.0, "wrong sign"),
        (256.0, "which is n for n = 256"),
        (1.0 / 16.0, "which is 1/sqrt(n) for n = 256"),
        (0.3, "actual is expected times 0.3"),
    ] {
        let actual: Vec<f64> = expected.iter().map(|value| value * factor).collect();
        for comparison in variants(&actual, &expected, &[4, 256]) {
            let close = |found: f64| (found / factor - 1.0).abs() < 1e-4;
            assert!(matches!(causes(&comparison)[..], [Cause::Scale { factor }] if close(factor)), "{comparison}");
            let report = comparison.to_string();
            assert!(report.contains(text) || report.contains("f16"), "{comparison}");
        }
    }
    assert_eq!(causes(&compare(&[3, 0, -6, 21], &[1, 0, -2, 7], Tolerance::exact())), [Cause::Scale { factor: 3.0 }]);

    let mut nearly: Vec<f64> = expected.iter().map(|value| value * 2.0).collect();
    nearly[700] = 5.0;
    assert_causes(&nearly, &expected, &[1024], &[]);
}

#[test]
fn a_transposed_layout() {
    for (rows, columns) in [(16, 16), (7, 30), (300, 2)] {
        let expected = data(2, rows * columns);
        let actual = transpose(&expected, rows, columns).unwrap();
        for dimensions in [&[rows, columns][..], &[columns, rows], &[rows * columns]] {
            assert_causes(&actual, &expected, dimensions, &[Cause::Transposed { rows, columns }]);
        }
    }
    let expected = data(3, 3 * 5 * 8);
    let mut actual = expected.clone();
    Transpose::new(5, 8).with_batch(3).apply(&expected, &mut actual).unwrap();
    assert_causes(&actual, &expected, &[3, 5, 8], &[Cause::Transposed { rows: 5, columns: 8 }]);
}

#[test]
fn a_shift() {
    let long = data(4, 3000);
    let expected = &long[1000..2000];
    for by in [1, -1, 3, -50, 400] {
        let start = 1000usize.checked_add_signed(-by).unwrap();
        assert_causes(&long[start..][..1000], expected, &[20, 50], &[Cause::Shift { by }]);
    }
    let mut rotated = expected.to_vec();
    rotated.chunks_mut(50).for_each(|row| row.rotate_right(2));
    assert_causes(&rotated, expected, &[20, 50], &[Cause::Shift { by: 2 }]);

    let after_poison = [&guard::poisoned(4), &expected[..996]].concat();
    assert_eq!(causes(&compare(&after_poison, expected, Tolerance::exact())), [Cause::Shift { by: 4 }]);
}

#[test]
fn a_wrong_tail() {
    for (len, start) in [(1003, 1000), (257, 256), (5000, 256), (1000, 963), (100, 99)] {
        let expected = data(5, len);
        let actual = spoil(&expected, 1, len, |_, column| column >= start);
        assert_causes(&actual, &expected, &[len], &[Cause::Tail { len: len - start }]);
    }
    let expected = data(6, 9 * 70);
    assert_causes(&spoil(&expected, 9, 70, |_, column| column >= 65), &expected, &[9, 70], &[Cause::Tail { len: 5 }]);
    assert_causes(
        &spoil(&expected, 1, 630, |_, column| (500..560).contains(&column)),
        &expected,
        &[630],
        &[Cause::Block],
    );
}

#[test]
fn wrong_partial_tiles() {
    for (batch, rows, columns, height, width) in
        [(1, 50, 75, 16, 16), (3, 40, 100, 32, 32), (1, 110, 180, 24, 24), (1, 43, 100, 8, 64)]
    {
        let expected = data(7, batch * rows * columns);
        let (bottom, right) = (rows / height * height, columns / width * width);
        let tiles = [Cause::Tiles { rows: height, columns: width }];
        let edges = spoil(&expected, rows, columns, |row, column| row >= bottom || column >= right);
        assert_causes(&edges, &expected, &[batch, rows, columns], &tiles);
        let corner = spoil(&expected, rows, columns, |row, column| row >= bottom && column >= right);
        assert_causes(&corner, &expected, &[batch, rows, columns], &tiles);
    }
    let expected = data(8, 96 * 70);
    let actual = spoil(&expected, 96, 70, |_, column| column >= 64);
    assert_causes(&actual, &expected, &[96, 70], &[Cause::Tiles { rows: 32, columns: 32 }, Cause::Tail { len: 6 }]);
    let one_more = spoil(&expected, 96, 70, |row, column| column >= 64 || (row, column) == (3, 3));
    assert_causes(&one_more, &expected, &[96, 70], &[]);
}

#[test]
fn output_never_written() {
    fn poisoned<T: Scalar>() {
        let expected: Vec<T> = convert(&random::uniform(9, 600, 1..100));
        let mut actual = expected.clone();
        actual.iter_mut().step_by(3).for_each(|element| *element = guard::poison());
        assert_eq!(
            causes(&compare(&actual, &expected, Tolerance::default())),
            [Cause::Unwritten { count: 200 }, Cause::Period { period: 3 }]
        );
    }
    poisoned::<i8>();
    poisoned::<u16>();
    poisoned::<i64>();
    poisoned::<f16>();
    poisoned::<bf16>();
    poisoned::<f32>();
    poisoned::<f64>();

    let expected = random::uniform(10, 1000, 10.0..100.0);
    assert_causes(
        &data(1, 1000).iter().map(|value| value * 0.0).collect::<Vec<_>>(),
        &expected,
        &[1000],
        &[Cause::Unwritten { count: 1000 }],
    );
    for fill in [0.0, -1.0, f64::NAN] {
        assert_causes(&[fill; 1000], &expected, &[1000], &[Cause::Unwritten { count: 1000 }]);
        let actual = [&expected[..960], &[fill; 40]].concat();
        assert_causes(&actual, &expected, &[1000], &[Cause::Unwritten { count: 40 }, Cause::Tail { len: 40 }]);
    }
    // These were written: by an overflow, a clamp, and a device that flushes subnormals.
    assert_causes(&[f64::INFINITY; 1000], &expected, &[1000], &[Cause::NotFinite]);
    assert_causes(
        &expected.iter().map(|value| value.min(50.0)).collect::<Vec<_>>(),
        &expected,
        &[1000],
        &[Cause::Clamped],
    );
    assert_eq!(
        causes(&compare(&[0.0f32; 4], &[1e-40f32, 2e-40, 3e-41, 4e-42], Tolerance::exact())),
        [Cause::Underflow]
    );
}

#[test]
fn the_right_values_in_another_order() {
    let input = random::uniform(11, 4096, -1.0..1.0);
    let [natural, sequency] =
        [Order::Natural, Order::Sequency].map(|order| Hadamard::new(4096).with_order(order).apply(&input).unwrap());
    assert_causes(&natural, &sequency, &[4096], &[Cause::Reordered]);

    // A kernel's own rounding errors come on top.
    let rounded: Vec<f64> = natural.iter().zip(data(12, 4096)).map(|(value, noise)| value + noise * 5e-8).collect();
    assert_eq!(causes(&compare(&rounded, &sequency, Tolerance::butterfly::<f32>(4096))), [Cause::Reordered]);

    let wide: Vec<u64> = (0..50).map(|offset| u64::MAX - offset).collect();
    let mut swapped = wide.clone();
    swapped.swap(3, 40);
    assert_eq!(causes(&compare(&swapped, &wide, Tolerance::exact())), [Cause::Reordered]);
}

#[test]
fn a_tolerance_too_tight_for_a_right_result_masks_no_cause() {
    let input = random::uniform(1, 1024, 0.0f32..255.0);
    let expected = Hadamard::new(1024).apply(&input).unwrap();
    let right = crate::tolerances::butterflies(input, 1024);
    let scaled: Vec<f32> = right.iter().map(|value| value / 32.0).collect();
    let reversed: Vec<f32> = right.iter().rev().copied().collect();
    let shifted = [&[0.0], &right[..1023]].concat();
    let unfinished = [&right[..1000], &guard::poisoned(24)].concat();
    for tolerance in [Tolerance::relative(1e-5), Tolerance::CLASSIC_ABSOLUTE, Tolerance::exact()] {
        let names = |actual: &[f32]| {
            causes(&compare(actual, &expected, tolerance)).iter().map(Cause::name).collect::<Vec<_>>().join(" ")
        };
        let found = [&right, &scaled, &reversed, &shifted, &unfinished].map(|actual| names(actual));
        assert_eq!(found, ["", "scale", "reordered", "shift", "unwritten tail"], "{tolerance}");
    }
}

#[test]
fn noise_gets_no_hint() {
    let mut failures = 0;
    for seed in 0..60 {
        let (rows, columns) = [(3, 5), (1, 100), (20, 35), (64, 64)][seed as usize % 4];
        let len = rows * columns;
        let ramp: Vec<f64> = (0..len).map(|index| index as f64).collect();
        let expected = if seed % 3 == 0 { ramp } else { data(seed, len) };
        let (noise, chance) = (data(seed + 100, len), random::uniform(seed + 200, len, 0.0..1.0));
        let noisy = |size: f64, share: f64| -> Vec<f64> {
            (0..len).map(|at| expected[at] + if chance[at] < share { size * noise[at] } else { 0.0 }).collect()
        };
        for actual in [noisy(1e-6, 1.0), noisy(1e-3, 1.0), noisy(1.0, 0.9), noisy(1.0, 0.02), noise.clone()] {
            for comparison in variants(&actual, &expected, &[rows, columns]) {
                failures += usize::from(!comparison.passed());
                assert_eq!(comparison.hints(), [], "seed {seed}: {comparison}");
            }
        }
    }
    assert!(failures > 1000);
}

#[test]
fn look_alikes_get_no_hint() {
    for seed in 0..8 {
        // Once sorted, these agree to within the tolerance.
        let [one, other] = [seed, seed + 50].map(|seed| random::uniform(seed, 50_000, 1.0..2.0));
        assert_eq!(causes(&compare(&convert::<_, bf16>(&one), &other, Tolerance::default())), []);
        let jittered: Vec<f64> = one.iter().zip(&other).map(|(value, noise)| value + (noise - 1.5) * 0.01).collect();
        assert_eq!(causes(&compare(&jittered, &one, Tolerance::CLASSIC_ABSOLUTE)), []);
    }
    for (seed, values) in (0..100).zip([2, 255].into_iter().cycle()) {
        let [one, other] = [seed, seed + 500].map(|seed| random::uniform(seed, 200, 0..values as u8));
        assert_eq!(causes(&compare(&one, &other, Tolerance::exact())), [], "seed {seed}");
    }
    // An error that builds up crosses the tolerance near the end, but that is no tail.
    let expected = data(1, 1000);
    let drifting: Vec<f64> = expected.iter().enumerate().map(|(index, value)| value + index as f64 * 1.1e-6).collect();
    assert_eq!(causes(&compare(&drifting, &expected, Tolerance::CLASSIC_ABSOLUTE)), []);
}

/// Noise of several kinds and sizes, on data of several kinds and shapes.
#[test]
fn no_kind_of_noise_gets_a_hint() {
    let mut hinted = Vec::new();
    for seed in 0..840 {
        let sizes: &[usize] =
            [&[40][..], &[3000], &[12, 9], &[48, 50], &[3, 16, 32], &[200, 3], &[24]][seed as usize % 7];
        let len = sizes.iter().product();
        let (base, noise, chance) =
            (data(seed, len), data(seed + 1000, len), random::uniform(seed + 2000, len, 0.0..1.0));
        let expected: Vec<f64> = match seed / 7 % 6 {
            0 => base,
            1 => base.iter().map(|value| value.abs()).collect(),
            2 => base.iter().map(|value| (value / 15.0).exp()).collect(),
            3 => (0..len).map(|at| (at as f64 / 40.0).sin()).collect(),
            4 => base.iter().map(|value| value.max(0.0)).collect(),
            _ => base.iter().map(|value| value.round()).collect(),
        };
        let size = [1e-6, 1e-4, 1e-2, 1.0][seed as usize / 42 % 4];
        let noisy = |at: usize| match seed / 168 {
            0 => expected[at] + size * noise[at],
            1 => expected[at] * (1.0 + size * noise[at] / 200.0),
            2 if chance[at] < 0.05 => expected[at] + size * noise[at],
            3 if chance[at] < 0.5 => expected[at] + size * noise[at],
            4 if chance[at] < 0.2 => noise[at],
            _ => expected[at],
        };
        for comparison in variants(&(0..len).map(noisy).collect::<Vec<_>>(), &expected, sizes) {
            hinted.extend(comparison.hints().iter().map(|hint| format!("seed {seed}: {hint}")));
        }
    }
    assert!(hinted.is_empty(), "{hinted:#?}");
}
