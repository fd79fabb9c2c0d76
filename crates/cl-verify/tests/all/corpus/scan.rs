//! An inclusive prefix sum in blocks.

use cl_verify::{convert, f16, random};

use super::{Bug, positive, signed};

const LEN: usize = 3000;
const BLOCK: usize = 256;

pub(super) fn running(values: &[f32]) -> Vec<f32> {
    values
        .iter()
        .scan(0.0, |sum, value| {
            *sum += value;
            Some(*sum)
        })
        .collect()
}

/// Scans each block, then adds what `carry` makes of the blocks' totals and the block's number.
fn blocked(values: &[f32], carry: impl Fn(&[f32], usize) -> f32) -> Vec<f32> {
    let blocks: Vec<_> = values.chunks(BLOCK).map(running).collect();
    let totals: Vec<_> = blocks.iter().map(|block| block[block.len() - 1]).collect();
    (0..values.len()).map(|at| blocks[at / BLOCK][at % BLOCK] + carry(&totals, at / BLOCK)).collect()
}

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (values, mixed) = (positive(seed, LEN), signed(seed, LEN));
    let bug = |name, actual: Vec<f32>, values: &[f32]| Bug::new(name, &actual, &running(values), &[LEN]);
    let without =
        |is_lost: fn(usize) -> bool| (0..LEN).map(|at| if is_lost(at) { 0.0 } else { values[at] }).collect::<Vec<_>>();
    let by_row: Vec<_> = values.chunks(100).flat_map(running).collect();
    let halves: Vec<f16> = convert(&values);
    let narrow: Vec<_> = halves
        .iter()
        .scan(f16::ZERO, |sum, &value| {
            *sum += value;
            Some(*sum)
        })
        .collect();
    let counts = random::uniform(seed, LEN, 0..100u32);
    let totals: Vec<_> = counts
        .iter()
        .scan(0, |sum, count| {
            *sum += count;
            Some(*sum)
        })
        .collect();
    vec![
        bug("exclusive", [&[0.0], &running(&mixed)[..LEN - 1]].concat(), &mixed).leads(&["shift: by 1"]),
        bug("no carry", blocked(&mixed, |_, _| 0.0), &mixed)
            .leads(&["carry: starts again at each block of 256"])
            .also(&["tail: index 256"]),
        bug(
            "the totals are not scanned",
            blocked(&values, |totals, n| totals[n.saturating_sub(1)..n].iter().sum()),
            &values,
        )
        .leads(&["carry: block of 256"])
        .also(&["tail: index 512"]),
        bug("the carry includes its own block", blocked(&values, |totals, n| totals[..=n].iter().sum()), &values)
            .leads(&["carry: block of 256"]),
        bug(
            "the carry lacks each block's last element",
            blocked(&values, |totals, n| (0..n).map(|b| totals[b] - values[b * BLOCK + BLOCK - 1]).sum()),
            &values,
        )
        .leads(&["carry: block of 256"])
        .also(&["tail"]),
        bug("one element is lost", running(&without(|at| at == 1024)), &values)
            .leads(&["offset", "tail: index 1024"])
            .also(&["tail"]),
        Bug::new("the sum runs on between rows", &running(&values), &by_row, &[30, 100])
            .leads(&["offsets: each row"])
            .also(&["tail: first row"]),
        Bug::new("kept in f16", &narrow, &running(&convert(&halves)), &[LEN]).leads(&["precision: f16"]),
        Bug::new("kept in u16", &totals.iter().map(|&sum| u32::from(sum as u16)).collect::<Vec<_>>(), &totals, &[LEN])
            .leads(&["wrapped: u16"]),
    ]
}
