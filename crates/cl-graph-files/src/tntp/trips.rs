//! TNTP's trips: metadata, and then for each origin a line `Origin 1` above entries such as `2 : 100.0;`.

use super::{COMMENT_MARKS, metadata};
use crate::error::{bail, ensure};
use crate::text::{self, Lines};
use crate::{Error, Names, Result, Trips, quoted};

/// The share of the stated total that may be missing, since the amounts are rounded.
const ROUNDING: f64 = 1e-3;

/// Whether a text starts as such a file does, with its metadata or without.
pub(crate) fn opens(lines: Lines) -> bool {
    let top: Vec<&str> = lines.significant(COMMENT_MARKS).take(10).map(|(_, line)| line).collect();
    let has_entries = |line: &str| line.split_once(':').is_some_and(|(node, _)| node.trim().parse::<u64>().is_ok());
    top.iter()
        .any(|line| metadata(line).is_some_and(|(key, _)| key.starts_with("NUMBER OF ") || key.contains("OD FLOW")))
        || top.array_windows().any(|[line, next]| after_origin(line).is_some() && has_entries(next))
}

/// What follows the word `Origin` at a line's start.
fn after_origin(line: &str) -> Option<&str> {
    let (word, rest) = line.split_at_checked("origin".len())?;
    word.eq_ignore_ascii_case("origin").then(|| rest.trim_start())
}

pub(crate) fn read(lines: Lines, names: &Names) -> Result<Trips> {
    let mut reader = Reader { names, has_begun: false, origin: None, promise: None, trips: Trips::default() };
    for (number, line) in lines.significant(COMMENT_MARKS) {
        text::on_line(number, || reader.take_line(number, line))?;
    }
    ensure!(reader.origin.is_some(), "no line starts with \"Origin\", so the file is truncated or has no trips");
    let found: f64 = reader.trips.amounts().iter().sum();
    if let Some((line, total)) = reader.promise.filter(|(_, total)| found < total * (1.0 - ROUNDING)) {
        bail!(
            "line {line} promises {total} trips, but they add up to {found}: the file is truncated, or that line is \
             out of date"
        );
    }
    Ok(reader.trips)
}

struct Reader<'a> {
    names: &'a Names,
    /// Until the metadata or an origin, a line may be a title.
    has_begun: bool,
    origin: Option<&'a str>,
    /// The line that states the total, and that total.
    promise: Option<(usize, f64)>,
    trips: Trips,
}

impl<'a> Reader<'a> {
    fn take_line(&mut self, number: usize, line: &'a str) -> Result<()> {
        if let Some((key, value)) = metadata(line) {
            match key.as_str() {
                "NUMBER OF LINKS" => {
                    bail!("this is a TNTP network; its trips are in the file that ends in _trips.tntp")
                }
                "TOTAL OD FLOW" => self.promise = Some((number, amount(value)?)),
                _ => {}
            }
            self.has_begun = true;
            return Ok(());
        }
        let mut entries = line;
        if let Some(rest) = after_origin(line).filter(|rest| self.has_begun || rest.starts_with(char::is_numeric)) {
            let (name, rest) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
            (self.origin, self.has_begun, entries) = (Some(name), true, rest);
        }
        let mut entries = entries.split(';').map(text::trim).filter(|entry| !entry.is_empty() && self.has_begun);
        entries.try_for_each(|entry| {
            let (Some(origin), Some((destination, value))) = (self.origin, entry.split_once(':')) else {
                bail!("expected \"Origin NODE\" and then \"NODE : AMOUNT;\", and found {}", quoted(entry));
            };
            // A zone with no trips may have no links either, and so be no node.
            match amount(text::trim(value))? {
                0.0 => Ok(()),
                amount => self.trips.add(self.names.find(origin)?, self.names.find(text::trim(destination))?, amount),
            }
        })
    }
}

fn amount(text: &str) -> Result<f64> {
    text.parse().map_err(|_| Error::invalid(format!("the amount {} is not a number", quoted(text))))
}
