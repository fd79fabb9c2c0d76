//! Edges, halos, tails and barriers: a part of the output is treated wrongly.

use cl_verify::{guard, random};

use super::Bug;
use super::kernels::product::Product;
use super::kernels::reduction::largest;
use super::kernels::scan::doubling;
use super::kernels::softmax::{Logits, softmax};
use super::kernels::stencil::{GAUSS, Image, LEN, SIZES, TAPS, blur, clamp, filter, heat, is_border};
use super::kernels::{launch, signed};

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (image, pixels, line) = (Image(signed(seed, LEN)), random::bits::<u8>(seed, LEN), signed(seed, 2000));
    let (blurred, warmed) = (image.blurred(&TAPS), heat(&image.0, 0.2, 0.1));
    let inside = |row, column| (0..50).contains(&row) && (0..70).contains(&column);
    let no_halo =
        |(y, x), r, c| if inside(r, c) && (r / 16, c / 16) != (y / 16, x / 16) { 0.0 } else { image.clamped(r, c) };
    let mirror = |at: isize, size: usize| (size - 1) - (size - 1).abs_diff(at.unsigned_abs());
    let smooth = |halo: usize| {
        let window = |at: usize, block: usize| {
            at.saturating_sub(3).max(block.saturating_sub(halo))..(at + 4).min(block + 128 + halo).min(2000)
        };
        (0..2000).map(|at| line[window(at, at / 128 * 128)].iter().sum()).collect::<Vec<f32>>()
    };
    let (ragged, even, late) = (Product::ragged(seed), Product::even(seed, signed), random::uniform(seed, 16, 0..4u8));
    let counts = random::uniform(seed, 2048, 0..10);
    vec![
        image
            .bug("zero padding", blur(&TAPS, |_, r, c| if inside(r, c) { image.clamped(r, c) } else { 0.0 }))
            .leads(&["border"]),
        image
            .bug(
                "rows run into each other",
                blur(&TAPS, |_, r, c| image.clamped(r + c.div_euclid(70), c.rem_euclid(70))),
            )
            .leads(&["border: first and last column"]),
        image.bug("no halo", blur(&TAPS, no_halo)).leads(&["period: of every 16"]),
        image
            .bug(
                "the border is skipped",
                launch(SIZES, |r, c| if is_border(r, c) { guard::poison() } else { blurred[r * 70 + c] }),
            )
            .leads(&["border"])
            .also(&["unwritten"]),
        Bug::new(
            "the loop stops a row early",
            &launch(SIZES, |r, c| if r == 48 { &image.0 } else { &warmed }[r * 70 + c]),
            &warmed,
            &SIZES,
        )
        .leads(&["block: row 48", "rows: row 48"]),
        Bug::new("mirrored edges for clamped", &filter(&pixels, GAUSS, mirror), &filter(&pixels, GAUSS, clamp), &SIZES)
            .leads(&["border"]),
        Bug::new("the halo is too narrow", &smooth(1), &smooth(3), &[2000]).leads(&["period: of every 128"]),
        ragged
            .bug("too few tiles are launched", |r, c| if r < 32 && c < 64 { ragged.right(r, c) } else { 0.0 })
            .leads(&["tiles"])
            .also(&["unwritten"]),
        ragged
            .bug("only the lower triangle", |r, c| if c <= r { ragged.right(r, c) } else { 0.0 })
            .leads(&["triangle: upper"])
            .also(&["unwritten"]),
        even.bug("a missing barrier leaves some tiles stale", |r, c| {
            let is_stale = late[r / 16 * 4 + c / 16] == 0 || r / 16 + c / 16 == 6;
            if is_stale { 2.0 * even.part(r, c, 0..16) + even.part(r, c, 32..96) } else { even.right(r, c) }
        })
        .leads(&["block: tiles of 16 x 16", "period", "rows", "columns", "tail"]),
        Bug::new(
            "the doubling stops a step early",
            &doubling(&counts, 32, true),
            &doubling(&counts, 64, true),
            &[16, 128],
        )
        .leads(&["tail: index 64"]),
        Bug::new("no barrier between warps", &doubling(&counts, 64, false), &doubling(&counts, 64, true), &[16, 128])
            .leads(&["columns: 32", "tail: index 32"]),
        Logits::up_to(6.0, seed)
            .bug("the last vector is not divided", |row| {
                softmax(row)[..96].iter().copied().chain(row[96..].iter().map(|x| (x - largest(row)).exp())).collect()
            })
            .leads(&["tail: index 96"])
            .also(&["factors", "tiles"]),
    ]
}
