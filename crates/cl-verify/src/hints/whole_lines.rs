//! Finds the rows, columns and slices whose errors stand out together.
//!
//! An error of a few percent in `bf16` crosses the tolerance only here and there, so the mismatches show neither its
//! place nor its size. The mean error of each line does.

use super::evidence::Evidence;
use super::statistics::median;
use crate::index_set::IndexSet;
use crate::shape::Slicing;

/// The mean error of fewer elements varies too much by chance.
const SHORTEST: usize = 16;
/// How many elements of a line its error is taken from.
const SAMPLE: usize = 256;
/// How many times the error of the best faulty line must be that of the worst sound one.
const GAP: f64 = 2.0;
/// A faulty line's relative error is at least this share of what rounding may leave in one value.
const LEAST_ERROR: f64 = 0.6;

/// Every element of the faulty lines, if those hold all the mismatches and their other elements are off as well.
pub(super) fn find(evidence: &Evidence) -> Option<IndexSet> {
    if evidence.is_integer() || evidence.scan.totals.non_finite > 0 {
        return None;
    }
    let slicings = evidence.shape.slicings().into_iter().filter(|slicing| slicing.members >= SHORTEST);
    let cuts: Vec<_> = slicings.filter_map(|slicing| Some((slicing, faulty_lines(evidence, slicing)?))).collect();
    let is_inside = |index: usize| cuts.iter().all(|(slicing, faulty)| faulty[slicing.line_of(index)]);
    let (slicing, faulty) =
        cuts.iter().min_by_key(|(cut, faulty)| cut.members * faulty.iter().filter(|is| **is).count())?;
    let lines = (0..slicing.lines).filter(|&line| faulty[line]);
    let members = lines.flat_map(|line| (0..slicing.members).map(move |member| slicing.index(line, member)));
    let inside: IndexSet = members.filter(|&index| is_inside(index)).collect();

    let relative_error = |index: usize| {
        let pair = evidence.pair(index);
        (pair.error() / pair.expected).abs()
    };
    let passing = inside.spread(4096).into_iter().filter(|&index| !evidence.is_wrong(index));
    let outside = evidence.survey().map(|pair| pair.index).filter(|&index| !inside.contains(index));
    let is_off = || median(passing.map(relative_error)) > GAP * median(outside.map(relative_error));
    (only_leans(evidence) || inside.count() == evidence.count || is_off()).then_some(inside)
}

/// No element is outside the tolerance, and the mismatches are only a rough guess at the lines.
fn only_leans(evidence: &Evidence) -> bool {
    evidence.scan.totals.mismatches == 0
}

fn faulty_lines(evidence: &Evidence, slicing: Slicing) -> Option<Vec<bool>> {
    let measure = |line: usize| {
        let pairs = slicing.spread(line, SAMPLE).map(|index| evidence.pair(index)).filter(|pair| pair.is_finite());
        let (error, size) =
            pairs.fold((0.0, 0.0), |(error, size), pair| (error + pair.error().abs(), size + pair.expected.abs()));
        (if error == 0.0 { 0.0 } else { error / size }, error)
    };
    let (relative, absolute): (Vec<f64>, Vec<f64>) = (0..slicing.lines).map(measure).unzip();
    let mut sorted = relative.clone();
    sorted.sort_unstable_by(f64::total_cmp);

    let rounding = evidence.noise.relative.max(evidence.noise.floor / evidence.noise.typical / 2.0);
    let of_mismatches = evidence.sample.iter().map(|pair| relative[slicing.line_of(pair.index)]);
    let ceiling = if only_leans(evidence) { rounding } else { of_mismatches.fold(f64::INFINITY, f64::min) };
    let gap = sorted.windows(2).rfind(|two| two[0] < ceiling && two[1] > GAP * two[0])?;
    let faulty: Vec<_> = relative.iter().map(|&error| error >= gap[1]).collect();

    // Noise of one size is large beside the lines of small values, so the errors themselves must differ too.
    let typical =
        |side: bool| median((0..slicing.lines).filter(|&line| faulty[line] == side).map(|line| absolute[line]));
    let least = evidence.noise.floor / 4.0 * slicing.spread(0, SAMPLE).count() as f64;
    let is_fault = gap[1] >= LEAST_ERROR * rounding && typical(true) > least.max(GAP * typical(false));
    let holds_all = || only_leans(evidence) || evidence.wrong().all(|index| faulty[slicing.line_of(index)]);
    (is_fault && holds_all()).then_some(faulty)
}
