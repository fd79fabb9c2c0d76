//! A step of the formula is missing, extra, or another function.

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Norm, Setting, mean, mean_square};

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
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
    ]
}
