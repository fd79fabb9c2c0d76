//! An accumulator starts at the wrong value, or is reset.

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Linear, Setting};

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let linear = Linear::new(setting, 200, 1.0);
    vec![
        // tile-ai/tilelang, issue 2627
        setting
            .product("the sum is cleared inside its loop", linear.over(184..200), linear.run())
            .leads(&["low-rank: only 16 terms"]),
    ]
}
