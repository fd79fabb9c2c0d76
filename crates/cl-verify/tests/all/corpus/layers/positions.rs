//! Positions enter with the wrong pairs, angles or slopes.

use cl_verify::{Scalar, bf16};

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Attention, Rotary, Setting};

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let halves = Rotary::HALVES;
    vec![
        // ohdearquant/lattice, issue 392
        setting
            .rotary("neighbours are paired, not halves", Rotary { apart: 1, ..halves }, halves)
            .leads(&["rotation: which columns are paired"])
            .also(&["rows: but the first"]),
        // raiyanyahya/how-to-train-your-gpt, pull request 7
        setting
            .rotary(
                "halves are paired, with the frequencies of neighbours",
                Rotary { angle: |at, column, _| at * Rotary::frequency(column / 2), ..halves },
                Rotary { apart: 1, ..halves },
            )
            .also(&["rows: but the first"]),
        // apple/coreai-models, issue 66
        setting
            .rotary(
                "a partial rotation pairs within its own part",
                Rotary {
                    apart: 4,
                    angle: |at, column, frequency| if column < 8 { at * frequency } else { 0.0 },
                    ..halves
                },
                Rotary { angle: |at, column, frequency| if column % 16 < 4 { at * frequency } else { 0.0 }, ..halves },
            )
            .leads(&[
                "rotation: which columns are paired",
                "block: columns 0 to 7, 16 to 19",
                "columns: columns 0 to 7, 16 to 19",
            ]),
        // sgl-project/sglang-jax, issue 1472
        setting
            .rotary(
                "the frequencies are rounded to bf16",
                Rotary { positions: 512, angle: |at, _, frequency| at * bf16::nearest(frequency).as_f64(), ..halves },
                Rotary { positions: 512, ..halves },
            )
            .leads(&["rotation: the frequencies"])
            .also(&["block", "columns", "period: of every 16", "rows: but the first"]),
        // patrick-kidger/equinox, pull request 799
        setting
            .rotary(
                "the cache's length is not added to the position",
                halves,
                Rotary { angle: |at, _, frequency| (at + 5.0) * frequency, ..halves },
            )
            .leads(&["rotation: offset of the positions"])
            .also(&["columns", "period: of every 16"]),
        // guoqingbao/attention.rs, pull request 52
        setting
            .rotary(
                "positions are not scaled",
                halves,
                Rotary { angle: |at, _, frequency| at / 12.0 * frequency, ..halves },
            )
            .leads(&["rotation: the frequencies"])
            .also(&["rows: but the first"]),
        // labmlai/annotated_deep_learning_paper_implementations, issue 313
        setting
            .rotary(
                "the frequencies' exponent lacks its sign",
                Rotary { angle: |at, _, frequency| at / frequency, ..halves },
                halves,
            )
            .leads(&["rotation: the frequencies"])
            .also(&["block: but the first", "period: of every 16", "rows: but the first"]),
        // paiml/aprender, pull request 2143
        setting
            .attention(
                "the slopes of the distance bias start one head early",
                Attention {
                    adjust: |head, q, k, score| score - 0.25f64.powi(head as i32) * (q - k) as f64,
                    ..Attention::new(48, |_, q, k| k <= q)
                },
                Attention {
                    adjust: |head, q, k, score| score - 0.25f64.powi(head as i32 + 1) * (q - k) as f64,
                    ..Attention::new(48, |_, q, k| k <= q)
                },
            )
            .also(&["rows: but the first"]),
        // nkalyanv99/UNI-D2, pull request 6
        setting
            .rotary(
                "positions are counted in bf16",
                Rotary { positions: 512, angle: |at, _, frequency| bf16::nearest(at).as_f64() * frequency, ..halves },
                Rotary { positions: 512, ..halves },
            )
            .leads(&["rotation: check the positions", "period: from 257"])
            .also(&["rows", "period: of every 2", "block"]),
        // huggingface/diffusers, pull request 13922
        setting
            .rotary(
                "large positions collapse into one",
                Rotary { angle: |_, _, frequency| 65536.0 * frequency, ..halves },
                Rotary { angle: |at, _, frequency| (65536.0 + at) * frequency, ..halves },
            )
            .leads(&["rotation: check the positions"])
            .also(&["rows: but the first"]),
        // huggingface/transformers, pull request 29285
        setting
            .rotary(
                "the angles are rounded to bf16",
                Rotary { positions: 512, angle: |at, _, frequency| bf16::nearest(at * frequency).as_f64(), ..halves },
                Rotary { positions: 512, ..halves },
            )
            .leads(&["rotation: check the positions"])
            .also(&["rows: but the first", "period: of every 16", "columns"]),
        // vllm-project/vllm-ascend, pull request 12820
        setting
            .rotary("halves are paired, not neighbours", halves, Rotary { apart: 1, ..halves })
            .leads(&["rotation: which columns are paired"])
            .also(&["rows: but the first"]),
        // xiangking/ark-nlp, issue 47
        setting
            .rotary(
                "the frequencies are tiled, not repeated",
                Rotary { apart: 1, angle: |at, column, _| at * Rotary::frequency(column % 16), ..halves },
                Rotary { apart: 1, ..halves },
            )
            .also(&["rows: but the first", "block: but the first", "interior"]),
    ]
}
