//! Numbers as people and spreadsheets write them: `1,5`, `1.234,5`, `1 234.5`, `−3`.

use unicode_normalization::UnicodeNormalization;

use crate::{DecimalMark, Weight};

/// Besides the point or comma that is not the decimal mark.
const GROUP_MARKS: [char; 6] = [' ', '\u{A0}', '\u{202F}', '\u{2009}', '\'', '\u{2019}'];

/// Whether a cell is a number under either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    // Every number has a digit, or is `inf`.
    let may_be_one = |character: char| matches!(character, '0'..='9' | '０'..='９' | 'f' | 'F' | '∞');
    if !cell.contains(may_be_one) {
        return false;
    }
    parse_short(cell, Some(DecimalMark::Point)).is_some()
        || [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| plain(cell, mark).is_some())
}

/// Whether a cell is meant as an amount, if not a number that we can read: `3 min`, `£4`, `0:05`.
pub(crate) fn is_amount(cell: &str) -> bool {
    cell.chars().find(|character| character.is_alphanumeric()).is_some_and(char::is_numeric)
}

/// Whether a cell is a time, or one number with a unit or a currency: `0:05`, `3 min`, `4km`, `EUR 5`.
pub(crate) fn has_a_number(cell: &str) -> bool {
    let number = cell.trim_matches(|character: char| !character.is_ascii_digit());
    // `M25` is a road.
    let is_code = cell.find(number).is_some_and(|start| cell[..start].ends_with(char::is_alphabetic));
    !is_code && number.split(':').all(is_number)
}

/// A number, and the word or sign before or after it: `3 min`, `£4`.
pub(crate) fn split_unit(cell: &str) -> Option<(&str, &str)> {
    let start = cell.find(|character: char| character.is_ascii_digit() || character == '-')?;
    let (before, rest) = cell.split_at(start);
    let (number, after) = rest.split_at(rest.rfind(|character: char| character.is_ascii_digit())? + 1);
    // `M25` and `S1` are roads and stops.
    let is_currency = !before.ends_with(char::is_alphabetic) && (before.trim().len() > 1 || before == "$");
    match (before.trim(), after.trim()) {
        (unit, "") if is_currency => Some((number, unit)),
        ("", unit) if !unit.is_empty() && (unit.len() > 1 || unit == "m" || after != unit) => Some((number, unit)),
        _ => None,
    }
}

/// Whether a cell is a number that is not whole.
pub(crate) fn has_fraction(cell: &str) -> bool {
    cell.replace(',', ".").parse().is_ok_and(|number: f64| number.is_finite() && number.fract() != 0.0)
}

/// Whether at least half of a column's filled cells are numbers.
pub(crate) fn is_numeric<'a>(column: impl Iterator<Item = &'a str> + Clone) -> bool {
    let filled = column.filter(|cell| !cell.is_empty());
    let numbers = filled.clone().filter(|cell| is_number(cell)).count();
    numbers > 0 && 2 * numbers >= filled.count()
}

/// Parses the forms that nearly every cell has, several times faster than by way of [`plain`].
#[inline]
pub(crate) fn parse_simple(cell: &str, mark: Option<DecimalMark>) -> Option<Weight> {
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

/// The decimal mark, if the cell is a number under just one.
pub(super) fn only_possible_mark(cell: &str) -> Option<DecimalMark> {
    match (plain(cell, DecimalMark::Point), plain(cell, DecimalMark::Comma)) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}

/// The number as a program would write it, if the cell is one under this decimal mark.
pub(super) fn plain(cell: &str, mark: DecimalMark) -> Option<String> {
    let (decimal, group) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let is_full_width = cell.contains(|character| ('０'..='９').contains(&character));
    let cell: String = if is_full_width { cell.nfkc().collect() } else { cell.to_owned() };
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
                    prop_assert_eq!(weight, Weight::parse(&plain(&cell, mark).unwrap()).unwrap());
                }
            }
        }
    }
}
