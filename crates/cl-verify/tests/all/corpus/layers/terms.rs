//! Sums that lack terms, or count some twice.

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Linear, Setting, plus};

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let linear = Linear::new(setting, 200, 1.0);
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
    ]
}
