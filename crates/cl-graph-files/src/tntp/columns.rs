//! The names of a TNTP network's columns.

use crate::cells::numbers::is_number;
use crate::error::listed;
use crate::text::Lines;
use crate::{Error, Result, Setting, quoted, vocabulary};

/// The columns of a file whose header does not name each one.
const STANDARD_COLUMNS: [&str; 10] =
    ["init_node", "term_node", "capacity", "length", "free_flow_time", "b", "power", "speed", "toll", "link_type"];
const TIME_NAMES: [&str; 6] = ["freeflowtime", "freeflowtraveltime", "fftt", "fft", "fftime", "ftime"];

pub(super) fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.trim_end_matches([';', ' ', '\t']).split_whitespace()
}

pub(super) struct Columns {
    /// One for each value of the first link.
    names: Vec<String>,
    /// The line of a header that has another number of names than that, and others than the standard ones.
    unfit_header: Option<usize>,
}

impl Columns {
    /// Takes the lines up to the first link.
    pub(super) fn read(lines: &mut Lines) -> Self {
        let (mut headers, mut width) = (Vec::new(), STANDARD_COLUMNS.len());
        let mut ahead = lines.clone();
        while let Some((number, line)) = ahead.next_significant(&['#', '%']) {
            if !line.starts_with('~') && cells(line).any(is_number) {
                width = cells(line).count();
                break;
            }
            headers.push((number, line.trim_matches(['~', ';', ' ', '\t'])));
            *lines = ahead.clone();
        }
        // Older files spell the names in words, between tabs or runs of blanks.
        let split = |header: &str, separator: &str| {
            let names: Vec<String> =
                header.split(separator).map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect();
            (names.len() == width && !names.iter().any(|name| is_number(name))).then_some(names)
        };
        let names_in = |header: &str| ["\t", "  ", " "].into_iter().find_map(|separator| split(header, separator));
        let is_header = |names: &Vec<String>| names.iter().any(|name| vocabulary::suggests_cost(name) || is_time(name));
        if let Some(names) = headers.iter().rev().filter_map(|(_, header)| names_in(header)).find(is_header) {
            return Self { names, unfit_header: None };
        }
        let standard = (0..width).map(|column| STANDARD_COLUMNS.get(column).copied().unwrap_or_default().to_owned());
        let is_standard = |header: &str| {
            key(header).contains("nodecapacitylengthfreeflowtime")
                || (key(header).contains("capacitylengthfreeflowtime") && width == STANDARD_COLUMNS.len())
        };
        let names_costs =
            |header: &str| header.split_whitespace().any(|word| vocabulary::suggests_cost(word) || is_time(word));
        let unfit = headers.iter().rfind(|(_, header)| names_costs(header));
        let unfit = unfit.filter(|_| !headers.iter().any(|(_, header)| is_standard(header)));
        Self { names: standard.collect(), unfit_header: unfit.map(|&(line, _)| line) }
    }

    pub(super) fn count(&self) -> usize {
        self.names.len()
    }

    pub(super) fn label(&self, column: usize) -> String {
        format!("{} (column {})", quoted(&self.names[column]), column + 1)
    }

    /// `free_flow_time` finds `Free Flow Time (min)`.
    pub(super) fn find(&self, setting: fn(String) -> Setting, name: &str) -> Result<usize> {
        let named = self.names.iter().position(|other| key(other) == key(name) || (is_time(other) && is_time(name)));
        named.map_or(Ok(()), |column| self.ensure_is_named(setting, column))?;
        let position = name.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
        named.filter(|_| !key(name).is_empty()).or(position.filter(|&column| column < self.names.len())).ok_or_else(
            || {
                let all = listed((0..self.names.len()).map(|column| self.label(column)));
                Error::in_setting(setting(name.to_owned()), format!("no such column; there are {all}"))
            },
        )
    }

    /// The column of that name, or else the only one of times.
    pub(super) fn free_flow_time(&self) -> Result<usize> {
        let named =
            |is: fn(&str) -> bool| (2..self.count()).filter(|&column| is(&self.names[column])).collect::<Vec<_>>();
        let (free_flow, other) = (named(is_time), named(vocabulary::suggests_time));
        let ((&[column, ..], _) | (_, &[column])) = (&free_flow[..], &other[..]) else {
            let mut error = Error::ambiguous("no column is the free-flow time");
            for column in 2..self.count().min(STANDARD_COLUMNS.len()) {
                error = error.remedy(
                    format!("for {}", quoted(&self.names[column])),
                    [Setting::Weight((column + 1).to_string())],
                );
            }
            return Err(error.or_unweighted());
        };
        self.ensure_is_named(Setting::Weight, column).map(|()| column)
    }

    /// Refuses to go by a standard name under a header that has others.
    fn ensure_is_named(&self, setting: fn(String) -> Setting, column: usize) -> Result<()> {
        let Some(line) = self.unfit_header else { return Ok(()) };
        Err(Error::ambiguous(format!("this does not name each of the {} columns, so give a position", self.count()))
            .on_line(line)
            .remedy(format!("for the usual place of {}", self.names[column]), [setting((column + 1).to_string())]))
    }
}

/// A name without its case, spacing and units in brackets.
fn key(name: &str) -> String {
    name.split(['(', ')']).step_by(2).flat_map(vocabulary::words).collect()
}

fn is_time(name: &str) -> bool {
    TIME_NAMES.contains(&key(name).as_str())
}
