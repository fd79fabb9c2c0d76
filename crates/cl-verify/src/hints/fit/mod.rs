//! Fits factors and offsets: one for all the data, or one for each row, column, slice or block.
//!
//! Every such model is tried on a part of the data. Of those that leave only noise, or far less than there was, the one
//! with the fewest constants wins unless another does clearly better. It is then held against every element.

pub(crate) mod grouping;
pub(crate) mod squares;

use super::evidence::{Evidence, Pair};
use super::statistics::distinct;
use crate::figures::Estimate;
use grouping::Grouping;
use squares::{Relation, Sums};

/// The models are compared on this many stretches of this length.
const STRETCHES: usize = 16;
const STRETCH: usize = 1 << 14;
/// How many of them are held against all the data.
const FULL_CHECKS: usize = 3;
/// How many times a model must shrink the error; and how many if what it leaves is no more than rounding.
const GAIN: f64 = 8.0;
const GAIN_TO_ROUNDING: f64 = 2.0;
/// The root mean square of a few roundings, in epsilons. That of one is 0.21.
const ROUNDING: f64 = 0.5;
/// How many deviations the largest rounding error may reach.
const TAIL: f64 = 6.0;
/// A prediction that is good to this share of the error is as good as any.
const AGREEMENT: f64 = 1e-3;

/// The elements that a model speaks of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    All,
    Wrong,
}

#[derive(Clone)]
pub(crate) struct Model {
    pub grouping: Grouping,
    pub relation: Relation,
    pub scope: Scope,
}

pub(crate) struct Fit {
    pub model: Model,
    /// The factor and the offset of each group that differs.
    pub constants: Vec<[Estimate; 2]>,
    /// A factor and an offset fit equally well.
    pub is_ambiguous: bool,
}

impl Fit {
    pub(crate) fn is_one_factor(&self) -> bool {
        let Model { grouping, relation, scope } = &self.model;
        grouping.name.is_empty() && *relation == Relation::Factor && *scope == Scope::All
    }
}

/// How well a model does.
struct Score {
    constants: usize,
    /// The elements beyond those that the constants use up.
    spare: usize,
    /// The squared error that is left for each of them; and the same, but no less than rounding's.
    variance: f64,
    rank: f64,
    is_convincing: bool,
    /// The deviation of what is left, as far as rounding accounts for it.
    noise: f64,
}

pub(crate) fn best(evidence: &Evidence) -> Option<Fit> {
    // Errors that have only just crossed the tolerance all look alike.
    let stand_out = evidence.is_whole_lines || evidence.has_gross_errors();
    let mut finalists = contest(evidence, Scope::All);
    if stand_out && evidence.count < evidence.len {
        finalists.extend(contest(evidence, Scope::Wrong));
    }
    finalists.sort_by_key(|(model, score)| (score.constants, model.grouping.count()));
    finalists.iter().take(FULL_CHECKS).find_map(|(model, score)| {
        let is_rival = |(other, its): &(Model, Score)| {
            (its.constants, other.scope) == (score.constants, model.scope) && other.relation != model.relation
        };
        let fit = confirm(evidence, model, |expected| expected)?;
        Some(Fit { is_ambiguous: score.constants == 1 && finalists.iter().any(is_rival), ..fit })
    })
}

/// The convincing models that no other clearly beats, the closest first.
fn contest(evidence: &Evidence, scope: Scope) -> Vec<(Model, Score)> {
    let pairs: Vec<_> = stretches(evidence)
        .filter(|&index| scope == Scope::All || evidence.is_wrong(index))
        .map(|index| evidence.pair(index))
        .collect();
    let sums_of = |grouping: &Grouping| {
        // The stretches touch few of the groups of large data, so each gets its sums when it is first met.
        let (mut sums, mut slots, mut group_of) = (Vec::new(), vec![0u32; grouping.count()], grouping.locator());
        for &pair in &pairs {
            let slot = &mut slots[group_of(pair.index)];
            if *slot == 0 {
                sums.push(Sums::default());
                *slot = sums.len() as u32;
            }
            sums[*slot as usize - 1].add(pair, evidence.noise.typical);
        }
        sums
    };
    // Any two points lie on a line.
    let has_a_line = distinct(evidence.survey().map(|pair| pair.expected)) >= 6;
    let relations = [Relation::Factor, Relation::Offset].into_iter().chain(has_a_line.then_some(Relation::Both));
    let mut entries = Vec::new();
    for grouping in Grouping::all(evidence) {
        let sums = sums_of(&grouping);
        for relation in relations.clone() {
            let own = score(evidence, &sums, relation, scope);
            // An error that changes slowly fits blocks wherever they start.
            let fits_anywhere =
                |other: Grouping| score(evidence, &sums_of(&other), relation, scope).rank < 4.0 * own.rank;
            if own.is_convincing && !grouping.staggered().is_some_and(fits_anywhere) {
                entries.push((Model { grouping: grouping.clone(), relation, scope }, own));
            }
        }
    }
    let closest = entries.iter().map(|(_, score)| score.rank).fold(f64::INFINITY, f64::min);
    entries.retain(|(_, score)| score.rank <= closest * (1.2 + 4.0 / (score.spare as f64).sqrt()));
    entries.sort_by(|a, b| a.1.rank.total_cmp(&b.1.rank));
    entries
}

