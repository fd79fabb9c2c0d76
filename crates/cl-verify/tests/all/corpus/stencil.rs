//! A five-point blur with clamped edges.

use cl_verify::guard;

use super::{Bug, launch, positive, signed};

const ROWS: usize = 50;
const COLUMNS: usize = 70;
const SIZES: [usize; 2] = [ROWS, COLUMNS];
const TAPS: [(isize, isize); 5] = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)];

/// `load` is given the centre, then the position to read.
fn blur(taps: &[(isize, isize)], load: impl Fn((isize, isize), isize, isize) -> f32) -> Vec<f32> {
    launch(SIZES, |row, column| {
        let (row, column) = (row as isize, column as isize);
        taps.iter().map(|(down, across)| 0.2 * load((row, column), row + down, column + across)).sum()
    })
}

fn clamped(image: &[f32], row: isize, column: isize) -> f32 {
    image[row.clamp(0, ROWS as isize - 1) as usize * COLUMNS + column.clamp(0, COLUMNS as isize - 1) as usize]
}

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (image, bright) = (signed(seed, ROWS * COLUMNS), positive(seed, ROWS * COLUMNS));
    let at = |row, column| clamped(&image, row, column);
    let right = blur(&TAPS, |_, row, column| at(row, column));
    let bug = |name, actual: Vec<f32>| Bug::new(name, &actual, &right, &SIZES);
    let inside = |row, column| (0..ROWS as isize).contains(&row) && (0..COLUMNS as isize).contains(&column);
    let mut in_place = image.clone();
    for index in 0..ROWS * COLUMNS {
        let (row, column) = ((index / COLUMNS) as isize, (index % COLUMNS) as isize);
        in_place[index] = TAPS.iter().map(|(down, across)| 0.2 * clamped(&in_place, row + down, column + across)).sum();
    }
    vec![
        bug("zero padding", blur(&TAPS, |_, r, c| if inside(r, c) { at(r, c) } else { 0.0 }))
            .leads(&["border"])
            .also(&["terms: missing"]),
        bug(
            "rows run into each other",
            blur(&TAPS, |_, r, c| at(r + c.div_euclid(COLUMNS as isize), c.rem_euclid(COLUMNS as isize))),
        )
        .leads(&["border: first and last column"])
        .also(&["terms"]),
        bug(
            "no halo",
            blur(
                &TAPS,
                |(y, x), r, c| if inside(r, c) && (r / 16, c / 16) != (y / 16, x / 16) { 0.0 } else { at(r, c) },
            ),
        )
        .leads(&["period: of every 16"])
        .also(&["terms: missing"]),
        bug(
            "the border is skipped",
            launch(SIZES, |r, c| {
                if r % (ROWS - 1) == 0 || c % (COLUMNS - 1) == 0 { guard::poison() } else { right[r * COLUMNS + c] }
            }),
        )
        .leads(&["border"])
        .also(&["unwritten"]),
        bug("off centre", blur(&TAPS, |_, r, c| at(r + 1, c + 1))).leads(&["shift: r + 1, c + 1"]),
        bug("a neighbour is left out", blur(&TAPS[..4], |_, r, c| at(r, c))).leads(&["terms: offset [0, 1]"]),
        bug("left is read for right", blur(&[(0, 0), (-1, 0), (1, 0), (0, -1), (0, -1)], |_, r, c| at(r, c)))
            .leads(&["terms"]),
        bug("divided by 4", blur(&TAPS, |_, r, c| 1.25 * at(r, c))).leads(&["scale: 1.25"]),
        bug("updated in place", in_place).leads(&["terms"]),
        Bug::new(
            "the centre is left out",
            &blur(&TAPS[1..], |_, r, c| clamped(&bright, r, c)),
            &blur(&TAPS, |_, r, c| clamped(&bright, r, c)),
            &SIZES,
        )
        .leads(&["bias: too small"]),
    ]
}
