//! A matrix product with a bias for each column.

use cl_verify::{f16, guard};

use super::{Bug, launch, signed, through};

const ROWS: usize = 45;
const COLUMNS: usize = 70;
const DEPTH: usize = 70;
const SIZES: [usize; 2] = [ROWS, COLUMNS];

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (a, b, bias) = (signed(seed, ROWS * DEPTH), signed(seed + 1, DEPTH * COLUMNS), signed(seed + 2, COLUMNS));
    let term = |row: usize, column: usize, k: usize| a[row * DEPTH + k] * b[k * COLUMNS + column];
    let dot = |row, column, depth| (0..depth).map(|k| term(row, column, k)).sum::<f32>();
    let whole = |row, column| dot(row, column, DEPTH) + bias[column];
    let right = launch(SIZES, whole);
    let bug = |name, kernel: &dyn Fn(usize, usize) -> f32| Bug::new(name, &launch(SIZES, kernel), &right, &SIZES);
    let poison = std::hint::black_box(guard::poison::<f32>());
    vec![
        bug("the last term is left out", &|r, c| dot(r, c, DEPTH - 1) + bias[c]).leads(&["low-rank: 1 term"]),
        bug("the last tile of terms is left out", &|r, c| dot(r, c, DEPTH / 16 * 16) + bias[c])
            .leads(&["low-rank: 6 terms of each sum are missing"]),
        bug("no bias", &|r, c| dot(r, c, DEPTH)).leads(&["offsets: each column"]),
        bug("added to a poisoned output", &|r, c| poison + whole(r, c)).leads(&["poison-read", "not-finite"]),
        bug("a stray ReLU", &|r, c| whole(r, c).max(0.0)).leads(&["clamped: at least 0"]),
        bug("too few tiles are launched", &|r, c| if r < 32 && c < 64 { whole(r, c) } else { 0.0 })
            .leads(&["tiles"])
            .also(&["unwritten"]),
        bug("summed in f16", &|r, c| {
            (0..DEPTH).fold(through::<f16>(bias[c]), |sum, k| through::<f16>(sum + term(r, c, k)))
        })
        .leads(&["precision: f16"]),
        bug("the tile's row is left out of the index", &|r, c| whole(r % 16, c))
            .leads(&["repeated: 16 rows"])
            .also(&["tail: from row 16"]),
        bug("B is read transposed", &|r, c| {
            (0..DEPTH).map(|k| a[r * DEPTH + k] * b[c * COLUMNS + k]).sum::<f32>() + bias[c]
        })
        .leads(&["terms: wrong place", "operand: B is transposed"]),
        bug("the sum is not reset between columns", &|r, c| {
            (0..=c % 4).map(|back| dot(r, c - back, DEPTH)).sum::<f32>() + bias[c]
        })
        .leads(&["period: of every 4", "carry: not reset"])
        .also(&["terms: share of its neighbours"]),
        bug("only the lower triangle", &|r, c| if c <= r { whole(r, c) } else { 0.0 })
            .leads(&["triangle: upper"])
            .also(&["unwritten"]),
    ]
}
