//! Fits one offset or one factor to each group of mismatches.

use super::evidence::{Evidence, Pair};

/// A fit must shrink the error by this much, which no fit to noise does.
const LEAST_GAIN: f64 = 8.0;
/// Errors that agree to this share of themselves count as equal.
const AGREEMENT: f64 = 1e-3;
/// More groups than this take too much memory.
const MOST_GROUPS: usize = 1 << 21;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Relation {
    Offset,
    Factor,
}

/// The constants that suit every element so far, and the sums for the best of them by least squares.
#[derive(Clone, Copy)]
pub(crate) struct Fit {
    low: f64,
    high: f64,
    products: f64,
    weights: f64,
}

impl Fit {
    pub(crate) const EMPTY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, products: 0.0, weights: 0.0 };

    /// Adds an element, and says whether some constant still suits them all.
    #[inline]
    pub(crate) fn add(&mut self, evidence: &Evidence, relation: Relation, pair: Pair) -> bool {
        let Pair { actual, expected, .. } = pair;
        let (constant, slack, weight) = match relation {
            Relation::Offset => {
                let slack = evidence.slack(actual.abs().max(expected.abs())) + AGREEMENT * pair.error().abs();
                (pair.error(), slack, 1.0)
            }
            Relation::Factor => {
                let (factor, fraction) = (actual / expected, f64::from(u8::from(evidence.is_integer())));
                let own = evidence.slack(actual).min(evidence.slack(expected) * factor.abs()) + fraction;
                (factor, own / expected.abs() + AGREEMENT * factor.abs().min((factor - 1.0).abs()), expected)
            }
        };
        (self.low, self.high) = (self.low.max(constant - slack), self.high.min(constant + slack));
        (self.products, self.weights) = (self.products + weight * pair.error(), self.weights + weight * weight);
        constant.is_finite() && constant != 0.0 && self.low <= self.high
    }

    fn constant(&self, relation: Relation) -> f64 {
        let unchanged = if relation == Relation::Factor { 1.0 } else { 0.0 };
        (unchanged + self.products / self.weights).max(self.low).min(self.high)
    }
}

/// The constant of each group that has a mismatch, in order, if they account for every mismatch.
pub(crate) fn constants(
    evidence: &Evidence,
    relation: Relation,
    groups: usize,
    group_of: impl Fn(usize) -> usize,
) -> Option<Vec<f64>> {
    constants_after(evidence, relation, groups, group_of, |expected| expected)
}

/// As [`constants`], against a function of the reference.
pub(crate) fn constants_after(
    evidence: &Evidence,
    relation: Relation,
    groups: usize,
    group_of: impl Fn(usize) -> usize,
    function: impl Fn(f64) -> f64,
) -> Option<Vec<f64>> {
    // Errors that have only just crossed the tolerance all look alike.
    let stand_out = evidence.count == evidence.len || evidence.any_is_gross(evidence.probes.iter().copied());
    if groups > MOST_GROUPS || !stand_out {
        return None;
    }
    let breaks_its_group = |spoiler: Pair| {
        let near = [1, evidence.columns()]
            .into_iter()
            .flat_map(|step| [spoiler.index.wrapping_sub(step), spoiler.index + step]);
        let group = near.filter(|&index| evidence.is_wrong(index) && group_of(index) == group_of(spoiler.index));
        let mut fit = Fit::EMPTY;
        let mut pairs = group.map(|index| evidence.pair(index)).chain([spoiler]);
        !pairs.all(|pair| fit.add(evidence, relation, Pair { expected: function(pair.expected), ..pair }))
    };
    if evidence.spoilers().into_iter().any(breaks_its_group) {
        return None;
    }
    let (mut fits, mut squares) = (Vec::new(), 0.0);
    let mut add = |pair: Pair| {
        let (group, pair) = (group_of(pair.index), Pair { expected: function(pair.expected), ..pair });
        if fits.len() <= group {
            fits.resize(group + 1, Fit::EMPTY);
        }
        squares += pair.error().powi(2);
        fits[group].add(evidence, relation, pair)
    };
    if !evidence.all_wrong_in_order(&mut add) {
        return None;
    }
    fits.retain(|fit| fit.weights > 0.0);
    let explained: f64 = fits.iter().map(|fit| fit.products / fit.weights * fit.products).sum();
    // Some constant fits any one element, which is no evidence.
    // Small integers, and errors near the tolerance, agree more easily.
    let spare = evidence.count - fits.len();
    let is_coarse = evidence
        .probed()
        .all(|pair| pair.error().abs() < 64.0 * evidence.slack(pair.expected) || pair.error().fract() == 0.0);
    let convincing =
        spare >= fits.len().max(if is_coarse { 5 } else { 2 }) && squares > LEAST_GAIN.powi(2) * (squares - explained);
    convincing.then(|| fits.iter().map(|fit| fit.constant(relation)).collect())
}

/// The least and the greatest.
pub(crate) fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}
