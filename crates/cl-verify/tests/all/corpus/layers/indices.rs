//! Values are read from the wrong place, or written to it.

use crate::corpus::Bug;
use crate::corpus::kernels::launch;
use crate::corpus::kernels::layers::{Attention, Linear, Packed, Setting, plus};

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let full = |keys| Attention::new(keys, |_, _, _| true);
    let packed = Packed::new(setting);
    let linear = Linear::new(setting, 200, 1.0);
    let right = Linear::new(setting, 200, 1.0).run();
    let bias = setting.normal(8, 96, 0.0, 1.0);
    vec![
        // ekzhang/jax-js, pull request 180
        setting
            .attention(
                "shared heads are tiled, not repeated",
                Attention { shared_head: |head| head % 2, ..full(64) },
                Attention { shared_head: |head| head / 2, ..full(64) },
            )
            .leads(&["block: 1 to 2 along axis 0"]),
        // 1bit-MONSTER/1bit-MONSTER, issue 153
        setting
            .unpacked(
                "the packed index lacks its group",
                Packed { codes: launch(Packed::SIZES, |r, c| packed.codes[r * 128 + c % 32]), ..Packed::new(setting) }
                    .right(),
                packed.right(),
            )
            .leads(&["tail: index 32", "columns: from 32 on", "repeated"]),
        // hw-native-sys/PTOAS, issue 30
        setting
            .product(
                "a split's width is taken for the row stride",
                Linear {
                    activations: launch([64, 200], |r, k| linear.activations[r * 40 + k]),
                    ..Linear::new(setting, 200, 1.0)
                }
                .run(),
                linear.run(),
            )
            .leads(&["tail: stride"]),
        // ROCm/aiter, pull request 5385
        setting
            .bug(
                "a strided output is written as a contiguous one",
                &launch([64, 96], |r, c| right[(r % 16 * 4 + r / 16) * 96 + c]),
                &right,
                &[4, 16, 96],
            )
            .leads(&["reordered: axes 0 and 1", "stride"]),
        // trymirai/uzu, pull request 481
        setting
            .product(
                "a bias of bf16 is read as f32",
                plus(&right, &|_, c| bias.get(2 * c + 1).copied().unwrap_or(0.0)),
                plus(&right, &|_, c| bias[c]),
            )
            .leads(&["offsets: each column"]),
    ]
}
