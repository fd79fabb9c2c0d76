//! The files that go beside a graph's, and speak of its nodes by their names.

pub(crate) mod demand;
mod new_costs;
pub(crate) mod node_list;
pub(crate) mod pairs;
mod sheet;
pub(crate) mod values;

use crate::cells::rows::Row;
use crate::{Names, vocabulary};

/// Whether a row is a comment, a footnote or a total.
fn is_aside(row: &Row, names: &Names) -> bool {
    let first = row.cell(0);
    (row.is_comment || row.is_footnote() || first == "sep=" || vocabulary::is_total(first))
        && names.position(first).is_none()
}
