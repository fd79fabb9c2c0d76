//! The decision on the rows among the edges that may be none.
//!
//! | Evidence | Decision |
//! |---|---|
//! | A row starts with `#` or `%`, and does not fit the table | A comment |
//! | It fits, under a header, as `#1,B,5` does | An edge; an error if it could be an edge that was commented out |
//! | It fits, with no header | An error, unless a blank follows the mark |
//! | It lacks an end, and says `Total` or the like | A total |
//! | It is the last, its cost is the sum of the others, and it lacks an end or says `Total` | A total |
//! | It is one cell such as `Source: the council`, below all edges | A footnote |

use cl_graph::Spellings;

use super::layout::Layout;
use super::roles::Roles;
use crate::builder::Builder;
use crate::cells::numbers::is_number;
use crate::cells::rows::{COMMENT_MARKS, Row, Rows};
use crate::{Delimiter, Error, Options, Result, Setting, Weight, vocabulary};

pub(super) struct Asides<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) roles: &'a Roles,
    pub(super) options: &'a Options,
}

impl Asides<'_> {
    /// Whether a row that starts with a comment's mark is an edge.
    pub(super) fn is_marked_edge(&self, row: &Row) -> Result<bool> {
        let Self { layout, options, .. } = *self;
        let bare = row.cell(0).trim_start_matches(COMMENT_MARKS);
        let is_above_header = layout.header.as_ref().is_some_and(|header| row.line <= header.line);
        if options.comments == Some(true) || is_above_header || bare.is_empty() || !self.fits(row) {
            return Ok(false);
        }
        let (is_spaced, bare) = (bare.starts_with([' ', '\t']), bare.trim_start());
        let is_under_header = layout.header.as_ref().is_some_and(|header| !header.is_comment);
        let could_be_commented_out = self.is_node(bare) && !self.is_node(row.cell(0));
        if options.comments == Some(false) || (is_under_header && !is_spaced && !could_be_commented_out) {
            return Ok(true);
        }
        if is_spaced && (could_be_commented_out || !is_under_header || self.roles.weight.is_none()) {
            return Ok(false);
        }
        Err(Error::ambiguous("this could be a comment or an edge")
            .remedy("if such lines are edges", [Setting::NoComments])
            .remedy("if they are comments", [Setting::Comments]))
    }

    fn fits(&self, row: &Row) -> bool {
        let Self { layout, roles, .. } = *self;
        let [source, target] = [&roles.source, &roles.target].map(|end| end.in_row(row));
        let is_like_an_edge = match &roles.weight {
            Some(weight) => is_number(weight.in_row(row)) || self.options.is_missing(weight.in_row(row)),
            // Any two words would fit.
            None if layout.delimiter == Delimiter::Space && self.options.comments.is_none() => self.is_node(&target),
            None => !layout.sample.iter().all(|row| is_number(&roles.target.in_row(row))) || is_number(&target),
        };
        is_like_an_edge && !source.is_empty() && !target.is_empty() && layout.ensure_fits(row, false).is_ok()
    }

    fn is_node(&self, name: &str) -> bool {
        let ends = [&self.roles.source, &self.roles.target];
        self.layout.sample.iter().any(|row| ends.iter().any(|end| end.in_row(row) == name))
    }

    /// Whether a row sums up the others, or is a note below them. `cost` is its cost, if it has one.
    pub(super) fn is_total_or_footnote(
        &self,
        row: &Row,
        later: &Rows,
        cost: impl FnOnce() -> Option<Weight>,
        (names, builder): (&Spellings, &Builder),
    ) -> bool {
        let ends = [&self.roles.source, &self.roles.target].map(|end| end.in_row(row));
        if ends.iter().all(|name| names.known(name).is_some()) {
            return false;
        }
        let is_short = self.layout.delimiter == Delimiter::Space && row.cells.len() < self.layout.width;
        let lacks_an_end = is_short || ends.iter().any(|name| name.is_empty() || name == "-");
        let says_total =
            || row.cells.iter().any(|cell| names.known(cell).is_none() && vocabulary::suggests_total(cell));
        if lacks_an_end && says_total() {
            return true;
        }
        let is_last = || later.clone().readable().all(|row| row.is_comment || row.is_footnote());
        if row.is_footnote() || !is_last() {
            return row.is_footnote() && is_last();
        }
        let is_sum = |cost: Weight| {
            let sum: f64 = (0..builder.listed()).filter_map(|edge| builder.costs.get(edge)).map(|it| it.to_f64()).sum();
            builder.listed() > 1 && (sum - cost.to_f64()).abs() <= 1e-9 * sum.abs()
        };
        let names_no_node = ends.iter().all(|name| names.known(name).is_none());
        (says_total() || (lacks_an_end && names_no_node)) && cost().is_some_and(is_sum)
    }
}
