//! The kernels that are compiled for one factor. Each case is a new program, so each tries several things at once.

use cl_fwht::{Factor, Plan, Scalar, Spec, bf16, f16};
use cl_verify::reference::Hadamard;
use cl_verify::{Tolerance, assert_close, convert, random};

use crate::case::{Case, columns, rows};
use crate::queue;

/// The tensor kernel where the device has it, and its twin.
fn stack_variants<T: Scalar>(spec: &Spec) -> Vec<&'static str> {
    let mut variants = Plan::<T>::variants(&queue(), spec);
    variants.retain(|name| ["tensor", "tables"].contains(name));
    assert!(variants.contains(&"tables"), "{spec:?}");
    variants
}

/// Checks `case` with whole vectors, and then misaligned and in place, which takes other paths in the same programs.
fn check<T: Scalar + cl_verify::Scalar>(case: Case) {
    let variants = stack_variants::<T>(&case.spec());
    case.check_variants::<T>(&queue(), &variants);
    Case { gaps: [1, 3], offsets: [3, 1], ..case.clone() }.check_variants::<T>(&queue(), &variants);
    if case.columns.is_none() {
        Case { in_place: true, gaps: [8, 8], ..case }.check_variants::<T>(&queue(), &variants);
    }
}

#[test]
fn whole_rows() {
    check::<bf16>(Case { signs: true, padding: 72, ..rows(5, 4864) });
    check::<f16>(Case { signs: true, inverse: true, ..rows(2, 25600) });
    check::<f32>(Case { signs: true, padding: 5, ..rows(35, 1000) });
}

/// The tensor kernel's factor takes over two stages of these rows.
#[test]
fn a_small_factor_in_a_long_row() {
    let case = Case { inverse: true, ..rows(2, 12 << 10) };
    case.check_variants::<bf16>(&queue(), &stack_variants::<bf16>(&case.spec()));
}

#[test]
fn the_factor_in_a_pass_of_its_own() {
    check::<bf16>(Case { signs: true, padding: 3, ..columns(2, 136, 40) });
}

#[test]
fn two_groups_share_a_row() {
    let case = Case { signs: true, padding: 100, ..rows(3, 13824) };
    for case in [Case { offsets: [1, 2], ..case.clone() }, Case { in_place: true, ..case.clone() }, case] {
        case.check_variants::<f32>(&queue(), &["folded-tables"]);
    }
}

#[test]
fn tables_of_integers_and_doubles() {
    let case = Case { signs: true, ..rows(3, 68 * 16) };
    case.check_variants::<i32>(&queue(), &["tables", "block"]);
    case.check_variants::<f64>(&queue(), &["tables", "block"]);
}

#[test]
fn rows_that_are_little_more_than_a_factor() {
    let case = Case { signs: true, inverse: true, ..rows(300, 40) };
    case.check_variants::<f16>(&queue(), &["short"]);
    Case { gaps: [1, 3], offsets: [3, 1], padding: 4, ..case }.check_variants::<f16>(&queue(), &["short"]);
}

#[test]
fn an_own_factor_of_the_largest_order() {
    let order = Factor::MAX_ORDER;
    let (row_signs, shuffled) = (random::signs::<i8>(1, order), |row: usize| row * 37 % order);
    let entry = |row: usize, column: usize| if (shuffled(row) & column).count_ones() % 2 == 1 { -1 } else { 1 };
    let entries: Vec<i8> = (0..order * order).map(|at| row_signs[at / order] * entry(at / order, at % order)).collect();
    let case = Case { factor: Some(Factor::new(order, &entries).unwrap()), ..rows(3, order * 8) };
    let variants = [stack_variants::<f32>(&case.spec()), vec!["block", "plain"]].concat();
    case.check_variants::<f32>(&queue(), &variants);
    Case { inverse: true, ..case }.check_variants::<f32>(&queue(), &variants);
}

/// Runs one row of 11008 on the kernels for large factors, and gives each output with the exact one.
fn outputs<T: Scalar + cl_verify::Scalar>(input: &[T]) -> impl Iterator<Item = (Vec<T>, Vec<f64>)> {
    let (spec, factor) = (Spec::new(input.len()), Factor::for_length(input.len()).unwrap());
    let expected = Hadamard::new(input.len()).with_factor(factor.entries()).apply(input).unwrap();
    stack_variants::<T>(&spec).into_iter().chain(["block"]).map(move |variant| {
        let mut actual = input.to_vec();
        Plan::with_variant(&queue(), &spec, variant).unwrap().run_in_place(&mut actual).unwrap();
        (actual, expected.clone())
    })
}

#[test]
fn f32_keeps_its_accuracy_at_every_magnitude() {
    for range in [0.0f32..255.0, -1e-33..1e-33, -1e34..1e34] {
        for (actual, expected) in outputs(&random::uniform(1, 11008, range)) {
            assert_close(&actual, &expected, Tolerance::relative_l2(1e-6));
        }
    }
    // Every bit arrives, even of a value whose lower terms are too small for a bf16, or that rounds to an infinite one.
    for value in [f32::from_bits(0x01ab_cdef), f32::MAX] {
        let mut input = vec![0.0; 11008];
        input[5000] = value;
        for (actual, expected) in outputs(&input) {
            assert_close(&actual, &expected, Tolerance::exact());
        }
    }
}

#[test]
fn infinities_and_nan_spread_as_in_plain_sums() {
    fn check<T: Scalar + cl_verify::Scalar>(specials: &[T]) {
        let mut input: Vec<T> = convert(&random::uniform(2, 11008, -3..4));
        for (number, &special) in specials.iter().enumerate() {
            input[11007 - 4001 * number] = special;
        }
        for (actual, expected) in outputs(&input) {
            assert_close(&actual, &expected, Tolerance::exact().with_nan_equal());
        }
    }
    // The last NaN has its payload in its low bits alone, so that its leading term is an infinity.
    let infinity = f32::INFINITY;
    for specials in [&[infinity][..], &[infinity, -infinity], &[f32::NAN], &[f32::from_bits(0x7f80_0001)]] {
        check(specials);
        check(&specials.iter().map(|&special| bf16::from_f32(special)).collect::<Vec<_>>());
    }
}
