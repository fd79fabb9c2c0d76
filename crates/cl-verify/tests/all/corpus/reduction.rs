//! The sum, mean, norm or maximum of each row.

use cl_verify::{f16, random};

use super::{Bug, positive, signed, through};

const ROWS: usize = 200;
const COLUMNS: usize = 300;

fn each_row<T, R>(values: &[T], reduce: impl Fn(&[T]) -> R) -> Vec<R> {
    values.chunks(COLUMNS).map(reduce).collect()
}

fn sum(row: &[f32]) -> f32 {
    row.iter().sum()
}

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let (values, mixed) = (positive(seed, ROWS * COLUMNS), signed(seed, ROWS * COLUMNS));
    let bug = |name, values: &[f32], faulty: &dyn Fn(&[f32]) -> f32, right: &dyn Fn(&[f32]) -> f32| {
        Bug::new(name, &each_row(values, faulty), &each_row(values, right), &[ROWS])
    };
    let squares = |row: &[f32]| row.iter().map(|x| x * x).sum::<f32>();
    let largest_from = |start: f32| move |row: &[f32]| row.iter().copied().fold(start, f32::max);
    let largest = largest_from(f32::MIN);
    let low: Vec<_> = values.iter().map(|x| x - 0.997).collect();
    let counts = random::uniform(seed, ROWS * COLUMNS, 0..14_500_000i32);
    let wrapped = each_row(&counts, |row| i64::from(row.iter().fold(0i32, |sum, &x| sum.wrapping_add(x))));
    vec![
        bug("the last element is left out", &values, &|row| sum(&row[..COLUMNS - 1]), &sum).leads(&["bias: too small"]),
        bug("the tree needs a power of two", &mixed, &|row| sum(&row[..256]), &sum).leads(&["terms: missing"]),
        bug("the first element is counted twice", &values, &|row| row[0] + sum(row), &sum).leads(&["bias: too large"]),
        bug("the mean of a padded row", &values, &|row| sum(row) / 512.0, &|row| sum(row) / 300.0)
            .leads(&["scale: 0.58593"]),
        bug("the maximum starts at 0", &low, &largest_from(0.0), &largest).leads(&["clamped: maximum"]),
        bug("the maximum skips the tail", &mixed, &|row| largest(&row[..256]), &largest).leads(&["bias: too small"]),
        bug("the norm lacks its root", &mixed, &squares, &|row| squares(row).sqrt())
            .leads(&["function: square root is missing"]),
        bug("summed in f16", &values, &|row| row.iter().fold(0.0, |sum, x| through::<f16>(sum + x)), &sum)
            .leads(&["precision: f16"]),
        bug("the sum starts at 1", &mixed, &|row| 1.0 + sum(row), &sum).leads(&["offset"]),
        Bug::new(
            "summed in i32",
            &wrapped,
            &each_row(&counts, |row| row.iter().map(|&x| i64::from(x)).sum::<i64>()),
            &[ROWS],
        )
        .leads(&["wrapped: i32"]),
    ]
}
