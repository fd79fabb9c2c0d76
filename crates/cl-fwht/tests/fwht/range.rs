//! With a scale under 1, values at both ends of a type's range.

use cl_fwht::{Factor, Plan, Queue, Scalar, Scale, Spec, bf16, transform_on_host};
use cl_verify::reference::{self, Hadamard};
use cl_verify::{Tolerance, assert_close, convert, random};

use crate::queue;

/// The exponents of a type's smallest normal number, and of its largest power of two.
const F32_EXPONENTS: [i32; 2] = [-126, 127];
const F64_EXPONENTS: [i32; 2] = [-1022, 1023];

/// Multiplying the input by a power of two must multiply the output by it, wherever both fit.
fn check<T: Scalar + cl_verify::Scalar>(queue: &Queue, length: usize, variants: &[&str], [least, most]: [i32; 2]) {
    let factor = Factor::for_length(length).unwrap();
    let reference = Hadamard::new(length).with_factor(factor.entries()).with_scale(reference::Scale::Orthonormal);
    let times = |values: &[f64], exponent| values.iter().map(|value| value * 2f64.powi(exponent)).collect::<Vec<_>>();
    let signs = convert::<i8, f64>(&random::signs(1, length));
    let noise: Vec<f64> = convert(&convert::<f64, T>(&random::uniform(2, length, 1.0..1.5)));
    let noise: Vec<f64> = noise.iter().zip(signs).map(|(size, sign)| size * sign).collect();
    // Only its end is huge, so a kernel that goes along the row has made sums before it finds that out.
    let late = [times(&noise[..length - 4], -20), noise[length - 4..].to_vec()].concat();

    for variant in variants {
        let plan = Plan::<T>::with_variant(queue, &Spec::new(length).with_scale(Scale::Orthonormal), variant).unwrap();
        // The exponent is undone before the comparison, whose own sums would leave the range.
        let run = |input: &[f64], exponent: i32| {
            let mut output = vec![T::default(); length];
            plan.run(&convert(&times(input, exponent)), &mut output).unwrap();
            convert::<f64, T>(&times(&convert(&output), -exponent))
        };
        let usual = run(&noise, 0);
        assert_close(&usual, &reference.apply(&noise).unwrap(), Tolerance::butterfly::<T>(length));
        assert!(run(&noise, most - 2) == usual, "{variant} on {length} huge values");
        assert!(run(&late, most) == run(&late, 0), "{variant} on {length} values, the last of them huge");
        if queue.device().info().subnormals {
            let bound = if T::NAME == "bf16" { 4e-3 } else { 1e-6 };
            assert_close(&run(&noise, least), &convert::<T, f64>(&usual), Tolerance::relative_l2(bound));
        }
    }
}

#[test]
fn powers_of_two() {
    check::<f32>(&queue(), 8192, &["block", "tile", "spread"], F32_EXPONENTS);
    check::<bf16>(&queue(), 8192, &["block"], F32_EXPONENTS);
    check::<f64>(&queue(), 4096, &["tile"], F64_EXPONENTS);
    check::<f32>(&queue().with_limits(|limits| limits.max_work_group_size = 32), 4096, &["folded"], F32_EXPONENTS);
}

#[test]
fn factors() {
    check::<f32>(&queue(), 48, &["short", "fused", "plain"], F32_EXPONENTS);
    check::<f32>(&queue(), 13824, &["tensor", "folded-tables"], F32_EXPONENTS);
    check::<bf16>(&queue(), 1088, &["tensor"], F32_EXPONENTS);
}

#[test]
fn several_passes() {
    check::<f32>(&queue(), 1088, &["block", "plain"], F32_EXPONENTS);
    check::<f32>(&queue(), 1 << 18, &["block"], F32_EXPONENTS);
}

/// The sum is the length times the largest number.
#[test]
fn the_mean_of_the_largest_numbers() {
    for (length, variant) in [(8192, "tile"), (1 << 17, "block"), (1 << 18, "block"), (64, "block"), (64, "plain")] {
        let plan = Plan::with_variant(&queue(), &Spec::new(length).with_scale(Scale::Length), variant).unwrap();
        let mut data = vec![f32::MAX; length];
        plan.run_in_place(&mut data).unwrap();
        assert!(data[0] == f32::MAX && data[1..].iter().all(|&value| value == 0.0), "{variant} on {length}");
    }
}

/// Every result is near the largest number, and on the way to some of them, the factor's sums go beyond it.
#[test]
fn partial_sums_of_a_factor() {
    let spec = Spec::new(1088).with_scale(Scale::By(0.99));
    let expected: Vec<f64> = random::signs::<f64>(3, 1088).iter().map(|sign| sign * 3.3e38).collect();
    let input: Vec<f32> = convert(&transform_on_host(&expected, &spec.clone().with_inverse(true)).unwrap());
    for variant in ["block", "plain", "tables"] {
        let mut actual = input.clone();
        Plan::with_variant(&queue(), &spec, variant).unwrap().run_in_place(&mut actual).unwrap();
        assert_close(&actual, &expected, Tolerance::relative_l2(1e-6));
    }
}

/// A CPU stores a large batch's last tile during the work on the next, though only one of them may have been shrunk.
#[test]
fn huge_rows_among_usual_ones() {
    for length in [64, 4096] {
        let batch = (1 << 22) / length;
        let size_of_row = |row: usize| if row % 5 == 2 { 2f32.powi(127) } else { row as f32 };
        let input: Vec<f32> = (0..batch * length).map(|at| size_of_row(at / length)).collect();
        let spec = Spec::new(length).with_batch(batch).with_scale(Scale::Length);
        for (row, values) in cl_fwht::transform(&queue(), &input, &spec).unwrap().chunks(length).enumerate() {
            assert!(
                values[0] == size_of_row(row) && values[1..].iter().all(|&value| value == 0.0),
                "row {row} of length {length}"
            );
        }
    }
}
