//! Elements that should count are masked, or the reverse.

use super::Bug;
use super::kernels::launch;
use super::kernels::softmax::{COLUMNS, Logits, SIZES, softmax};

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let logits = Logits::up_to(3.0, seed);
    let masked = |fill: f32, counts: &dyn Fn(usize, usize) -> bool| {
        Logits(launch([48, COLUMNS], |r, c| if counts(r % 12, c) { logits.0[r * COLUMNS + c] } else { fill }))
            .each_row(softmax)
    };
    let causal = |reach: usize| masked(f32::NEG_INFINITY, &|r, c| c <= r + reach);
    let padded = |fill: f32| masked(fill, &|_, c| c < 90);
    vec![
        Bug::new("the mask is off by one", &causal(1), &causal(0), &SIZES).leads(&["mask: column - row is 1"]),
        Bug::new("masked with 0 for -inf", &padded(0.0), &padded(f32::NEG_INFINITY), &SIZES)
            .leads(&["mask: last 10 columns"]),
    ]
}