/// All the indices of small data, and otherwise some long stretches that start at mismatches.
fn stretches(evidence: &Evidence) -> impl Iterator<Item = usize> {
    let is_small = evidence.len <= STRETCHES * STRETCH;
    let (starts, len) =
        if is_small { (vec![0], evidence.len) } else { (evidence.scan.wrong.spread(STRETCHES), STRETCH) };
    let mut end = 0;
    starts.into_iter().flat_map(move |start| {
        let start = start.max(end);
        end = evidence.len.min(start + len);
        start..end
    })
}

fn score(evidence: &Evidence, sums: &[Sums], relation: Relation, scope: Scope) -> Score {
    let (mut groups, mut elements, mut errors) = (0, 0, 0.0f64);
    let (mut before, mut left, mut results, mut followed) = (0.0, 0.0, 0.0, 0.0);
    for sums in sums.iter().filter(|sums| sums.differing > 0) {
        let solution = sums.solve(relation);
        (groups, elements, errors) = (groups + 1, elements + sums.differing, errors + sums.error.yy);
        (before, results) = (before + solution.before, results + sums.result.yy);
        (left, followed) = (left + solution.left, followed + solution.followed);
    }
    let constants = groups * relation.constants();
    let (spare, count) = (elements.saturating_sub(constants), elements as f64);
    let variance = left / spare as f64;
    // Rounding goes by the size of the results, which a small factor shrinks.
    let size = (results / count).max((1.5 * results / count).min(1.0));
    let rounding = (ROUNDING * evidence.noise.epsilon).powi(2) * size;

    // Few elements, or coarse ones that were picked for being wrong, agree more easily.
    let is_coarse = evidence.noise.is_narrow() || evidence.sample[0].error().fract() == 0.0;
    let least_spare =
        if (scope == Scope::Wrong && is_coarse) || constants > 1 { 5 } else { 2.min(evidence.len - 1).max(1) };
    let is_unbiased = scope == Scope::All || evidence.is_whole_lines;
    let gain = match is_unbiased && variance <= rounding && spare >= 32 {
        true => GAIN_TO_ROUNDING,
        false => GAIN.max(1e5f64.powf(1.0 / spare as f64)),
    };
    Score {
        constants,
        spare,
        variance,
        noise: variance.min(rounding).sqrt(),
        rank: variance.max(rounding / 2.0).max(AGREEMENT.powi(2) * errors.min(results) / count / 10.0),
        is_convincing: spare >= least_spare.max((2 * constants).saturating_sub(1))
            && before / count > gain * gain * variance
            && followed / count > GAIN * GAIN * variance,
    }
}

/// Fits a model to all the data, against a function of the reference, if it then predicts every element.
pub(crate) fn confirm(evidence: &Evidence, model: &Model, function: impl Fn(f64) -> f64) -> Option<Fit> {
    let Model { ref grouping, relation, scope } = *model;
    let each = |test: &mut dyn FnMut(usize, Pair) -> bool| {
        let mut group_of = grouping.locator();
        let visit = |pair: Pair| test(group_of(pair.index), Pair { expected: function(pair.expected), ..pair });
        if scope == Scope::All { evidence.all(visit) } else { evidence.all_wrong_in_order(visit) }
    };
    let (mut sums, typical) = (vec![Sums::default(); grouping.count()], function(evidence.noise.typical));
    each(&mut |group, pair| {
        sums[group].add(pair, typical);
        true
    });
    let score = Some(score(evidence, &sums, relation, scope)).filter(|score| score.is_convincing)?;
    let solutions: Vec<_> = sums.iter().map(|sums| sums.solve(relation)).collect();

    // What storing a result can lose outright: an integer's fraction, or a subnormal's low bits.
    let grain = evidence.scan.actual.format().float.as_ref().map(|float| float.min_positive());
    let predicts = each(&mut |group, pair| {
        let (factor, offset) = (solutions[group].factor, solutions[group].offset * typical);
        let predicted = factor * pair.expected + offset;
        let slack = factor.abs() * evidence.slack(pair.expected)
            + evidence.rounding_of(pair.actual)
            + TAIL * score.noise * pair.expected.abs().max(typical)
            + grain.unwrap_or(if relation == Relation::Offset { 0.0 } else { 1.0 })
            + AGREEMENT * pair.error().abs().min(pair.actual.abs().max(offset.abs()));
        (pair.actual - predicted).abs() <= slack
            || pair.actual == predicted
            || !(pair.is_finite() || evidence.is_wrong(pair.index))
    });

    // Rounding to a grid biases a fit a little, however many elements there are.
    let estimate = |value: f64, change: f64, leverage: f64| {
        let bias = (evidence.noise.epsilon / 32.0 * value.abs()).max(1e-6 * value.abs().min(change.abs()));
        Estimate { value, margin: (4.0 * (score.variance * leverage).sqrt()).max(bias) }
    };
    let differing = solutions.iter().zip(&sums).filter(|(_, sums)| sums.differing > 0);
    let constants = differing.map(|(solution, _)| {
        let offset = estimate(solution.offset, solution.offset, solution.leverage[1]);
        [
            estimate(solution.factor, solution.factor - 1.0, solution.leverage[0]),
            Estimate { value: offset.value * typical, margin: offset.margin * typical },
        ]
    });
    predicts.then(|| Fit { model: model.clone(), constants: constants.collect(), is_ambiguous: false })
}
