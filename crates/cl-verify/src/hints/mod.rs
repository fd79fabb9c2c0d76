//! Looks for causes that fit a failed comparison: what the wrong elements hold, and where they are. A guess may come
//! from a few elements, but a hint is given only after it has been held against all of them.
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
mod region;
mod sums;
#[cfg(test)]
mod testing;
mod values;

pub use cause::{Cause, Hint};

use crate::Shape;
use crate::scan::Scan;
use crate::tolerance::Rule;
use evidence::Evidence;

/// How many epsilons of the reference's typical size may be put down to rounding.
const ROUNDING: f64 = 16.0;

type Finder = fn(&Evidence) -> Option<Hint>;

/// Each of these accounts for all the data, and leaves nothing for another hint to say.
const WHOLE: &[Finder] = &[
    values::scale::find,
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
    sums::direction::find,
];

/// What the wrong elements hold, the most exact first. The first that fits is given, beside where they are.
const CONTENTS: &[Finder] = &[
    values::unwritten::find,
    values::not_finite::find,
    sums::drift::find,
    values::linear::find,
    moved::repeated::find,
    values::precision::find,
    values::quantised::find,
    values::unclamped::find,
    values::lines::find,
    values::crossed::find,
    sums::uncleared::find,
    sums::carry::find,
    moved::reordered::find,
    sums::derivative::find,
    values::function::find,
    values::mask::find,
    values::cancelled::find,
    values::row_affine::find,
    sums::normalisation::find,
    sums::low_rank::find,
    values::curve::find,
    sums::bias::find,
    sums::terms::find,
    sums::operands::find,
];

pub(crate) fn find(scan: Scan, shape: &Shape) -> Vec<Hint> {
    // Another way of rounding errs by a single step, so it is looked for before such errors are overlooked.
    if let Some(hint) = Evidence::new(&scan, shape).and_then(|evidence| values::rounding::find(&evidence)) {
        return vec![hint];
    }
    let scan = overlook_rounding(scan);
    let Some(evidence) = Evidence::new(&scan, shape) else { return Vec::new() };
    let first_of = |finders: &[Finder]| finders.iter().find_map(|find| find(&evidence));

    if !values::unwritten::is_all_poison(&evidence)
        && let Some(hint) = first_of(WHOLE)
    {
        return vec![hint];
    }
    match first_of(CONTENTS) {
        // A mask's hint already says where the wrong elements are.
        Some(hint) if hint.cause == Cause::Mask => vec![hint],
        contents => contents.into_iter().chain(region::find(&evidence)).collect(),
    }
}

/// Loosens a tolerance that even a right result would miss, so that rounding does not mask a far larger fault.
fn overlook_rounding(mut scan: Scan) -> Scan {
    let (totals, own) = (&scan.totals, scan.tolerance);
    let Some(float) = &scan.actual.format().float else { return scan };
    if totals.mismatches == 0 || own.rule == Rule::Bitwise {
        return scan;
    }
    let per_element = 1.0 / (scan.actual.len as f64).sqrt();
    let rounding = totals.reference.times(ROUNDING * float.arithmetic_epsilon() * per_element);
    let negligible = if totals.non_finite > 0 { f64::INFINITY } else { totals.error.times(per_element / 100.0) };
    let absolute = rounding.min(negligible);
    if absolute <= own.absolute {
        return scan;
    }
    let looser = own.with_absolute(absolute).with_relative(own.relative.max(float.epsilon));
    if scan.wrong.iter().any(|index| looser.accepts(scan.actual.get(index), scan.expected.get(index))) {
        return Scan::run(scan.actual, scan.expected, looser);
    }
    scan.tolerance = looser;
    scan
}
