//! A wrong scale, divisor, bias or zero point.

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Attention, Linear, Norm, Packed, Rotary, Setting, mean, mean_square};
use crate::corpus::kernels::map;

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let full = |keys| Attention::new(keys, |_, _, _| true);
    let halves = Rotary::HALVES;
    let packed = Packed::new(setting);
    let right = Linear::new(setting, 200, 1.0).run();
    vec![
        // InternLM/xtuner, pull request 873
        setting.attention(
            "the softmax's own scale is not passed on",
            full(64),
            Attention { scale: 1.59 * full(64).scale, ..full(64) },
        ),
        // pytorch/pytorch, issue 189581
        setting
            .norm(
                "epsilon is that of bf16",
                Norm::rms(setting, 0.0, 0.058),
                &|row| (0.0, (mean_square(row, 0.0) + 0.0078).sqrt().recip()),
                Norm::by_rms,
            )
            .leads(&["factors: each row"]),
        // vllm-project/vllm, pull request 48351
        setting
            .rotary("the attention factor is ignored", Rotary { gain: 1.415_888_3, ..halves }, halves)
            .leads(&["scale: 1.41"]),
        // mit-han-lab/llm-awq, pull request 321
        {
            let by = |weights| Linear { weights, ..Linear::new(setting, 128, 1.0) }.run();
            setting
                .product(
                    "8 is subtracted from unsigned weights",
                    by(packed.unpack(|code, scale, zero| (code - zero - 8.0) * scale)),
                    by(packed.right()),
                )
                .also(&["low-rank: rank 4"])
        },
        // wuwangzhang1216/abliterix, pull request 93
        setting
            .unpacked(
                "the tiles' scales are dropped",
                setting.scaled_fp8(&|_, _| 1.0),
                setting.scaled_fp8(&|r, c| packed.scales[r / 32 * 4 + c / 32] / 40.0),
            )
            .leads(&["factors: tile of 32 x 32"]),
        // NVIDIA/cutlass, pull request 424
        setting
            .product(
                "alpha is applied by both halves of a split sum",
                map(&right, |x| 0.8 * 0.8 * x),
                map(&right, |x| 0.8 * x),
            )
            .leads(&["scale: 0.8"]),
        // sgl-project/sglang, pull request 24198
        setting
            .attention(
                "the cached keys and values keep their scales",
                Attention {
                    adjust: |_, _, key, score| if key < 8 { 2.0 * score } else { score },
                    value_scale: |_, key| if key < 8 { 2.0 } else { 1.0 },
                    ..full(64)
                },
                full(64),
            )
            .also(&["low-rank: attention, 8 terms"]),
        // sgl-project/sgl-kernel-xpu, pull request 252
        setting
            .attention(
                "one head's scale of values serves all",
                Attention { value_scale: |_, _| 0.5, ..full(64) },
                Attention { value_scale: |head, _| [0.5, 0.53, 0.41, 0.62][head], ..full(64) },
            )
            .leads(&["factors: axis 0"])
            .also(&["tail: axis 0", "block: axis 0"]),
        // pytorch/pytorch, issue 22617
        setting
            .norm(
                "the variance is divided by n - 1",
                Norm::rms(setting, 0.0, 1.0),
                &|row| (mean(row), (mean_square(row, mean(row)) * 96.0 / 95.0 + 1e-5).sqrt().recip()),
                Norm::by_deviation,
            )
            .leads(&["scale: 0.99"])
            .below_bf16(),
        // kakaobrain/trident, pull request 125
        {
            let variances = setting.uniform(1, 96, 1.0..9.0);
            setting
                .bug(
                    "the running variance lacks its correction",
                    &map(&variances, |v| 0.9 + 0.1 * v),
                    &map(&variances, |v| 0.9 + 0.1 * v * 8.0 / 7.0),
                    &[96],
                )
                .leads(&["affine: times 0.8", "affine: times 0.9"])
                .also(&["bias: too small"])
        },
        // NVIDIA/TensorRT-LLM, pull request 16379
        setting
            .rotary(
                "the attention factor goes through its formula twice",
                Rotary { gain: 1.4159 * 1.122, ..halves },
                Rotary { gain: 1.4159, ..halves },
            )
            .leads(&["scale: 1.12"]),
        // turboderp-org/exllamav3, issue 259
        setting
            .rotary("the attention factor collapses to 1", halves, Rotary { gain: 1.0 + 0.1 * 16f64.ln(), ..halves })
            .leads(&["scale: 0.78"]),
        // vllm-project/vllm, pull request 43557
        {
            let weights = setting.normal(4, 96 * 128, 0.0, 1.0);
            let through_fp4 = |exponent: fn(f64) -> f64| {
                let block = |block: &[f64]| {
                    let scale = exponent(block.iter().fold(0.0, |most, x| x.abs().max(most))).exp2();
                    let nearest = |x: f64| {
                        [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0f64]
                            .into_iter()
                            .min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs()))
                            .unwrap()
                    };
                    map(block, |x| scale * nearest(x.abs() / scale).copysign(x))
                };
                weights.chunks(32).flat_map(block).collect()
            };
            setting.unpacked(
                "a block's exponent is one too small",
                through_fp4(|most| (most / 6.0).log2().floor()),
                through_fp4(|most| most.log2().floor() - 2.0),
            )
        },
    ]
}
