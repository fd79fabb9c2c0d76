//! The decision on which column is the cost, of those that have no other role.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | networkx's attribute `weight`, unless it is 1 everywhere beside other numbers | That |
//! | Several columns of numbers, besides ids, directions and ways back | An error |
//! | One, named as a label is (`line`), beside amounts that are named as a cost is (`time`: `0:05`) | Those, whose cells are errors |
//! | One that is named as a label is, numbers the rows, holds timestamps or stands beside amounts | An error |
//! | One | That |
//! | None, but an empty column or amounts (`3 to 5`, `cost`: `about 5`) | That, whose cells are errors |
//! | None, but a column is named as a cost is, or has numbers among its words | An error |
//! | None | Every edge costs 1 |

use super::layout::{Field, Layout};
use super::{direction, way_back};
use crate::cells::numbers::{has_a_number, is_amount, is_number};
use crate::error::MAX_LISTED;
use crate::vocabulary::{
    suggests_cost, suggests_degrees, suggests_id, suggests_label, suggests_remark, suggests_row_label,
};
use crate::{Delimiter, Error, Options, Result, Setting};

/// `free` has the fields without a role, and `ends` the columns of the source and the target.
pub(super) fn decide(
    layout: &Layout,
    free: &[Field],
    ends: (usize, usize),
    options: &Options,
) -> Result<Option<Field>> {
    let evidence = Evidence { layout, first_end: ends.0.min(ends.1) };
    let mut candidates: Vec<&Field> =
        free.iter().filter(|field| !evidence.is_id(field) && !direction::is_about_directions(layout, field)).collect();
    let twins = way_back::twins(layout, &candidates);
    if options.unweighted {
        // Such costs are still read, since they say which ways are open.
        return Ok(twins.first().filter(|_| options.leaves_direction_open()).map(|&[forward, _]| forward.clone()));
    }
    candidates.retain(|field| !twins.iter().any(|[_, back]| back == field));
    if candidates.iter().filter(|field| suggests_degrees(layout.name(field))).count() >= 2 {
        candidates.retain(|field| !suggests_degrees(layout.name(field)));
    }
    let (numeric, others): (Vec<&Field>, Vec<&Field>) =
        candidates.into_iter().partition(|field| layout.is_numeric(field));
    if let Some(&weight) = numeric.iter().chain(&others).find(|field| field.key.as_deref() == Some("weight")) {
        let has_rivals = numeric.iter().any(|&field| field != weight && !suggests_label(layout.name(field)));
        if !has_rivals || layout.values(weight).any(|cell| cell.parse() != Ok(1.0)) {
            return Ok(Some(weight.clone()));
        }
    }
    match *numeric {
        [] => evidence.without_numbers(&others),
        [only] => evidence.with_one_column(only, &others).map(Some),
        _ => Err(Error::ambiguous(format!("several columns could be the weight: {}", layout.labels(numeric.clone())))
            .any_weight(numeric.iter().map(|field| layout.selector(field)))),
    }
}

/// Adds to the error of a cell in `weight`, a field with no numbers, the ways to do without that field.
pub(super) fn suggest_others(layout: &Layout, weight: &Field, free: &[Field], was_judged: bool, error: Error) -> Error {
    let mut error = error.explain(&format!(", and {} has no numbers", layout.label(weight)));
    for field in free.iter().filter(|field| layout.is_numeric(field)).take(MAX_LISTED) {
        error = error.remedy("to use another column", [Setting::Weight(layout.selector(field))]);
    }
    if was_judged { error.or_unweighted() } else { error }
}

struct Evidence<'l, 'a> {
    layout: &'l Layout<'a>,
    first_end: usize,
}

impl Evidence<'_, '_> {
    fn is_id(&self, field: &Field) -> bool {
        let name = self.layout.name(field);
        (suggests_id(name) || (field.column < self.first_end && suggests_row_label(name)))
            && self.layout.is_unique(field)
    }

