//! The decision on which column is the cost of the way back.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | An option names the column, or gives all rows one direction | That |
//! | The cost has a twin: `cost` and `reverse_cost`, `AB_TIME` and `BA_TIME`, `hin` and `zurück` | The twin |
//! | The cost is itself such a twin, or another column has one | An error |
//! | None of these | No column |
//!
//! Under pgRouting's names, `cost` and `reverse_cost`, a negative cost means "no edge".

use super::layout::{Field, Layout};
use crate::vocabulary::{self, Runs, way_of};
use crate::{Error, Options, Result, Setting};

/// Whether one field has the costs of the other's way back.
pub(super) fn are_twins(layout: &Layout, forward: &Field, back: &Field) -> bool {
    let ((forward_way, forward_rest), (back_way, back_rest)) =
        (way_of(layout.name(forward)), way_of(layout.name(back)));
    let is_bare = back_rest.is_empty() && back.column == forward.column + 1 && layout.name(back).len() > 3;
    back_way == Some(Runs::Backward)
        && forward_way != Some(Runs::Backward)
        && (forward_rest == back_rest || is_bare)
        && !layout.name(forward).is_empty()
        && [forward, back].into_iter().all(|field| layout.is_numeric(field) || layout.values(field).next().is_none())
}

/// Each pair of twins among some fields, the forward one first.
pub(super) fn twins<'f>(layout: &Layout, fields: &[&'f Field]) -> Vec<[&'f Field; 2]> {
    let backs = fields.iter().filter(|back| way_of(layout.name(back)).0 == Some(Runs::Backward));
    let with_twin = |back: &&'f Field| Some([*fields.iter().find(|forward| are_twins(layout, forward, back))?, *back]);
    backs.filter_map(with_twin).collect()
}

/// `free` has the fields without a role.
pub(super) fn decide(
    layout: &Layout,
    weight: Option<&Field>,
    free: &[Field],
    options: &Options,
) -> Result<Option<Field>> {
    if !options.leaves_direction_open() {
        return Ok(None);
    }
    let fields: Vec<&Field> = weight.into_iter().chain(free).collect();
    let twins = twins(layout, &fields);
    let own = twins.iter().find(|[forward, _]| Some(*forward) == weight);
    if let Some([_, back]) = own.filter(|[_, back]| !vocabulary::suggests_round_trip(layout.name(back))) {
        return Ok(Some((*back).clone()));
    }
    let is_lone_cost = |field: &&Field| {
        let name = layout.name(field);
        way_of(name).0 == Some(Runs::Backward) && vocabulary::suggests_cost(name) && layout.is_numeric(field)
    };
    let is_about_directions = options.two_way.is_some() || options.one_way.is_some();
    let back = own.or(twins.first()).map(|&[_, back]| back).or_else(|| free.iter().find(is_lone_cost));
    let Some(back) = back.filter(|_| !is_about_directions) else { return Ok(None) };

    let error = Error::ambiguous(format!("{} may be the cost of the way back", layout.label(back)));
    let mut settings = vec![Setting::ReverseWeight(layout.selector(back))];
    let error = match twins.iter().find(|[_, other]| *other == back) {
        Some([forward, _]) if weight == Some(back) => {
            settings.insert(0, Setting::Weight(layout.selector(forward)));
            error.remedy("if so", settings)
        }
        _ if weight.is_none() => error,
        _ => error.remedy("if so", settings),
    };
    Err(error.either_direction())
}

/// Whether the columns have pgRouting's names.
pub(super) fn negatives_close(layout: &Layout, reverse: &Field, options: &Options) -> bool {
    let name = vocabulary::words(layout.name(reverse)).concat();
    (name.starts_with("reversecost") || name == "rcost") && !options.is_literal("-1")
}

/// A sum along routes has one value for both ways of a row, so a column that differs by the way is refused.
pub(super) fn ensure_is_same_both_ways(layout: &Layout, along: &Field, free: &[Field], reverse: &Field) -> Result<()> {
    let differs = |back: &&Field| {
        let mut cells = layout.sample.iter().map(|row| [along.in_row(row), back.in_row(row)]);
        are_twins(layout, along, back) && cells.any(|[there, back]| there != back && !back.is_empty())
    };
    let Some(back) = free.iter().chain([reverse]).find(differs) else { return Ok(()) };
    let cause = format!("the way back would sum {}, though it has {}", layout.label(along), layout.label(back));
    Err(Error::ambiguous(cause)
        .remedy("to accept that", [Setting::ReverseWeight(layout.selector(reverse))])
        .remedy("to leave out the ways back", [Setting::Directed]))
}
