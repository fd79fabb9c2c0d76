//! The time of a failing comparison of 8192 x 8192 `f32`, hints and map included, on one core. Each case takes seconds,
//! so it runs once. An argument picks the cases whose names contain it.

use std::time::Instant;

use cl_verify::{Shape, Tolerance, bf16, compare_shaped, random};

const SIDE: usize = 1 << 13;
const LEN: usize = SIDE * SIDE;

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let (expected, noise) = (random::uniform(1, LEN, -1.0f32..1.0), random::uniform(2, LEN, -1.0f32..1.0));
    let case = |name: &str, result: &dyn Fn(usize) -> f32| {
        if name.contains(&filter) {
            let actual: Vec<f32> = (0..LEN).map(result).collect();
            let start = Instant::now();
            let comparison = compare_shaped(&actual, &expected, &Shape::new(&[SIDE, SIDE]), Tolerance::default());
            let hints: Vec<_> = comparison.hints().iter().map(|hint| hint.cause.name()).collect();
            println!("{name:<16} {:5.2} s  {hints:?}", start.elapsed().as_secs_f64());
        }
    };
    let only = |is_wrong: bool, at: usize| if is_wrong { noise[at] } else { expected[at] };
    case("one element", &|at| only(at == LEN / 3, at));
    case("border", &|at| only([at / SIDE, at % SIDE].iter().any(|line| [0, SIDE - 1].contains(line)), at));
    case("triangle", &|at| only(at % SIDE > at / SIDE, at));
    case("noise", &|at| expected[at] + 1e-3 * noise[at]);
    case("unrelated", &|at| noise[at]);
    case("scale", &|at| 2.0 * expected[at]);
    case("two faults", &|at| if at == LEN - 5 { 7.0 } else { 2.0 * expected[at] });
    case("row factors", &|at| (2.0 + noise[at / SIDE]) * expected[at]);
    case("carry", &|at| expected[at] + noise[at / 256]);
    case("low rank", &|at| {
        expected[at] + (0..8).map(|k| noise[at / SIDE * 8 + k] * noise[LEN / 2 + k * SIDE + at % SIDE]).sum::<f32>()
    });
    case("bf16", &|at| bf16::from_f32(expected[at]).to_f32());
    case("NaN", &|_| -f32::NAN);
    case("shift", &|at| expected[at.saturating_sub(3)]);
    case("transposed", &|at| expected[at % SIDE * SIDE + at / SIDE]);
    case("shuffled", &|at| expected[at ^ (at >> 7 & 0x55)]);
}
