//! Integer, segmented, column and product scans.

use cl_verify::random;

use crate::corpus::{Bug, launch};

const LEN: usize = 2048;

fn scan<T: Copy>(values: &[T], join: impl Fn(T, T) -> T) -> Vec<T> {
    let mut totals = values.to_vec();
    (1..values.len()).for_each(|at| totals[at] = join(totals[at - 1], values[at]));
    totals
}

fn sums(values: &[i32]) -> Vec<i32> {
    scan(values, |sum, value| sum + value)
}

pub(crate) fn bugs(seed: u64) -> Vec<Bug> {
    let (counts, mixed) = (random::uniform(seed, LEN, 0..10i32), random::uniform(seed, LEN, -500..500i32));
    let right = sums(&counts);
    let bug = |name, actual: Vec<i32>| Bug::new(name, &actual, &right, &[LEN]);
    let reversed = |values: &[i32]| values.iter().rev().copied().collect::<Vec<_>>();
    let doubling = |last: usize, in_place: bool| {
        let block = |values: &[i32]| {
            let mut totals = values.to_vec();
            for distance in (0..=last.ilog2()).map(|power| 1 << power) {
                let before = totals.clone();
                (distance..values.len()).for_each(|at| {
                    totals[at] +=
                        if in_place && at % 32 < distance { totals[at - distance] } else { before[at - distance] }
                });
            }
            totals
        };
        counts.chunks(128).flat_map(block).collect::<Vec<_>>()
    };
    let down =
        |block: usize| launch([64, 32], |r, c| (r / block * block..=r).map(|row| mixed[row * 32 + c]).sum::<i32>());
    let starts = [0, 300, 417, 1000, 1711, LEN];
    let segmented: Vec<_> = starts.windows(2).flat_map(|two| sums(&counts[two[0]..two[1]])).collect();
    let rates = random::uniform(seed, LEN, 0.9f32..1.11);
    let products = |block: usize| {
        rates.chunks(block).flat_map(|rates| scan(rates, |product, rate| product * rate)).collect::<Vec<_>>()
    };
    let highest = |block: usize| mixed.chunks(block).flat_map(|values| scan(values, i32::max)).collect::<Vec<_>>();
    vec![
        bug("scanned from the end", reversed(&sums(&reversed(&counts)))).leads(&["carry: backward"]),
        bug(
            "the carry is added twice",
            (0..LEN).map(|at| right[at] + if at < 512 { 0 } else { right[at / 512 * 512 - 1] }).collect(),
        )
        .leads(&["carry: block of 512"])
        .also(&["tail"]),
        bug(
            "the last block gets no carry",
            (0..LEN).map(|at| right[at] - if at < 1920 { 0 } else { right[1919] }).collect(),
        )
        .leads(&["tail: index 1920"])
        .also(&["offset"]),
        bug("only the up-sweep is done", (0..LEN).map(|at| counts[at & (at + 1)..=at].iter().sum()).collect())
            .also(&["bias: too small"]),
        Bug::new("the doubling stops a step early", &doubling(32, false), &doubling(64, false), &[16, 128])
            .leads(&["tail: index 64"])
            .also(&["bias: too small"]),
        Bug::new("no barrier between warps", &doubling(64, true), &doubling(64, false), &[16, 128])
            .leads(&["columns: 32"])
            .also(&["bias: too large", "tail"]),
        Bug::new("columns restart at each tile", &down(16), &down(64), &[64, 32])
            .leads(&["carry: block of 16 along each column"])
            .also(&["tail"]),
        Bug::new(
            "rows are scanned for columns",
            &mixed.chunks(32).flat_map(sums).collect::<Vec<_>>(),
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
            .also(&["carry", "block", "bias", "tail"]),
    ]
}
