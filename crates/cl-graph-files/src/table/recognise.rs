//! The decision on whether rows of cells are a table of costs, or an edge list.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | The same names are above and beside | A table; an error if pandas could have numbered an edge list so |
//! | There is text among the costs, or the names above are those of columns, such as `target` | An edge list |
//! | Other names are above than beside, behind a corner that is empty or says `from/to` | A table; an error if those beside could number the rows |
//! | The same behind another corner | A table if three or more above are a series, as `T1,T2,T3` is, or the corner says `origin`; otherwise an error |
//! | It is square, over three columns wide, and its diagonal is all 0 or empty | A table |
//! | It is narrower with such a diagonal, or symmetric, or wide and all numbers | An error |
//! | None of these | An edge list |

use std::collections::HashSet;

use super::frame::{Above, Frame, count_up};
use super::outline::{is_cost, is_idle};
use crate::cells::delimiter;
use crate::cells::numbers::is_number;
use crate::cells::rows::{Row, Rows};
use crate::text::Lines;
use crate::vocabulary::{self, Strength, named_ends};
use crate::{Error, Format, Options, Result, Setting};

/// The corner of this many rows and columns stands for the whole.
const CORNER: usize = 30;

#[derive(PartialEq)]
enum Verdict {
    Table,
    Edges,
    Either,
}

pub(crate) fn is_one(lines: &Lines, options: &Options) -> Result<bool> {
    if options.source.is_some() && options.target.is_some() {
        return Ok(false);
    }
    let delimiter = delimiter::decide(lines, options).best;
    let widest = Rows::new(lines.clone(), delimiter).sample().flatten().map(|row| row.extent()).max().unwrap_or(0);
    // Enough for any square table, and to show that a longer one is not square.
    let most = widest + 2 * CORNER;
    // Numbers that could be names or costs are a table's either way.
    let frame = Frame::decide(lines, delimiter, most, options).or_else(|_| {
        Frame::decide(lines, delimiter, most, &options.clone().with_header(options.header.unwrap_or(false)))
    });
    let Ok(frame) = frame else { return Ok(false) };
    let rows = frame.body.iter().take(CORNER).map(|row| row.row()).collect();
    let verdict = Evidence { frame: &frame, rows, options }.verdict();
    if verdict != Verdict::Either {
        return Ok(verdict == Verdict::Table);
    }
    Err(Error::ambiguous(
        "this could be a table of the costs from each row to each column, or have an edge in each row",
    )
    .remedy("for a table", [Setting::Format(Format::Table)])
    .remedy("for edges", [Setting::Format(Format::Edges)]))
}

struct Evidence<'f, 'a> {
    frame: &'f Frame<'a>,
    rows: Vec<Row<'a>>,
    options: &'f Options,
}

