//! Finds which neighbour of a stencil is at fault. An input feeds the outputs around it, so an error that is made of one
//! input correlates with the reference in a patch whose centre is that input.

use crate::hints::evidence::{Evidence, Pair};

/// How far the patch is followed.
const REACH: isize = 3;
/// A distance that no patch reaches.
const FAR: isize = 9;
/// How many standard deviations a correlation must reach.
const SIGMAS: f64 = 5.0;

/// The offsets at which the reference follows the errors, as rows, columns and the square of the correlation.
pub(super) struct Patch(Vec<(isize, isize, f64)>);

impl Patch {
    /// `signal` gives what the reference is held against: the error, or the result.
    pub(super) fn of(evidence: &Evidence, signal: fn(&Pair) -> f64) -> Self {
        // The errors of a thin region have too few neighbours on one side.
        if 2 * evidence.count < evidence.len {
            return Self(Vec::new());
        }
        let (rows, columns) = evidence.matrix().unwrap_or((1, evidence.len));
        let strength = |(down, across): (isize, isize)| {
            let pairs = evidence.sample.iter().filter_map(|pair| {
                (pair.index / columns % rows).checked_add_signed(down).filter(|&row| row < rows)?;
                (pair.index % columns).checked_add_signed(across).filter(|&column| column < columns)?;
                let neighbour = pair.index.wrapping_add_signed(down * columns as isize + across);
                Some((signal(pair), evidence.pair(neighbour).expected))
            });
            let pairs: Vec<_> = pairs.collect();
            let sum = |power: i32| centred(&pairs).map(|(x, y)| (x * y).powi(power)).sum::<f64>();
            (sum(1).abs() > SIGMAS * sum(2).sqrt()).then(|| (down, across, correlation(&pairs).powi(2)))
        };
        // In a matrix product or a smooth field, the reference follows the errors at any distance.
        if [(0, FAR), (0, -FAR), (FAR, 0), (-FAR, 0)].into_iter().any(|offset| strength(offset).is_some()) {
            return Self(Vec::new());
        }
        let offsets = (-REACH..=REACH).flat_map(|down| (-REACH..=REACH).map(move |across| (down, across)));
        Self(offsets.filter_map(strength).collect())
    }

    /// Whether the patch spreads over several offsets.
    pub(super) fn is_spread(&self) -> bool {
        self.0.len() >= 2
    }

    /// A clause that names the neighbour, or nothing.
    pub(super) fn clause(&self, evidence: &Evidence) -> String {
        let weight: f64 = self.0.iter().map(|offset| offset.2).sum();
        let down = self.0.iter().map(|offset| offset.0 as f64 * offset.2).sum::<f64>() / weight;
        let across = self.0.iter().map(|offset| offset.1 as f64 * offset.2).sum::<f64>() / weight;
        let is_clear = [down, across].iter().all(|offset| (offset - offset.round()).abs() < 0.25);
        match (down.round() as isize, across.round() as isize) {
            _ if !(is_clear && self.is_spread()) => String::new(),
            (0, 0) => String::new(),
            (_, across) if evidence.matrix().is_none() => {
                format!("; in a stencil, check the neighbour at offset {across}")
            }
            (down, across) => format!("; in a stencil, check the neighbour at offset [{down}, {across}]"),
        }
    }
}

fn centred(pairs: &[(f64, f64)]) -> impl Iterator<Item = (f64, f64)> {
    let sums = pairs.iter().fold((0.0, 0.0), |sums, (x, y)| (sums.0 + x, sums.1 + y));
    pairs.iter().map(move |(x, y)| (x - sums.0 / pairs.len() as f64, y - sums.1 / pairs.len() as f64))
}

/// Pearson's correlation; NaN if either side is constant.
pub(super) fn correlation(pairs: &[(f64, f64)]) -> f64 {
    let sum = |of: fn((f64, f64)) -> f64| centred(pairs).map(of).sum::<f64>();
    sum(|(x, y)| x * y) / sum(|(x, _)| x * x).sqrt() / sum(|(_, y)| y * y).sqrt()
}
