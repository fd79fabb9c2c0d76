//! Tables with one edge a row, as spreadsheets save them and people type them.
//!
//! Such a file does not say how to read it, so that takes several decisions. Each has a module, which starts with a
//! table of its evidence. The rule for all: an option overrules it, and it is silent only where no other reading is
//! plausible. Otherwise it warns or refuses, with the settings for the other reading.
//!
//! | Decision | Module |
//! |---|---|
//! | What separates the columns | [`crate::cells::delimiter`] |
//! | Whether this is a square table instead | [`crate::square`] |
//! | Which rows are titles, a header or edges | [`top`] |
//! | Which columns are the source and the target | [`ends`] |
//! | Which column is the cost | [`weight`] |
//! | Which rows also run backwards | [`direction`] |
//! | The decimal mark | [`crate::cells::costs`] |
//! | Whether two names are one node | [`crate::names`] |

mod direction;
mod direction_column;
mod ends;
mod layout;
mod plain;
mod reader;
mod roles;
mod top;
mod weight;

use crate::builder::Builder;
use crate::cells::delimiter;
use crate::text::{self, Lines};
use crate::{Format, Graph, Options, Result, square};
use layout::Layout;
use reader::Reader;
use roles::Roles;

pub(crate) fn read(lines: Lines, options: &Options) -> Result<Graph> {
    let mut warnings = Vec::new();
    let delimiter = delimiter::decide(&lines, options, &mut warnings);
    square::suspect(&lines, delimiter, options, &mut warnings)?;
    let layout = top::decide(&lines, delimiter, options, &mut warnings)?;
    let roles = Roles::decide(&layout, options, &mut warnings).or_else(|error| {
        ensure_even_rows(&layout)?;
        Err(error)
    })?;
    let symmetric = direction::decide(&lines, &layout, &roles, options, &mut warnings);

    let mut builder = Builder::new(options, symmetric);
    let mut reader = Reader::new(&layout, &roles, options);
    reader.read_rows(lines, &mut builder)?;
    warnings.extend(top::suspect_counts(&layout, builder.listed(), &reader.names, options));
    warnings.extend(reader.warnings());

    let notes = vec![reader.describe(), roles.describe(&layout)];
    let mut graph = builder.finish(Format::Edges, reader.names, notes);
    graph.warnings = warnings;
    if roles.reverse.is_some() {
        graph.suspect_negative_marks();
    }
    Ok(graph)
}

/// Uneven rows confuse the choice of columns, and are then the better explanation.
fn ensure_even_rows(layout: &Layout) -> Result<()> {
    let mut rows = layout.sample.iter().filter(|_| layout.width > 1);
    rows.try_for_each(|row| text::on_line(row.line, || layout.ensure_fits(row)))
}
