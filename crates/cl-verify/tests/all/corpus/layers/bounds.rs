//! Padding, blocks and tails: a part of the data is treated wrongly.

use crate::corpus::Bug;
use crate::corpus::kernels::launch;
use crate::corpus::kernels::layers::{Linear, Norm, Setting, mean, mean_square, plus};

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let right = Linear::new(setting, 200, 1.0).run();
    let bias = setting.normal(8, 96, 0.0, 1.0);
    vec![
        // triton-lang/triton, issue 9838
        setting
            .norm(
                "padding counts in the variance",
                Norm::layer(setting, 0.5, 1.0),
                &|row| (mean(row), (mean_square(row, mean(row)) + mean(row).powi(2) / 3.0 + 1e-5).sqrt().recip()),
                Norm::by_deviation,
            )
            .leads(&["factors: each row", "low-rank: divisor"]),
        // facebookresearch/xformers, issue 785
        {
            let norm = Norm::layer(setting, 0.0, 1.0);
            let first_block = norm.run(|x| x, |row| Norm::by_deviation(&row[..64]));
            let actual = launch(Norm::SIZES, |r, c| if c < 64 { first_block[r * 96 + c] } else { 0.0 });
            setting
                .bug(
                    "only one block of columns is normalised",
                    &actual,
                    &norm.run(|x| x, Norm::by_deviation),
                    &Norm::SIZES,
                )
                .leads(&["mask: last 32 columns", "tail: 64", "tiles: 64", "columns: 64"])
        },
        // ROCm/tritonBLAS, pull request 67
        setting
            .product(
                "tiles that several units share get no bias",
                plus(&right, &|r, c| if r >= 32 && c >= 32 { 0.0 } else { bias[c] }),
                plus(&right, &|_, c| bias[c]),
            )
            .leads(&["offsets: each column"])
            .also(&["block: 32", "tiles: 32"]),
        // tenstorrent/tt-metal, pull request 42549
        setting
            .norm(
                "padding that is not zero enters the sums",
                Norm::layer(setting, 0.0, 1.0),
                &|row| {
                    let centre = mean(row) + 32.0 / 96.0;
                    (centre, (mean_square(row, 0.0) + 32.0 / 96.0 - centre * centre + 1e-5).sqrt().recip())
                },
                Norm::by_deviation,
            )
            .leads(&["low-rank: the divisor or the mean"]),
        // microsoft/ark, issue 199
        setting
            .product(
                "one part's padding overwrites the next part",
                launch([64, 96], |r, c| if (48..64).contains(&c) { 0.0 } else { right[r * 96 + c] }),
                right.clone(),
            )
            .leads(&["columns: 48 to 63"])
            .also(&["unwritten: 0.0"]),
    ]
}
