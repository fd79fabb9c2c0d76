//! Sums that lack terms, or count some twice.

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Attention, Linear, Setting, plus};

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let full = |keys| Attention::new(keys, |_, _, _| true);
    let linear = Linear::new(setting, 200, 1.0);
    let right = Linear::new(setting, 200, 1.0).run();
    vec![
        // tile-ai/tilelang-ascend, issue 1341
        setting
            .product("the unaligned tail of the sum is lost", linear.over(0..192), linear.run())
            .leads(&["low-rank: 8 terms"]),
        // ml-explore/mlx, pull request 3854
        {
            let short = Linear::new(setting, 64, 1.0);
            let spilled = short.over(16..64);
            setting.product(
                "each split reads on into the next",
                plus(&short.run(), &|r, c| spilled[r * 96 + c]),
                short.run(),
            )
        },
        // ROCm/rocm-libraries, pull request 12229
        setting
            .attention(
                "the sink is counted twice",
                Attention { padding: 6, ..full(64) },
                Attention { padding: 3, ..full(64) },
            )
            .leads(&["factors: each row", "scale"]),
        // ROCm/composable_kernel, pull request 3387
        {
            let again = linear.over(184..200);
            setting
                .product(
                    "a split with no work repeats the last one's",
                    plus(&right, &|r, c| again[r * 96 + c]),
                    right.clone(),
                )
                .leads(&["low-rank: 16 terms"])
        },
    ]
}
