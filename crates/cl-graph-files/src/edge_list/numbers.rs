//! Numbers as people and spreadsheets write them: `1,5`, `1.234,5`, `1 234.5`, `−3`.

use super::rows::Row;
use crate::error::bail;
use crate::{DecimalMark, Delimiter, Result, Weight, quoted};

/// Besides the point or comma that is not the decimal mark.
const GROUP_MARKS: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '\u{2019}'];

/// Whether a cell is a number under either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| plain(cell, mark).is_some())
}

/// Whether a cell is meant as an amount, if not a number that we can read: `3 min`, `£4`, `0:05`.
pub(super) fn is_amount(cell: &str) -> bool {
    cell.chars().find(|character| character.is_alphanumeric()).is_some_and(char::is_numeric)
}

/// Whether at least half of a column's filled cells are numbers.
pub(super) fn is_numeric(rows: &[Row], column: usize) -> bool {
    let filled = rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
    let numbers = filled.clone().filter(|cell| is_number(cell)).count();
    numbers > 0 && 2 * numbers >= filled.count()
}

/// Parses the forms that nearly every cell has, several times faster than [`parse`].
#[inline]
pub(super) fn parse_simple(cell: &str, mark: Option<DecimalMark>) -> Option<Weight> {
    parse_short(cell, mark).or_else(|| parse_ungrouped(cell, mark))
}

/// Up to 15 digits around the mark. They and their power of ten are exact in `f64`, so one division rounds correctly.
#[inline]
fn parse_short(cell: &str, mark: Option<DecimalMark>) -> Option<Weight> {
    let mark = mark.map(|mark| if mark == DecimalMark::Point { b'.' } else { b',' });
    if cell.len() > 15 || !cell.as_bytes().first()?.is_ascii_digit() {
        return None;
    }
    // The divisor stays 0 until the mark.
    let (mut digits, mut divisor) = (0i64, 0i64);
    for byte in cell.bytes() {
        match byte {
            b'0'..=b'9' => (digits, divisor) = (10 * digits + i64::from(byte - b'0'), 10 * divisor),
            _ if Some(byte) == mark && divisor == 0 => divisor = 1,
            _ => return None,
        }
    }
    Some(if divisor == 0 { Weight::Integer(digits) } else { Weight::from_f64(digits as f64 / divisor as f64) })
}

fn parse_ungrouped(cell: &str, mark: Option<DecimalMark>) -> Option<Weight> {
    if let Ok(whole) = cell.parse() {
        return Some(Weight::Integer(whole));
    }
    let mut buffer = [0; 32];
    let with_point = match mark {
        Some(DecimalMark::Point) => cell,
        _ if cell.bytes().any(|byte| byte == b'.') => return None,
        None => cell,
        Some(DecimalMark::Comma) => {
            let bytes = buffer.get_mut(..cell.len())?;
            bytes.iter_mut().zip(cell.bytes()).for_each(|(new, old)| *new = if old == b',' { b'.' } else { old });
            str::from_utf8(bytes).ok()?
        }
    };
    let value: f64 = with_point.parse().ok()?;
    (value.abs() < Weight::EXACT_F64_LIMIT as f64).then(|| Weight::from_f64(value))
}

/// Parses a cell whose decimal mark is known.
pub(super) fn parse(cell: &str, mark: DecimalMark) -> Result<Weight> {
    match plain(cell, mark) {
        Some(text) => Weight::parse(&text),
        None if is_number(cell) => {
            let name = if mark == DecimalMark::Point { "point" } else { "comma" };
            bail!("the weight {} does not fit the column's decimal {name}; use one mark throughout", quoted(cell))
        }
        None => Weight::parse(cell),
    }
}

/// Finds a column's decimal mark from `first`, a cell that has a point or a comma, and the cells after it.
pub(super) fn decimal_mark(
    first: &str,
    later: impl Iterator<Item = String>,
    delimiter: Delimiter,
) -> Result<DecimalMark> {
    if !is_number(first) {
        return Ok(DecimalMark::Point);
    }
    if let Some(mark) = only_possible_mark(first).or_else(|| later.filter_map(|cell| only_possible_mark(&cell)).next())
    {
        return Ok(mark);
    }
    // Every mark has three digits after it. Semicolons go with decimal commas, and other delimiters with points.
    match (first.contains(','), delimiter == Delimiter::Semicolon) {
        (true, true) => Ok(DecimalMark::Comma),
        (false, false) => Ok(DecimalMark::Point),
        _ => Err(crate::Error::ambiguous(format!(
            "the mark in {} could start decimals or group thousands",
            quoted(first)
        ))
        .remedy("if the decimal mark is a point", [crate::Setting::Decimal(DecimalMark::Point)])
        .remedy("if a comma", [crate::Setting::Decimal(DecimalMark::Comma)])),
    }
}

fn only_possible_mark(cell: &str) -> Option<DecimalMark> {
    match (plain(cell, DecimalMark::Point), plain(cell, DecimalMark::Comma)) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}

/// The number as a program would write it, if the cell is one under this decimal mark.
fn plain(cell: &str, mark: DecimalMark) -> Option<String> {
    let (decimal, group) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let cell = cell.replace(['\u{2212}', '\u{2013}'], "-").replace('∞', "inf");
    let (whole, fraction) = cell.split_once(decimal).map_or((&*cell, None), |(whole, rest)| (whole, Some(rest)));

    let groups: Vec<&str> = whole.split(|character| character == group || GROUP_MARKS.contains(&character)).collect();
    if let [first, later @ ..] = groups.as_slice()
        && !later.is_empty()
    {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let first = first.trim_start_matches(['+', '-']);
        let starts_well = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
        if !starts_well || !later.iter().all(|group| group.len() == 3 && is_digits(group)) {
            return None;
        }
    }
    let text = groups.concat() + &fraction.map_or(String::new(), |fraction| format!(".{fraction}"));
    text.parse().is_ok_and(|value: f64| !value.is_nan()).then_some(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_fast_ways_agree_with_the_careful_one(cell in "-?[0-9]{0,10}[.,]{0,2}[0-9]{0,9}") {
            for mark in [DecimalMark::Point, DecimalMark::Comma] {
                if let Some(weight) = parse_simple(&cell, Some(mark)) {
                    prop_assert_eq!(weight, parse(&cell, mark).unwrap());
                }
            }
        }
    }
}
