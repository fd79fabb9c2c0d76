//! Heat diffusion, image filters and a three-dimensional Laplacian.

use cl_verify::random;

use crate::corpus::{Bug, launch, positive, signed};

const N: usize = 64;
const SIZES: [usize; 2] = [N, N];

/// One step of diffusion with fixed edges, and rates down and across.
fn heat(field: &[f32], down: f32, across: f32) -> Vec<f32> {
    launch(SIZES, |r, c| {
        let at = r * N + c;
        if r % (N - 1) == 0 || c % (N - 1) == 0 {
            return field[at];
        }
        field[at]
            + down * (field[at - N] + field[at + N] - 2.0 * field[at])
            + across * (field[at - 1] + field[at + 1] - 2.0 * field[at])
    })
}

/// A 3 x 3 filter. `edge` brings a coordinate that is one too large into range.
fn filter(image: &[u8], weights: [i32; 9], edge: fn(usize) -> usize) -> Vec<i32> {
    launch(SIZES, |r, c| {
        (0..9).map(|tap| weights[tap] * i32::from(image[edge(r + tap / 3) * N + edge(c + tap % 3)])).sum()
    })
}

pub(crate) fn bugs(seed: u64) -> Vec<Bug> {
    let field = positive(seed, N * N);
    let bump = launch(SIZES, |r, c| (-((r as f32 - 30.0).powi(2) + (c as f32 - 25.0).powi(2)) / 90.0).exp());
    let steps = |field: &[f32], count: usize| (0..count).fold(field.to_vec(), |field, _| heat(&field, 0.2, 0.1));
    let image = random::bits::<u8>(seed, N * N);
    let clamp = |at: usize| at.clamp(1, N) - 1;
    let mirror = |at: usize| (N - 1) - (N - 1).abs_diff(at.abs_diff(1));
    let (sobel, uneven, gauss) =
        ([-1, 0, 1, -2, 0, 2, -1, 0, 1], [1, 2, 3, 4, 5, 6, 7, 8, 9], [1, 2, 1, 2, 4, 2, 1, 2, 1]);
    let blurred = filter(&image, gauss, clamp);
    let pixels = |convert: fn(i32) -> u8| blurred.iter().map(|&sum| convert(sum)).collect::<Vec<_>>();
    let volume = signed(seed, 12 * 16 * 20);
    let laplacian = |plane: usize| {
        (0..volume.len())
            .map(|at| {
                let load = |by: isize| at.checked_add_signed(by).and_then(|at| volume.get(at)).copied().unwrap_or(0.0);
                [1, 20, plane as isize].map(|by| load(by) + load(-by)).iter().sum::<f32>() - 6.0 * volume[at]
            })
            .collect::<Vec<_>>()
    };
    let line = signed(seed, 2000);
    let smooth = |halo: usize| {
        (0..2000usize)
            .map(|at| {
                let block = at / 128 * 128;
                line[at.saturating_sub(3).max(block.saturating_sub(halo))..(at + 4).min(block + 128 + halo).min(2000)]
                    .iter()
                    .sum::<f32>()
            })
            .collect::<Vec<_>>()
    };
    let right = steps(&field, 1);
    vec![
        Bug::new("the two rates are swapped", &heat(&field, 0.1, 0.2), &right, &SIZES)
            .leads(&["terms: wrong place"])
            .also(&["interior"]),
        Bug::new("the buffers are swapped once too few", &steps(&field, 3), &steps(&field, 4), &SIZES)
            .leads(&["terms: number of steps"])
            .also(&["interior", "terms"]),
        Bug::new("the rate is doubled, on a smooth field", &heat(&bump, 0.4, 0.2), &steps(&bump, 1), &SIZES)
            .leads(&["terms: smoothed more"]),
        Bug::new(
            "the loop stops a row early",
            &launch(SIZES, |r, c| if r == N - 2 { field[r * N + c] } else { right[r * N + c] }),
            &right,
            &SIZES,
        )
        .leads(&["block: row 62"])
        .also(&["terms"]),
        Bug::new("mirrored edges for clamped", &filter(&image, gauss, mirror), &blurred, &SIZES)
            .leads(&["border"])
            .also(&["terms"]),
        Bug::new(
            "convolution for correlation",
            &filter(&image, [9, 8, 7, 6, 5, 4, 3, 2, 1], clamp),
            &filter(&image, uneven, clamp),
            &SIZES,
        )
        .leads(&["terms: wrong place"]),
        Bug::new(
            "Sobel is transposed",
            &filter(&image, [-1, -2, -1, 0, 0, 0, 1, 2, 1], clamp),
            &filter(&image, sobel, clamp),
            &SIZES,
        )
        .leads(&["terms: taps"]),
        Bug::new("the blur is summed in u8", &pixels(|sum| sum as u8 / 16), &pixels(|sum| (sum / 16) as u8), &SIZES)
            .leads(&["wrapped"]),
        Bug::new(
            "the blur is not rounded",
            &pixels(|sum| (sum / 16) as u8),
            &pixels(|sum| ((sum + 8) / 16) as u8),
            &SIZES,
        )
        .leads(&["rounding: truncated"]),
        Bug::new("the plane's stride is wrong", &laplacian(12 * 20), &laplacian(16 * 20), &[12, 16, 20])
            .leads(&["terms: wrong place"]),
        Bug::new("the halo is too narrow", &smooth(1), &smooth(3), &[2000])
            .leads(&["period: of every 128"])
            .also(&["terms"]),
    ]
}
