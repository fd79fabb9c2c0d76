use std::ops::Range;

use cl_verify::{Scalar, bf16, convert, f16, random};

/// Changing any of these breaks the promise that a seed gives the same values in every release.
#[test]
fn the_values_are_pinned() {
    assert_eq!(random::bits::<u64>(42, 2), [5745406364259058299, 14696793783180127503]);
    assert_eq!(random::bits::<u128>(42, 1), [105984040800948925098673205068873788687]);
    assert_eq!(random::bits::<u16>(42, 3 << 20)[(3 << 20) - 1], 33745);
    assert_eq!(random::uniform(42, 4, -100i32..100), [-38, 59, 80, 2]);
    assert_eq!(random::uniform(42, 4, 0.0f32..123.0), [38.30947, 97.99592, 111.262535, 62.742195]);
    assert_eq!(random::uniform(42, 2, -1.0f64..1.0), [-0.3770817938058286, 0.5934295748295348]);
    assert_eq!(random::uniform(42, 2, f16::ZERO..f16::ONE), [13564, 14944].map(f16::from_bits));
    assert_eq!(random::signs::<i8>(42, 6), [1, 1, 1, 1, 1, 1]);
}

#[test]
fn threads_do_not_change_the_values() {
    let (short, long) = (random::bits::<u32>(5, 1 << 20), random::bits::<u32>(5, 5 << 20));
    assert!(short == long[..1 << 20]);
    let mut chunk_starts: Vec<_> = long.iter().step_by(1 << 16).collect();
    chunk_starts.sort_unstable();
    chunk_starts.dedup();
    assert_eq!(chunk_starts.len(), 80);
}

#[test]
fn uniform_values_fill_their_range_evenly() {
    fn check<T: Scalar>(range: Range<T>) {
        let values = random::uniform(1, 8000, range.clone());
        assert!(values.iter().all(|value| range.contains(value)), "{range:?}");
        let middle = range.start.as_f64() / 2.0 + range.end.as_f64() / 2.0;
        let below = values.iter().filter(|value| value.as_f64() < middle).count();
        assert!((3800..4200).contains(&below), "{below} of 8000 in the lower half of {range:?}");
    }
    check(0u8..2);
    check(-128i8..126);
    check(1000u16..3000);
    check(i32::MIN..i32::MAX);
    check(0..u64::MAX / 3 * 2);
    check(i64::MIN..i64::MAX);
    check(i128::MIN..i128::MAX / 3);
    check(f16::NEG_ONE..f16::ONE);
    check(bf16::ZERO..bf16::from_f32(255.0));
    check(0.0f32..123.0);
    check(f64::MIN..f64::MAX);
}

#[test]
fn odd_ranges_have_a_defined_result() {
    assert_eq!(random::uniform(1, 50, 1.0f32..1.0f32.next_up()), [1.0; 50]);
    assert_eq!(random::uniform(1, 2, Range { start: 7, end: 3 }), [7, 7]);
    assert!(random::uniform(1, 50, f32::NEG_INFINITY..f32::INFINITY).iter().all(|value| value.is_finite()));
    assert_eq!(random::uniform(1, 1, f64::MAX..f64::INFINITY), [f64::MAX]);
}

#[test]
fn every_bit_and_both_signs_occur() {
    let values = random::bits::<u128>(1, 64);
    assert_eq!(values.iter().fold((0, !0), |(any, all), bits| (any | bits, all & bits)), (u128::MAX, 0));
    let signs: Vec<f64> = convert(&random::signs::<f16>(1, 1000));
    assert!(signs.iter().all(|sign| sign.abs() == 1.0) && signs.iter().sum::<f64>().abs() < 120.0);
}
