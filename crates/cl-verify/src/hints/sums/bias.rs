//! Values of one sign are all too small or all too large, as sums are with too few terms or too many.

use super::neighbour::Patch;
use crate::figures::Brief;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::fit::range;

/// Fewer errors than this can share a sign by accident, unless they are also alike in size.
const LEAST: usize = 14;
const LEAST_ALIKE: usize = 7;
const LEAST_CLOSE: usize = 4;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    of_one_sign(evidence).or_else(|| of_any_sign(evidence))
}

fn of_any_sign(evidence: &Evidence) -> Option<Hint> {
    let first = evidence.sample[0].error();
    let leans = evidence.count == evidence.len
        && evidence.count >= LEAST
        && evidence.any_is_gross(evidence.probes.iter().copied())
        && evidence.all_wrong(|pair| pair.is_finite() && pair.error() * first > 0.0);
    let way = if first < 0.0 { "below" } else { "above" };
    leans.then(|| {
        let reading = "terms of one sign are added or lost, or a minimum and a maximum are mixed up";
        Cause::Bias.because(format!("every element lies {way} its reference: {reading}"))
    })
}

fn of_one_sign(evidence: &Evidence) -> Option<Hint> {
    let share = |pair: &Pair| pair.error() / pair.expected;
    let (low, high) = range(evidence.sample.iter().map(share));
    let are_alike = (0.5..2.0).contains(&(low / high));
    let first = evidence.sample[0];
    let leans = |pair: Pair| {
        pair.is_finite()
            && pair.error() * first.error() > 0.0
            && pair.expected * first.expected >= 0.0
            && pair.actual * first.expected >= 0.0
    };
    let are_all_close = evidence.count == evidence.len && (0.8..1.25).contains(&(low / high));
    let enough = evidence.count >= LEAST
        || (are_alike && evidence.count >= LEAST_ALIKE)
        || (are_all_close && evidence.count >= LEAST_CLOSE);
    // Where the data has both signs, errors that happen to fall on one of them say nothing of sums.
    let is_one_signed = || evidence.survey().all(|pair| pair.expected * first.expected >= 0.0);
    if !(enough
        && evidence.any_is_gross(evidence.probes.iter().copied())
        && is_one_signed()
        && evidence.all_wrong(leans))
    {
        return None;
    }
    let (mut errors, mut total) = (0.0, 0.0);
    evidence.for_each_wrong(|pair| (errors, total) = (errors + pair.error(), total + pair.expected));
    let mean = Some(errors / total).filter(|mean| mean.is_normal())?;
    let size = match mean {
        ..-0.5 => format!("on average 1/{} of expected", Brief(1.0 / (1.0 + mean))),
        ..0.5 => format!("on average by 1 part in {}", Brief(1.0 / mean.abs())),
        _ => format!("on average {} times expected", Brief(1.0 + mean)),
    };
    let (way, reading) = match mean < 0.0 {
        true => ("small", "as when a sum or a maximum lacks terms"),
        false => ("large", "as when a sum has extra terms or was not cleared, or a minimum lacks terms"),
    };
    let ties = if evidence.is_integer() && !are_alike { ", or ties between indices go the other way" } else { "" };
    Some(Cause::Bias.because(format!(
        "every wrong element is too {way}, {size}, {reading}{ties}{}",
        Patch::of(evidence, Pair::error).clause(evidence)
    )))
}

#[test]
fn sums_that_lack_their_last_term() {
    use crate::hints::testing::{data, hints, says};
    let sums = |terms: usize| {
        data(4000).chunks(10).map(|row| row[..terms].iter().map(|x| x.abs()).sum()).collect::<Vec<f64>>()
    };
    says(hints(&sums(9), &sums(10), &[400]), "bias: every wrong element is too small");
}
