//! A wrong scale, divisor, bias or zero point.

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Attention, Linear, Norm, Packed, Rotary, Setting, mean_square};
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
    ]
}
