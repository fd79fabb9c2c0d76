//! Kernels with no fault but their rounding, in each type. The default tolerance must pass them all.

use cl_verify::Comparison;

use super::kernels::layers::{Attention, Linear, Norm, Packed, Rotary, Setting, mean, mean_square, single};
use super::kernels::{launch, map};

type Kernel = (&'static str, Comparison);

fn attention(setting: Setting) -> Vec<Kernel> {
    let round = setting.round;
    let judged = |name, kernel: Attention, right: &Attention| {
        (name, setting.compare(&kernel.run(setting), &right.run(setting), &Attention::SIZES))
    };
    let (full, causal) = (Attention::new(256, |_, _, _| true), Attention::new(48, |_, query, key| key <= query));
    let biased = Attention { value_mean: 2.0, ..full.clone() };
    let logits = setting.normal(1, 64 * 96, 0.0, 2.0);
    let softmax = |round: fn(f64) -> f64| {
        let row = |row: &[f64]| {
            let reciprocal = round(round(map(row, f64::exp).iter().sum()).recip());
            map(row, |logit| round(logit.exp()) * reciprocal)
        };
        logits.chunks(96).flat_map(row).collect::<Vec<_>>()
    };
    vec![
        judged("fused attention", full.fused(setting), &full),
        judged("causal attention", causal.fused(setting), &causal),
        judged("attention with stored scores", Attention { round_score: round, ..full.fused(setting) }, &full),
        judged("attention to values of one sign", biased.fused(setting), &biased),
        ("a softmax with a stored sum and reciprocal", setting.compare(&softmax(round), &softmax(|x| x), &[64, 96])),
    ]
}

fn norms(setting: Setting) -> Vec<Kernel> {
    let round = setting.round;
    let (rms, layer) = (Norm::rms(setting, 0.0, 1.0), Norm::layer(setting, 0.5, 1.0));
    let of_rms = |name, actual: Vec<f64>| (name, setting.compare(&actual, &rms.run(|x| x, Norm::by_rms), &Norm::SIZES));
    let of_layer =
        |name, actual: Vec<f64>| (name, setting.compare(&actual, &layer.run(|x| x, Norm::by_deviation), &Norm::SIZES));
    let in_f32 = |row: &[f64], power: i32| row.iter().fold(0.0, |sum, x| single(sum + single(x.powi(power)))) / 96.0;
    let step_by_step =
        |row: &[f64]| (0.0, round(round(round(mean(&map(row, |x| round(x * x)))) + 1e-5).sqrt().recip()));
    vec![
        of_rms("an RMS norm in f32", rms.run(single, |row| (0.0, single((in_f32(row, 2) + 1e-5).sqrt().recip())))),
        of_rms("an RMS norm that is stored before its weight", rms.run(round, Norm::by_rms)),
        of_rms("an RMS norm that stores every step", rms.run(round, step_by_step)),
        of_layer(
            "a layer norm in one pass",
            layer.run(single, |row| (in_f32(row, 1), (in_f32(row, 2) - in_f32(row, 1).powi(2) + 1e-5).sqrt().recip())),
        ),
        of_layer(
            "a layer norm with stored statistics",
            layer.run(round, |row| (round(mean(row)), round((mean_square(row, mean(row)) + 1e-5).sqrt().recip()))),
        ),
    ]
}

fn rotations(setting: Setting) -> Vec<Kernel> {
    let right = Rotary { positions: 256, ..Rotary::HALVES };
    let judged = |name, round_table, round_product| {
        (
            name,
            setting.compare(
                &Rotary { round_table, round_product, ..right }.run(setting),
                &right.run(setting),
                &right.sizes(),
            ),
        )
    };
    vec![
        judged("a rotation in f32", single, single),
        judged("a rotation with stored tables", setting.round, single),
        judged("a rotation that stores every step", setting.round, setting.round),
    ]
}

fn products(setting: Setting) -> Vec<Kernel> {
    let (round, packed) = (setting.round, Packed::new(setting));
    let unpacked = |name, actual: Vec<f64>| (name, setting.compare(&actual, &packed.right(), &Packed::SIZES));
    let judged =
        |name, actual: Vec<f64>, expected: Vec<f64>| (name, setting.compare(&actual, &expected, &Linear::SIZES));
    let by = |weights| Linear { weights, ..Linear::new(setting, 128, 1.0) }.run();
    let (long, split, layer) =
        (Linear::new(setting, 1024, 1.0), Linear::new(setting, 256, 1.0), Linear::new(setting, 256, 0.0625));
    let positive = |store: &dyn Fn(f64) -> f64| {
        let [activations, weights] =
            [(1, 64), (2, 96)].map(|(stream, rows)| map(&setting.uniform(stream, rows * 64, 0.0..1.0), store));
        map(&Linear { depth: 64, activations, weights }.run(), store)
    };
    let bias = setting.normal(8, 96, 0.0, 1.0);
    let with_bias =
        |round: fn(f64) -> f64| launch(Linear::SIZES, |r, c| round(layer.terms(r, c, 0..256).sum()) + bias[c]);
    let in_splits = |r, c| (0..4).map(|part| round(split.terms(r, c, part * 64..part * 64 + 64).sum())).sum();
    vec![
        unpacked("weights unpacked by a truncating store", map(&packed.right(), |weight| setting.truncate(weight))),
        unpacked(
            "weights unpacked with a stored offset",
            packed.unpack(|code, scale, zero| code * scale - round(zero * scale)),
        ),
        judged("a product of unpacked weights", by(map(&packed.right(), round)), by(packed.right())),
        judged(
            "a long sum in f32",
            launch(Linear::SIZES, |r, c| long.terms(r, c, 0..1024).fold(0.0, |sum, term| single(sum + term))),
            long.run(),
        ),
        judged("a split sum with stored parts", launch(Linear::SIZES, in_splits), split.run()),
        judged("truncated operands and result", positive(&|value| setting.truncate(value)), positive(&|value| value)),
        judged("a bias added to a stored product", with_bias(round), with_bias(|x| x)),
    ]
}

fn attention_variants(setting: Setting) -> Vec<Kernel> {
    let round = setting.round;
    let judged = |name, kernel: Attention, right: &Attention| {
        (name, setting.compare(&kernel.run(setting), &right.run(setting), &Attention::SIZES))
    };
    let fused = |name, right: Attention| judged(name, right.fused(setting), &right);
    let (full, causal) = (Attention::new(128, |_, _, _| true), Attention::new(48, |_, query, key| key <= query));
    let scores = setting.uniform(1, 64 * 96, -4.0..4.0);
    let softmax = |round: fn(f64) -> f64, finish: fn(f64) -> f64| {
        let row = |row: &[f64]| {
            let powers = map(row, |score| round(score).exp());
            map(&powers, |power| finish(power / powers.iter().sum::<f64>()))
        };
        scores.chunks(96).flat_map(row).collect::<Vec<_>>()
    };
    let of_stored_scores =
        |name, finish| (name, setting.compare(&softmax(round, finish), &softmax(|x| x, finish), &[64, 96]));
    vec![
        fused("attention in a window", Attention::new(48, |_, query, key| key <= query && query - key < 8)),
        fused("sharp attention", Attention { scale: 0.6, ..full.clone() }),
        fused("attention with a sink", Attention { padding: 5, ..causal.clone() }),
        fused(
            "attention with a distance bias",
            Attention {
                adjust: |head, q, k, score| score - 0.25f64.powi(head as i32 + 1) * (q - k) as f64,
                ..causal.clone()
            },
        ),
        fused(
            "attention with a scale for each head",
            Attention { value_scale: |head, _| [0.1, 1.0, 7.0, 40.0][head], ..full },
        ),
        judged(
            "causal attention with stored scores",
            Attention { round_score: round, ..causal.fused(setting) },
            &causal,
        ),
        of_stored_scores("a softmax of stored scores", |share| share),
        of_stored_scores("a log-softmax of stored scores", f64::ln),
    ]
}

fn fused_steps(setting: Setting) -> Vec<Kernel> {
    let round = setting.round;
    // Each kernel is given the rounding of its steps, and its reference none.
    let judged = |name, sizes: &[usize], kernel: &dyn Fn(fn(f64) -> f64) -> Vec<f64>| {
        (name, setting.compare(&kernel(round), &kernel(|x| x), sizes))
    };
    let (rms, residual) = (|| Norm::rms(setting, 0.0, 1.0), setting.normal(9, 64 * 96, 0.0, 3.0));
    let mut outliers = rms();
    outliers.input.iter_mut().step_by(96).for_each(|value| *value *= 64.0);
    let (linear, gate) = (Linear::new(setting, 256, 0.0625), Linear::new(setting, 200, 0.07).run());
    let (product, long) = (linear.run(), Linear::new(setting, 512, 1.0));
    let (by_token, by_channel) = (setting.uniform(5, 64, 0.5..4.0), setting.uniform(6, 96, 0.1..2.0));
    let rotary = Rotary { positions: 128, ..Rotary::HALVES };
    let in_f32 =
        launch(Linear::SIZES, |r, c| long.terms(r, c, 0..512).fold(0.0, |sum, term| single(sum + term)).max(0.0));
    let of_f32_angles = Rotary { angle: |position, _, frequency| single(position * single(frequency)), ..rotary };
    vec![
        judged("a norm that stores 1 plus its weight", &Norm::SIZES, &|round| {
            Norm { weight: map(&rms().weight, |weight| round(1.0 + 0.3 * weight)), ..rms() }.run(round, Norm::by_rms)
        }),
        judged("a norm with an outlying channel", &Norm::SIZES, &|round| {
            outliers.run(round, |row| (0.0, round(Norm::by_rms(row).1)))
        }),
        judged("a norm of a stored residual sum", &Norm::SIZES, &|round| {
            let input = rms().input.iter().zip(&residual).map(|(x, residual)| round(x + residual)).collect();
            Norm { input, ..Norm::layer(setting, 0.0, 1.0) }.run(single, Norm::by_deviation)
        }),
        judged("a layer norm of small values", &Norm::SIZES, &|round| {
            Norm::layer(setting, 0.01, 0.02).run(round, |row| (round(mean(row)), round(Norm::by_deviation(row).1)))
        }),
        judged("a rotation of large values", &rotary.sizes(), &|round| {
            Rotary { gain: 12.0, round_table: round, round_product: round, ..rotary }.run(setting)
        }),
        judged("a rotation of neighbours", &rotary.sizes(), &|round| {
            Rotary { apart: 1, gain: 1.2, round_table: round, ..rotary }.run(setting)
        }),
        (
            "a rotation by angles in f32",
            setting.compare(&of_f32_angles.run(setting), &rotary.run(setting), &rotary.sizes()),
        ),
        judged("a product with stored scales", &Linear::SIZES, &|round| {
            launch(Linear::SIZES, |r, c| product[r * 96 + c] * round(round(by_token[r]) * round(by_channel[c])))
        }),
        judged("fp8 weights with stored scales", &Packed::SIZES, &|round| {
            setting.scaled_fp8(&|r, c| round(by_channel[r / 32 * 4 + c / 32] / 400.0))
        }),
        judged("a gated activation that stores every step", &Linear::SIZES, &|round| {
            let swish = |x: f64| round(x / (1.0 + (-x).exp()));
            product.iter().zip(&gate).map(|(&value, &gate)| round(value) * swish(round(gate))).collect()
        }),
        judged("eight splits added atomically", &Linear::SIZES, &|round| {
            launch(Linear::SIZES, |r, c| {
                (0..8).fold(0.0, |sum, part| round(sum + round(linear.terms(r, c, part * 32..part * 32 + 32).sum())))
            })
        }),
        (
            "a ReLU of a long sum in f32",
            setting.compare(&in_f32, &map(&long.run(), |sum| sum.max(0.0)), &Linear::SIZES),
        ),
    ]
}

#[test]
fn honest_kernels_pass() {
    let mut failures = Vec::new();
    for setting in Setting::all(700) {
        let kernels = [attention, attention_variants, norms, rotations, products, fused_steps]
            .into_iter()
            .flat_map(|family| family(setting));
        let failed = kernels.filter(|(_, comparison)| !comparison.passed());
        failures.extend(failed.map(|(name, comparison)| format!("{name}, in {}: {comparison}", setting.name)));
    }
    assert!(failures.is_empty(), "{} fail:\n{}", failures.len(), failures.join("\n"));
}
