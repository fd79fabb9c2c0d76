//! Column sums, variances, arg-max, histograms and whole-array sums.

use cl_verify::random;

use crate::corpus::{Bug, positive, signed};

const ROWS: usize = 500;
const COLUMNS: usize = 48;

pub(crate) fn bugs(seed: u64) -> Vec<Bug> {
    let (values, mixed) = (positive(seed, ROWS * COLUMNS), signed(seed, ROWS * COLUMNS));
    let each = |values: &[f32], reduce: &dyn Fn(&[f32]) -> f32| values.chunks(ROWS).map(reduce).collect::<Vec<_>>();
    let sum = |row: &[f32]| row.iter().sum::<f32>();
    let bug = |name, values: &[f32], faulty: &dyn Fn(&[f32]) -> f32, right: &dyn Fn(&[f32]) -> f32| {
        Bug::new(name, &each(values, faulty), &each(values, right), &[COLUMNS])
    };
    let squares = |row: &[f32]| row.iter().map(|x| (x - sum(row) / 500.0).powi(2)).sum::<f32>();
    let far: Vec<_> = mixed.iter().map(|x| x + 300.0).collect();
    let one_pass = |row: &[f32]| row.iter().map(|x| x * x).sum::<f32>() / 500.0 - (sum(row) / 500.0).powi(2);
    let sums = each(&mixed, &sum);
    let small = random::uniform(seed, ROWS * COLUMNS, 0..100i32);
    let arg_max = |pick: &dyn Fn(&[i32]) -> usize| small.chunks(ROWS).map(|row| pick(row) as u32).collect::<Vec<_>>();
    let first = |row: &[i32]| row.iter().position(|x| Some(x) == row.iter().max()).unwrap();
    let distinct = |row: &[f32]| (0..ROWS).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap() as u32;
    let places: Vec<_> = mixed.chunks(ROWS).map(distinct).collect();
    let histogram = |is_lost: &dyn Fn(usize) -> bool| {
        (0..100)
            .map(|bin| (0..small.len()).filter(|&at| small[at] == bin && !is_lost(at)).count() as u32)
            .collect::<Vec<_>>()
    };
    vec![
        bug("divided by n for n - 1", &mixed, &|row| squares(row) / 500.0, &|row| squares(row) / 499.0)
            .leads(&["scale"]),
        bug("the variance cancels", &far, &one_pass, &|row| squares(row) / 500.0).leads(&["precision: cancel"]),
        bug("the tree's last step is skipped", &values, &|row| row.iter().step_by(2).sum(), &sum)
            .leads(&["bias: too small"]),
        bug("only the first warp is summed", &mixed, &|row| row.chunks(128).map(|part| sum(&part[..32])).sum(), &sum)
            .leads(&["terms: missing"]),
        bug("the minimum starts at 0", &values, &|row| row.iter().copied().fold(0.0, f32::min), &|row| {
            row.iter().copied().fold(9.0, f32::min)
        })
        .leads(&["unwritten: minimum"]),
        bug(
            "the largest magnitude ignores negatives",
            &mixed,
            &|row| row.iter().copied().fold(0.0, f32::max),
            &|row| row.iter().fold(0.0, |most, x| x.abs().max(most)),
        )
        .leads(&["bias: maximum lacks"]),
        Bug::new("the sum is declared outside the loop", &crate::corpus::scan::running(&sums), &sums, &[COLUMNS])
            .leads(&["carry: not reset"]),
        Bug::new(
            "ties go to the last index",
            &arg_max(&|row| (0..ROWS).max_by_key(|&at| row[at]).unwrap()),
            &arg_max(&first),
            &[COLUMNS],
        )
        .leads(&["bias: ties"]),
        Bug::new(
            "the index is local to its block",
            &places.iter().map(|at| at % 128).collect::<Vec<_>>(),
            &places,
            &[COLUMNS],
        )
        .leads(&["wrapped: modulo 128"]),
        Bug::new(
            "the histogram has no atomics",
            &histogram(&|at| at % 32 > 0 && small[at] == small[at - 1]),
            &histogram(&|_| false),
            &[100],
        )
        .leads(&["bias: too small"]),
        Bug::new("one total lacks its last block", &[sum(&values[..23552])], &[sum(&values)], &[1]),
    ]
}
