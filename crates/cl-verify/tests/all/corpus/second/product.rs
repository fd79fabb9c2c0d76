//! Matrix products: scaled, batched, quantised and in 16 bits.

use cl_verify::{convert, f16, random};

use crate::corpus::{Bug, launch, positive, signed, through};

const N: usize = 64;
const DEPTH: usize = 96;
const SIZES: [usize; 2] = [N, N];

pub(crate) fn bugs(seed: u64) -> Vec<Bug> {
    let (a, b, old) = (signed(seed, 3 * N * DEPTH), signed(seed + 1, 3 * DEPTH * N), signed(seed + 2, N * N));
    let part =
        |r: usize, c: usize, terms: std::ops::Range<usize>| terms.map(|k| a[r * DEPTH + k] * b[k * N + c]).sum::<f32>();
    let dot = |r, c| part(r, c, 0..DEPTH);
    let right = launch(SIZES, dot);
    let bug = |name, kernel: &dyn Fn(usize, usize) -> f32| Bug::new(name, &launch(SIZES, kernel), &right, &SIZES);
    let batched = |stride: usize| {
        launch([3 * N, N], |r, c| (0..DEPTH).map(|k| a[r * DEPTH + k] * b[r / N * stride + k * N + c]).sum::<f32>())
    };
    let (p, q) = (random::bits::<u8>(seed, N * DEPTH), random::bits::<i8>(seed + 1, DEPTH * N));
    let quantised = |term: fn(u8, i8) -> i32| {
        launch(SIZES, |r, c| (0..DEPTH).map(|k| term(p[r * DEPTH + k], q[k * N + c])).sum::<i32>())
    };
    let (x, y) = (positive(seed, N * DEPTH), positive(seed + 1, DEPTH * N));
    let halves = |depth: usize| {
        convert::<_, f16>(&launch(SIZES, |r, c| (0..depth).map(|k| x[r * DEPTH + k] * y[k * N + c]).sum::<f32>()))
    };
    let late = random::uniform(seed, 16, 0..4u8);
    vec![
        Bug::new("beta is ignored", &right, &launch(SIZES, |r, c| dot(r, c) + 0.5 * old[r * N + c]), &SIZES)
            .leads(&["terms: missing"]),
        bug("the output is not cleared", &|r, c| dot(r, c) + old[r * N + c]),
        bug("each tile of terms overwrites the sum", &|r, c| part(r, c, 80..DEPTH)).leads(&["terms: missing"]),
        bug("split sums overlap", &|r, c| part(r, c, 0..50) + part(r, c, 48..DEPTH))
            .leads(&["low-rank: 2 terms of each sum are counted twice"]),
        bug("A's stride is its row count", &|r, c| (0..DEPTH).map(|k| a[r * N + k] * b[k * N + c]).sum())
            .leads(&["tail: strides", "operand: A is transposed"]),
        bug("inputs are rounded to tf32", &|r, c| {
            (0..DEPTH).map(|k| through::<f16>(a[r * DEPTH + k]) * through::<f16>(b[k * N + c])).sum()
        })
        .leads(&["precision: tf32"]),
        bug("a missing barrier leaves some tiles stale", &|r, c| {
            if late[r / 16 * 4 + c / 16] == 0 || r / 16 + c / 16 == 6 {
                2.0 * part(r, c, 0..16) + part(r, c, 32..DEPTH)
            } else {
                dot(r, c)
            }
        })
        .leads(&["block: tiles of 16 x 16"])
        .also(&["terms", "period", "rows", "columns", "tail"]),
        bug("the register tile is stored transposed", &|r, c| dot(r / 4 * 4 + c % 4, c / 4 * 4 + r % 4))
            .leads(&["reordered: 4 x 4"]),
        Bug::new("B's batch stride is zero", &batched(0), &batched(DEPTH * N), &[3, N, N])
            .leads(&["tail: axis 0", "operand: B is transposed, misindexed or other data"]),
        Bug::new(
            "the zero point is forgotten",
            &quantised(|p, q| i32::from(p) * i32::from(q)),
            &quantised(|p, q| (i32::from(p) - 128) * i32::from(q)),
            &SIZES,
        )
        .leads(&["offsets: each column"]),
        Bug::new("f16, without the last eight terms", &halves(88), &halves(DEPTH), &SIZES)
            .leads(&["bias: too small", "low-rank: 8 terms"]),
    ]
}
