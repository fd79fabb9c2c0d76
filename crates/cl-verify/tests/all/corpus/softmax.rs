//! The softmax of each row.

use cl_verify::bf16;

use super::{Bug, launch, signed, through};

const ROWS: usize = 40;
const COLUMNS: usize = 100;
const SIZES: [usize; 2] = [ROWS, COLUMNS];

pub(super) fn softmax(row: &[f32]) -> Vec<f32> {
    let largest = row.iter().copied().fold(f32::MIN, f32::max);
    divided(row, |x| (x - largest).exp(), |powers| powers.iter().sum())
}

pub(super) fn divided(row: &[f32], power: impl Fn(f32) -> f32, divisor: impl Fn(&[f32]) -> f32) -> Vec<f32> {
    let powers: Vec<_> = row.iter().map(|&x| power(x)).collect();
    let divisor = divisor(&powers);
    powers.iter().map(|power| power / divisor).collect()
}

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let scaled = |by: f32| signed(seed, ROWS * COLUMNS).iter().map(|x| by * x).collect::<Vec<_>>();
    let (logits, large) = (scaled(3.0), scaled(90.0));
    let each_row = |logits: &[f32], kernel: &dyn Fn(&[f32]) -> Vec<f32>| {
        logits.chunks(COLUMNS).flat_map(kernel).collect::<Vec<_>>()
    };
    let right = each_row(&logits, &softmax);
    let bug = |name, kernel: &dyn Fn(&[f32]) -> Vec<f32>| Bug::new(name, &each_row(&logits, kernel), &right, &SIZES);
    let sum = |powers: &[f32]| powers.iter().sum::<f32>();
    let causal = |reach: usize| {
        each_row(
            &launch(SIZES, |r, c| if c <= r + reach { logits[r * COLUMNS + c] } else { f32::NEG_INFINITY }),
            &softmax,
        )
    };
    let by_column = launch(SIZES, |r, c| softmax(&logits[c..].iter().step_by(COLUMNS).copied().collect::<Vec<_>>())[r]);
    vec![
        Bug::new(
            "the maximum is not subtracted",
            &each_row(&large, &|row| divided(row, f32::exp, sum)),
            &each_row(&large, &softmax),
            &SIZES,
        )
        .leads(&["not-finite: subtract the maximum"])
        .also(&["rows"]),
        bug("never divided", &|row| divided(row, f32::exp, |_| 1.0)).leads(&["factors: each row"]),
        bug("the sum skips the tail", &|row| divided(row, f32::exp, |powers| sum(&powers[..96])))
            .leads(&["factors: each row"]),
        bug("padding counts in the sum", &|row| divided(row, f32::exp, |powers| sum(powers) + 28.0))
            .leads(&["factors: each row"]),
        bug("each block by itself", &|row| row.chunks(32).flat_map(softmax).collect()).leads(&["factors: block of 32"]),
        bug("exp2 for exp", &|row| divided(row, f32::exp2, sum)).leads(&["function: exp2"]),
        bug("the logarithm is returned", &|row| softmax(row).into_iter().map(f32::ln).collect())
            .leads(&["function: logarithm"]),
        bug("stored as bf16", &|row| softmax(row).into_iter().map(through::<bf16>).collect())
            .leads(&["precision: bf16"]),
        Bug::new("the wrong axis", &by_column, &right, &SIZES).leads(&["normalisation: axis is wrong"]),
        Bug::new("the mask is off by one", &causal(1), &causal(0), &SIZES)
            .leads(&["mask: column - row is 1"])
            .also(&["triangle"]),
    ]
}
