//! The decision on whether what is about to be read as an edge list is a square table instead.
//!
//! | Evidence | Decision |
//! |---|---|
//! | It is not square, has text among the costs, or has `from` and `to` above it | An edge list |
//! | It has the same names above and beside it | An error, or a warning if a short edge list could have them by chance |
//! | Its diagonal is all 0 or empty, or it is symmetric | An error if it is over three columns wide and no option names a column; otherwise a warning |
//! | It is all numbers and over three columns wide, and no option chooses a weight | An error |
//! | None of these | An edge list |

use super::frame::{Frame, is_cost};
use crate::cells::numbers::is_number;
use crate::cells::rows::{Row, Rows};
use crate::text::Lines;
use crate::vocabulary::{Strength, named_ends};
use crate::{Delimiter, Error, Format, Options, Result, Setting, Warning, WarningKind};

/// The corner of this many rows and columns stands for the whole.
const CORNER: usize = 30;

pub(crate) fn suspect(
    lines: &Lines,
    delimiter: Delimiter,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    if options.format.is_some() || (options.source.is_some() && options.target.is_some()) {
        return Ok(());
    }
    let Some(frame) = square_frame(lines, delimiter, options) else { return Ok(()) };
    let rows: Vec<Row> = frame.body.clone().readable().take(CORNER).collect();
    let cost = |from: usize, to: usize| rows[from].cell(to + usize::from(frame.names_beside));
    let pairs = || (0..rows.len()).flat_map(|from| (0..rows.len()).map(move |to| (from, to)));
    let above: Vec<&str> = frame.names_above.iter().flatten().map(|(_, name)| &**name).collect();
    let names_ends = named_ends(&above).iter().any(|ends| ends.strength != Strength::Faint && ends.are_twins);
    // Trailing delimiters can make a short edge list square.
    let is_padded = frame.nodes <= CORNER && (0..frame.nodes).all(|from| cost(from, frame.nodes - 1).is_empty());
    if names_ends || (is_padded && above.is_empty()) || !pairs().all(|(from, to)| is_cost(cost(from, to), options)) {
        return Ok(());
    }

    let is_idle = |cell: &str| {
        !is_number(cell) || cell.replace(',', ".").parse().is_ok_and(|cost: f64| cost == 0.0 || cost.is_infinite())
    };
    let has_idle_diagonal = (0..rows.len()).all(|node| is_idle(cost(node, node)));
    let is_symmetric = frame.nodes > 2 && pairs().all(|(from, to)| cost(from, to) == cost(to, from));
    let has_both_names =
        frame.names_beside && frame.first_cells.iter().take(CORNER).all(|(_, name)| above.contains(&&**name));
    let is_wide = frame.nodes + usize::from(frame.names_beside) > 3;
    let is_plainly_named = has_both_names && (has_idle_diagonal || !above.iter().any(|name| is_number(name)));
    let has_only_numbers = pairs().all(|(from, to)| is_number(cost(from, to)));
    let names_a_column = options.columns().next().is_some();
    let looks_square = has_both_names || has_idle_diagonal || is_symmetric;

    let cause = format!("this looks like a square table of the costs between {} nodes", frame.nodes);
    let (as_table, as_edges) = ([Setting::Format(Format::Table)], [Setting::Format(Format::Edges)]);
    if !names_a_column && looks_square && (is_wide || is_plainly_named) {
        return Err(Error::ambiguous(cause)
            .remedy("to read it so", as_table)
            .remedy("if each row is an edge", as_edges));
    }
    if looks_square {
        let doubt = Warning::new(WarningKind::Format, cause + ", but each row is read as an edge");
        warnings.push(doubt.remedy("to read the table", as_table).remedy("to confirm", as_edges));
    } else if is_wide && !names_a_column && !options.unweighted && above.is_empty() && has_only_numbers {
        let error = Error::ambiguous(format!("{cause}, or like edges with several columns that could be the weight"));
        let last = (frame.nodes + usize::from(frame.names_beside)).to_string();
        return Err(error
            .remedy("for a table", as_table)
            .remedy("for edges that cost their last column", [Setting::Weight(last)]));
    }
    Ok(())
}

/// The frame, if the text is square. A long edge list shows that it is not within a few rows.
fn square_frame<'a>(lines: &Lines<'a>, delimiter: Delimiter, options: &Options) -> Option<Frame<'a>> {
    let rows = Rows::new(lines.clone(), delimiter);
    let widest = rows.clone().sample().flatten().map(|row| row.extent()).max()?;
    if rows.readable().nth(widest + CORNER).is_some() {
        return None;
    }
    // Numbers that could be names or costs are a table's either way.
    let frame = Frame::decide(lines, delimiter, options)
        .or_else(|_| Frame::decide(lines, delimiter, &options.clone().with_header(options.header.unwrap_or(false))));
    frame.ok().filter(|frame| frame.nodes > 1)
}
