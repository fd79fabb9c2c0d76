//! Strides, offsets, columns, orders, signs and padding, alone and mixed.

use cl_fwht::Order;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::case::{Case, columns, rows};
use crate::queue;

const ORDERS: [Order; 3] = [Order::Natural, Order::Sequency, Order::Dyadic];

/// Cases of up to 2^17 elements, whose lengths are one of `orders` times a power of two.
pub(crate) fn cases(orders: &'static [usize]) -> impl Strategy<Value = Case> {
    let columns =
        select([None, None, None, Some(1), Some(2), Some(3), Some(4), Some(16), Some(37), Some(200)].to_vec());
    let gaps = || select([0, 0, 1, 4, 13].to_vec());
    let layout = (columns, [gaps(), gaps()], [gaps(), gaps()], select([0, 0, 0, 1, 4, 1000].to_vec()));
    (select(orders), 0..18u32, 1..40usize, layout, select(&ORDERS[..]), any::<[bool; 4]>()).prop_map(
        |(factor, bits, batch, (columns, gaps, offsets, padding), order, [signs, inverse, in_place, on_host])| {
            let most = (1 << 17) / columns.unwrap_or(1);
            let length = factor << (bits % ((most / factor).ilog2() + 1));
            let padding = if in_place && columns.is_some() { 0 } else { length.min(padding) };
            let order = if factor == 1 { order } else { Order::Natural };
            let shape = Case { columns, padding, gaps, offsets, ..rows(batch.min(most / length), length) };
            Case { order, signs, inverse, in_place, on_host, ..shape }
        },
    )
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 20, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_mix_of_features(case in cases(&[1, 1, 1, 12, 20])) {
        // These three take every shape as an argument, so the cases share a few programs.
        case.check_variants::<f32>(&queue(), &["block", "tile", "plain"]);
    }
}

#[test]
fn a_row_held_in_several_chunks() {
    let (queue, wide) = (queue(), rows(3, 1 << 15));
    let misaligned = Case { gaps: [1, 3], offsets: [1, 2], signs: true, ..wide.clone() };
    misaligned.check::<f32>(&queue);
    Case { inverse: true, ..misaligned }.check::<f32>(&queue);
    for order in [Order::Sequency, Order::Dyadic] {
        Case { order, padding: 5, in_place: true, signs: true, ..wide.clone() }.check::<f32>(&queue);
    }
    Case { gaps: [4, 8], ..columns(2, 4096, 20) }.check::<f32>(&queue);
}

#[test]
fn a_fused_factor() {
    for inverse in [false, true] {
        let case = Case { gaps: [1, 4], offsets: [0, 3], signs: true, inverse, ..rows(5, 3072) };
        case.check_variants::<f32>(&queue(), &["fused"]);
    }
    Case { padding: 72, ..rows(5, 3072) }.check_variants::<f32>(&queue(), &["fused"]);
}
