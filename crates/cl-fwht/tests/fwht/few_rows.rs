//! The kernels that share each of a few rows among several work-groups.

use cl_fwht::{Factor, Plan, Scalar, Scale, Spec, bf16, f16};
use cl_verify::{convert, random};

use crate::case::{Case, rows};
use crate::queue;

/// One row is shared among more groups than each of these.
const MORE_ROWS: usize = 67;

/// `twin` must give the bits of `usual`, for a row alone and among others, on values whose sums round.
fn check_same_bits<T: Scalar + cl_verify::Scalar>(length: usize, usual: &str, twin: &str) {
    let spec = Spec::new(length).with_scale(Scale::Orthonormal).with_signs(&random::signs(1, length));
    let input: Vec<T> = convert(&random::uniform(2, MORE_ROWS * length, -1.0f64..1.0));
    let run = |variant, batch| {
        let mut output = vec![T::default(); batch * length];
        let plan = Plan::with_variant(&queue(), &spec.clone().with_batch(batch), variant).unwrap();
        plan.run(&input, &mut output).unwrap();
        output
    };
    let expected = run(usual, MORE_ROWS);
    for batch in [1, MORE_ROWS] {
        assert!(run(twin, batch) == expected[..batch * length], "{twin} on {batch} x {length}");
    }
}

#[test]
fn a_row_has_the_same_bits_in_any_batch() {
    check_same_bits::<f32>(8192, "tile", "spread");
    check_same_bits::<f32>(1536, "fused", "spread");
    check_same_bits::<f32>(76 * 16, "tensor", "spread-tensor");
}

#[test]
fn any_layout() {
    let awkward = |case| Case { signs: true, padding: 72, gaps: [1, 3], offsets: [3, 1], ..case };
    awkward(rows(3, 28 * 64)).check_variants::<f16>(&queue(), &["spread", "spread-tensor"]);
    Case { inverse: true, ..awkward(rows(1, 11008)) }.check_variants::<bf16>(&queue(), &["spread-tensor"]);
}

#[test]
fn an_own_factor() {
    let usual = Factor::for_length(20).unwrap();
    let entries: Vec<i8> = usual.entries().chunks(20).rev().flatten().map(|entry| -entry).collect();
    let case = Case { factor: Some(Factor::new(20, &entries).unwrap()), ..rows(5, 640) };
    case.check_variants::<i32>(&queue(), &["spread"]);
}
