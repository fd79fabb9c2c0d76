//! Scans whose blocks, rows or segments are joined wrongly.

use cl_verify::random;

use super::Bug;
use super::kernels::scan::{blocked, scan, sums};
use super::kernels::{launch, positive, signed};

const LEN: usize = 2048;

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (values, mixed) = (positive(seed, 3000), signed(seed, 3000));
    let bug = |name, actual: Vec<f32>, values: &[f32]| Bug::new(name, &actual, &sums(values), &[3000]);
    let lacks_last = |totals: &[f32], n: usize| (0..n).map(|block| totals[block] - values[block * 256 + 255]).sum();

    let (counts, steps) = (random::uniform(seed, LEN, 0..10i32), random::uniform(seed, LEN, -500..500i32));
    let right = sums(&counts);
    let counted =
        |name, at: &dyn Fn(usize) -> i32| Bug::new(name, &(0..LEN).map(at).collect::<Vec<_>>(), &right, &[LEN]);
    let down =
        |block: usize| launch([64, 32], |r, c| (r / block * block..=r).map(|row| steps[row * 32 + c]).sum::<i32>());
    let segmented: Vec<_> =
        [0, 300, 417, 1000, 1711, LEN].windows(2).flat_map(|two| sums(&counts[two[0]..two[1]])).collect();
    let rates = random::uniform(seed, LEN, 0.9f32..1.11);
    let products = |block: usize| rates.chunks(block).flat_map(|rates| scan(rates, |a, b| a * b)).collect::<Vec<_>>();
    let highest = |block: usize| steps.chunks(block).flat_map(|values| scan(values, i32::max)).collect::<Vec<_>>();
    vec![
        bug("exclusive", [&[0.0], &sums(&mixed)[..2999]].concat(), &mixed).leads(&["shift: by 1"]),
        bug("no carry", blocked(&mixed, |_, _| 0.0), &mixed)
            .leads(&["carry: starts again at each block of 256"])
            .also(&["tail: index 256"]),
        bug(
            "the totals are not scanned",
            blocked(&values, |totals, n| totals[n.saturating_sub(1)..n].iter().sum()),
            &values,
        )
        .leads(&["offsets: block of 256"])
        .also(&["tail: index 512"]),
        bug("the carry includes its own block", blocked(&values, |totals, n| totals[..=n].iter().sum()), &values)
            .leads(&["offsets: block of 256"]),
        bug("the carry lacks each block's last element", blocked(&values, lacks_last), &values)
            .leads(&["offsets: block of 256"])
            .also(&["tail"]),
        bug("one element is lost", sums(&[&values[..1024], &[0.0], &values[1025..]].concat()), &values)
            .leads(&["offset", "tail: index 1024"]),
        Bug::new(
            "the sum runs on between rows",
            &sums(&values),
            &values.chunks(100).flat_map(sums).collect::<Vec<_>>(),
            &[30, 100],
        )
        .leads(&["offsets: each row"])
        .also(&["tail: first row"]),
        counted("scanned from the end", &|at| counts[at..].iter().sum()).leads(&["carry: backward"]),
        counted("the carry is added twice", &|at| right[at] + if at < 512 { 0 } else { right[at / 512 * 512 - 1] })
            .leads(&["offsets: block of 512"])
            .also(&["tail"]),
        counted("the last block gets no carry", &|at| right[at] - if at < 1920 { 0 } else { right[1919] })
            .leads(&["tail: index 1920"])
            .also(&["offset"]),
        counted("only the up-sweep is done", &|at| counts[at & (at + 1)..=at].iter().sum())
            .also(&["bias: too low", "bias: too small"]),
        Bug::new("columns restart at each tile", &down(16), &down(64), &[64, 32])
            .leads(&["carry: block of 16 along each column"])
            .also(&["tail"]),
        Bug::new(
            "rows are scanned for columns",
            &steps.chunks(32).flat_map(sums).collect::<Vec<_>>(),
            &down(64),
            &[64, 32],
        )
        .leads(&["carry: along each row"]),
        Bug::new("segment flags are ignored", &right, &segmented, &[LEN])
            .leads(&["carry: [300], [417]"])
            .also(&["tail"]),
        Bug::new("the product has no carry", &products(256), &products(LEN), &[LEN])
            .leads(&["factors: block of 256"])
            .also(&["tail"]),
        Bug::new("the running maximum has no carry", &highest(64), &highest(LEN), &[LEN])
            .also(&["block", "bias", "tail"]),
    ]
}
