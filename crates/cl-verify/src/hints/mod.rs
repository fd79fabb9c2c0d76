//! Looks for causes that fit a failed comparison: what the wrong elements hold, and where they are.
//!
//! A hint is a guess that has passed two tests. It predicts the results to within the [`noise`] of their type, and it
//! does far better than no guess at all. A correlation is not enough, and noise must get no hint.
//!
//! Some words recur in these modules. A *mismatch*, or *wrong* element, is one outside the tolerance; a *gross* one is
//! too far off to be rounding. A *fill* is a constant that the output held before the kernel ran. A *line* is a row, a
//! column or a slice along any other axis.
//!
//! To add a hint, give it a [`Cause`], write a module with a `find` and its tests, and list that below.

mod cause;
mod contrast;
mod evidence;
mod fit;
mod moved;
mod noise;
mod region;
mod running;
mod statistics;
#[cfg(test)]
mod testing;
mod values;
mod whole_lines;

pub use cause::{Cause, Hint};

use crate::scan::Scan;
use crate::tolerance::Rule;
use crate::{Shape, Tolerance};
use evidence::Evidence;
use noise::Noise;

type Finder = fn(&Evidence) -> Option<Hint>;

/// These explain errors of the size of rounding, so they are tried before such errors are overlooked.
const ROUNDING: &[Finder] = &[values::rounding::find, values::precision::find];

/// Each of these accounts for all the data, and leaves nothing for another hint to say.
const WHOLE: &[Finder] = &[
    moved::transposed::find,
    moved::rearranged::find,
    moved::shift::find,
    values::sign::find,
    values::clamped::find,
    values::underflow::find,
    values::wrapped::find,
    values::reinterpreted::find,
    moved::stride::find,
    moved::inner_shift::find,
    running::direction::find,
];

/// What the wrong elements hold, where that needs no fitted constants. The first that holds is given.
const EXACT: &[Finder] = &[
    values::unwritten::find,
    values::not_finite::find,
    moved::repeated::find,
    moved::slices::find,
    values::quantised::find,
    values::unclamped::find,
    values::function::named,
    running::drift::find,
];

/// What is tried if factors and offsets do not fit either, the most telling first.
const FURTHER: &[Finder] = &[
    running::uncleared::find,
    values::normalisation::find,
    values::crossed::find,
    running::steps::find,
    moved::reordered::find,
    values::function::power,
    values::rotation::find,
    values::low_rank::find,
];

pub(crate) fn find(scan: Scan, shape: &Shape) -> Vec<Hint> {
    let Some(evidence) = Evidence::new(&scan, shape) else { return Vec::new() };
    if let Some(hint) = first_of(ROUNDING, &evidence) {
        return vec![hint];
    }
    let mut scan = overlook_rounding(&scan, evidence.noise).unwrap_or(scan);
    let lines = Evidence::new(&scan, shape).and_then(|evidence| whole_lines::find(&evidence));
    let is_whole_lines = lines.is_some() || scan.totals.mismatches == 0;
    scan.wrong = lines.unwrap_or(scan.wrong);
    let Some(mut evidence) = Evidence::new(&scan, shape) else { return Vec::new() };
    evidence.is_whole_lines = is_whole_lines;
    let hints = explain(&evidence);
    if hints.is_empty() { values::bias::find(&evidence).into_iter().collect() } else { hints }
}

fn explain(evidence: &Evidence) -> Vec<Hint> {
    let fit = fit::best(evidence);
    if !values::unwritten::is_all_poison(evidence) {
        let one_factor =
            fit.as_ref().filter(|fit| fit.is_one_factor()).map(|fit| values::linear::describe(evidence, fit));
        if let Some(hint) = one_factor.or_else(|| first_of(WHOLE, evidence)) {
            return vec![hint];
        }
    }
    // Blocks have so many constants that they can fit a mask too.
    let has_lines = fit.as_ref().is_some_and(|fit| fit.model.grouping.block.is_none());
    let contents = first_of(EXACT, evidence)
        .or_else(|| if has_lines { None } else { values::mask::find(evidence) })
        .or_else(|| fit.map(|fit| values::linear::describe(evidence, &fit)))
        .or_else(|| first_of(FURTHER, evidence));
    match contents {
        // A mask's hint already says where the wrong elements are.
        Some(hint) if hint.cause == Cause::Mask => vec![hint],
        contents => contents.into_iter().chain(region::find(evidence)).collect(),
    }
}

fn first_of(finders: &[Finder], evidence: &Evidence) -> Option<Hint> {
    finders.iter().find_map(|find| find(evidence))
}

/// The mismatches that are no rounding, where a tolerance that even a right result would miss mixes the two.
fn overlook_rounding<'a>(scan: &Scan<'a>, noise: Noise) -> Option<Scan<'a>> {
    let own = scan.tolerance;
    if own.rule == Rule::Bitwise || scan.actual.format().float.is_none() {
        return None;
    }
    // The floor of a wide type allows for long sums. It must not cut into errors that are hardly larger.
    let negligible = scan.totals.error.times(0.01 / (scan.actual.len as f64).sqrt());
    let floor = if noise.is_narrow() || scan.totals.non_finite > 0 { noise.floor } else { noise.floor.min(negligible) };
    let looser = Tolerance { absolute: own.absolute.max(floor), relative: own.relative.max(noise.epsilon), ..own };
    (looser != own).then(|| Scan::run(scan.actual, scan.expected, looser)).filter(|scan| scan.totals.mismatches > 0)
}
