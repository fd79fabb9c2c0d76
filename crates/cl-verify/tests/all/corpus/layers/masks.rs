//! Keys that should count are masked, or the reverse.

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Attention, Setting};
use crate::corpus::kernels::{launch, map};

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let padded = Attention::new(64, |head, query, _| head != 1 || query < 40);
    let full = |keys| Attention::new(keys, |_, _, _| true);
    vec![
        // gittensor-ai-lab/sparkinfer, issue 3
        setting.attention(
            "the causal mask starts at the top left",
            Attention::new(64, |_, q, k| k <= q),
            Attention::new(64, |_, q, k| k <= q + 16),
        ),
        // flashinfer-ai/flashinfer, pull request 348
        setting
            .attention(
                "the causal mask lets one more key in",
                Attention::new(48, |_, q, k| k <= q + 1),
                Attention::new(48, |_, q, k| k <= q),
            )
            .leads(&["rows: but the last"]),
        // NVIDIA/TensorRT-LLM, pull request 18111
        setting
            .attention("padded keys are not masked", Attention { padding: 4, ..full(60) }, full(60))
            .leads(&["factors: each row", "scale"]),
        // jax-ml/jax, issue 23349
        setting
            .attention(
                "the lengths of the keys are ignored",
                full(64),
                Attention::new(64, |head, _, k| k < [24, 61, 53, 64][head]),
            )
            .also(&["block: axis 0", "head", "rows"]),
        // sgl-project/sglang, pull request 34273
        setting
            .attention(
                "the window is one key too wide",
                Attention::new(48, |_, q, k| k <= q && q - k <= 16),
                Attention::new(48, |_, q, k| k <= q && q - k < 16),
            )
            .leads(&["rows: from 16 on", "tiles: from row 16 on"]),
        // tracel-ai/burn, pull request 4697
        setting
            .bug(
                "rows with no key give NaN",
                &padded.fused(setting).run(setting),
                &map(&padded.run(setting), |x| if x.is_nan() { 0.0 } else { x }),
                &Attention::SIZES,
            )
            .leads(&["not-finite: 0 / 0", "unwritten: 0 / 0"])
            .also(&["block", "rows"]),
        // vllm-project/vllm, pull request 49815
        setting
            .attention(
                "the first key's sink is dropped",
                full(64),
                Attention { adjust: |_, _, key, score| score + if key == 0 { 1.5 } else { 0.0 }, ..full(64) },
            )
            .leads(&["low-rank: attention, 1 term"]),
        // flashinfer-ai/flashinfer, pull request 4401
        {
            let right = full(64).run(setting);
            let actual = launch([192, 32], |r, c| if [5, 70, 71, 150].contains(&r) { 0.0 } else { right[r * 32 + c] });
            setting
                .bug("rows of scores below the sentinel give zero", &actual, &right, &Attention::SIZES)
                .leads(&["rows: 5, 70 to 71, 150"])
                .also(&["unwritten: 0.0"])
        },
    ]
}
