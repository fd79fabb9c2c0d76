//! What the public tests cannot reach on a processor without AVX-512.

use cl_verify::random;

use super::kernels::WIDE;
use crate::{HostPlan, Scalar, Scale, Spec};

fn assert_same_with_wide_vectors<T: Scalar>(spec: &Spec, convert: fn(f32) -> T) {
    let mut plan = HostPlan::<T>::new(spec).unwrap();
    let input: Vec<T> = random::uniform(1, plan.input_len(), -1.0f32..1.0).into_iter().map(convert).collect();
    let [mut usual, mut wide] = [input.clone(), input];
    plan.run_in_place(&mut usual).unwrap();
    plan.variant = &WIDE;
    plan.run_in_place(&mut wide).unwrap();
    assert!(usual == wide, "{} {spec:?}", T::NAME);
}

#[test]
fn sixteen_lanes_give_the_same_bits() {
    for (order, most_stages) in [(1, 17), (12, 9), (28, 6), (344, 6)] {
        for length in (0..=most_stages).map(|stages| order << stages) {
            for (batch, columns) in [(1, 1), (19, 1), (3, 2), (2, 3), (1, 8), (2, 24), (1, 75)] {
                if batch * length * columns <= 1 << 18 {
                    let spec = Spec::new(length).with_batch(batch).with_columns(columns).with_scale(Scale::Orthonormal);
                    assert_same_with_wide_vectors(&spec, |value| value);
                    assert_same_with_wide_vectors(&spec, f64::from);
                }
            }
        }
    }
}
