//! A step of the formula is missing, extra, or another function.

use cl_verify::{convert, f16, random};

use super::Bug;
use super::kernels::product::Product;
use super::kernels::reduction::{self, largest, reduced, squares_around, sum};
use super::kernels::softmax::{Logits, SIZES, divided, softmax};
use super::kernels::{map, signed};

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (logits, ragged, mixed) = (Logits::up_to(4.0, seed), Product::ragged(seed), signed(seed, reduction::LEN));
    let log_softmax =
        |forgotten: f32| logits.each_row(|row| map(&softmax(row), |share| share.ln() + forgotten * largest(row)));
    let cooled = logits.each_row(|row| softmax(&map(row, |x| x / 8.0)));
    let rough_exp = |x: f32| f32::from_bits((12_102_203.0 * x + 1_064_866_805.0) as u32);
    let last_largest = |row: &[i32]| (0..row.len()).max_by_key(|&at| row[at]).unwrap() as u32;
    let first_largest = |row: &[i32]| (0..row.len()).min_by_key(|&at| -row[at]).unwrap() as u32;
    vec![
        ragged.bug("a stray ReLU", |r, c| ragged.right(r, c).max(0.0)).leads(&["clamped: at least 0"]),
        reduced(
            "the norm lacks its root",
            &mixed,
            |row| squares_around(0.0, row),
            |row| squares_around(0.0, row).sqrt(),
        )
        .leads(&["function: square root is missing"]),
        reduced("the largest magnitude ignores negatives", &mixed, largest, |row| largest(&map(row, f32::abs)))
            .also(&["bias: too small"]),
        reduced(
            "ties go to the last index",
            &random::uniform(seed, reduction::LEN, 0..60),
            last_largest,
            first_largest,
        )
        .also(&["bias: too large", "bias: too high"]),
        Logits::up_to(90.0, seed)
            .bug("the maximum is not subtracted", |row| divided(row, f32::exp, sum))
            .leads(&["not-finite: overflow"])
            .also(&["rows"]),
        logits.bug("exp2 for exp", |row| divided(row, f32::exp2, sum)).leads(&["function: exp2"]),
        logits.bug("the logarithm is returned", |row| map(&softmax(row), f32::ln)).leads(&["function: logarithm"]),
        logits.bug("the inputs are negated", |row| softmax(&map(row, |x| -x))).leads(&["function: power -1"]),
        logits
            .bug("an epsilon is added to each power", |row| divided(row, |x| x.exp() + 0.05, sum))
            .leads(&["factors: plus an offset for each row"]),
        logits.bug("a rough exponential", |row| divided(row, rough_exp, sum)),
        Bug::new("log-softmax forgets the maximum", &log_softmax(1.0), &log_softmax(0.0), &SIZES)
            .leads(&["offsets: each row"]),
        Bug::new("f16, without the scale", &convert::<_, f16>(&logits.each_row(softmax)), &cooled, &SIZES)
            .leads(&["function: power 8"]),
    ]
}