    /// A name such as `cost`, above cells with digits.
    fn is_named_amount(&self, field: &Field) -> bool {
        suggests_cost(self.layout.name(field)) && self.layout.values(field).any(|cell| cell.contains(char::is_numeric))
    }

    fn with_one_column(&self, only: &Field, others: &[&Field]) -> Result<Field> {
        let layout = self.layout;
        let (name, label, confirm) = (layout.name(only), layout.label(only), [Setting::Weight(layout.selector(only))]);
        let follows_words = others.iter().any(|other| (self.first_end..only.column).contains(&other.column));
        if layout.delimiter == Delimiter::Space && layout.header.is_none() && follows_words {
            let cause = "words come between the second column and the weight; put names with spaces in double quotes";
            return Err(Error::ambiguous(cause).on_line(layout.sample[0].line).remedy("to ignore the words", confirm));
        }
        let named_amount = others.iter().find(|field| self.is_named_amount(field));
        if let Some(&amounts) = named_amount.filter(|_| suggests_label(name)) {
            return Ok(amounts.clone());
        }
        let holds_amounts = |field: &&&Field| {
            let (name, mut values) = (layout.name(field), layout.values(field).peekable());
            !suggests_label(name) && !suggests_remark(name) && values.peek().is_some() && values.all(has_a_number)
        };
        let rival = named_amount.or_else(|| others.iter().find(holds_amounts).filter(|_| !suggests_cost(name)));
        let cause = if let Some(rival) = rival {
            format!(
                "{label} could be the weight, but so could the amounts in {}, which are not plain numbers",
                layout.label(rival)
            )
        } else if suggests_label(name)
            || self.holds_timestamps(only)
            || (name.is_empty() && only.column < self.first_end && layout.counts_rows(only.column))
        {
            format!("{label} could be the weight, or only label the edges")
        } else {
            return Ok(only.clone());
        };
        Err(Error::ambiguous(cause).or_unweighted().remedy("if it is the weight", confirm))
    }

    /// Seconds since 1970 that fall between 1998 and 2033, under a name such as `time`.
    fn holds_timestamps(&self, field: &Field) -> bool {
        let is_recent =
            |cell: &str| cell.parse().is_ok_and(|seconds: u32| (900_000_000..2_000_000_000).contains(&seconds));
        let (name, mut values) = (self.layout.name(field).to_lowercase(), self.layout.values(field));
        (name == "t" || name.contains("time") || name.contains("zeit")) && values.all(is_recent)
    }

    fn without_numbers(&self, others: &[&Field]) -> Result<Option<Field>> {
        let layout = self.layout;
        let was_meant = |field: &&&Field| {
            let (name, mut values) = (layout.name(field), layout.values(field).peekable());
            let is_remark = suggests_label(name) || suggests_remark(name);
            let is_amount = |cell: &str| is_amount(cell) || is_number(cell) || cell.eq_ignore_ascii_case("nan");
            (!is_remark && (values.peek().is_none() || values.any(is_amount))) || self.is_named_amount(field)
        };
        if let Some(&meant) = others.iter().find(was_meant) {
            return Ok(Some(meant.clone()));
        }
        let may_be_costs = |field: &&&Field| {
            let name = layout.name(field);
            suggests_cost(name)
                || (!suggests_label(name) && !suggests_remark(name) && layout.values(field).all(has_a_number))
        };
        let cause = match (others.iter().find(may_be_costs), others.iter().find(|field| field.column > self.first_end))
        {
            (Some(field), _) => {
                format!("{} could be meant as the weight, but has no plain numbers", layout.label(field))
            }
            (None, Some(field)) if layout.delimiter == Delimiter::Space && layout.header.is_none() => {
                format!(
                    "the words in {} could be part of a name, and a name with spaces needs double quotes",
                    layout.label(field)
                )
            }
            _ => return Ok(None),
        };
        Err(Error::ambiguous(cause).or_unweighted())
    }
}
