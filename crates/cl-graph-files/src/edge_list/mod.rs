//! Tables with one edge a row, as spreadsheets save them and people type them.
//!
//! Such a file does not say how to read it, so that takes several decisions. Each has a module, which starts with a
//! table of its evidence. The rule for all: an option overrules it, and where two readings are plausible it refuses,
//! with the settings for each.
//!
//! | Decision | Module |
//! |---|---|
//! | What separates the columns | [`crate::cells::delimiter`] |
//! | Whether this is a table of costs instead | [`crate::table`] |
//! | Which rows are titles, a header or edges | [`top`] |
//! | Whether the first edge is one | [`first_row`] |
//! | Which later rows are no edges | [`asides`] |
//! | Which columns are the source and the target | [`ends`] |
//! | Which column is the cost | [`weight`] |
//! | Which column is the cost of the way back | [`way_back`] |
//! | Which rows also run backwards | [`direction`] |
//! | What the comments say of all rows | [`preamble`] |
//! | The decimal mark | [`crate::cells::costs`] |
//! | Whether two names are one node | [`cl_graph::Matching`] |

mod asides;
mod direction;
mod doubts;
mod ends;
mod first_row;
mod layout;
mod opening;
mod plain;
mod preamble;
mod reader;
mod roles;
mod top;
mod way_back;
mod weight;

use crate::builder::Builder;
use crate::cells::delimiter;
use crate::text::{self, Lines};
use crate::{Format, Graph, Options, Result};
use layout::Layout;
use preamble::Preamble;
use reader::Reader;
use roles::Roles;

pub(crate) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    let delimiter = delimiter::decide(&lines, options).only()?;
    let layout = top::decide(&lines, delimiter, options)?;
    let roles = Roles::decide(&layout, options).or_else(|error| {
        ensure_even_rows(&layout)?;
        Err(error)
    })?;
    let preamble = Preamble::read(&lines, &layout, roles.has_ways_back(), options)?;

    let mut builder = Builder::new(options, preamble.is_undirected);
    let mut reader = Reader::new(&layout, &roles, options);
    reader.read_rows(lines, &mut builder)?;
    first_row::ensure_is_an_edge(&layout, &builder, &reader.names, options)?;
    reader.ensure_no_name_is_a_gap()?;

    let mut notes = vec![reader.describe(), roles.describe(&layout)];
    notes.extend(reader.describe_rows());
    let may_list_ways_back = roles.reverse.is_none() && roles.direction.as_ref().is_some_and(|it| it.may_be_listed);
    let mut spellings = reader.names;
    if preamble.is_bipartite {
        notes.extend(preamble::name_sides_apart(&mut spellings, &mut builder)?);
    }
    let names = builder.settle(spellings)?;
    if may_list_ways_back && builder.drop_ways_back_that_are_listed() {
        notes.push("direction: the file lists the way back of every two-way row, so none is added".to_owned());
    }
    builder.finish(Format::Edges, names, notes)
}

/// Uneven rows confuse the choice of columns, and are then the better explanation.
fn ensure_even_rows(layout: &Layout) -> Result<()> {
    let mut rows = layout.sample.iter().filter(|_| layout.width > 1);
    rows.try_for_each(|row| text::on_line(row.line, || layout.ensure_fits(row, false)))
}
