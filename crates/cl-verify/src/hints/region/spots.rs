//! The positions to describe, here called spots, and the measure of a description.
//!
//! A description's cost is the information that it takes, in nats: the natural logarithm of the number of choices.
//! Naming `k` places out of `n` costs `ln C(n, k)`. A region of `m` places cuts that to `ln C(m, k)`, plus the cost of
//! naming the region itself. What is saved is its gain. The most specific true statement gains most, and places drawn
//! at random gain `g` with a chance of about `exp(-g)` at most.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::Evidence;
use crate::index_set::{IndexSet, Places};

pub(super) struct Spots<'a> {
    pub evidence: &'a Evidence<'a>,
    pub set: &'a IndexSet,
    pub count: usize,
    pub len: usize,
    /// For each axis, how many spots have each coordinate. Empty for a vector.
    pub counts: Vec<Vec<usize>>,
}

/// A part of the data that holds every spot.
pub(super) struct Region {
    pub hint: Hint,
    /// Its name, such as "rows 3 to 5".
    pub place: String,
    pub size: usize,
    pub gain: f64,
}

impl<'a> Spots<'a> {
    /// A region counts only if spots scattered at random would land in it less often than this.
    pub(super) const COINCIDENCE: f64 = 1e-4;

    pub(super) fn new(evidence: &'a Evidence<'a>, set: &'a IndexSet) -> Self {
        let mut spots = Self { evidence, set, count: set.count(), len: evidence.len, counts: Vec::new() };
        let Some((&columns, outer @ [_, ..])) = evidence.sizes.split_last() else { return spots };
        let (mut in_row, mut in_column) = (vec![0; spots.len / columns], vec![0; columns]);
        for (row, column) in spots.places() {
            in_row[row] += 1;
            in_column[column] += 1;
        }
        for (axis, &size) in outer.iter().enumerate() {
            let mut counts = vec![0; size];
            for (slice, coordinate) in in_row.chunks(evidence.stride(axis) / columns).zip((0..size).cycle()) {
                counts[coordinate] += slice.iter().sum::<usize>();
            }
            spots.counts.push(counts);
        }
        spots.counts.push(in_column);
        spots
    }

    pub(super) fn matrix(&self) -> Option<(usize, usize)> {
        self.evidence.matrix()
    }

    /// Each spot's row, counted through the whole batch, and its column.
    pub(super) fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut places = Places::new(self.evidence.columns());
        self.set.iter().map(move |index| places.of(index))
    }

    /// The cost of naming the spots within a region of this size.
    pub(super) fn cost_within(&self, size: usize) -> f64 {
        cost_of_choosing(size, self.count)
    }

    /// Whether spots that all lie in `size` elements fill them, and too well for it to be an accident.
    pub(super) fn fill(&self, size: usize, coincidence: f64) -> bool {
        is_mostly(self.count, size) && self.cost_within(size) - self.cost_within(self.len) < coincidence.ln()
    }

    /// A region with a sentence of its own, which takes `cost` to name.
    pub(super) fn region(&self, hint: Hint, size: usize, cost: f64) -> Region {
        Region { hint, place: String::new(), size, gain: self.cost_within(self.len) - self.cost_within(size) - cost }
    }

    /// A region in the usual words. `advice` may be empty.
    pub(super) fn only(&self, cause: Cause, place: String, advice: &str, size: usize, cost: f64) -> Region {
        let share = match 100 * self.count as u128 / size as u128 {
            95.. => String::new(),
            0 => " (under 1% of it is wrong)".to_owned(),
            percent => format!(" ({percent}% of it is wrong)"),
        };
        let colon = if advice.is_empty() { "" } else { ": " };
        let hint = cause.because(format!("the errors lie only in {place}{share}{colon}{advice}"));
        Region { place, ..self.region(hint, size, cost) }
    }
}

/// Whether most of a region is wrong. Some of it can be right by chance.
pub(super) fn is_mostly(wrong: usize, size: usize) -> bool {
    wrong >= size - size / 4
}

/// `ln C(n, k)`, by Stirling's series.
pub(super) fn cost_of_choosing(n: usize, k: usize) -> f64 {
    let ln_factorial = |n: usize| match n as f64 {
        ..2.0 => 0.0,
        n => n * n.ln() - n + (std::f64::consts::TAU * n).ln() / 2.0 + 1.0 / (12.0 * n),
    };
    ln_factorial(n.max(k)) - ln_factorial(k) - ln_factorial(n.saturating_sub(k))
}

/// The cost of naming a number from zero up, where small ones are the likelier.
pub(super) fn cost_of_number(number: usize) -> f64 {
    1.0 + 1.5 * (number as f64 + 1.0).ln()
}
