//! Values are read from the wrong place, or written to it.

use cl_verify::random;

use super::Bug;
use super::kernels::product::Product;
use super::kernels::reduction::{self, reduced, sum};
use super::kernels::softmax::{COLUMNS, Logits, softmax};
use super::kernels::stencil::{Image, LEN, SIZES, TAPS, blur, clamp, filter, heat};
use super::kernels::{converted, launch, map, nibble, signed};

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (image, bytes, volume) = (Image(signed(seed, LEN)), random::bits::<u8>(seed, LEN), signed(seed, 12 * 16 * 20));
    let mut in_place = Image(image.0.clone());
    for (row, column) in launch(SIZES, |row, column| (row as isize, column as isize)) {
        in_place.0[(row * 70 + column) as usize] =
            TAPS.iter().map(|(down, across)| 0.2 * in_place.clamped(row + down, column + across)).sum();
    }
    let filtered =
        |name, faulty, right| Bug::new(name, &filter(&bytes, faulty, clamp), &filter(&bytes, right, clamp), &SIZES);
    let laplacian = |plane: isize| {
        let load =
            |at: usize, by: isize| at.checked_add_signed(by).and_then(|at| volume.get(at)).copied().unwrap_or(0.0);
        (0..volume.len())
            .map(|at| sum(&[1, 20, plane].map(|by| load(at, by) + load(at, -by))) - 6.0 * volume[at])
            .collect::<Vec<_>>()
    };
    let (ragged, even) = (Product::ragged(seed), Product::even(seed, signed));
    let batch = [0, 10, 20].map(|offset| Product::even(seed + offset, signed));
    let batched = |step: usize| {
        launch([3 * 64, 64], |r, c| {
            (0..96).map(|k| batch[r / 64].a[r % 64 * 96 + k] * batch[r / 64 * step].b[k * 64 + c]).sum::<f32>()
        })
    };
    let logits = Logits::up_to(3.0, seed);
    let down_a_head = |r: usize, c: usize| {
        softmax(&(0..12).map(|row| logits.0[(r / 12 * 12 + row) * COLUMNS + c]).collect::<Vec<_>>())[r % 12]
    };
    let arg_max = |row: &[f32]| (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap() as u32;
    let pixels =
        |order: [usize; 3]| launch([512, 3], |pixel, channel| f32::from(bytes[pixel * 3 + order[channel]]) / 255.0);
    vec![
        image.bug("off centre", blur(&TAPS, |_, r, c| image.clamped(r + 1, c + 1))).leads(&["shift: r + 1, c + 1"]),
        image.bug("left is read for right", image.blurred(&map(&TAPS, |(down, across)| (down, -across.abs())))),
        image.bug("updated in place", in_place.0),
        Bug::new("the two rates are swapped", &heat(&image.0, 0.1, 0.2), &heat(&image.0, 0.2, 0.1), &SIZES)
            .also(&["interior"]),
        filtered("convolution for correlation", [9, 8, 7, 6, 5, 4, 3, 2, 1], [1, 2, 3, 4, 5, 6, 7, 8, 9]),
        filtered("Sobel is transposed", [-1, -2, -1, 0, 0, 0, 1, 2, 1], [-1, 0, 1, -2, 0, 2, -1, 0, 1]),
        Bug::new("the plane's stride is wrong", &laplacian(12 * 20), &laplacian(16 * 20), &[12, 16, 20]),
        ragged
            .bug("the tile's row is left out of the index", |r, c| ragged.right(r % 16, c))
            .leads(&["repeated: 16 rows"])
            .also(&["tail: from row 16"]),
        ragged.bug("B is read transposed", |r, c| {
            (0..70).map(|k| ragged.a[r * 70 + k] * ragged.b[c * 70 + k]).sum::<f32>() + ragged.bias[c]
        }),
        even.bug("A's stride is its row count", |r, c| (0..96).map(|k| even.a[r * 64 + k] * even.b[k * 64 + c]).sum())
            .leads(&["tail: stride"]),
        even.bug("the register tile is stored transposed", |r, c| even.right(r / 4 * 4 + c % 4, c / 4 * 4 + r % 4))
            .leads(&["reordered: 4 x 4"]),
        Bug::new("B's batch stride is zero", &batched(0), &batched(1), &[3, 64, 64]).leads(&["tail: axis 0"]),
        logits.giving("the wrong axis", &launch([48, COLUMNS], down_a_head)).leads(&["normalisation: axis is wrong"]),
        logits
            .giving("every head reads the first", &logits.each_row(softmax)[..12 * COLUMNS].repeat(4))
            .leads(&["repeated: 12 rows"])
            .also(&["tail"]),
        reduced("the index is local to its block", &signed(seed, reduction::LEN), |row| arg_max(row) % 128, arg_max)
            .leads(&["wrapped: modulo 128"]),
        converted(
            "nibbles are swapped",
            &Vec::from_iter(0..1536),
            |at| nibble(&bytes, at ^ 1),
            |at| nibble(&bytes, at),
        )
        .leads(&["reordered: group of 2"]),
        Bug::new("BGR for RGB", &pixels([2, 1, 0]), &pixels([0, 1, 2]), &[16, 32, 3]).leads(&["reordered: reversed"]),
    ]
}