impl Evidence<'_, '_> {
    fn verdict(&self) -> Verdict {
        let Self { frame, options, .. } = *self;
        let has_only_costs =
            self.cells().all(|(row, column)| row == column || is_cost(self.cost(row, column), options));
        let names_a_column = options.columns().next().is_some();
        match &frame.above {
            Some(above @ Above { rows: Some(_), .. }) if frame.columns > 1 => match self.has_idle_own_cells(above) {
                _ if !above.names.iter().any(|name| is_number(name)) && self.has_numbers() => Verdict::Table,
                _ if !has_only_costs || names_a_column => Verdict::Edges,
                false if frame.columns <= 3 => Verdict::Either,
                _ => Verdict::Table,
            },
            _ if !has_only_costs || names_a_column || !self.has_numbers() => Verdict::Edges,
            Some(above) if names_columns(above) => Verdict::Edges,
            Some(above) if frame.label.is_some() => self.of_destinations(above),
            _ => self.of_a_square(),
        }
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows.len()).flat_map(|row| (0..self.frame.columns.min(CORNER)).map(move |column| (row, column)))
    }

    fn cost(&self, row: usize, column: usize) -> &str {
        self.rows[row].cell(self.frame.first_cost + column)
    }

    fn has_numbers(&self) -> bool {
        self.cells().any(|(row, column)| is_number(self.cost(row, column)))
    }

    /// Whether some row's name is above too, and each such node is at no distance from itself.
    fn has_idle_own_cells(&self, above: &Above) -> bool {
        let column_of = |name| above.names.iter().position(|other| other == name);
        let mut own = self
            .frame
            .beside()
            .take(CORNER)
            .enumerate()
            .filter_map(|(row, name)| Some((row, column_of(name)?)))
            .peekable();
        own.peek().is_some() && own.all(|(row, column)| is_idle(self.cost(row, column)))
    }

    /// For other names above than beside.
    fn of_destinations(&self, above: &Above) -> Verdict {
        let (frame, corner) = (self.frame, &*above.corner);
        let is_unique = frame.beside().collect::<HashSet<_>>().len() == frame.body.len();
        if !is_unique || self.cells().any(|(row, column)| !is_cost(self.cost(row, column), self.options)) {
            return Verdict::Edges;
        }
        if self.is_data_frame(above) {
            return match (self.has_idle_own_cells(above), frame.columns) {
                (false, _) => Verdict::Edges,
                (true, ..=3) => Verdict::Either,
                (true, _) => Verdict::Table,
            };
        }
        if corner.is_empty() && self.may_number_the_rows(above) && frame.columns > 1 {
            return Verdict::Either;
        }
        if corner.is_empty() || vocabulary::is_corner(corner) { Verdict::Table } else { self.of_a_named_corner(above) }
    }

    /// pandas numbers an edge list's rows and columns from 0, and R calls the columns V1, V2 and V3.
    fn is_data_frame(&self, above: &Above) -> bool {
        let frame = self.frame;
        let are_positions =
            count_up(above.names.iter().map(|name| name.trim_start_matches(['V', 'X']))) && frame.columns > 1;
        let is_numbered = match are_numbers(above) {
            true => are_positions && above.names.first().is_some_and(|name| name == "0"),
            false => are_positions || frame.beside().next() == Some("0"),
        };
        above.corner.is_empty() && frame.beside().all(is_number) && is_numbered
    }

    /// Whether there are numbers beside, and words above.
    fn may_number_the_rows(&self, above: &Above) -> bool {
        self.frame.beside().all(is_number) && !are_numbers(above)
    }

    /// The corner could also be the name of an edge list's first column, or its first node.
    fn of_a_named_corner(&self, above: &Above) -> Verdict {
        let (frame, corner) = (self.frame, &*above.corner);
        let (is_wide, has_idle_own_cells) = (frame.columns > 2, self.has_idle_own_cells(above));
        if frame.first_cost > 1 {
            return if has_idle_own_cells && is_wide { Verdict::Table } else { Verdict::Edges };
        }
        let could_be_an_edge = match are_numbers(above) {
            true => !is_wide || !vocabulary::is_column_name(corner),
            false => above.names.iter().any(|name| is_number(name)),
        };
        let has_row_labels = vocabulary::suggests_row_label(corner) || self.may_number_the_rows(above);
        if could_be_an_edge || has_row_labels || frame.columns < 2 || self.options.unweighted {
            return Verdict::Edges;
        }
        let signs = [is_wide, is_series(above), vocabulary::is_end(corner)];
        let has_two_signs = signs.into_iter().filter(|&sign| sign).count() >= 2;
        if has_two_signs || has_idle_own_cells { Verdict::Table } else { Verdict::Either }
    }

    /// For a square with names on one side, or none.
    fn of_a_square(&self) -> Verdict {
        let (frame, nodes) = (self.frame, self.rows.len());
        // Trailing delimiters can make a short edge list square.
        let is_padded = frame.columns <= CORNER && (0..nodes).all(|row| self.cost(row, frame.columns - 1).is_empty());
        let value = |row, column| self.cost(row, column).replace(',', ".").parse().unwrap_or(f64::INFINITY);
        let has_text_on_diagonal = (0..nodes).any(|node| !is_cost(self.cost(node, node), self.options));
        let is_either_way_the_same = nodes == 2
            && frame.first_cost == 0
            && frame.above.is_none()
            && self.cells().all(|(row, column)| value(row, column) == f64::from(u8::from(row != column)));
        if frame.columns < 2
            || (frame.first_cost > 1 && frame.columns < 3)
            || (is_padded && frame.above.is_none())
            || has_text_on_diagonal
            || is_either_way_the_same
        {
            return Verdict::Edges;
        }
        let is_wide = frame.first_cost + frame.columns > 3;
        let has_idle_diagonal = (0..nodes).all(|node| is_idle(self.cost(node, node)));
        let is_symmetric =
            nodes > 2 && self.cells().all(|(row, column)| self.cost(row, column) == self.cost(column, row));
        let has_least_on_diagonal = self.cells().all(|(row, column)| value(row, row) <= value(row, column));
        let has_only_numbers =
            frame.above.is_none() && self.cells().all(|(row, column)| is_number(self.cost(row, column)));
        if has_idle_diagonal && is_wide && nodes > 2 {
            return Verdict::Table;
        }
        let looks_like_distances = has_idle_diagonal || (is_symmetric && (is_wide || has_least_on_diagonal));
        let is_a_block_of_numbers = is_wide && has_only_numbers && frame.first_cost < 2 && !self.options.unweighted;
        if looks_like_distances || is_a_block_of_numbers { Verdict::Either } else { Verdict::Edges }
    }
}

fn are_numbers(above: &Above) -> bool {
    above.names.iter().all(|name| is_number(name))
}

/// Whether the names above are those of an edge list's columns.
fn names_columns(above: &Above) -> bool {
    let names = &above.names[..above.names.len().min(CORNER)];
    let all: Vec<&str> = [&*above.corner].into_iter().chain(names.iter().map(|name| &**name)).collect();
    let is_of_an_end = |name: &str| {
        vocabulary::suggests_nodes(name) && name.ends_with(['1', '2']) && names.len() <= 3 && !above.corner.is_empty()
    };
    let columns = names
        .iter()
        .filter(|name| vocabulary::is_column_name(name) || vocabulary::suggests_cost(name) || is_of_an_end(name));
    named_ends(&all).iter().any(|ends| ends.strength != Strength::Faint && ends.are_twins)
        || 4 * columns.count() >= names.len()
}

/// Whether the names above differ only in a number or a last letter, as `T1`, `T2` and `T3` do.
fn is_series(above: &Above) -> bool {
    fn stem(name: &str) -> &str {
        let without_number = name.trim_end_matches(char::is_numeric);
        if without_number.len() < name.len() {
            without_number
        } else {
            name.strip_suffix(char::is_uppercase).unwrap_or(name)
        }
    }
    above.names.iter().all(|name| stem(name) == stem(&above.names[0]))
}
