//! Round trips, energy and repeatability, on the default kernels.

use cl_fwht::{Buffer, Order, Plan, Scale, Spec, transform};
use cl_verify::{Tolerance, assert_close, random};
use proptest::prelude::*;
use proptest::sample::select;

use crate::layouts::{cases, seeded};
use crate::queue;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_inverse_undoes_the_transform_and_energy_scales(
        case in cases(&[1, 1, 28, 36]),
        scale in select([Scale::None, Scale::Orthonormal, Scale::Length, Scale::By(-0.3)].to_vec()),
    ) {
        let (length, columns) = (case.length, case.columns.unwrap_or(1));
        let spec = Spec::new(length).with_batch(case.batch).with_columns(columns).with_order(case.order);
        let spec = spec.with_scale(scale).with_signs(&random::signs(1, length));
        let input = random::uniform(2, case.batch * length * columns, -1.0f32..1.0);
        let output = transform(&queue(), &input, &spec).unwrap();

        let energy = |values: &[f32]| values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>();
        let gain = match scale {
            Scale::None => length as f64,
            Scale::Length => 1.0 / length as f64,
            Scale::By(factor) => factor * factor * length as f64,
            _ => 1.0,
        };
        prop_assert!((energy(&output) / energy(&input) / gain - 1.0).abs() < 1e-6);
        let restored = transform(&queue(), &output, &spec.with_inverse(true)).unwrap();
        assert_close(&restored, &input, Tolerance::relative_l2(1e-6));
    }
}

#[test]
fn threads_share_a_plan_and_its_scratch_memory() {
    let (queue, length) = (queue(), 1 << 18);
    let plan = Plan::<f32>::new(&queue, &Spec::new(length).with_order(Order::Sequency)).unwrap();
    let run = |seed| {
        let mut data = Buffer::from_slice(&queue, &random::uniform(seed, length, -1.0f32..1.0)).unwrap();
        plan.enqueue_in_place(&mut data).unwrap();
        data.to_vec().unwrap()
    };
    std::thread::scope(|scope| {
        for (seed, alone) in (0..4).map(|seed| (seed, run(seed))).collect::<Vec<_>>() {
            scope.spawn(move || (0..10).for_each(|_| assert_close(&run(seed), &alone, Tolerance::bitwise())));
        }
    });
}
