//! A rotary embedding has the wrong pairs or angles.

use cl_verify::{Scalar, bf16};

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Rotary, Setting};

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
    ]
}
