//! The decision on what separates the columns.
//!
//! | Evidence | Decision |
//! |---|---|
//! | The first row is `from to ...` between blanks, and blanks split the others alike | Blanks |
//! | Every row has equally many numbers between blanks and tabs, and not only tabs | Blanks |
//! | One of tab, semicolon, comma and bar splits nine rows in ten | That one |
//! | Several do | The one that gives two names and a cost; else the one that splits the first row as it does the rest; else the rarest in names, or an error if that gives only two cells |
//! | None does | The first that splits half of the rows, or else blanks |

use std::cmp::Reverse;

use super::numbers::is_number;
use super::rows::{Row, Rows, later_half};
use crate::text::Lines;
use crate::{Delimiter, Error, Options, Result, Setting, vocabulary};

/// The rarer characters come first, since names and decimals hold commas.
const DELIMITERS: [Delimiter; 4] = [Delimiter::Tab, Delimiter::Semicolon, Delimiter::Comma, Delimiter::Bar];

/// What the first rows look like under one delimiter.
struct Evidence {
    delimiter: Delimiter,
    /// The share of the rows that it splits.
    share: f64,
    width: usize,
    gives_edges_with_costs: bool,
    splits_first_row_alike: bool,
}

/// The delimiter that fits best, and another that gives an edge list just as well.
pub(crate) struct Choice {
    pub(crate) best: Delimiter,
    rival: Option<Delimiter>,
}

impl Choice {
    /// The best, unless it has a rival.
    pub(crate) fn only(self) -> Result<Delimiter> {
        let Some(rival) = self.rival else { return Ok(self.best) };
        let error = Error::ambiguous(format!("each row could be split at its {rival}s, or at its {}", self.best));
        Err([rival, self.best].into_iter().fold(error, |error, it| error.remedy("to choose", [Setting::Delimiter(it)])))
    }
}

pub(crate) fn decide(lines: &Lines, options: &Options) -> Choice {
    let sure = |best| Choice { best, rival: None };
    if let Some(given) = options.delimiter {
        return sure(given);
    }
    let spaced = sample(lines, Delimiter::Space);
    let has_a_row_without_tabs = || sample(lines, Delimiter::Tab).iter().any(|row| row.filled() == 1);
    if (has_spaced_header(&spaced) || has_only_numbers(&spaced)) && has_a_row_without_tabs() {
        return sure(Delimiter::Space);
    }
    let spaced_triples = !spaced.is_empty() && later_half(&spaced).iter().all(is_spaced_triple);
    let all = DELIMITERS.map(|delimiter| Evidence::gather(lines, delimiter, spaced_triples));
    let rivals: Vec<&Evidence> = all.iter().filter(|evidence| evidence.share >= 0.9).collect();
    let Some(best) = rivals.iter().min_by_key(|evidence| Reverse(evidence.rank())) else {
        let half = all.iter().find(|evidence| evidence.share >= 0.5);
        return sure(half.map_or(Delimiter::Space, |evidence| evidence.delimiter));
    };
    let is_as_good = |other: &&&Evidence| other.rank() == best.rank() && best.width == 2 && other.width > 2;
    Choice { best: best.delimiter, rival: rivals.iter().find(is_as_good).map(|other| other.delimiter) }
}

/// What separates the columns of a list, which may have only one that is filled.
pub(crate) fn of_list(lines: &Lines) -> Delimiter {
    let splits_most = |&delimiter: &Delimiter| {
        let rows = sample(lines, delimiter);
        2 * rows.iter().filter(|row| row.width > 1).count() > rows.len()
    };
    DELIMITERS.into_iter().find(splits_most).unwrap_or(Delimiter::Space)
}

impl Evidence {
    fn gather(lines: &Lines, delimiter: Delimiter, spaced_triples: bool) -> Self {
        let all = sample(lines, delimiter);
        let rows = later_half(&all);
        // "a b 1,5" and "a b<tab>3" are three cells, not two, and so is a row whose columns are lined up with tabs.
        let is_triple = |row: &Row| row.filled() == 3 && row.extent() == rows[0].leading_gap() + 3;
        let loses_to_blanks = spaced_triples && !rows.iter().all(is_triple);
        // A tab after a comma only lines the columns up.
        let is_split = |row: &&Row| row.filled() >= 2 && !row.cell(0).ends_with([',', ';']) && !row.hides_a_cell();
        let split = if loses_to_blanks { 0 } else { rows.iter().filter(is_split).count() };
        let has_names_and_cost = |row: &Row| {
            let cost = row.cells.iter().skip(2).position(|cell| is_number(cell));
            cost.is_some_and(|cost| !row.cells[..2 + cost].iter().any(|cell| cell.contains(['\t', ';', '|'])))
        };
        let width = rows.first().map_or(0, |row| row.cells.len());
        Self {
            delimiter,
            share: split as f64 / rows.len().max(1) as f64,
            width,
            gives_edges_with_costs: 2 * rows.iter().filter(|row| has_names_and_cost(row)).count() > rows.len(),
            splits_first_row_alike: all.iter().find(|row| !is_title(row)).is_some_and(|row| row.cells.len() == width),
        }
    }

    fn rank(&self) -> (bool, bool) {
        (self.gives_edges_with_costs, self.splits_first_row_alike)
    }
}

/// A row that cannot be split counts as one without cells.
fn sample<'a>(lines: &Lines<'a>, delimiter: Delimiter) -> Vec<Row<'a>> {
    let rows = Rows::new(lines.clone(), delimiter);
    let sample = |rows: Rows<'a>| rows.sample().map(Option::unwrap_or_default).collect::<Vec<_>>();
    // Every name may start as a comment does.
    Some(sample(rows.clone())).filter(|rows| !rows.is_empty()).unwrap_or_else(|| sample(rows.keeping_comments()))
}

fn has_no_delimiter(cell: &str) -> bool {
    !cell.contains([',', ';', '|', '\t'])
}

fn is_title(row: &Row) -> bool {
    row.cells.len() == 1 && has_no_delimiter(row.cell(0))
}

fn is_spaced_triple(row: &Row) -> bool {
    row.cells.len() == 3 && has_no_delimiter(row.cell(0)) && has_no_delimiter(row.cell(1)) && is_number(row.cell(2))
}

fn has_only_numbers(spaced: &[Row]) -> bool {
    let width = spaced.first().map_or(0, |row| row.cells.len());
    let is_plain_number = |cell: &str| cell.parse::<f64>().is_ok();
    let fits = |row: &Row| row.cells.len() == width && row.cells.iter().all(|cell| is_plain_number(cell));
    width > 1 && spaced.iter().all(fits)
}

/// Whether `from to ...` heads rows that only a list in some cell would split otherwise.
fn has_spaced_header(rows: &[Row]) -> bool {
    let [header, edges @ ..] = rows else { return false };
    let fits =
        |row: &Row| row.cells.len() == header.cells.len() && row.cells[..2].iter().all(|cell| has_no_delimiter(cell));
    vocabulary::are_ends(header.cell(0), header.cell(1))
        && header.cells.iter().all(|cell| has_no_delimiter(cell))
        && edges.iter().all(fits)
        && edges.iter().any(|row| row.cells.iter().any(|cell| !has_no_delimiter(cell) && !is_number(cell)))
}
