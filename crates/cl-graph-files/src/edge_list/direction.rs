//! The decision on which column says which ways each row runs.
//!
//! | Evidence, in order | Decision |
//! |---|---|
//! | An option names the column, or gives all rows one direction | That |
//! | One column is called `oneway`, `is_bidirectional` or the like, or holds words such as `Undirected` | That |
//! | One is called `Dir`, and has 0, 1 and -1, or stands beside costs of the way back | 0 is both ways, -1 backward |
//! | Several are; or `Dir` has only 0 and 1; or a name such as `oneway_car` is above yes and no | An error |
//! | None of these | No column |

use super::layout::{Field, Layout};
use crate::cells::rows::Row;
use crate::vocabulary::{self, Runs, counts_ways, is_direction_name, mentions_two_way, says_two_way, yes_or_no};
use crate::{Error, Options, Result, Setting, quoted};

/// A column of directions has no more different cells than this.
const MAX_KNOWN_CELLS: usize = 16;

pub(super) struct Direction {
    pub(super) field: Field,
    /// Whether "yes" in it means two-way, or one-way.
    yes_is_two_way: bool,
    /// It has `B` for both ways, so `F` and `T` are forward and backward, and not false and true.
    is_lettered: bool,
    /// It describes a street more than a row, so the file may list the way back too.
    pub(super) may_be_listed: bool,
    /// What the first rows' cells mean, since finding out takes longer than the rest of a row.
    known: Vec<(String, Runs)>,
}

impl Direction {
    pub(super) fn new(layout: &Layout, field: Field, yes_is_two_way: bool) -> Self {
        let is_lettered = layout.values(&field).any(|cell| cell.eq_ignore_ascii_case("b"));
        let mut direction = Self { field, yes_is_two_way, is_lettered, may_be_listed: false, known: Vec::new() };
        for cell in distinct(layout, &direction.field.clone()) {
            direction.known.extend(direction.meaning(cell).map(|runs| (cell.to_owned(), runs)));
        }
        direction
    }

    #[inline]
    pub(super) fn runs(&self, row: &Row) -> Result<Runs> {
        let cell = self.field.in_row(row);
        let known = self.known.iter().find(|(known, _)| known == cell).map(|&(_, runs)| runs);
        known.or_else(|| self.meaning(cell)).ok_or_else(|| {
            let cause = format!("the direction {} is none of 1, 0, true, false, yes and no", quoted(cell));
            Error::invalid(cause).either_direction()
        })
    }

    fn meaning(&self, cell: &str) -> Option<Runs> {
        let answered = |yes: bool| if yes == self.yes_is_two_way { Runs::Both } else { Runs::Forward };
        match cell {
            // A box that was not ticked.
            "" => Some(answered(false)),
            "-1" | "-1.0" if !self.yes_is_two_way => Some(Runs::Backward),
            "B" | "b" => Some(Runs::Both),
            "F" | "f" if self.is_lettered => Some(Runs::Forward),
            "T" | "t" if self.is_lettered => Some(Runs::Backward),
            _ => yes_or_no(cell).map(answered).or_else(|| vocabulary::runs(cell)).or_else(|| counts_ways(cell)),
        }
    }
}

/// What a column looks like, if it looks like one of directions. The value is whether "yes" means two-way.
#[derive(Clone, Copy, PartialEq)]
enum Looks {
    Named(bool),
    Worded,
    /// `Dir`, as TransCAD and GMNS have it.
    Signed,
    Doubtful(bool),
}

/// The first few different cells of a field.
fn distinct<'l>(layout: &'l Layout, field: &'l Field) -> Vec<&'l str> {
    let mut cells = Vec::new();
    for cell in layout.values(field) {
        if cells.len() <= MAX_KNOWN_CELLS && !cells.contains(&cell) {
            cells.push(cell);
        }
    }
    cells
}

fn looks(layout: &Layout, field: &Field) -> Option<Looks> {
    let (name, cells) = (layout.name(field), distinct(layout, field));
    let is_answer =
        |cell: &&str| yes_or_no(cell).is_some() || cell.starts_with("-1") || vocabulary::runs(cell).is_some();
    let has_two_way_words =
        cells.iter().any(|cell| says_two_way(cell).is_some() || vocabulary::runs(cell) == Some(Runs::Both));
    let is_signed = |cell: &&str| ["0", "1", "-1"].contains(&cell.trim_end_matches(".0"));
    match says_two_way(name) {
        Some(yes) if cells.is_empty() => Some(Looks::Doubtful(yes)),
        Some(yes) if cells.iter().any(|cell| is_answer(cell) || *cell == "B") => Some(Looks::Named(yes)),
        _ if cells.is_empty() || cells.len() > MAX_KNOWN_CELLS => None,
        _ if has_two_way_words
            && (is_direction_name(name) || cells.iter().all(|cell| vocabulary::runs(cell).is_some())) =>
        {
            Some(Looks::Worded)
        }
        _ if is_direction_name(name) && cells.iter().any(|cell| counts_ways(cell).is_some()) => Some(Looks::Worded),
        _ if is_direction_name(name) && cells.iter().all(is_signed) => Some(Looks::Signed),
        // `oneway_fare` is a cost.
        _ if vocabulary::suggests_cost(name) => None,
        Some(yes) if !layout.is_numeric(field) => Some(Looks::Doubtful(yes)),
        _ if cells.iter().all(is_answer) => mentions_two_way(name).map(Looks::Doubtful),
        _ => None,
    }
}

/// Whether a field is about directions, and so is no cost.
pub(super) fn is_about_directions(layout: &Layout, field: &Field) -> bool {
    looks(layout, field).is_some()
}

/// `free` has the fields without a role.
pub(super) fn decide(
    layout: &Layout,
    free: &[Field],
    has_reverse: bool,
    options: &Options,
) -> Result<Option<Direction>> {
    if !options.leaves_direction_open() {
        return Ok(None);
    }
    let all: Vec<(&Field, Looks)> = free.iter().filter_map(|field| Some((field, looks(layout, field)?))).collect();
    let has_cell = |field, start: &str| layout.values(field).any(|cell| cell.starts_with(start));
    let mut sure: Vec<_> = all.iter().filter(|(_, looks)| matches!(looks, Looks::Named(_) | Looks::Worded)).collect();
    if sure.is_empty() {
        // Where every row says 1, both readings are the same.
        let is_plain = |field| has_reverse || has_cell(field, "-1") || !has_cell(field, "0");
        sure.extend(all.iter().filter(|(field, looks)| *looks == Looks::Signed && is_plain(*field)));
    }
    let yes_is_two_way = |looks| matches!(looks, Looks::Named(true) | Looks::Doubtful(true) | Looks::Worded);
    match *sure {
        [&(field, looks)] => {
            let direction = Direction::new(layout, field.clone(), yes_is_two_way(looks));
            Ok(Some(Direction { may_be_listed: looks != Looks::Worded, ..direction }))
        }
        [] if all.is_empty() => Ok(None),
        _ => {
            let labels = layout.labels(all.iter().map(|&(field, _)| field));
            let mut error = Error::ambiguous(format!("{labels} may say which rows run both ways"));
            for &(field, looks) in &all {
                let setting = if yes_is_two_way(looks) { Setting::TwoWay } else { Setting::OneWay };
                error = error.remedy("if so", [setting(layout.selector(field))]);
            }
            Err(error.remedy("to ignore that", [Setting::Directed]))
        }
    }
}
