//! The wrong elements were computed as NaN or infinity, or those were lost.

use crate::guard::{Marker, marker_behind};
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::noise::{NARROW_TYPES, narrow_type};
use crate::hints::region::locate;
use crate::index_set::IndexSet;
use crate::scalar::FloatFormat;

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    if evidence.scan.totals.non_finite == 0 {
        return None;
    }
    from_marker(evidence).or_else(|| Some(Cause::NotFinite.because(describe(evidence)?)))
}

fn from_marker(evidence: &Evidence) -> Option<Hint> {
    let behind = |index: usize| marker_behind(evidence.scan.actual.get(index));
    let marker =
        behind(evidence.probes[0]).filter(|&marker| evidence.all_wrong(|pair| behind(pair.index) == Some(marker)))?;
    Some(Cause::PoisonRead.because(match marker {
        Marker::Output => {
            "every wrong element was computed from the poison: the output is read or added to before it is set"
        }
        Marker::InputBorder => {
            "every wrong element was computed from a guarded input's border: a read is out of bounds"
        }
    }))
}

fn describe(evidence: &Evidence) -> Option<String> {
    let all = |test: fn(Pair) -> bool| evidence.all_wrong(test);
    if all(|pair| !pair.expected.is_finite() && pair.actual.is_finite()) {
        return Some("every wrong element should be NaN or infinite, and is finite".to_owned());
    }
    if let Some((name, float)) = NARROW_TYPES.iter().map(narrow_type).find(|(_, float)| overflows(evidence, float)) {
        return Some(format!("just the values beyond {} are lost: they overflow {name}", float.max));
    }
    if all(|pair| pair.actual.is_infinite() && !pair.expected.is_nan()) {
        return Some("every wrong element is infinite: an overflow, a division by zero or a starting value".to_owned());
    }
    let mut lost = IndexSet::default();
    evidence.for_each_wrong(|pair| {
        if !pair.actual.is_finite() && pair.expected.is_finite() {
            lost.insert(pair.index);
        }
    });
    let which = match lost.count() {
        0 => return None,
        count if count == evidence.count => "every wrong element is NaN or infinite".to_owned(),
        count => match locate(evidence, &lost) {
            Some(place) => format!("actual is NaN or infinite in {place}"),
            None => format!("{count} of the wrong elements are NaN or infinite"),
        },
    };
    Some(format!("{which}: look for an overflow, 0 / 0, inf - inf, or a read of memory that was never set"))
}

/// Whether the mismatches are just the elements that the reference puts past a type's limit.
fn overflows(evidence: &Evidence, float: &FloatFormat) -> bool {
    let is_lost = |pair: Pair| !pair.actual.is_finite() && (float.max..f32::MAX.into()).contains(&pair.expected.abs());
    let is_beyond = |pair: Pair| pair.expected.is_finite() && pair.expected.abs() > float.max * (1.0 + float.epsilon);
    evidence.all_wrong(is_lost)
        && evidence.survey().any(|pair| pair.actual.is_finite() && pair.actual.abs() > float.max / 2.0)
        && evidence.all(|pair| evidence.is_wrong(pair.index) || !is_beyond(pair))
}

#[test]
fn poison_that_was_added_to_was_written() {
    use crate::hints::testing::{planted, says};
    let quiet_poison = f64::from_bits(crate::guard::poison::<f64>().to_bits() | f64::NAN.to_bits());
    says(planted(&[50], |_, _| quiet_poison), "poison-read");
    says(planted(&[50], |_, _| -f64::NAN), "not-finite");
}
