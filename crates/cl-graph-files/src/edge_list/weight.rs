//! The decision on which column is the cost, of those that have no other role.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | networkx's attribute `weight` | That |
//! | Several columns of numbers, ids and directions aside | An error |
//! | One, named as a label is (`line`), beside amounts that are named as a cost is (`time`: `0:05`) | Those, whose cells are errors |
//! | One | That; a warning if it is named as a label is, numbers the rows, or stands beside amounts |
//! | None, but an empty column or amounts (`3 min`, `cost`: `EUR 5`) | That, whose cells are errors |
//! | None | Every edge costs 1; a warning if a column is named as a cost is, or has numbers among its words |

use super::direction;
use super::layout::{Field, Layout};
use crate::cells::numbers::{has_a_number, is_amount, is_number};
use crate::message::MAX_LISTED;
use crate::vocabulary::{suggests_cost, suggests_id, suggests_label, suggests_row_label};
use crate::{Delimiter, Error, Result, Setting, Warning, WarningKind};

const FOR_NO_COSTS: &str = "to give every edge a cost of 1";

/// `free` has the fields without a role, and `ends` the columns of the source and the target.
pub(super) fn decide(
    layout: &Layout,
    free: &[Field],
    ends: (usize, usize),
    warnings: &mut Vec<Warning>,
) -> Result<Option<Field>> {
    if let Some(weight) = free.iter().find(|field| field.key.as_deref() == Some("weight")) {
        return Ok(Some(weight.clone()));
    }
    let evidence = Evidence { layout, first_end: ends.0.min(ends.1) };
    let candidates =
        free.iter().filter(|field| !evidence.is_id(field) && direction::suggested_by(layout, field).is_none());
    let (numeric, others): (Vec<&Field>, Vec<&Field>) = candidates.partition(|field| layout.is_numeric(field));
    match *numeric {
        [] => Ok(evidence.without_numbers(&others, warnings)),
        [only] => evidence.with_one_column(only, &others, warnings).map(Some),
        _ => {
            let mut error =
                Error::ambiguous(format!("several columns could be the weight: {}", layout.labels(numeric.clone())));
            for field in numeric.into_iter().take(MAX_LISTED) {
                error = error.remedy("to choose", [Setting::Weight(layout.selector(field))]);
            }
            Err(error.remedy(FOR_NO_COSTS, [Setting::Unweighted]))
        }
    }
}

/// Adds to the error of a cell in `weight`, a field with no numbers, the ways to do without that field.
pub(super) fn suggest_others(layout: &Layout, weight: &Field, free: &[Field], was_judged: bool, error: Error) -> Error {
    let mut error = error.explain(&format!(", and {} has no numbers", layout.label(weight)));
    for field in free.iter().filter(|field| layout.is_numeric(field)).take(MAX_LISTED) {
        error = error.remedy("to use another column", [Setting::Weight(layout.selector(field))]);
    }
    if was_judged { error.remedy(FOR_NO_COSTS, [Setting::Unweighted]) } else { error }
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

    fn with_one_column(&self, only: &Field, others: &[&Field], warnings: &mut Vec<Warning>) -> Result<Field> {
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
        let holds_amounts =
            |field: &&&Field| layout.values(field).next().is_some() && layout.values(field).all(has_a_number);
        let rival = named_amount.or_else(|| others.iter().find(holds_amounts).filter(|_| !suggests_cost(name)));
        let cause = if let Some(rival) = rival {
            format!(
                "the weight is read from {label}, since the amounts in {} are not plain numbers",
                layout.label(rival)
            )
        } else if suggests_label(name)
            || (name.is_empty() && only.column < self.first_end && layout.counts_rows(only.column))
        {
            format!("the weight is read from {label}, which may only label the edges")
        } else {
            return Ok(only.clone());
        };
        let doubt = Warning::new(WarningKind::Weight, cause);
        warnings.push(doubt.remedy(FOR_NO_COSTS, [Setting::Unweighted]).remedy("to confirm", confirm));
        Ok(only.clone())
    }

    fn without_numbers(&self, others: &[&Field], warnings: &mut Vec<Warning>) -> Option<Field> {
        let layout = self.layout;
        let was_meant = |field: &&&Field| {
            let mut values = layout.values(field).peekable();
            values.peek().is_none()
                || values.any(|cell| is_amount(cell) || is_number(cell) || cell.eq_ignore_ascii_case("nan"))
                || self.is_named_amount(field)
        };
        if let Some(&meant) = others.iter().find(was_meant) {
            return Some(meant.clone());
        }
        let may_be_costs = |field: &&&Field| {
            let name = layout.name(field);
            suggests_cost(name) || (!suggests_label(name) && layout.values(field).all(has_a_number))
        };
        let cause = match (others.iter().find(may_be_costs), others.iter().find(|field| field.column > self.first_end))
        {
            (Some(field), _) => format!("every edge costs 1, since {} has no plain numbers", layout.label(field)),
            (None, Some(field)) if layout.delimiter == Delimiter::Space && layout.header.is_none() => {
                format!("the words in {} are ignored, and a name with spaces needs double quotes", layout.label(field))
            }
            _ => return None,
        };
        warnings.push(Warning::new(WarningKind::Weight, cause).remedy("to confirm", [Setting::Unweighted]));
        None
    }
}
