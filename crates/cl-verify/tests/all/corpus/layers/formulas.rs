//! A step of the formula is missing, extra, or another function.

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Attention, Norm, Setting, mean, mean_square};
use crate::corpus::kernels::map;

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let full = |keys| Attention::new(keys, |_, _, _| true);
    vec![
        // tracel-ai/burn, issue 2185
        setting
            .norm(
                "epsilon is outside the root",
                Norm::layer(setting, 0.0, 0.01),
                &|row| (mean(row), 1.0 / (mean_square(row, mean(row)).sqrt() + 1e-5)),
                Norm::by_deviation,
            )
            .leads(&["factors: each row", "low-rank: divisor", "scale", "affine"]),
        // mosaicml/llm-foundry, issue 371
        setting
            .norm(
                "divided by the reciprocal root",
                Norm::rms(setting, 0.0, 1.0),
                &|row| (0.0, 1.0 / Norm::by_rms(row).1),
                Norm::by_rms,
            )
            .leads(&["factors: each row"]),
        // huggingface/pytorch-image-models, issue 2380
        setting
            .norm(
                "the variance stands for the mean square",
                Norm::rms(setting, 0.3, 1.0),
                &|row| (0.0, Norm::by_deviation(row).1),
                Norm::by_rms,
            )
            .leads(&["factors: each row"])
            .also(&["rows"]),
        // jundot/omlx, pull request 2159
        {
            let exponents = setting.uniform(5, 384, 112..118);
            setting
                .unpacked(
                    "exponents are used as scales",
                    setting.scaled_fp8(&|r, c| exponents[r * 4 + c / 32].into()),
                    setting.scaled_fp8(&|r, c| 2f64.powi(exponents[r * 4 + c / 32] - 127)),
                )
                .leads(&["factors: block of 32"])
        },
        // vllm-project/vllm-metal, pull request 666
        setting.attention(
            "the scores are not capped",
            Attention { scale: 2.0, ..full(64) },
            Attention { scale: 2.0, adjust: |_, _, _, score| 50.0 * (score / 50.0).tanh(), ..full(64) },
        ),
        // brainpy/BrainPy, issue 765
        {
            let input = setting.normal(1, 64 * 96, 0.0, 1.0);
            let over = |len: usize| {
                input
                    .chunks(len)
                    .flat_map(|group| map(group, |x| (x - mean(group)) / mean_square(group, mean(group)).sqrt()))
                    .collect::<Vec<_>>()
            };
            setting
                .bug("a group's statistics span all groups", &over(96), &over(24), &Norm::SIZES)
                .leads(&["factors: block of 24"])
        },
        // flagos-ai/FlagGems, issue 4885
        {
            let variances = setting.uniform(1, 96, 0.5..2.0);
            setting
                .bug(
                    "epsilon is added to the running variance, not taken off",
                    &map(&variances, |v| 0.9 + 0.1 * (v + 2.0)),
                    &map(&variances, |v| 0.9 + 0.1 * v),
                    &[96],
                )
                .leads(&["offset: plus 0.2"])
        },
        // linkedin/Liger-Kernel, issue 74
        {
            let norm = Norm::rms(setting, 0.0, 1.0);
            let faulty = Norm { weight: map(&norm.weight, |weight| weight - 1.0), ..Norm::rms(setting, 0.0, 1.0) };
            setting
                .bug(
                    "1 is not added to the weight",
                    &faulty.run(|x| x, Norm::by_rms),
                    &norm.run(|x| x, Norm::by_rms),
                    &Norm::SIZES,
                )
                .leads(&["factors: each column"])
        },
    ]
}
