//! An accumulator starts at the wrong value, or is not reset.

use cl_verify::guard;

use super::Bug;
use super::kernels::product::Product;
use super::kernels::reduction::{COLUMNS, LEN, largest, reduced, sum};
use super::kernels::scan::sums;
use super::kernels::softmax::{Logits, divided};
use super::kernels::{map, positive, signed};

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (ragged, values, mixed) = (Product::ragged(seed), positive(seed, LEN), signed(seed + 5, LEN));
    let poison = std::hint::black_box(guard::poison::<f32>());
    let least = |start: f32| move |row: &[f32]| row.iter().copied().fold(start, f32::min);
    let totals: Vec<_> = mixed.chunks(COLUMNS).map(sum).collect();
    let cold = Logits(Logits::up_to(6.0, seed).each_row(|row| map(row, |x| if row[0] > 3.0 { x - 200.0 } else { x })));
    vec![
        ragged
            .bug("added to a poisoned output", |r, c| poison + ragged.right(r, c))
            .leads(&["poison-read", "not-finite"]),
        ragged.bug("the output is not cleared", |r, c| ragged.right(r, c) + mixed[r * 70 + c]),
        ragged
            .bug("the sum is not reset between columns", |r, c| {
                (0..=c % 4).map(|back| ragged.part(r, c - back, 0..70)).sum::<f32>() + ragged.bias[c]
            })
            .leads(&["period: of every 4", "carry: not reset"]),
        reduced("the maximum starts at 0", &map(&values, |x| x - 0.997), |row| largest(row).max(0.0), largest)
            .leads(&["clamped: maximum"]),
        reduced("the minimum starts at 0", &values, least(0.0), least(9.0)).leads(&["unwritten: 0.0"]),
        reduced("the sum starts at 1", &mixed, |row| 1.0 + sum(row), sum).leads(&["offset: plus 1"]),
        Bug::new("the sum is declared outside the loop", &sums(&totals), &totals, &[totals.len()])
            .leads(&["carry: not reset"]),
        cold.bug("a softmax's maximum starts at 0", |row| divided(row, |x| (x - largest(row).max(0.0)).exp(), sum))
            .leads(&["not-finite"])
            .also(&["rows"]),
    ]
}
