//! Online, masked and logarithmic softmax over a batch of heads.

use cl_verify::{convert, f16};

use crate::corpus::softmax::{divided, softmax};
use crate::corpus::{Bug, signed};

const COLUMNS: usize = 80;
const SIZES: [usize; 3] = [4, 12, COLUMNS];

pub(crate) fn bugs(seed: u64) -> Vec<Bug> {
    let logits: Vec<_> = signed(seed, 48 * COLUMNS).iter().map(|x| 6.0 * x).collect();
    let each_row = |kernel: &dyn Fn(&[f32]) -> Vec<f32>| logits.chunks(COLUMNS).flat_map(kernel).collect::<Vec<_>>();
    let right = each_row(&softmax);
    let bug = |name, kernel: &dyn Fn(&[f32]) -> Vec<f32>| Bug::new(name, &each_row(kernel), &right, &SIZES);
    let sum = |powers: &[f32]| powers.iter().sum::<f32>();
    let largest = |row: &[f32]| row.iter().copied().fold(f32::MIN, f32::max);
    let mapped =
        |row: &[f32], map: &dyn Fn(usize, f32) -> f32| (0..row.len()).map(|at| map(at, row[at])).collect::<Vec<_>>();
    let unscaled_sum =
        |row: &[f32]| (0..COLUMNS).map(|at| (row[at] - largest(&row[..at / 16 * 16 + 16])).exp()).sum::<f32>();
    let padded = |fill: f32| each_row(&|row| softmax(&mapped(row, &|at, x| if at < 70 { x } else { fill })));
    let log_softmax =
        |forget: f32| each_row(&|row| mapped(row, &|at, _| softmax(row)[at].ln() + forget * largest(row)));
    let cold = |row: &[f32]| mapped(row, &|_, x| if row[0] > 3.0 { x - 200.0 } else { x });
    let fast_exp = |x: f32| f32::from_bits((12_102_203.0 * x + 1_064_866_805.0) as u32);
    vec![
        bug("the online sum is not rescaled", &|row| divided(row, |x| (x - largest(row)).exp(), |_| unscaled_sum(row)))
            .leads(&["factors: each row"])
            .also(&["rows"]),
        bug("the maximum starts at 0", &|row| divided(&cold(row), |x| (x - largest(&cold(row)).max(0.0)).exp(), sum))
            .leads(&["not-finite"])
            .also(&["rows"]),
        bug("the inputs are negated", &|row| softmax(&mapped(row, &|_, x| -x))).leads(&["function: power -1"]),
        bug("an epsilon is added to each power", &|row| divided(row, |x| (x - largest(row)).exp() + 1e-3, sum))
            .leads(&["factors: epsilon"]),
        bug("a rough exponential", &|row| divided(row, fast_exp, sum)),
        bug("the last vector is not divided", &|row| {
            mapped(row, &|at, x| if at < 64 { softmax(row)[at] } else { (x - largest(row)).exp() })
        })
        .leads(&["tail: index 64"])
        .also(&["factors", "tiles"]),
        Bug::new(
            "one sum for each head",
            &logits.chunks(12 * COLUMNS).flat_map(softmax).collect::<Vec<_>>(),
            &right,
            &SIZES,
        )
        .leads(&["factors: each row"]),
        Bug::new("masked with 0 for -inf", &padded(0.0), &padded(f32::NEG_INFINITY), &SIZES)
            .leads(&["mask: last 10 columns"]),
        Bug::new("log-softmax forgets the maximum", &log_softmax(1.0), &log_softmax(0.0), &SIZES)
            .leads(&["offsets: each row"]),
        Bug::new(
            "f16, without the scale",
            &convert::<_, f16>(&right),
            &each_row(&|row| softmax(&mapped(row, &|_, x| x / 8.0))),
            &SIZES,
        )
        .leads(&["function: power 8"]),
        Bug::new("every head reads the first", &right[..12 * COLUMNS].repeat(4), &right, &SIZES)
            .leads(&["repeated: 12 rows"])
            .also(&["tail"]),
    ]
}
