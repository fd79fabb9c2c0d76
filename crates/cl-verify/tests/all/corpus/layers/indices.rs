//! Values are read from the wrong place, or written to it.

use crate::corpus::Bug;
use crate::corpus::kernels::launch;
use crate::corpus::kernels::layers::{Attention, Linear, Norm, Packed, Setting, plus};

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
        // PSAL-POSTECH/ONNXim, pull request 34
        setting
            .attention("every head reads the first one's keys", Attention { shared_head: |_| 0, ..full(64) }, full(64))
            .leads(&["tail: axis 0", "block: but the first along axis 0"]),
        // apache/mxnet, issue 17139
        {
            let norm = Norm::layer(setting, 0.0, 1.0);
            let by_group = |values: &[f64]| (0..96).map(|column| values[column / 24]).collect();
            let faulty = Norm { weight: by_group(&norm.weight), bias: by_group(&norm.bias), input: norm.input.clone() };
            setting
                .bug(
                    "weights and biases go by group, not by channel",
                    &faulty.run(|x| x, Norm::by_deviation),
                    &norm.run(|x| x, Norm::by_deviation),
                    &Norm::SIZES,
                )
                .leads(&["factors: each column"])
                .also(&["tail: index 1", "columns: but the first"])
        },
        // ModelTC/LightLLM, issue 1467
        {
            let norm = Norm::rms(setting, 0.0, 1.0);
            let stored = launch([96, 64], |c, r| norm.input[r * 96 + c]);
            let actual = launch(Norm::SIZES, |r, c| {
                stored[r + c] * Norm::by_rms(&norm.input[r * 96..][..96]).1 * norm.weight[c]
            });
            setting
                .bug("the second pass drops the column stride", &actual, &norm.run(|x| x, Norm::by_rms), &Norm::SIZES)
                .leads(&["tail: index 1", "columns: but the first"])
        },
        // huggingface/candle, pull request 3960
        {
            let mut actual = vec![0.0; 64 * 96];
            launch([16, 4], |r, batch| (r, batch)).into_iter().for_each(|(r, batch)| {
                actual[(r + batch) * 96..][..96].copy_from_slice(&right[(batch * 16 + r) * 96..][..96])
            });
            setting
                .bug("a batch that is folded into the columns overwrites itself", &actual, &right, &[4, 16, 96])
                .leads(&["mask: actual is 0", "tail: stride", "stride"])
                .also(&["rows", "tail"])
        },
        // NVIDIA/cudnn-frontend, pull request 223
        {
            let scales = setting.uniform(5, 4 * 96, 0.5..2.0);
            let scaled = |stride: usize| launch([64, 96], |r, c| right[r * 96 + c] * scales[r / 16 * stride + c]);
            setting
                .bug("the scales' batch stride is that of the rows", &scaled(16), &scaled(96), &[4, 16, 96])
                .leads(&["factors: each column", "tail: axis 0"])
        },
        // flagos-ai/FlagGems, pull request 553
        {
            let matrix = setting.normal(8, 64 * 96, 0.0, 1.0);
            setting
                .product(
                    "only the first row of a matrix of biases is read",
                    plus(&right, &|_, c| matrix[c]),
                    plus(&right, &|r, c| matrix[r * 96 + c]),
                )
                .leads(&["tail: only the first row", "rows: but the first"])
        },
        // gradium-ai/xn, pull request 50
        {
            let misread = Linear {
                activations: launch([64, 200], |r, k| linear.activations[(if r < 32 { r } else { r - 30 }) * 200 + k]),
                ..Linear::new(setting, 200, 1.0)
            };
            let weights = setting.normal(9, 96 * 200, 0.0, 1.0);
            let second = Linear { weights, ..misread }.run();
            let actual = launch([64, 96], |r, c| if r < 32 { right[r * 96 + c] } else { second[r * 96 + c] });
            setting
                .bug("two batch strides are taken for one", &actual, &right, &[2, 2, 16, 96])
                .leads(&["tail: axis 0", "block: axis 0"])
        },
        // openxla/xla, issue 46897
        {
            let square =
                |of: &dyn Fn(usize, usize) -> usize| launch([64, 64], |r, c| right[r * 96 + c] + bias[of(r, c)]);
            setting
                .bug("the bias runs along the wrong axis", &square(&|_, c| c), &square(&|r, _| r), &[64, 64])
                .leads(&["offsets: wrong axis"])
                .also(&["triangle: off the diagonal"])
        },
        // torch-spyre/torch-spyre, pull request 4373
        setting
            .product("every row reads the first", right[..96].repeat(64), right.clone())
            .leads(&["repeated: 1 row", "tail: stride"]),
    ]
}
