//! Sums that lack terms, or count some twice.

use cl_verify::{convert, f16, random};

use super::Bug;
use super::kernels::product::Product;
use super::kernels::reduction::{self, COLUMNS, largest, reduced, sum};
use super::kernels::stencil::{Image, LEN, SIZES, TAPS, heat};
use super::kernels::{launch, positive, signed};

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (image, bright) = (Image(signed(seed, LEN)), Image(positive(seed, LEN)));
    let steps = |count: usize| (0..count).fold(bright.0.clone(), |field, _| heat(&field, 0.2, 0.1));
    let (ragged, even, unsigned) = (Product::ragged(seed), Product::even(seed, signed), Product::even(seed, positive));
    let halves = |depth: usize| convert::<_, f16>(&launch([64, 64], |r, c| unsigned.part(r, c, 0..depth)));
    let (values, mixed) = (positive(seed, reduction::LEN), signed(seed + 5, reduction::LEN));
    let bins = random::uniform(seed, 24_000, 0..100);
    let histogram = |is_lost: &dyn Fn(usize) -> bool| {
        let mut counts = [0u32; 100];
        (0..bins.len()).filter(|&at| !is_lost(at)).for_each(|at| counts[bins[at]] += 1);
        counts
    };
    let with_beta = |beta: f32| launch([64, 64], |r, c| even.right(r, c) + beta * mixed[r * 64 + c]);
    vec![
        image.bug("a neighbour is left out", image.blurred(&TAPS[..4])),
        bright.bug("the centre is left out", bright.blurred(&TAPS[1..])).leads(&["bias: too small"]),
        Bug::new("the buffers are swapped once too few", &steps(3), &steps(4), &SIZES).also(&["interior"]),
        ragged
            .bug("the last term is left out", |r, c| ragged.part(r, c, 0..69) + ragged.bias[c])
            .leads(&["low-rank: 1 term"]),
        ragged
            .bug("the last tile of terms is left out", |r, c| ragged.part(r, c, 0..64) + ragged.bias[c])
            .leads(&["low-rank: 6 terms of each sum are missing"]),
        even.bug("each tile of terms overwrites the sum", |r, c| even.part(r, c, 80..96))
            .leads(&["low-rank: only 16 terms"]),
        even.bug("split sums overlap", |r, c| even.part(r, c, 0..50) + even.part(r, c, 48..96))
            .leads(&["low-rank: 2 terms of each sum are counted twice"]),
        Bug::new("beta is ignored", &with_beta(0.0), &with_beta(0.5), &[64, 64]),
        Bug::new("f16, without the last eight terms", &halves(88), &halves(96), &[64, 64])
            .leads(&["low-rank: 8 terms"]),
        reduced("the last element is left out", &values, |row| sum(&row[..COLUMNS - 1]), sum)
            .leads(&["bias: too small"]),
        reduced("the first element is counted twice", &values, |row| row[0] + sum(row), sum)
            .leads(&["bias: too large"]),
        reduced("the tree needs a power of two", &mixed, |row| sum(&row[..256]), sum),
        reduced("the tree's last step is skipped", &values, |row| row.iter().step_by(2).sum(), sum)
            .leads(&["bias: too small"]),
        reduced("only the first warp is summed", &mixed, |row| row.chunks(100).map(|part| sum(&part[..32])).sum(), sum),
        reduced("the maximum skips the tail", &mixed, |row| largest(&row[..256]), largest).leads(&["bias: too small"]),
        Bug::new(
            "the histogram has no atomics",
            &histogram(&|at| at % 32 > 0 && bins[at] == bins[at - 1]),
            &histogram(&|_| false),
            &[100],
        )
        .leads(&["bias: too small"]),
        Bug::new("one total lacks its last block", &[sum(&values[..59_392])], &[sum(&values)], &[1]),
    ]
}
