//! A wrong scale, divisor, bias or zero point.

use cl_verify::random;

use super::Bug;
use super::kernels::product::Product;
use super::kernels::reduction::{self, largest, reduced, sum, variance};
use super::kernels::softmax::{COLUMNS, Logits, divided, softmax};
use super::kernels::stencil::{Image, LEN, SIZES, TAPS, heat};
use super::kernels::{converted, launch, map, nibble, positive, signed};

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (image, ragged, logits) = (Image(signed(seed, LEN)), Product::ragged(seed), Logits::up_to(4.0, seed));
    let bump = launch(SIZES, |r, c| (-((r as f32 - 30.0).powi(2) + (c as f32 - 25.0).powi(2)) / 90.0).exp());
    let (values, bytes, weights) =
        (positive(seed, reduction::LEN), random::bits::<u8>(seed, 64 * 96), random::bits::<i8>(seed + 1, 96 * 64));
    let quantised = |zero: i32| {
        launch([64, 64], |r, c| {
            (0..96).map(|k| (i32::from(bytes[r * 96 + k]) - zero) * i32::from(weights[k * 64 + c])).sum::<i32>()
        })
    };
    let in_groups = |len: usize, at: usize| values[at / len] * f32::from(nibble(&bytes, at));
    let unscaled_sum =
        |row: &[f32]| (0..COLUMNS).map(|at| (row[at] - largest(&row[..at / 20 * 20 + 20])).exp()).sum::<f32>();
    vec![
        image.bug("divided by 4", map(&image.blurred(&TAPS), |x| 1.25 * x)).leads(&["scale: 1.25"]),
        Bug::new("the rate is doubled, on a smooth field", &heat(&bump, 0.4, 0.2), &heat(&bump, 0.2, 0.1), &SIZES)
            .also(&["interior"]),
        ragged.bug("no bias", |r, c| ragged.part(r, c, 0..70)).leads(&["offsets: each column"]),
        Bug::new("a product forgets the zero point", &quantised(0), &quantised(128), &[64, 64])
            .leads(&["offsets: each column"]),
        converted("no zero point", &weights, |x| 0.05 * f32::from(x), |x| 0.05 * (f32::from(x) - 12.0))
            .leads(&["offset: 0.6"]),
        converted(
            "scaled by 256 for 255",
            &values[..1536],
            |x| (x * 256.0).round() as u8,
            |x| (x * 255.0).round() as u8,
        )
        .leads(&["bias: scale"]),
        converted("the group size is wrong", &Vec::from_iter(0..1536), |at| in_groups(64, at), |at| in_groups(32, at))
            .leads(&["factors: block of 32"])
            .also(&["tail"]),
        reduced("the mean of a padded row", &values, |row| sum(row) / 512.0, |row| sum(row) / 300.0)
            .leads(&["scale: 0.58593"]),
        reduced("divided by n for n - 1", &values, variance, |row| variance(row) * 300.0 / 299.0)
            .leads(&["scale: 0.99666"]),
        logits.bug("never divided", |row| divided(row, f32::exp, |_| 1.0)).leads(&["factors: each row"]),
        logits
            .bug("the sum skips the tail", |row| divided(row, f32::exp, |powers| sum(&powers[..96])))
            .leads(&["factors: each row"]),
        logits
            .bug("padding counts in the sum", |row| divided(row, f32::exp, |powers| sum(powers) + 28.0))
            .leads(&["factors: each row"]),
        logits
            .bug("each block by itself", |row| row.chunks(32).flat_map(softmax).collect())
            .leads(&["factors: block of 32"]),
        logits
            .bug("the online sum is not rescaled", |row| {
                divided(row, |x| (x - largest(row)).exp(), |_| unscaled_sum(row))
            })
            .leads(&["factors: each row"])
            .also(&["rows"]),
        logits
            .giving("one sum for each head", &logits.0.chunks(12 * COLUMNS).flat_map(softmax).collect::<Vec<_>>())
            .leads(&["factors: each row"]),
    ]
}
